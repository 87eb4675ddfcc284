import asyncio
import json

from support.ink import NEW_SYMBOL
from support.processes import cli


async def test_bench_follows_the_daemons_library_and_settings_and_triggers_nothing(serve, client, mosquitto, tmp_path):
    await serve(recognition={"wait_ms": 50, "silence_ms": 30_000}, homeassistant={"enabled": True})
    await client.connection.subscribe("homeassistant/#")
    await client.request("teach", label="house", strokes=NEW_SYMBOL[:1])
    (tmp_path / "ink.jsonl").write_text(json.dumps({"strokes": NEW_SYMBOL[:1]}))
    args = "bench", tmp_path / "ink.jsonl", "--tablets", 5, "--duration", 0.1, "--gap", 0.1, "--json"
    done = await asyncio.to_thread(cli, *args, "--broker", mosquitto.url)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["results"] == {
        "expected": 5,
        "same": 5,
        "different": 0,
        "missing": 0,
        "unexpected": 0,
    }
    results = [
        each["label"] for topic in list(client.payloads) if topic.endswith("/trial") for each in client.seen(topic)
    ]
    assert results == ["house"] * 5
    assert {topic.rpartition("/")[2] for topic in client.payloads if "_bench" in topic} == {"pen", "trial"}
