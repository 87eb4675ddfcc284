from typing import get_args

import pytest

from ink2mqtt.errors import UserError
from ink2mqtt.library.offline import stream_from
from ink2mqtt.library.reading import read
from ink2mqtt.protocol.listening import ModeName, PackName
from inkmatch import PACKS, Mode
from support.ink import NEW_SYMBOL, shape, timed


def written(text):
    strokes = []
    for place, character in enumerate(text):
        form = PACKS["digits"].forms[character][0]
        strokes += timed(form, scale=1.5, offset=(100 + 150 * place, 100), start=900 * place)
    return strokes


async def answer(ask, strokes, **payload):
    result = await ask("recognize", strokes=strokes, **payload)
    return result["label"], result["text"]


def test_the_protocol_has_the_engines_names():
    assert (get_args(PackName), get_args(ModeName)) == (tuple(PACKS), get_args(Mode))


async def test_a_taught_7_is_a_symbol_until_its_pack_is_on(ask, open_with):
    await ask("teach", label="7", strokes=written("7"))
    assert await answer(ask, written("7")) == ("7", None)
    await ask("import", sets={"numbers": ["pack:digits"]}, tablets={"hall": "numbers"})
    assert await answer(ask, written("7")) == ("7", None)
    assert await answer(ask, written("7"), tablet="hall") == (None, "7")
    assert await answer(ask, shape("star"), tablet="hall") == (None, None)
    assert "'7'" in (await ask("pack", name="digits", enabled=True))["warning"]
    ask = await open_with()
    assert (await ask("recognize", strokes=written("27")))["number"] == 27
    assert await answer(ask, shape("star")) == ("star", None)
    await ask("pack", name="digits", enabled=False)
    assert await answer(ask, written("7")) == ("7", None)


async def test_deleting_a_taught_7_leaves_the_pack_whole(ask):
    await ask("teach", label="7", strokes=NEW_SYMBOL)
    await ask("delete", label="7")
    await ask("pack", name="digits", enabled=True)
    assert await answer(ask, written("7")) == (None, "7")


async def test_the_settings_choose_packs_and_options_and_requests_fill_in_the_rest(open_with):
    ask = await open_with(symbols={"packs": ["digits"]}, tablets={"hall": {"expect": {"min": 5, "max": 30}}})
    assert [await answer(ask, written(text), tablet="hall") for text in ("23", "73")] == [(None, "23"), (None, None)]
    assert await answer(ask, shape("star")) == (None, None)
    for op, payload in [
        ("pack", {"name": "letters", "enabled": True}),
        ("configure_tablet", {"tablet": "hall", "expect": None}),
    ]:
        with pytest.raises(UserError, match="in the settings"):
            await ask(op, **payload)
    now = await ask("configure_tablet", tablet="hall", eager=True)
    assert (now["eager"], now["expect"]) == (True, {"min": 5, "max": 30})
    await ask("configure_tablet", tablet="desk", expect=["73"])
    assert [await answer(ask, written(text), tablet="desk") for text in ("23", "73")] == [(None, None), (None, "73")]


async def test_no_symbols_is_a_lock_that_an_export_keeps(ask):
    await ask("assign", tablet="wall", set="no symbols")
    await ask("import", **await ask("export"), replace=True)
    assert (await ask("info", tablet="wall"))["labels"] == []
    assert [await answer(ask, each, tablet="wall") for each in (shape("star"), NEW_SYMBOL)] == [(None, None)] * 2


async def test_a_set_is_added_to_and_taken_from(ask):
    assert "name pack:digits" in (await ask("set", name="s", labels=["star", "digits"]))["warning"]
    assert (await ask("set", name="s", add=["house", "star"], remove=["digits"]))["labels"] == ["star", "house"]


async def test_a_sketch_is_read_alike_by_the_daemon_and_from_its_answers(ask):
    page = timed([[[0, 0], [150, 0], [150, 80], [0, 80], [0, 0]]]) + shape("circle", offset=(700, 90), start=3000)
    await ask("configure_tablet", tablet="board", mode="sketch")
    found = await ask("recognize", strokes=page, tablet="board")
    assert [(each["label"], each["geometry"]["kind"]) for each in found["symbols"]] == [
        ("rectangle", "polygon"),
        ("circle", "ellipse"),
    ]
    assert await read(stream_from(await ask("export"), await ask("info", tablet="board"))(), page, None, None) == found
    assert (await ask("configure", label="ellipse", strictness=0.9))["packs"] == ["shapes"]


async def test_a_live_tablet_follows_its_options_until_it_is_forgotten(serve, client):
    await serve()
    await client.request("pack", name="digits", enabled=True)
    await client.draw("hall", written("73"))
    assert (await client.next("ink/hall/text"))["number"] == 73
    await client.request("configure_tablet", tablet="hall", expect={"min": 5, "max": 30})
    await client.draw("hall", written("73"))
    assert (await client.next("ink/hall/rejected"))["text"] is None
    await client.request("forget", tablet="hall")
    assert (await client.request("list"))["data"]["tablet_options"] == {}


async def test_a_stored_symbol_or_set_with_a_reserved_name_keeps_its_meaning(open_with):
    ask = await open_with()
    await ask(
        "import",
        examples=[{"label": "pack:digits", "strokes": NEW_SYMBOL}],
        sets={"no symbols": ["pack:digits", "star"]},
        tablets={"hall": "no symbols"},
    )
    ask = await open_with()
    assert await answer(ask, NEW_SYMBOL, tablet="hall") == ("pack:digits", None)
    assert await answer(ask, written("21"), tablet="hall") == (None, None)
    assert (await ask("teach", label="pack:digits", strokes=timed(NEW_SYMBOL, scale=2)))["examples"] == 2
    await ask("rename", label="pack:digits", to="house")
    assert await answer(ask, NEW_SYMBOL, tablet="hall") == ("house", None)
    with pytest.raises(UserError, match="can't be a symbol"):
        await ask("rename", label="house", to="pack:digits")
