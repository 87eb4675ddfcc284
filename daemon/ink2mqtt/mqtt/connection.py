"""One connection to the broker, through aiomqtt: a clean session, so that nothing is queued for us while away."""

import asyncio
import contextlib
import logging
import math
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import aiomqtt

from ink2mqtt.errors import UserError
from ink2mqtt.mqtt.tls import tls_context
from ink2mqtt.settings.model import BrokerSettings
from ink2mqtt.system import clock

log = logging.getLogger(__name__)

T = TypeVar("T")
OnMessage = Callable[[str, bytes, bool], None]

KEEPALIVE_S = 30
# aiomqtt looks through all unanswered calls at each new one, so further calls wait their turn, in order.
MAX_CALLS = 128
# For the goodbye to be written. A frozen broker must not hold up an exit, or the next attempt.
GOODBYE_S = 1.0
# MQTT has no ping that a client can wait for, but a broker answers any UNSUBSCRIBE, in order, whatever its ACL.
_SYNC_FILTER = "ink2mqtt/sync"
# MQTT 5's reason codes, which aiomqtt gives for 3.1.1 too: bad user name or password, not authorised.
_LOGIN_REFUSED = (134, 135)

# Whatever goes wrong reaches the caller as an exception.
_silent = logging.Logger("aiomqtt", logging.CRITICAL)


class BrokerError(UserError):
    pass


class LoginRefused(BrokerError):
    pass


class SubscriptionRefused(BrokerError):
    pass


class MessageRefused(UserError):
    """The connection is sound, and sending it again is no use."""


def client_id(broker: BrokerSettings, role: str) -> str:
    """Never the same twice: two clients with one id would throw each other off the broker for ever."""
    return f"{broker.client_id}-{role}-{secrets.token_hex(4)}"


class Connection:
    def __init__(
        self, broker: BrokerSettings, on_message: OnMessage | None, role: str, will: tuple[str, bytes] | None
    ) -> None:
        self.address = broker.address
        self.alive = True
        self.heard_at = clock.seconds()
        self.read_up_to = -math.inf
        """All that the broker had for us at this time has been read, for it has answered a call that was made then."""
        self.stale_after = math.inf
        """What arrives after this many seconds of silence ends the connection unread."""
        self._timeout, self._will = broker.timeout_s, will
        self._ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._calls: dict[asyncio.Task[Any], float] = {}
        self._username, password = broker.login()

        def deliver(message: aiomqtt.Message) -> None:
            if self._hear() and on_message:
                on_message(message.topic.value, message.payload, message.retain)

        class Unqueued(asyncio.Queue[aiomqtt.Message]):
            """aiomqtt's iterator costs a task for each message, and would let an answer overtake those queued."""

            put_nowait = staticmethod(deliver)  # type: ignore[assignment]

        self._client = aiomqtt.Client(
            broker.host,
            broker.port,
            username=self._username,
            password=password,
            identifier=client_id(broker, role),
            clean_session=True,
            will=aiomqtt.Will(*will, qos=1, retain=True) if will else None,
            transport="websockets" if broker.websocket_path else "tcp",
            websocket_path=broker.websocket_path,
            tls_context=tls_context(broker),
            # Without this, QoS 1 stalls for 40 ms.
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
            keepalive=KEEPALIVE_S,
            timeout=broker.timeout_s,
            max_inflight_messages=0,
            max_concurrent_outgoing_calls=MAX_CALLS,
            queue_type=Unqueued,
            logger=_silent,
        )

    @property
    def unsent(self) -> int:
        """How many calls are not yet written to the socket or, if they get an answer, answered."""
        return len(self._calls)

    async def subscribe(self, *filters: str, qos: int = 1) -> None:
        if not filters:
            return
        codes = await self._answer(self._client.subscribe([(each, qos) for each in filters], timeout=math.inf))
        for topic_filter, code in zip(filters, codes, strict=False):
            if getattr(code, "is_failure", False):
                raise SubscriptionRefused(f"{self.address} refused the subscription to {topic_filter}: check its ACL")

    async def unsubscribe(self, *filters: str) -> None:
        await self._answer(self._client.unsubscribe(list(filters), timeout=math.inf))

    def send(self, topic: str, payload: bytes, qos: int = 0, retain: bool = False) -> Callable[[], bool]:
        """Returns at once, with a function that tells whether the broker has acknowledged the message yet."""
        call = self._start(self._client.publish(topic, payload, qos, retain, timeout=math.inf), answered=qos > 0)
        return lambda: call.done() and not call.cancelled() and call.exception() is None

    async def publish(self, topic: str, payload: bytes, retain: bool = False) -> None:
        await self._answer(self._client.publish(topic, payload, 1, retain, timeout=math.inf))

    async def sync(self) -> None:
        """A round trip: the broker has read all that was sent before, and we have read all that it had for us."""
        await self.unsubscribe(_SYNC_FILTER)

    async def lost(self) -> None:
        raise BrokerError(await asyncio.shield(self._ended))

    async def wait(self, awaitable: Awaitable[object], seconds: float | None) -> bool:
        """Wait for something, but no longer than the connection lasts. False means that the time ran out."""
        task = asyncio.ensure_future(awaitable)
        try:
            await asyncio.wait((task, self._ended), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if not task.done() and not self.alive:
                await self.lost()
            return task.done()
        finally:
            if task is not awaitable:
                task.cancel()

    def abort(self, why: str) -> None:
        """Hang up, and have the will published."""
        if self.alive:
            self.alive = False
            self._ended.set_result(why)

    def _start(self, call: Coroutine[Any, Any, T], answered: bool = True) -> asyncio.Task[T]:
        """Tasks begin in the order in which they were made, so the calls keep theirs."""
        if not self.alive:
            call.close()
            raise BrokerError(self._ended.result())
        task = asyncio.create_task(call)
        self._calls[task] = clock.seconds() if answered else -math.inf
        task.add_done_callback(self._finish)
        return task

    def _finish(self, call: asyncio.Task[Any]) -> None:
        asked_at = self._calls.pop(call)
        if call.cancelled():
            return
        if isinstance(error := call.exception(), aiomqtt.MqttError):
            self.abort(f"lost the connection to {self.address}")
        elif error:
            log.error("a message for %s could not be sent: %s", self.address, error)
        elif asked_at > self.read_up_to and self._hear():
            self.read_up_to = asked_at

    async def _answer(self, call: Coroutine[Any, Any, T]) -> T:
        if not await self.wait(task := self._start(call), self._timeout):
            self.abort(f"{self.address} has not answered for {self._timeout:g} s")
        if not self.alive and (not task.done() or task.cancelled() or task.exception()):
            await self.lost()
        return task.result()

    def _hear(self) -> bool:
        """Whether what has just been read may be used."""
        now = clock.seconds()
        if now - self.heard_at > self.stale_after:
            self.abort(f"nothing was read from {self.address} for {now - self.heard_at:.0f} s, so what waits is old")
        self.heard_at = now
        return self.alive

    async def _hold(self, opened: asyncio.Future[Exception | None]) -> None:
        """The client's whole life. It is never cancelled, which would leave a connection that nobody ends."""
        try:
            await self._client.__aenter__()
        except Exception as error:
            opened.set_result(self._explain(error))
        else:
            opened.set_result(None)
            with contextlib.suppress(BrokerError):
                await self.wait(self._watch(), None)
            for call in self._calls:
                call.cancel()
            if self._will:
                # aiomqtt always says goodbye, after which a broker publishes no will.
                with contextlib.suppress(aiomqtt.MqttError):
                    await self._client.publish(*self._will, qos=1, retain=True, timeout=0)
        # Also after a login that timed out, whose socket is still open.
        with contextlib.suppress(aiomqtt.MqttError):
            await self._client.__aexit__(None, None, None)

    async def _watch(self) -> None:
        """The iterator has nothing to yield, but raises when the connection ends."""
        try:
            await anext(self._client.messages)
        except aiomqtt.MqttError as error:
            cause = "" if isinstance(error.__cause__, aiomqtt.MqttError | None) else f": {error.__cause__}"
            self.abort(f"lost the connection to {self.address}{cause}")

    def _explain(self, error: Exception) -> BrokerError:
        if getattr(getattr(error, "rc", None), "value", None) in _LOGIN_REFUSED:
            who = f"user {self._username!r}" if self._username else "a client with no user name"
            advice = "check broker.username and the password"
            return LoginRefused(f"{self.address} refused the login of {who} (not authorised): {advice}")
        # A broker that hangs up before it answers the login is also reported as a timeout.
        advice = ": are the scheme, port and certificate right?" if "timed out" in str(error) else ""
        return BrokerError(f"can't connect to {self.address}: {error}{advice}", "unreachable")


@contextlib.asynccontextmanager
async def connect(
    broker: BrokerSettings,
    on_message: OnMessage | None = None,
    *,
    role: str = "client",
    will: tuple[str, bytes] | None = None,
) -> AsyncIterator[Connection]:
    """Make one attempt. The will is retained."""
    connection = Connection(broker, on_message, role, will)
    opened: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
    holding = asyncio.create_task(connection._hold(opened))
    try:
        if error := await asyncio.shield(opened):
            raise error
        yield connection
    finally:
        if connection.alive:
            connection._will = None
        connection.abort(f"the connection to {broker.address} is closed")
        if opened.done() and not opened.result():
            await asyncio.wait([holding], timeout=GOODBYE_S)
