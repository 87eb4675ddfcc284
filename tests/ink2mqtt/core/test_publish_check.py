"""Results that an ACL swallows."""

import pytest

from ink2mqtt.core import publish_check
from ink2mqtt.settings.model import BrokerSettings
from support.brokers import Mosquitto
from support.ink import shape
from support.processes import until

ACL = "user admin\ntopic readwrite ink/#\nuser ink2mqtt\ntopic readwrite ink/#\n"


@pytest.fixture
def mosquitto(tmp_path, monkeypatch):
    monkeypatch.setattr(publish_check, "GRACE_S", 0.1)
    with Mosquitto(tmp_path / "mosquitto", users=["ink2mqtt", "admin"], acl=ACL) as broker:
        broker.settings = BrokerSettings(**broker.login("admin"))
        yield broker


def deny(mosquitto, topic):
    mosquitto.acl.write_text(f"{ACL}topic deny {topic}\n")
    mosquitto.reload()


async def test_a_daemon_whose_results_vanish_is_offline_until_one_gets_through(mosquitto, serve, client):
    deny(mosquitto, "ink/+/symbol")
    core = await serve(broker=mosquitto.login("ink2mqtt"))
    await client.state("online")
    await client.draw("desk", shape("star"))
    await client.state("offline")
    assert "write that topic" in core.trouble and "ink/desk/symbol" in core.trouble
    deny(mosquitto, "nothing")
    await client.draw("desk", shape("heart"))
    await client.state("online")
    # No probe has reached the automations.
    assert [topic for topic in client.payloads if topic.endswith(("/symbol", "/text"))] == ["ink/desk/symbol"]
    assert [each["label"] for each in client.seen("ink/desk/symbol")] == ["heart"]


async def test_one_tablet_that_is_shut_out_leaves_the_others_online(mosquitto, serve, client, caplog):
    deny(mosquitto, "ink/hall/symbol")
    core = await serve(broker=mosquitto.login("ink2mqtt"))
    await client.draw("desk", shape("star"))
    await client.next("ink/desk/symbol")
    await client.request("health")
    await client.draw("hall", shape("star"))
    await until(lambda: "a result on ink/hall/symbol did not come back" in caplog.text)
    assert core.online
