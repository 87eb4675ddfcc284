import subprocess

import pytest

from ink2mqtt.mqtt import BrokerError, LoginRefused, connect, publish_packet
from ink2mqtt.settings.model import BrokerSettings
from support.brokers import Mosquitto
from support.ink import shape
from support.processes import free_port, listening, require, until


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """Each is its own authority."""
    folder = tmp_path_factory.mktemp("certificates")
    for name in ("server", "client", "stranger"):
        command = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN={name}"
        command += f" -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.crt"
        subprocess.run([require("openssl"), *command.split()], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
async def mosquitto(tmp_path, certificates):
    ports = {name: free_port() for name in ("mqtts", "mutual", "ws", "wss")}
    tls = f"certfile {certificates}/server.crt\nkeyfile {certificates}/server.key\ncafile {certificates}/client.crt"
    options = {"mqtts": tls, "mutual": f"{tls}\nrequire_certificate true", "ws": "", "wss": tls}
    # Mosquitto 2.0.11 binds a WebSocket listener to the address given only if it is told the address family.
    websockets = "protocol websockets\nsocket_domain ipv4"
    extra = "".join(
        f"listener {port} 127.0.0.1\n{websockets if name.startswith('ws') else ''}\n{options[name]}\n"
        for name, port in ports.items()
    )
    with Mosquitto(tmp_path / "mosquitto", extra) as broker:
        await until(lambda: listening(ports["wss"]))
        broker.urls = {name: f"{name.replace('mutual', 'mqtts')}://127.0.0.1:{port}" for name, port in ports.items()}
        yield broker


@pytest.mark.parametrize("listener", ["mqtts", "mutual", "ws", "wss"])
async def test_the_daemon_works_over_every_transport(listener, mosquitto, certificates, serve, client):
    broker = {"url": mosquitto.urls[listener]}
    if listener != "ws":
        broker["ca_file"] = certificates / "server.crt"
    if listener == "mutual":
        broker |= {"cert_file": certificates / "client.crt", "key_file": certificates / "client.key"}
    await serve(broker=broker)
    client.send("ink/desk/pen", b" " * 17_000 + b'{"type": "cancel"}')
    await client.draw("desk", shape("star"))
    assert (await client.next("ink/desk/symbol"))["label"] == "star"
    assert client.seen("ink/desk/error") == []


async def test_a_broker_that_cannot_be_verified_or_wants_a_certificate_is_not_used(mosquitto, certificates):
    url, trusted = mosquitto.urls["mqtts"], certificates / "server.crt"
    for settings, cause in [
        ({"url": url}, "certificate verify failed"),
        ({"url": url, "ca_file": certificates / "stranger.crt"}, "certificate verify failed"),
        ({"url": url.replace("127.0.0.1", "localhost"), "ca_file": trusted}, "Hostname mismatch"),
        ({"url": mosquitto.urls["mutual"], "ca_file": trusted}, "certificate"),
        ({"url": url.replace("mqtts", "mqtt")}, "are the scheme, port and certificate right"),
    ]:
        with pytest.raises(BrokerError, match=cause):
            async with connect(BrokerSettings(**settings)):
                pass


async def test_a_refused_login_says_so(tmp_path):
    with (
        Mosquitto(tmp_path, users=["me"]) as broker,
        pytest.raises(LoginRefused, match="refused the login of user 'me'"),
    ):
        async with connect(BrokerSettings(**{**broker.login("me"), "password": "wrong"})):
            pass


async def test_messages_sent_in_every_way_arrive_and_the_end_is_told(mosquitto):
    async with connect(mosquitto.settings) as connection:
        await connection.subscribe("t")
        connection.send("t", b"1")
        connection.send_packets(publish_packet("t", b"2") + publish_packet("t", b"3"))
        await connection.sync()
        acknowledged = connection.send("t", b"4", qos=1)
        assert (acknowledged(), connection.unsent) == (False, 1)
        await connection.publish("t", b"5")
        assert acknowledged()
        messages = connection.messages()
        assert [(await anext(messages))[1] for _ in range(5)] == [b"1", b"2", b"3", b"4", b"5"]
        mosquitto.kill()
        with pytest.raises(BrokerError, match="connection"):
            await anext(messages)
        with pytest.raises(BrokerError):
            connection.send("t", b"6")
