"""The broker that is used when none is named: amqtt, in this process, on the loopback address only.

amqtt acts on a client's packets out of order. It drops the messages that it has not got to when their sender
disconnects, which `mosquitto_pub` does at once. So we own the listener, and hold back each packet that must not
overtake messages until those have been passed on.
"""

import asyncio
import contextlib
import io
import logging
import os
from collections.abc import AsyncIterator
from typing import Any

from amqtt.adapters import ReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.limits import MAX_MESSAGE_BYTES

_PUBLISH, _SUBSCRIBE, _UNSUBSCRIBE, _DISCONNECT = 3, 8, 10, 14
# A client that is this many messages ahead is made to wait, so that it can't fill the memory.
MAX_AHEAD = 64
# No packet is held for longer, and no shutdown: a message that amqtt has refused is never reported as passed on.
PATIENCE_S = 1
# Room for a message that is too large for the daemon, whose sender is then told so. Anything larger is hung up on.
MAX_PACKET_BYTES = 4 * MAX_MESSAGE_BYTES


class _InOrder(ReaderAdapter):  # type: ignore[misc,unused-ignore]
    def __init__(self, stream: asyncio.StreamReader) -> None:
        self._stream = stream
        self._packet = io.BytesIO()
        self._ahead = 0
        self._caught_up = asyncio.Event()

    async def read(self, n: int = -1) -> bytes:
        if data := self._packet.read(n):
            return data
        if n:
            try:
                self._packet = io.BytesIO(await self._next_packet())
            except (asyncio.IncompleteReadError, ConnectionError):
                await self._catch_up()
                raise asyncio.IncompleteReadError(b"", n) from None
        return self._packet.read(n)

    def feed_eof(self) -> None:
        self._stream.feed_eof()

    def passed_on(self) -> None:
        self._ahead = max(self._ahead - 1, 0)
        if not self._ahead:
            self._caught_up.set()

    async def _next_packet(self) -> bytes:
        header = await self._stream.readexactly(2)
        while header[-1] > 0x7F and len(header) < 5:
            header += await self._stream.readexactly(1)
        length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(header[1:]))
        if length > MAX_PACKET_BYTES:
            raise ConnectionAbortedError
        packet, kind = header + await self._stream.readexactly(length), header[0] >> 4
        if kind in (_SUBSCRIBE, _UNSUBSCRIBE, _DISCONNECT) or self._ahead >= MAX_AHEAD:
            await self._catch_up()
        # A QoS 2 message is passed on only after a later packet, which must not wait for it.
        self._ahead += kind == _PUBLISH and not header[0] & 0x04
        return packet

    async def _catch_up(self) -> None:
        if self._ahead:
            self._caught_up.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._caught_up.wait(), PATIENCE_S)
            self._ahead = 0


class _Broker(Broker):  # type: ignore[misc,unused-ignore]
    async def _handle_message_delivery(self, client_session: Any, handler: Any, wait_deliver: Any) -> bool:
        try:
            return bool(await super()._handle_message_delivery(client_session, handler, wait_deliver))
        finally:
            if handler.reader:
                handler.reader.passed_on()

    async def _publish_retained_messages_for_subscription(self, subscription: tuple[str, int], session: Any) -> None:
        """amqtt would send each new client what is retained under every other client's filters."""
        if any(subscriber is session for subscriber, _ in self.subscriptions.get(subscription[0], ())):
            await super()._publish_retained_messages_for_subscription(subscription, session)


@contextlib.asynccontextmanager
async def serve(port: int) -> AsyncIterator[None]:
    # It logs a traceback for every client that hangs up rudely, and whole packets at lower levels.
    for name in ("amqtt", "transitions"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    anyone = {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}}
    broker = _Broker({"listeners": {"default": {"type": "external"}}, "plugins": anyone})
    clients: dict[asyncio.Task[Any], asyncio.StreamWriter] = {}

    async def attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        assert task
        clients[task] = writer
        try:
            with contextlib.suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
                await broker.external_connected(_InOrder(reader), StreamWriterAdapter(writer), "default")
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
