import asyncio
import json
from datetime import datetime, timedelta

from ink2mqtt.formats import read_drawings
from support.ink import NEW_SYMBOL, shape
from support.processes import cli


async def test_it_lists_counts_and_draws_results_with_the_daemon_running_or_not(serve, client, mosquitto, tmp_path):
    async def history(*args):
        done = await asyncio.to_thread(cli, "history", *args)
        assert done.returncode == 0, done.stderr
        return done.stdout

    core = await serve()
    await client.draw("hall", shape("star"))
    await client.draw("desk", NEW_SYMBOL)
    star, house = await client.next("ink/hall/symbol"), await client.next("ink/desk/rejected")
    newest, oldest = (await history("--broker", mosquitto.url)).splitlines()
    assert all(word in oldest for word in ("hall", "star", star["id"])) and house["id"] in newest

    await serve.stop(core)
    stopped, earlier = ("--state-dir", core.state_dir), f"{datetime.now() - timedelta(hours=1):%H:%M}"
    assert await history(*stopped, "--until", earlier) == ""
    assert [sum(each["fired"]) for each in json.loads(await history(*stopped, "--counts", "--json"))["counts"]] == [1]
    await history(*stopped, "--tablet", "desk", "-o", tmp_path / "desk.jsonl")
    assert [each.strokes for each in read_drawings(tmp_path / "desk.jsonl")] == [NEW_SYMBOL]
    await history(*stopped, "-o", tmp_path / "all.svg")
    assert "(unknown)" in (tmp_path / "all.svg").read_text()


def test_a_time_that_is_none_is_refused(tmp_path):
    done = cli("history", "--until", "3 am", "--state-dir", tmp_path)
    assert (done.returncode, "--until takes a time" in done.stderr) == (2, True)
