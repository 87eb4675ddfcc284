import msgpack
import pytest

from inkmatch import Recognizer
from support.ink import shape, timed
from support.processes import until

PEN = "ink/desk/pen"
QUICK = {"wait_ms": 50}
BAR, STEM = timed([[[0, 50], [100, 50]], [[50, 0], [50, 100]]])


async def test_a_drawing_comes_back_as_the_engine_gives_it_once_the_tablet_is_idle(serve, client):
    await serve()
    await client.draw("desk", shape("star"), commit=False)
    message, offline = await client.next("ink/desk/symbol"), Recognizer.starter().recognize(shape("star"))
    assert (message["tablet"], message["label"], message["reason"]) == ("desk", "star", None)
    assert message["score"] == pytest.approx(offline.score, abs=1e-3)
    assert [each["label"] for each in message["candidates"]] == [each.label for each in offline.candidates[:5]]
    assert (message["bbox"], message["angle"], message["strokes"]) == (list(offline.bbox), 0, [0])
    assert message["segments"] == [list(segment) for segment in offline.segments]


async def test_a_rejection_never_appears_as_a_symbol(serve, client):
    await serve()
    await client.draw("desk", [[[5, 5, 0]]])
    message = await client.next("ink/desk/rejected")
    assert (message["label"], message["reason"]) == (None, "too_little_ink")
    assert client.seen("ink/desk/symbol") == []


async def test_tablets_that_draw_at_once_are_independent(serve, client):
    await serve()
    drawings = {label: shape(label)[0] for label in ("star", "circle", "heart")}
    for index in range(max(map(len, drawings.values()))):
        for label, stroke in drawings.items():
            for x, y, t in stroke[index : index + 1]:
                client.send(f"ink/{label}/pen", {"type": "move", "x": x, "y": y, "t": t, "seq": index})
    for label in drawings:
        client.send(f"ink/{label}/pen", {"type": "commit"})
        assert (await client.next(f"ink/{label}/symbol"))["label"] == label


async def test_output_and_base_topic_are_settings(serve, client):
    await serve(output="msgpack", base_topic="ink/upstairs")
    await client.draw("upstairs/desk", shape("star"))
    await client.next("ink/upstairs/desk/symbol")
    assert msgpack.unpackb(client.payloads["ink/upstairs/desk/symbol"][0])["label"] == "star"


async def test_retained_and_cancelled_ink_trigger_nothing(serve, client):
    client.send(PEN, {"type": "up", "points": shape("star")[0]}, retain=True)
    await client.connection.sync()
    await serve()
    client.send(PEN, {"type": "commit"})
    await client.draw("desk", shape("circle"), commit=False)
    client.send(PEN, {"type": "cancel"})
    await client.draw("desk", shape("heart"))
    assert (await client.next("ink/desk/symbol"))["label"] == "heart"
    assert client.seen("ink/desk/rejected") == []


@pytest.mark.parametrize(
    ("bad", "next_seq"),
    [
        (b"\xc1 nonsense", 1),
        ({"type": "move", "points": [[1, "2"]], "seq": 1}, 2),
        ({"type": "move", "points": [[1, "2"]], "seq": 1}, 1),
        ({"type": "move", "points": [[1, 1e300]], "seq": 999}, 1),
        ({"type": "hover", "seq": 1}, 2),
        (b" " * 3_000_000, 1),
    ],
    ids=["garbage", "skipped", "sent again", "wild seq", "unknown type", "huge"],
)
async def test_a_bad_message_gets_a_reason_and_costs_no_ink(serve, client, bad, next_seq):
    await serve()
    client.send(PEN, {"type": "up", "points": BAR, "seq": 0})
    client.send(PEN, bad)
    client.send(PEN, {"type": "up", "points": STEM, "seq": next_seq})
    assert (await client.next("ink/desk/error"))["error"]
    assert (await client.next("ink/desk/symbol"))["label"] == "plus"


async def test_errors_are_rate_limited(serve, client):
    core = await serve()
    for _ in range(100):
        client.send(PEN, b"?")
    await until(lambda: core.counters.bad_messages == 100)
    await client.request("list")
    assert 1 <= len(client.seen("ink/desk/error")) <= 20


async def test_a_duplicate_is_ignored_and_a_gap_spoils_the_drawing(serve, client):
    core = await serve()
    for seq, points in [(5, BAR), (5, BAR), (6, STEM)]:
        client.send(PEN, {"type": "up", "points": points, "seq": seq})
    client.send(PEN, {"type": "commit", "seq": 7})
    assert (await client.next("ink/desk/symbol"))["strokes"] == [0, 1]
    client.send(PEN, {"type": "up", "points": BAR, "seq": 8})
    client.send(PEN, {"type": "commit", "seq": 10})
    assert (await client.next("ink/desk/rejected"))["reason"] == "incomplete"
    assert (core.counters.duplicates, core.counters.gaps) == (1, 1)


async def test_a_tablet_that_restarts_its_count_is_heard_afresh(serve, client):
    await serve()
    for zoom, down in [(100, {"boot": 1, "size": [3e4, 3e4]}), (1, {"boot": 2})]:
        points = [[x * zoom, y * zoom, t] for x, y, t in shape("star")[0]]
        client.send(PEN, {"type": "down", "points": points, "seq": 0, **down})
        client.send(PEN, {"type": "commit", "seq": 1})
        assert (await client.next("ink/desk/symbol"))["label"] == "star"


async def test_a_pen_that_falls_silent_while_down_is_incomplete(serve, client):
    await serve(recognition={"silence_ms": 100})
    client.send(PEN, {"type": "down", "points": BAR})
    assert (await client.next("ink/desk/rejected"))["reason"] == "incomplete"


async def test_the_wait_and_size_can_be_set_for_one_tablet(serve, client):
    core = await serve(recognition={"wait_ms": 60_000}, tablets={"quick": QUICK, "wall": {**QUICK, "size": [1e5, 1e5]}})
    for tablet in ("desk", "quick", "wall"):
        await client.draw(tablet, [BAR], commit=False)
    assert (await client.next("ink/quick/symbol"))["label"] == "swipe_right"
    assert (await client.next("ink/wall/rejected"))["reason"] == "too_little_ink"
    assert core.tablets.drawing == 1
    client.send(PEN, {"type": "commit"})
    assert (await client.next("ink/desk/symbol"))["label"] == "swipe_right"


async def test_only_tablets_that_ask_get_previews(serve, client):
    await serve(tablets={"configured": {"preview": True}})
    for tablet, down in [("plain", {}), ("asking", {"preview": True}), ("configured", {})]:
        client.send(f"ink/{tablet}/pen", {"type": "down", "points": shape("star")[0], **down})
        client.send(f"ink/{tablet}/pen", {"type": "commit"})
    for tablet in ("asking", "configured"):
        preview = await client.next(f"ink/{tablet}/preview")
        assert preview["label"] == "star"
        assert preview["segments"]
    assert client.seen("ink/plain/preview") == []


async def test_a_load_test_triggers_nothing_and_is_not_announced(serve, client):
    core, seen = await serve(), []
    core.on_tablet_seen.connect(seen.append)
    for tablet in ("_bench1", "desk", "desk"):
        await client.draw(tablet, shape("star"))
        assert (await client.next(f"ink/{tablet}/{'symbol' if tablet == 'desk' else 'trial'}"))["label"] == "star"
    assert (seen, client.seen("ink/_bench1/symbol")) == (["desk"], [])
    await client.request("forget", tablet="desk")
    await client.draw("desk", shape("star"))
    await until(lambda: seen == ["desk", "desk"])


async def test_bridge_is_not_a_tablet(serve, client):
    await serve()
    await client.draw("bridge", shape("star"))
    assert "reserved" in (await client.next("ink/bridge/error"))["error"]
