"""QoS 0 messages in bulk, for the load generator. paho, which aiomqtt wraps, sends one for a fifth of the CPU."""

import contextlib
import socket
from collections.abc import Callable, Iterable, Iterator

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from ink2mqtt.mqtt.connection import BrokerError, client_id
from ink2mqtt.mqtt.tls import tls_context
from ink2mqtt.settings.model import BrokerSettings
from ink2mqtt.system import clock


@contextlib.contextmanager
def bulk_sender(broker: BrokerSettings) -> Iterator[Callable[[Iterable[tuple[str, bytes]]], None]]:
    """Gives a function that sends topics and payloads, and blocks until the socket has taken them."""
    client = Client(CallbackAPIVersion.VERSION2, client_id(broker, "bulk"))
    client.transport = "websockets" if broker.websocket_path else "tcp"
    client.username_pw_set(*broker.login())
    client.ws_set_options(broker.websocket_path or "/")
    if context := tls_context(broker):
        client.tls_set_context(context)

    def send(messages: Iterable[tuple[str, bytes]]) -> None:
        for topic, payload in messages:
            client.publish(topic, payload)
        give_up_at, failed = clock.seconds() + broker.timeout_s, client.loop(0)
        while failed or client.want_write() or not client.is_connected():
            if failed or clock.seconds() > give_up_at:
                raise BrokerError(f"{broker.address} can't take the ink as fast as it is drawn")
            failed = client.loop(broker.timeout_s)

    try:
        client.connect(broker.host, broker.port)
    except OSError as error:
        raise BrokerError(f"can't connect to {broker.address}: {error}", "unreachable") from None
    try:
        if isinstance(plain := client.socket(), socket.socket):
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        send([])
        yield send
    finally:
        client.disconnect()
