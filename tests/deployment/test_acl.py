"""The Mosquitto configuration and ACL in config/, as they are shipped."""

import re
from pathlib import Path

import pytest

from ink2mqtt.settings.model import BrokerSettings
from support.brokers import Mosquitto
from support.client import listen
from support.ink import NEW_SYMBOL, shape
from support.processes import until

CONFIG = Path(__file__).parents[2] / "config"
USERS = ["ink2mqtt", "ink2mqtt-worker", "admin", "homeassistant", "nodered", "zigbee2mqtt", "desk", "kitchen"]


@pytest.fixture
def mosquitto(tmp_path):
    broker = Mosquitto(tmp_path / "mosquitto", users=USERS, acl=(CONFIG / "mosquitto.acl").read_text())
    shipped = (CONFIG / "mosquitto.conf").read_text()
    for key, here in [
        ("password_file", broker.passwords),
        ("acl_file", broker.acl),
        ("listener", f"{broker.port} 127.0.0.1"),
    ]:
        shipped, count = re.subn(rf"^{key} .*", f"{key} {here}", shipped, flags=re.M)
        assert count == 1
    broker.config.write_text(broker.config.read_text().splitlines()[0] + "\n" + shipped)
    broker.settings = BrokerSettings(**broker.login("admin"))
    with broker:
        yield broker


async def test_a_tablet_draws_only_as_itself_and_cannot_teach_or_choose(mosquitto, serve, client):
    core, user = await serve(broker=mosquitto.login("ink2mqtt")), "desk"
    async with listen(BrokerSettings(**mosquitto.login(user))) as other:
        other.send("ink/bridge/request/teach", {"label": "house", "strokes": NEW_SYMBOL})
        other.send(f"ink/{user}/symbol", {"label": "forged"})
        other.send("ink/desk/choose", b"no symbols")
        other.send("ink/bridge/state", {"state": "offline"})
        await other.draw("kitchen", shape("heart"))
        await other.draw(user, shape("star"))
        assert (await other.next(f"ink/{user}/symbol"))["label"] == "star"
        assert (await client.request("teach", label="mine", strokes=NEW_SYMBOL))["data"]["example"] == 1
        await other.connection.sync()
        assert not [topic for topic in other.payloads if re.search("pen|request|response|library", topic)]
    assert (client.seen("ink/kitchen/pen"), client.seen("ink/bridge/state")) == ([], [{"state": "online"}])
    assert core.library.set_of("desk") is None


@pytest.mark.parametrize("user", ["homeassistant", "nodered"])
async def test_automations_reach_other_devices_and_choose_sets_but_neither_draw_nor_teach(
    mosquitto, serve, client, user
):
    core = await serve(broker=mosquitto.login("ink2mqtt"), cluster={"filters": ["ink/+/pen"]})
    async with (
        listen(BrokerSettings(**mosquitto.login(user)), "#") as home,
        listen(BrokerSettings(**mosquitto.login("zigbee2mqtt")), "#") as zigbee,
        listen(BrokerSettings(**mosquitto.login("desk"))) as desk,
    ):
        home.send("ink/bridge/request/teach", {"label": "house", "strokes": NEW_SYMBOL})
        assert (await client.request("history"))["status"] == "ok"
        for each, tablet in [(home, user), (home, "kitchen"), (zigbee, "zigbee2mqtt"), (desk, "desk")]:
            await each.draw(tablet, shape("star"))
        assert (await home.next("ink/desk/symbol"))["label"] == "star"
        home.send("zigbee2mqtt/hall/set", {"state": "TOGGLE"})
        home.send("ink/desk/notify", {"message": "Hall light on"})
        home.send("ink/desk/choose", b"no symbols")
        assert await zigbee.next("zigbee2mqtt/hall/set") and await desk.next("ink/desk/notify")
        await until(lambda: core.library.set_of("desk") == "no symbols")
        assert (await client.request("teach", label="mine", strokes=NEW_SYMBOL))["data"]["example"] == 1
        await home.connection.sync()
        assert not [topic for topic in home.payloads if re.search("pen|request|response|library|cluster", topic)]
    assert core.counters.symbols == 1


async def test_a_worker_has_the_rights_that_it_needs(mosquitto, serve, client):
    await serve(broker=mosquitto.login("ink2mqtt"), cluster={"filters": []})
    cluster = {"worker": "w", "filters": ["ink/desk/pen"]}
    worker = await serve(broker=mosquitto.login("ink2mqtt-worker"), cluster=cluster)
    await client.draw("desk", shape("star"))
    result = await client.next("ink/desk/symbol")
    assert (await client.request("teach", label="mine", result=result["id"]))["status"] == "ok"
    await until(lambda: "mine" in worker.library.vocabulary.labels)
