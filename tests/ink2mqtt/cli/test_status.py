import asyncio
import json

from ink2mqtt.core import presence
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools import checkup
from support.brokers import Mosquitto
from support.ink import shape
from support.processes import cli, free_port, until


async def test_it_tells_of_each_tablet_and_its_faults(serve, client, mosquitto):
    await serve(tablets={"silent": {}})
    await client.draw("desk", shape("star"))
    client.send("ink/hall/pen", b"nonsense")
    await client.next("ink/hall/error")
    shown = await asyncio.to_thread(cli, "status", "--broker", mosquitto.url)
    rows = {line.split()[0]: line for line in shown.stdout.splitlines() if line}
    assert (shown.returncode, rows["online"]) == (0, f"online at {mosquitto.url}")
    assert rows["desk"].endswith("star") and "never" in rows["silent"]
    assert "hall" in rows["error"] and "valid JSON" in rows["error"]


def test_it_says_what_to_do_about_a_missing_broker():
    shown = cli("status", "--json", env={"INK2MQTT_EMBEDDED__PORT": str(free_port())})
    report = json.loads(shown.stdout)
    assert (shown.returncode, report["online"]) == (1, False)
    assert "Start `ink2mqtt run`" in report["problems"][0]


async def test_it_tells_no_daemon_from_a_stopped_and_a_silent_one(serve, client, mosquitto, monkeypatch):
    monkeypatch.setattr(checkup, "ANSWER_S", 0)

    async def problem():
        found = await checkup.check_up(Settings(broker={"url": mosquitto.url, "settle_s": 0, "timeout_s": 1}))
        assert not found.online
        return " ".join(found.problems)

    assert "no daemon has been seen" in await problem()
    await serve.stop(await serve())
    assert "has stopped" in await problem()
    await client.connection.publish("ink/bridge/state", b'{"state": "online"}', retain=True)
    await client.connection.publish("ink/bridge/workers/attic/state", b'{"state": "offline"}', retain=True)
    assert "doesn't answer" in (words := await problem()) and "the worker 'attic' is offline" in words


async def test_a_daemon_that_is_offline_says_why(tmp_path, serve, monkeypatch):
    monkeypatch.setattr(presence, "GRACE_S", 0.1)
    acl = "user u\ntopic readwrite ink/bridge/#\n"
    with Mosquitto(tmp_path / "strict", users=["u"], acl=acl) as broker:
        core = await serve(wait=False, broker=broker.login("u"))
        await until(lambda: core.trouble)
        found = await checkup.check_up(Settings(broker=broker.login("u")))
    assert not found.online and "nothing is heard on ink/+/pen" in found.problems[0]
