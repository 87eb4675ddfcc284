"""Text, geometry, sketches and previews, from pen messages to their topics."""

import pytest

from support.figures import box, drawn
from support.handwriting import written
from support.ink import shape, timed

BAR = timed([[[0, 50], [100, 50]]])
DIGITS = {"packs": ["gestures", "digits"]}


async def test_written_digits_are_one_text_and_no_symbol(serve, client):
    core = await serve(symbols=DIGITS)
    await client.draw("desk", written("21"))
    message = await client.next("ink/desk/text")
    assert (message["tablet"], message["text"], message["number"], message["reason"]) == ("desk", "21", 21, None)
    assert [(each["label"], each["strokes"]) for each in message["characters"]] == [("2", [0]), ("1", [1])]
    assert (core.counters.texts, core.counters.symbols, client.seen("ink/desk/symbol")) == (1, 0, [])


async def test_a_text_or_one_of_its_characters_can_be_taught_by_id(serve, client):
    await serve(symbols=DIGITS)
    await client.draw("desk", written("21"))
    message = await client.next("ink/desk/text")
    for label, result, strokes in [("2", message["characters"][0], 1), ("blackjack", message, 2)]:
        assert (await client.request("teach", label=label, result=result["id"]))["status"] == "ok"
        (example,) = (await client.request("show", label=label))["data"]["examples"]
        assert len(example["strokes"]) == strokes


async def test_a_live_tablet_follows_what_it_is_told_to_expect(serve, client):
    await serve(symbols=DIGITS)
    await client.draw("desk", written("71"))
    assert (await client.next("ink/desk/text"))["number"] == 71
    await client.request("configure_tablet", tablet="desk", expect={"min": 15, "max": 25})
    await client.draw("desk", written("71"))
    message = await client.next("ink/desk/rejected")
    assert (message["text"], message["number"], message["label"], message["candidates"]) == (None, None, None, [])
    assert message["reason"] == "unexpected"
    assert len(client.seen("ink/desk/text")) == 1


async def test_only_an_accepted_result_has_geometry(serve, client):
    core = await serve()
    await client.draw("desk", BAR, size=[800, 600])
    message = await client.next("ink/desk/symbol")
    assert message["geometry"]["share"] == pytest.approx(0.25, abs=0.01)
    assert not message.keys() & {"mode", "replaces", "text"}
    core.tablets.capture("desk")
    await client.draw("desk", BAR)
    assert (await client.next("ink/desk/rejected"))["geometry"] is None


async def test_a_sketch_names_the_results_that_a_later_stroke_replaces(serve, client):
    await serve(symbols={"packs": ["shapes"]})
    await client.draw("desk", drawn([box(200, 120)]))
    assert "mode" not in await client.next("ink/desk/symbol")
    await client.request("configure_tablet", tablet="desk", mode="sketch")
    await client.draw("desk", timed([[[0, 0], [0, 60], [100, 60]]]))
    await client.request("list")
    (first,) = client.seen("ink/desk/rejected") + client.seen("ink/desk/symbol")[1:]
    await client.draw("desk", timed([[[0, 0], [100, 0], [100, 60]]], start=3000))
    await client.request("list")
    last = client.seen("ink/desk/symbol")[-1]
    assert (first["mode"], first["replaces"]) == ("sketch", [])
    assert (last["label"], last["mode"], last["replaces"]) == ("rectangle", "sketch", [first["id"]])
    assert len(last["geometry"]["points"]) == 4


async def test_the_preview_at_pen_up_says_what_will_fire_and_when(serve, client):
    symbols = {**DIGITS, "sets": {"few": ["circle", "star"]}}
    core = await serve(symbols=symbols, tablets={"wall": {"set": "few"}, "class": {"set": "few"}})

    async def last_preview(tablet, strokes):
        await client.draw(tablet, strokes, preview=True)
        await client.request("list")
        first, *_, last = client.seen(f"ink/{tablet}/preview")
        assert first["wait_ms"] is None
        return last["label"], last["text"], last["wait_ms"]

    label, _, patient = await last_preview("wall", shape("circle"))
    assert (label, patient > 1000) == ("circle", True)
    await client.request("configure_tablet", tablet="wall", eager=True)
    assert (await last_preview("wall", shape("circle")))[2] < patient / 2
    assert (await last_preview("desk", written("21")))[:2] == (None, "21")
    core.tablets.capture("class")
    assert (await last_preview("class", shape("star")))[:2] == (None, None)
