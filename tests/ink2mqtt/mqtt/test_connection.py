import asyncio
import re
from pathlib import Path

import psutil
import pytest

from ink2mqtt import mqtt
from ink2mqtt.mqtt import BrokerError, LoginRefused, connect
from ink2mqtt.mqtt.bulk import bulk_sender
from ink2mqtt.mqtt.connection import MAX_CALLS
from ink2mqtt.settings.model import BrokerSettings
from support.brokers import Mosquitto
from support.client import listen
from support.ink import shape
from support.processes import until


@pytest.fixture
def mosquitto(request, tmp_path, certificates):
    listener = getattr(request, "param", "mqtt")
    scheme, extra = ("mqtts", "require_certificate true") if listener == "mutual" else (listener, "")
    with Mosquitto(tmp_path / "mosquitto", extra, scheme=scheme, certificates=certificates) as broker:
        if listener == "mutual":
            broker.for_daemon |= {"cert_file": certificates / "client.crt", "key_file": certificates / "client.key"}
        yield broker


@pytest.mark.parametrize("mosquitto", ["mqtts", "mutual", "ws", "wss"], indirect=True)
async def test_the_daemon_works_over_every_transport(serve, client):
    await serve()
    client.send("ink/desk/pen", b" " * 17_000 + b'{"type": "cancel"}')
    await client.draw("desk", shape("star"))
    assert (await client.next("ink/desk/symbol"))["label"] == "star"
    assert client.seen("ink/desk/error") == []


@pytest.mark.parametrize("mosquitto", ["mutual"], indirect=True)
async def test_a_broker_that_cannot_be_verified_or_wants_a_certificate_is_not_used(mosquitto, certificates):
    url, trusted = mosquitto.for_daemon["url"], certificates / "server.crt"
    for settings, cause in [
        ({"url": url}, "certificate verify failed"),
        ({"url": url, "ca_file": certificates / "stranger.crt"}, "certificate verify failed"),
        ({"url": url.replace("127.0.0.1", "localhost"), "ca_file": trusted}, "Hostname mismatch"),
        ({"url": url, "ca_file": trusted}, "certificate"),
        ({"url": url.replace("mqtts", "mqtt")}, "are the scheme, port and certificate right"),
    ]:
        with pytest.raises(BrokerError, match=cause):
            async with connect(BrokerSettings(**settings, timeout_s=0.3)):
                pass


async def test_a_refused_login_says_so(tmp_path):
    with (
        Mosquitto(tmp_path, users=["me"]) as broker,
        pytest.raises(LoginRefused, match="refused the login of user 'me'"),
    ):
        async with connect(BrokerSettings(**{**broker.login("me"), "password": "wrong"})):
            pass


async def test_messages_keep_their_order_and_the_end_is_told(mosquitto):
    heard, burst = [], [b"%d" % n for n in range(3 * MAX_CALLS)]
    async with connect(mosquitto.settings, lambda topic, payload, retained: heard.append(payload)) as connection:
        await connection.subscribe("t", qos=0)
        acknowledged = [connection.send("t", payload, qos=n % 2) for n, payload in enumerate(burst)][-1]
        assert (acknowledged(), connection.unsent) == (False, len(burst))
        await connection.publish("t", b"last")
        await connection.sync()
        assert (acknowledged(), connection.unsent, heard) == (True, 0, [*burst, b"last"])
        mosquitto.kill()
        with pytest.raises(BrokerError, match="lost the connection"):
            await connection.lost()
        with pytest.raises(BrokerError):
            connection.send("t", b"late")


@pytest.mark.parametrize("mosquitto", ["mqtt", "mqtts", "ws"], indirect=True)
async def test_the_will_is_published_after_an_abort_and_not_after_a_goodbye(mosquitto):
    settings = BrokerSettings(**mosquitto.for_daemon)
    async with listen(mosquitto.settings, "will") as client:
        async with connect(settings, will=("will", b"goodbye")):
            pass
        async with connect(settings, will=("will", b"abort")) as connection:
            connection.abort("enough")
        assert await until(lambda: client.payloads["will"]) == [b"abort"]


@pytest.mark.parametrize("mosquitto", ["mqtt", "mutual", "ws"], indirect=True)
async def test_messages_in_bulk_arrive_in_order_until_the_broker_goes(mosquitto, client):
    payloads = [b"%d" % n for n in range(200)]
    with bulk_sender(BrokerSettings(**mosquitto.for_daemon)) as send:
        send(("ink/t", payload) for payload in payloads)
        await until(lambda: client.payloads["ink/t"] == payloads)
        mosquitto.kill()
        with pytest.raises(BrokerError):
            send([("ink/t", b"late")])


@pytest.mark.parametrize("ending", [BrokerError, TimeoutError])
async def test_a_login_that_is_given_up_leaves_no_connection_behind(mosquitto, ending):
    def sockets():
        return [each for each in psutil.Process().net_connections() if each.raddr == ("127.0.0.1", mosquitto.port)]

    mosquitto.freeze()
    with pytest.raises(ending):
        async with asyncio.timeout(0.05 if ending is TimeoutError else None):
            await connect(BrokerSettings(url=mosquitto.url, timeout_s=0.2)).__aenter__()
    mosquitto.thaw()
    await until(lambda: not sockets(), patience=5)


def test_no_private_member_of_a_library_is_used():
    for path in Path(mqtt.__file__).parent.glob("*.py"):
        assert not re.findall(r"(?<!self)(?<!connection)\._[a-z]\w*", path.read_text()), path
