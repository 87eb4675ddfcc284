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
USERS = ["ink2mqtt", "ink2mqtt-worker", "admin", "homeassistant", "desk", "kitchen"]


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


@pytest.mark.parametrize("user", ["desk", "homeassistant"])
async def test_a_user_draws_only_as_itself_and_cannot_teach(mosquitto, serve, client, user):
    await serve(broker=mosquitto.login("ink2mqtt"))
    async with listen(BrokerSettings(**mosquitto.login(user))) as other:
        other.send("ink/bridge/request/teach", {"label": "house", "strokes": NEW_SYMBOL})
        other.send(f"ink/{user}/symbol", {"label": "forged"})
        other.send("ink/bridge/state", {"state": "offline"})
        await other.draw("kitchen", shape("heart"))
        await other.draw(user, shape("star"))
        assert (await other.next(f"ink/{user}/symbol"))["label"] == "star"
        assert (await client.request("teach", label="mine", strokes=NEW_SYMBOL))["data"]["example"] == 1
        await other.connection.sync()
        assert not [topic for topic in other.payloads if re.search("pen|request|response|library", topic)]
    assert (client.seen("ink/kitchen/pen"), client.seen("ink/bridge/state")) == ([], [{"state": "online"}])


async def test_a_worker_has_the_rights_that_it_needs(mosquitto, serve, client):
    await serve(broker=mosquitto.login("ink2mqtt"), cluster={"filters": []})
    cluster = {"worker": "w", "filters": ["ink/desk/pen"]}
    worker = await serve(broker=mosquitto.login("ink2mqtt-worker"), cluster=cluster)
    await client.draw("desk", shape("star"))
    result = await client.next("ink/desk/symbol")
    assert (await client.request("teach", label="mine", result=result["id"]))["status"] == "ok"
    await until(lambda: "mine" in worker.library.labels())
