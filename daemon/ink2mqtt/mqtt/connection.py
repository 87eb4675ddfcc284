"""One connection to the broker: a clean session, so that nothing is queued for us while we are away.

aiomqtt connects and runs the protocol. Beneath it, incoming bytes pass through `framing`, and a message that needs
no answer is handed to paho without a task. The tests hold both libraries to what this relies on.
"""

import asyncio
import contextlib
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

import aiomqtt
import paho.mqtt.client as paho
from paho.mqtt.enums import MQTTErrorCode

from ink2mqtt.errors import UserError
from ink2mqtt.mqtt.framing import Framer, OnMessage
from ink2mqtt.mqtt.tls import tls_context
from ink2mqtt.settings.model import BrokerSettings
from ink2mqtt.system import clock

T = TypeVar("T")

KEEPALIVE_S = 30
# Some 200 pen messages: few enough that timers get their turn on time.
READ_BYTES = 16 * 1024
# MQTT has no ping that a client can wait for, but a broker answers any UNSUBSCRIBE, in order, whatever its ACL.
_SYNC_FILTER = "ink2mqtt/sync"
# As paho names them: bad user name or password, not authorised.
_LOGIN_REFUSED = (134, 135)

# Whatever goes wrong reaches the caller as an exception.
_silent = logging.Logger("aiomqtt", logging.CRITICAL)


class BrokerError(UserError):
    pass


class LoginRefused(BrokerError):
    pass


class SubscriptionRefused(BrokerError):
    pass


class Connection:
    def __init__(self, client: aiomqtt.Client, broker: BrokerSettings, on_message: OnMessage | None) -> None:
        self.address = broker.address
        self.heard_at = clock.seconds()
        self.behind = False
        """Whether the last read left more waiting."""
        # If set, what arrives after the process has stood still for this many seconds ends the connection unread.
        self.stale_after: float | None = None
        self._client = client
        self._paho = client._client
        self._timeout = broker.timeout_s
        self._loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[str] = self._loop.create_future()
        self._inbox: asyncio.Queue[tuple[str, bytes, bool] | None] = asyncio.Queue()
        self._for_paho = bytearray()
        self._framer = Framer(on_message or self._enqueue, lambda mid: self._paho.ack(mid, 1), self._pass_to_paho)
        self._receive, self._paho_read = self._paho._sock_recv, self._paho.loop_read
        self._paho.manual_ack_set(True)
        self._paho.connect_timeout = broker.timeout_s
        self._paho._sock_recv = self._recv_for_paho  # type: ignore[method-assign]
        self._paho.loop_read = self._read  # type: ignore[method-assign]
        self._paho.on_socket_register_write = lambda *_: self._write_soon()
        client._disconnected.add_done_callback(self._on_disconnected)

    @property
    def alive(self) -> bool:
        return not self._ended.done()

    @property
    def unsent(self) -> int:
        """How many packets are not yet written to the socket."""
        return len(self._paho._out_packet)

    async def subscribe(self, *filters: str, qos: int = 1) -> None:
        if not filters:
            return
        codes = await self._answer(self._client.subscribe([(each, qos) for each in filters]))
        for topic_filter, code in zip(filters, codes, strict=False):
            if getattr(code, "is_failure", False):
                raise SubscriptionRefused(f"{self.address} refused the subscription to {topic_filter}: check its ACL")

    async def unsubscribe(self, *filters: str) -> None:
        await self._answer(self._client.unsubscribe(list(filters)))

    def send(self, topic: str, payload: bytes, qos: int = 0, retain: bool = False) -> Callable[[], bool]:
        """Returns at once, with a function that tells whether the broker has acknowledged the message yet."""
        self._check_alive()
        receipt = self._paho.publish(topic, payload, qos, retain)
        return lambda: receipt.rc == paho.MQTT_ERR_SUCCESS and receipt.is_published()

    def send_packets(self, packets: bytes) -> None:
        """Write any number of joined `publish_packet`s at once."""
        self._check_alive()
        # paho looks at the command only to report on publications and to hang up, so any other will do.
        self._paho._packet_queue(paho.PINGRESP, packets, 0, 0)

    async def publish(self, topic: str, payload: bytes, retain: bool = False) -> None:
        await self._answer(self._client.publish(topic, payload, qos=1, retain=retain))

    async def sync(self) -> None:
        """A round trip: the broker has read all that was sent before, and we have read all that it had for us."""
        await self.unsubscribe(_SYNC_FILTER)

    async def messages(self) -> AsyncIterator[tuple[str, bytes, bool]]:
        while message := await self._inbox.get():
            yield message
        self._inbox.put_nowait(None)
        await self.lost()

    async def lost(self) -> None:
        raise BrokerError(await asyncio.shield(self._ended))

    async def wait(self, awaitable: Awaitable[object], seconds: float | None) -> bool:
        """Wait for something, but no longer than the connection lasts. False means that the time ran out."""
        task = asyncio.ensure_future(awaitable)
        try:
            await asyncio.wait((task, self._ended), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if not task.done():
                self._check_alive()
            return task.done()
        finally:
            if task is not awaitable:
                task.cancel()

    def abort(self, why: str) -> None:
        """Hang up without a goodbye, so that the broker sends the will."""
        if self.alive:
            self._ended.set_result(why)
            self._inbox.put_nowait(None)
        self._paho._sock_close()

    async def _answer(self, call: Awaitable[T]) -> T:
        """aiomqtt would wait out its timeout on a connection that has ended."""
        task = asyncio.ensure_future(call)
        task.add_done_callback(_retrieve)
        try:
            if await self.wait(task, self._timeout):
                return task.result()
            self.abort(f"{self.address} has not answered for {self._timeout:g} s")
        except aiomqtt.MqttError:
            self.abort(f"lost the connection to {self.address}")
        finally:
            task.cancel()
        raise BrokerError(self._ended.result())

    def _check_alive(self) -> None:
        if not self.alive:
            raise BrokerError(self._ended.result())

    def _enqueue(self, topic: str, payload: bytes, retained: bool) -> None:
        self._inbox.put_nowait((topic, payload, retained))

    def _read(self, max_packets: int = 1) -> MQTTErrorCode:
        try:
            data = self._receive(READ_BYTES)
        except BlockingIOError:
            return paho.MQTT_ERR_SUCCESS
        except OSError as error:
            self.abort(f"lost the connection to {self.address}: {error.strerror or error}")
            return paho.MQTT_ERR_CONN_LOST
        now = clock.seconds()
        if not data:
            self.abort(f"{self.address} closed the connection")
        elif self.stale_after and now - self.heard_at > self.stale_after:
            self.abort(f"nothing was read from {self.address} for {now - self.heard_at:.0f} s, so what waits is old")
        else:
            self.heard_at, self.behind = now, len(data) == READ_BYTES
            self._framer.feed(data)
        return paho.MQTT_ERR_SUCCESS

    def _write_soon(self) -> None:
        # paho also asks from the thread that connects.
        self._loop.call_soon_threadsafe(self._write)

    def _write(self) -> None:
        """aiomqtt would watch the socket's number for this, even if the socket has been closed since."""
        if not self.alive:
            self._paho._sock_close()
            return
        self._paho.loop_write()
        if (sock := self._paho.socket()) is None:
            # Before the login, aiomqtt wouldn't report this.
            self.abort(f"lost the connection to {self.address}")
        elif self._paho.want_write():
            self._loop.add_writer(sock.fileno(), self._write)

    def _pass_to_paho(self, packet: bytes) -> None:
        self._for_paho += packet
        self._paho_read()

    def _recv_for_paho(self, bufsize: int) -> bytes:
        if not self._for_paho:
            raise BlockingIOError
        data = bytes(self._for_paho[:bufsize])
        del self._for_paho[:bufsize]
        return data

    def _on_disconnected(self, outcome: "asyncio.Future[None]") -> None:
        error = None if outcome.cancelled() else outcome.exception()
        cause = f": {error}" if error and not isinstance(error, aiomqtt.MqttError) else ""
        self.abort(f"lost the connection to {self.address}{cause}")

    async def _open(self) -> None:
        opening = asyncio.ensure_future(self._client.__aenter__())
        opening.add_done_callback(_retrieve)
        try:
            await asyncio.wait((opening, self._ended), return_when=asyncio.FIRST_COMPLETED)
            # A broker that refuses a login hangs up at once, and its reason is what matters.
            answer = self._client._connected
            if not opening.done() and not answer.done():
                raise BrokerError(
                    f"{self._ended.result()} before the login: are the scheme, port and certificate right?"
                )
            await opening
        except aiomqtt.MqttError as error:
            if getattr(getattr(error, "rc", None), "value", None) in _LOGIN_REFUSED:
                who = f"user {self._paho.username!r}" if self._paho.username else "a client with no user name"
                advice = "check broker.username and the password"
                raise LoginRefused(f"{self.address} refused the login of {who} (not authorised): {advice}") from None
            raise BrokerError(f"can't connect to {self.address}: {error}") from None
        finally:
            opening.cancel()
        # aiomqtt's `socket_options` don't reach the socket beneath a WebSocket. Without this, QoS 1 stalls for 40 ms.
        if sock := self._paho.socket():
            with socket.fromfd(sock.fileno(), socket.AF_INET, socket.SOCK_STREAM) as same:
                same.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    async def _close(self) -> None:
        if self.alive:
            self._paho.disconnect()
            await asyncio.wait((self._ended,), timeout=min(self._timeout, 1))


def _retrieve(task: "asyncio.Future[Any]") -> None:
    if not task.cancelled():
        task.exception()


@contextlib.asynccontextmanager
async def connect(
    broker: BrokerSettings,
    on_message: OnMessage | None = None,
    *,
    role: str = "client",
    will: tuple[str, bytes] | None = None,
) -> AsyncIterator[Connection]:
    """Make one attempt. The will is retained."""
    username, password = broker.login()
    client = aiomqtt.Client(
        broker.host,
        broker.port,
        username=username,
        password=password,
        # Never the same twice: two clients with one id would throw each other off the broker for ever.
        identifier=f"{broker.client_id}-{role}-{secrets.token_hex(4)}",
        clean_session=True,
        will=aiomqtt.Will(*will, qos=1, retain=True) if will else None,
        transport="websockets" if broker.websocket_path else "tcp",
        websocket_path=broker.websocket_path,
        tls_context=tls_context(broker),
        keepalive=KEEPALIVE_S,
        # Later than our own, which tells a silent broker from a lost one.
        timeout=broker.timeout_s + 1,
        max_inflight_messages=0,
        logger=_silent,
    )
    connection = Connection(client, broker, on_message)
    try:
        await connection._open()
        try:
            yield connection
        finally:
            await connection._close()
    finally:
        connection.abort(f"the connection to {broker.address} is closed")
