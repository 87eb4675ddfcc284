"""Stays connected to the broker and subscribed, and knows whether what has been heard from it is up to date.

Silence from a tablet means that its writer has stopped only if the broker was passing messages on at the time. So
before a wait is allowed to end, `when_caught_up` makes sure of that, with a round trip if need be.
"""

import asyncio
import contextlib
import logging
import math
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any

from ink2mqtt.errors import SetupError
from ink2mqtt.mqtt import BrokerError, Connection, LoginRefused, OnMessage, SubscriptionRefused, connect, stay_connected
from ink2mqtt.mqtt.gate import Gate, OutgoingMessage, Substitute
from ink2mqtt.mqtt.router import Router
from ink2mqtt.protocol.topics import matches
from ink2mqtt.settings.model import BrokerSettings
from ink2mqtt.system import clock
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)

# With the default timeout, a frozen broker is given up within 7 s, while what it holds is still fresh.
HEARTBEAT_S = 2.0
# Two pen messages' time: if the broker has answered a call this recent, it is holding nothing back.
RECENT_S = 0.035
# A round trip that takes this much longer than the best was a stall. The broker then gets as long again to recover.
STALL_S = 0.25
# If it doesn't, one of us is overloaded. Ink may be stuck on its way until round trips have been quick for this long.
SUSPECT_S = 5.0
# A subscription that was refused is tried again this often, in case the ACL was mended.
RETRY_S = 5.0
# Past this many messages that the broker hasn't taken, messages that may be lost are not queued behind them.
MAX_UNSENT = 5000

Session = Callable[[Connection], Coroutine[Any, Any, None]]


class Link:
    def __init__(self, broker: BrokerSettings, router: Router) -> None:
        self.connection: Connection | None = None
        self._gate: Gate | None = None
        self.refused: set[str] = set()
        self.on_connected: Signal[[]] = Signal()
        self.on_lost: Signal[[]] = Signal()
        self.on_trouble: Signal[[str]] = Signal()
        self._broker, self._router = broker, router
        self._subscribed: set[str] = set()
        self._subscribing = asyncio.Lock()
        self._wanted_changed = asyncio.Event()
        self._waiting: list[Callable[[], None]] = []
        self._catching_up: asyncio.Task[None] | None = None
        self._best_trip_s, self._suspect_until = math.inf, -math.inf
        self.on_trouble.connect(log.warning)
        router.on_changed.connect(self._wanted_changed.set)

    async def run(self, will: tuple[str, bytes], *sessions: Session) -> None:
        """Run the sessions on each connection, until cancelled."""
        attempt = partial(connect, self._broker, self._router.dispatch, role="daemon", will=will)
        await stay_connected(attempt, partial(self._serve, sessions), self.on_trouble, (LoginRefused, SetupError))

    def send(
        self, topic: str, payload: bytes, qos: int = 0, retain: bool = False, instead: Sequence[Substitute] = ()
    ) -> bool:
        """False if it is known at once that the message won't arrive."""
        return self.post(OutgoingMessage(topic, payload, qos, retain, instead))

    def post(self, message: OutgoingMessage) -> bool:
        connection, gate = self.connection, self._gate
        if connection is None or gate is None or not connection.alive:
            return False
        if not message.qos and connection.unsent + len(gate.held) > MAX_UNSENT:
            return False
        gate.send(message)
        return message.refusal is None

    async def publish(self, topic: str, payload: bytes, retain: bool = False) -> None:
        await self._require()[1].publish(OutgoingMessage(topic, payload, 1, retain))

    async def vet(self, topic: str, harmless: bytes) -> None:
        """Raise MessageRefused if the broker won't take the topic. The payload is sent only if that isn't known."""
        with contextlib.suppress(BrokerError):
            if self._require()[1].novelty(OutgoingMessage(topic, harmless)):
                await self.publish(topic, harmless)

    async def sync(self, connection: Connection) -> None:
        """A round trip that also follows what the gate is holding."""
        if self._gate:
            await self._gate.cleared()
        await connection.sync()

    def _require(self) -> tuple[Connection, Gate]:
        if self.connection is None or self._gate is None:
            raise BrokerError(f"not connected to {self._broker.address}")
        return self.connection, self._gate

    async def read_retained(self, topics: list[str], callback: OnMessage) -> None:
        connection = self._require()[0]
        with self._router.listening(topics, callback):
            await connection.subscribe(*topics, qos=0)
            # Retained messages follow the answer to a subscription, so they have all come by this one's.
            await connection.unsubscribe(*topics)

    @property
    def overloaded(self) -> bool:
        """Whether messages are so far behind that silence from a tablet means nothing."""
        return clock.seconds() < self._suspect_until

    def when_caught_up(self, callback: Callable[[], None]) -> None:
        """Call back once all that was published until now has been read, or is known to be lost."""
        connection = self.connection
        # The pad's ink goes out through the gate before it comes in.
        busy = self._catching_up or (self._gate and self._gate.held)
        if connection is None or (connection.alive and not busy and clock.seconds() - connection.read_up_to < RECENT_S):
            callback()
            return
        self._waiting.append(callback)
        self._start_catching_up(connection)

    async def update_subscriptions(self, connection: Connection) -> None:
        async with self._subscribing:
            self._wanted_changed.clear()
            if unwanted := self._subscribed - self._router.qos.keys():
                self._subscribed -= unwanted
                await connection.unsubscribe(*unwanted)
            self.refused &= self._router.qos.keys()
            lacking = [each for each in self._router.qos.items() if each[0] not in self._subscribed]
            # Pens last, so that all that is retained about them is known before any ink.
            for topic_filter, qos in sorted(lacking, key=lambda each: each[0].endswith("/pen")):
                # Some brokers would send a message once for each filter that it matches.
                if any(matches(each, topic_filter) for each in self._subscribed if "+" in each):
                    continue
                try:
                    await connection.subscribe(topic_filter, qos=qos)
                except SubscriptionRefused as error:
                    if topic_filter not in self.refused:
                        log.error("%s", error)
                    self.refused.add(topic_filter)
                else:
                    self._subscribed.add(topic_filter)
                    self.refused.discard(topic_filter)

    async def _serve(self, sessions: tuple[Session, ...], connection: Connection) -> None:
        self.on_connected()
        self._subscribed.clear()
        self._best_trip_s, self._suspect_until = math.inf, -math.inf
        connection.stale_after = HEARTBEAT_S + self._broker.timeout_s
        self.connection = connection
        self._gate = Gate(self._broker, connection, probing=self._gate is None or self._gate.probing)
        work = [session(connection) for session in (*sessions, self._beat, self._follow, Connection.lost)]
        tasks = [asyncio.create_task(each) for each in work]
        try:
            await asyncio.gather(*tasks)
        finally:
            self.connection = None
            for task in tasks:
                task.cancel()
            if self._catching_up:
                self._catching_up.cancel()
                self._catching_up = None
            self.on_lost()
            self._release(len(self._waiting))

    async def _beat(self, connection: Connection) -> None:
        """The answer queues behind every message, so this also ends a connection that we have fallen far behind."""
        while True:
            if await self._is_slow(connection):
                self._start_catching_up(connection)
            await asyncio.sleep(HEARTBEAT_S)

    async def _is_slow(self, connection: Connection) -> bool:
        # The first trip is no measure for itself: the broker may have stalled just then.
        asked, best = clock.seconds(), self._best_trip_s if math.isfinite(self._best_trip_s) else 0
        await connection.sync()
        trip = clock.seconds() - asked
        self._best_trip_s = min(self._best_trip_s, trip)
        return trip > best + STALL_S

    async def _follow(self, connection: Connection) -> None:
        while True:
            await self.update_subscriptions(connection)
            await connection.wait(self._wanted_changed.wait(), RETRY_S if self.refused else None)

    def _start_catching_up(self, connection: Connection) -> None:
        if self._catching_up is None:
            self._catching_up = asyncio.create_task(self._catch_up(connection))

    async def _catch_up(self, connection: Connection) -> None:
        # The answer confirms nothing that was published after the question, so later waits need another.
        covered, began = len(self._waiting), clock.seconds()
        try:
            await self._require()[1].cleared()  # which may be where a stall is spent
            stalled = clock.seconds() > min(connection.heard_at + HEARTBEAT_S, began) + STALL_S
            if await self._is_slow(connection) or stalled:
                await asyncio.sleep(STALL_S)
                covered = len(self._waiting)
                if await self._is_slow(connection):
                    if not self.overloaded:
                        log.warning("the broker or this daemon is overloaded: drawings that may go on are rejected")
                    self._suspect_until = clock.seconds() + SUSPECT_S
        except BrokerError:
            return  # The waiting are released once the loss has been told of.
        self._catching_up = None
        self._release(covered)
        if self._waiting:
            self._start_catching_up(connection)

    def _release(self, count: int) -> None:
        waiting, self._waiting = self._waiting[:count], self._waiting[count:]
        for callback in waiting:
            callback()
