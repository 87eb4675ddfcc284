"""A sketch's pages in the daemon, through the broker."""

import asyncio
import gc
import json
import subprocess
import weakref

import pytest

from ink2mqtt.pages import keeper
from ink2mqtt.pages.store import FILE_NAME
from ink2mqtt.publisher import PenPublisher
from ink2mqtt.tools.backup import back_up, restore
from support.daemons import INK2MQTT
from support.processes import until
from support.sketches import Board, flowchart

SKETCH = {"tablets": {"board": {"mode": "sketch"}}}
TOML = '[tablets.board]\nmode = "sketch"\n'


def two_boxes():
    board = Board()
    board.box(150 + 100j)
    board.box(550 + 100j)
    board.arrow(250 + 100j, 450 + 100j)
    return board.strokes


BOXES = two_boxes()


def mend(client, kind, **details):
    client.send("ink/board/pen", {"type": kind, **details})


async def labels(client, **which):
    return [node["label"] for node in (await data(client, "page", **which))["nodes"]]


async def data(client, op, **payload):
    response = await client.request(op, tablet="board", **payload)
    return response.get("data", response)


async def test_subscribers_hear_of_erasing_undoing_and_new_pages(serve, client):
    await serve(**SKETCH)
    await client.draw("board", BOXES, size=[800, 600])
    first, *_ = [await client.next("ink/board/symbol") for _ in range(3)]
    assert [(edge["source"], edge["target"]) for edge in (await data(client, "page"))["edges"]] == [(0, 1)]

    mend(client, "erase", points=[[150, 20], [150, 90]])
    erased = await client.next("ink/board/page")
    assert (erased["change"], erased["erased"], erased["replaces"]) == ("erase", [0], [first["id"]])
    for _ in range(2):
        mend(client, "undo", id="once")
    assert [shape["label"] for shape in (await client.next("ink/board/page"))["shapes"]] == ["rectangle"]
    mend(client, "new_page")
    assert (await client.next("ink/board/page"))["change"] == "new"
    assert await labels(client) == []
    assert await labels(client, page=erased["page"]) == ["rectangle"] * 2

    await data(client, "open_page", page=erased["page"])
    assert [each["strokes"] for each in (await data(client, "pages"))["pages"]] == [4]
    await data(client, "delete_page", page=erased["page"])
    assert await labels(client) == []


async def test_a_stroke_that_comes_late_fires_nothing_outside_a_sketch(serve, client):
    await serve()
    mend(client, "stroke", points=BOXES[0])
    assert "not in sketch mode" in (await client.next("ink/board/error"))["error"]
    await client.draw("board", [BOXES[2]])
    assert (await client.next("ink/board/symbol"))["strokes"] == [0]


async def test_a_page_survives_a_kill_and_a_backup_and_is_exported(start_daemon, mosquitto, client, tmp_path):
    daemon = await start_daemon(TOML)
    await client.draw("board", flowchart(Board()).strokes)
    await until(lambda: [each["label"] for each in client.seen("ink/board/symbol")].count("arrow") == 6)
    before = await data(client, "page")
    copy, zipped = tmp_path / "copy", tmp_path / "all.zip"
    await until(lambda: back_up(daemon.state_dir, zipped).pages)
    await asyncio.sleep(5 * keeper.BATCH_S)
    back_up(daemon.state_dir, zipped)
    daemon.kill()
    daemon = await start_daemon(TOML, state_dir=daemon.state_dir)
    assert await data(client, "page") == before
    await daemon.stop()

    copy.mkdir()
    assert restore(zipped, copy).pages == 1
    await start_daemon(TOML, state_dir=copy)
    mend(client, "undo")
    assert (await client.next("ink/board/page"))["erased"] == [max(before["edges"][-1]["strokes"])]
    file = tmp_path / "board.excalidraw"
    await asyncio.to_thread(
        subprocess.run, [*INK2MQTT, "page", "board", "-o", file, "--broker", mosquitto.url], check=True
    )
    assert sum(each["type"] == "arrow" for each in json.loads(file.read_text())["elements"]) == 6


async def test_an_idle_page_leaves_memory_and_comes_back(serve, client, monkeypatch):
    monkeypatch.setattr(keeper, "IDLE_S", 0.2)
    core = await serve(**SKETCH)
    await client.draw("board", BOXES[:1])
    await client.next("ink/board/symbol")
    board = weakref.ref(core.pages.open("board").board)
    await until(lambda: gc.collect() >= 0 and board() is None)
    await client.draw("board", BOXES[1:])
    assert await labels(client) == ["rectangle"] * 2


async def test_limits_are_named_and_forget_erases(serve, client, monkeypatch):
    monkeypatch.setattr(keeper, "MAX_PAGES", 1)
    monkeypatch.setattr(keeper, "MAX_POINTS", 10)
    core = await serve(**SKETCH)
    for stroke in BOXES[:2]:
        mend(client, "stroke", points=stroke)
    mend(client, "new_page")
    for _ in range(2):
        assert "delete some old ones" in (await client.next("ink/board/error"))["error"]
    await client.next("ink/board/symbol")
    assert await labels(client) == ["rectangle"]
    await data(client, "forget")
    assert (await data(client, "pages"))["pages"] == []
    assert not any(b"rectangle" in path.read_bytes() for path in core.state_dir.glob("pages.*"))


async def test_a_damaged_file_is_kept_aside_and_told_of(start_daemon, client, tmp_path):
    (state := tmp_path / "damaged").mkdir()
    (state / FILE_NAME).write_bytes(b"no database" * 100)
    await start_daemon(TOML, state_dir=state)
    await client.draw("board", BOXES)
    assert await labels(client) == ["rectangle"] * 2
    status = await client.request("status")
    assert "damaged" in status.get("data", status)["pages_trouble"]
    assert (state / f"{FILE_NAME}.damaged").read_bytes().startswith(b"no database")


@pytest.mark.parametrize("frozen", [False, True])
async def test_a_publisher_keeps_a_sketch_through_a_stall(serve, mosquitto, client, frozen):
    await serve(**SKETCH)
    async with PenPublisher(mosquitto.url, "board", sketch=True, max_age_ms=50) as pen:
        if frozen:
            mosquitto.freeze()
        for stroke in BOXES:
            pen.down(stroke[:1], (800, 600))
            pen.up(stroke[1:])
            await asyncio.sleep(0.1 * frozen)
        pen.erase([[550, 20], [550, 90]])
        mosquitto.thaw()
        await client.next("ink/board/page")
    assert [each["label"] for each in client.seen("ink/board/symbol")] == ["rectangle", "rectangle", "arrow"]
    assert await labels(client) == ["rectangle"]
