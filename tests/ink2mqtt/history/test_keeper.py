"""The history of a running daemon, and each way in which its disk can fail."""

import asyncio
import contextlib
import sqlite3

import psutil
import pytest

from ink2mqtt.history import keeper
from ink2mqtt.history.store import FILE_NAME
from support.ink import NEW_SYMBOL, NEW_SYMBOL_OUTLINE, shape, timed
from support.processes import PATIENCE_S, until

STAR = shape("star")
# A five-pointed star's first four lines.
CARELESS_STAR = [STAR[0][: len(STAR[0]) * 76 // 100]]


@pytest.fixture(autouse=True)
def _short_batches(monkeypatch):
    monkeypatch.setattr(keeper, "BATCH_S", 0.01)


async def draw(client, strokes, tablet="hall", topic="symbol"):
    await client.draw(tablet, strokes)
    return await client.next(f"ink/{tablet}/{topic}")


async def history(client, **query):
    return (await client.request("history", **query))["data"]["results"]


async def trouble(client, wanted=True):
    async with asyncio.timeout(PATIENCE_S):
        while bool(text := (await client.request("status"))["data"]["history"]["trouble"]) != wanted:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return text


def written(folder):
    with contextlib.closing(sqlite3.connect(folder / FILE_NAME)) as db:
        return db.execute("SELECT count(*) FROM results").fetchone()[0]


async def test_a_result_outlives_the_daemon_with_its_ink_and_can_still_be_corrected(serve, client):
    core = await serve()
    star, house = await draw(client, STAR), await draw(client, NEW_SYMBOL, "desk", "rejected")
    await serve.stop(core)
    await serve()
    first = (await client.request("history", limit=1))["data"]
    assert [(each["id"], each["ink"], each["taught"]) for each in first["results"]] == [(house["id"], NEW_SYMBOL, None)]
    (older,) = await history(client, before=first["next"])
    assert {key: older[key] for key in star.keys() - {"segments"}} == {k: v for k, v in star.items() if k != "segments"}

    await client.request("teach", label="house", result=house["id"])
    assert (await history(client, tablet="desk"))[0]["taught"]["label"] == "house"
    assert (await draw(client, timed(NEW_SYMBOL_OUTLINE, 3), "desk"))["label"] == "house"
    tablets = (await client.request("status"))["data"]["tablets"]
    assert {each["name"]: each["result"]["text"] for each in tablets} == {"hall": "star", "desk": "house"}


async def test_a_kill_loses_nothing_that_is_a_batch_old(start_daemon, client):
    daemon = await start_daemon()
    star = await draw(client, STAR)
    await until(lambda: written(daemon.state_dir))
    daemon.kill()
    daemon.start()
    await daemon.online()
    assert [each["id"] for each in await history(client)] == [star["id"]]


async def test_a_rejection_that_was_drawn_again_is_offered_and_never_learnt_unasked(serve, client):
    core = await serve()
    await core.request("configure", {"label": "star", "strictness": 0.8})
    await draw(client, NEW_SYMBOL, topic="rejected")
    careless = await draw(client, CARELESS_STAR, topic="rejected")
    await draw(client, STAR)
    assert [each["suggestion"] for each in await history(client)] == [None, "star", None]
    assert not core.library.catalog.examples
    await client.request("teach", label="star", result=careless["id"])
    assert [each["suggestion"] for each in await history(client)] == [None] * 3


async def test_forget_erases_one_tablets_results_and_their_ink_can_no_longer_be_taught(serve, client):
    await serve()
    gone, kept = await draw(client, STAR), await draw(client, STAR, "desk")
    assert (await client.request("forget", tablet="hall"))["data"] == {"tablet": "hall"}
    assert [each["id"] for each in await history(client)] == [kept["id"]]
    assert (await client.request("teach", label="mine", result=gone["id"]))["code"] == "not_found"


async def test_switching_it_off_erases_it_and_recent_results_can_still_be_corrected(serve, client):
    core = await serve()
    await draw(client, STAR)
    await serve.stop(core)
    await serve(history={"enabled": False})
    await until(lambda: not list(core.state_dir.glob("history*")))
    star = await draw(client, STAR)
    assert "switched off" in (await client.request("history"))["error"]
    assert (await client.request("teach", label="mine", result=star["id"]))["status"] == "ok"
    assert not list(core.state_dir.glob("history*"))


async def test_it_can_be_kept_off_the_broker(serve, client):
    core = await serve(history={"over_mqtt": False})
    await draw(client, STAR)
    assert {(await client.request(op))["code"] for op in ("history", "history_counts")} == {"forbidden"}
    assert len((await core.request("history", {}))["results"]) == 1


async def test_a_workers_results_are_in_it(serve, client, tmp_path):
    owner = await serve(cluster={"filters": []})
    worker = await serve(cluster={"worker": "upstairs", "filters": ["ink/study/pen"]}, state_dir=tmp_path / "unused")
    star = await draw(client, STAR, "study")
    await until(lambda: written(owner.state_dir))
    await serve.stop(worker)
    assert [(each["id"], each["ink"]) for each in await history(client)] == [(star["id"], STAR)]
    assert not (tmp_path / "unused").exists()


@pytest.mark.parametrize("spoil", [lambda data: b"not a database" * 500, lambda data: data[:4096] + bytes(len(data))])
async def test_a_damaged_file_costs_the_history_alone(serve, client, spoil):
    core = await serve()
    await core.request("teach", {"label": "house", "strokes": NEW_SYMBOL})
    await draw(client, STAR)
    await serve.stop(core)
    path = core.state_dir / FILE_NAME
    path.write_bytes(spoil(path.read_bytes()))
    await serve()
    house = await draw(client, NEW_SYMBOL)
    assert [each["id"] for each in await history(client)] == [house["id"]]
    assert "was damaged" in await trouble(client)


async def test_a_full_disk_is_told_of_and_what_waited_is_written_once_there_is_room(start_daemon, client):
    daemon = await start_daemon()
    await history(client)
    process = psutil.Process(daemon.process.pid)
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, psutil.RLIM_INFINITY))
    assert (await draw(client, STAR))["label"] == "star"
    assert "can't be kept" in await trouble(client)
    assert (await draw(client, shape("heart")))["label"] == "heart"
    process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    await trouble(client, wanted=False)
    assert written(daemon.state_dir) == 2
