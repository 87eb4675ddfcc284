"""The broker that is used when none is named: amqtt, in this process, on the loopback address only.

Two faults of amqtt are mended, with an adapter and a plugin. It acts on a client's packets out of order, and drops the
messages that it has not got to when their sender disconnects, which `mosquitto_pub` does at once. And it sends each new
client what is retained under every other client's filters.
"""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator
from contextvars import ContextVar
from typing import Any

from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker
from amqtt.mqtt.publish import PublishPacket
from amqtt.plugins.base import BasePlugin

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.limits import MAX_MESSAGE_BYTES
from ink2mqtt.protocol.topics import matches

# No client is held for longer, and no shutdown: a message that amqtt has refused is never reported as passed on.
PATIENCE_S = 1
# Room for a message that is too large for the daemon, whose sender is then told so. Anything larger is hung up on.
MAX_PACKET_BYTES = 4 * MAX_MESSAGE_BYTES


class _Reader(StreamReaderAdapter):  # type: ignore[misc,unused-ignore]
    """Reads on only when the client's last message has been passed on."""

    def __init__(self, stream: asyncio.StreamReader) -> None:
        super().__init__(stream)
        self.passed_on = asyncio.Event()
        self.passed_on.set()

    async def read(self, n: int = -1) -> bytes:
        if n > MAX_PACKET_BYTES:
            raise ConnectionAbortedError
        await asyncio.sleep(0)  # The plugin hears of the last packet in a task of its own.
        if not self.passed_on.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.passed_on.wait(), PATIENCE_S)
            self.passed_on.set()
        return bytes(await super().read(n))


# Every task that amqtt starts for a client inherits this.
_client: ContextVar[tuple[_Reader, StreamWriterAdapter]] = ContextVar("client")


class Mends(BasePlugin[Any]):  # type: ignore[misc,unused-ignore]
    """Tells each reader how far amqtt has got, and keeps the retained messages in amqtt's stead."""

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self._retained: dict[str, bytes] = {}

    async def on_mqtt_packet_received(self, *, packet: object, **_: object) -> None:
        # A QoS 2 message is passed on only after a later packet, which must not wait for it.
        if isinstance(packet, PublishPacket) and packet.qos != 2:
            _client.get()[0].passed_on.clear()

    async def on_broker_message_received(self, *, message: Any, **_: object) -> None:
        _client.get()[0].passed_on.set()
        if message and message.retain and not message.data:
            self._retained.pop(message.topic, None)

    async def on_broker_retained_message(self, *, retained_message: Any, **_: object) -> None:
        self.context.retained_messages.pop(retained_message.topic, None)
        self._retained[retained_message.topic] = retained_message.data

    async def on_broker_client_subscribed(self, *, topic: str, **_: object) -> None:
        for name, data in self._retained.items():
            if data and matches(topic, name):
                _client.get()[1].write(PublishPacket.build(name, data, None, False, 0, True).to_bytes())


@contextlib.asynccontextmanager
async def serve(port: int) -> AsyncIterator[None]:
    # It logs a traceback for every client that hangs up rudely, and whole packets at lower levels.
    for name in ("amqtt", "transitions"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    anyone = {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}}
    broker = Broker({"listeners": {"default": {"type": "external"}}, "plugins": {**anyone, f"{__name__}.Mends": {}}})
    clients: dict[asyncio.Task[Any], asyncio.StreamWriter] = {}

    async def attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        assert task
        clients[task] = writer
        _client.set(adapters := (_Reader(reader), StreamWriterAdapter(writer)))
        try:
            with contextlib.suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
                await broker.external_connected(*adapters, "default")
        finally:
            clients.pop(task).close()

    await broker.start()
    try:
        with contextlib.closing(await _listen(attend, port)):
            yield
    finally:
        # What was published last, `offline` for one, is still on its way to the subscribers.
        await asyncio.sleep(0.05)
        for writer in clients.values():
            writer.close()
        if clients:
            await asyncio.wait(clients, timeout=PATIENCE_S)
        await asyncio.wait([asyncio.create_task(broker.shutdown())], timeout=PATIENCE_S)


async def _listen(attend: Any, port: int) -> asyncio.Server:
    try:
        return await asyncio.start_server(attend, "127.0.0.1", port)
    except OSError as error:
        raise UserError(
            f"the embedded broker can't listen on port {port}: {os.strerror(error.errno or 0)}.\n"
            f"If a broker is running there, name it: --broker mqtt://127.0.0.1:{port}. "
            "Otherwise choose another port with --embedded-port"
        ) from None
