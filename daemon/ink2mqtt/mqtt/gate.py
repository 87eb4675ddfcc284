"""Keeps from the daemon's connection any message that the broker might hang up on.

MQTT 3.1.1 has no way to refuse a message, or to state a limit: a broker just closes the connection, over a packet that
is too large or, like NATS, over a space in a topic. So the first message that is larger than any before it, or has a
new kind of character in its topic, goes by a second, probe connection, whose loss harms nothing. Later messages
wait behind it, so that all keep their order.
"""

import asyncio
import contextlib
import logging
import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ink2mqtt.errors import UserError, quote
from ink2mqtt.mqtt.connection import BrokerError, Connection, MessageRefused, connect
from ink2mqtt.settings.model import BrokerSettings
from ink2mqtt.system import clock

log = logging.getLogger(__name__)

# Every broker takes this much, and an ordinary result is a quarter of it.
SAFE_BYTES = 4096
# A refusal is believed for this long, as a broker's limit can be raised under a live connection.
REFUSAL_S = 600
# Every broker takes letters, digits, _ and - in a topic's levels.
_MARKS = re.compile(r"[^\w/-]")

Substitute = Callable[[MessageRefused], bytes]


@dataclass(slots=True)
class OutgoingMessage:
    topic: str
    payload: bytes
    qos: int = 0
    retain: bool = False
    instead: Sequence[Substitute] = ()
    """What to try in its place, one after another, if the broker won't take it."""
    refusal: MessageRefused | None = None
    acknowledged: Callable[[], bool] = bool

    @property
    def size(self) -> int:
        return len(self.topic.encode()) + len(self.payload)


class _Novelty(NamedTuple):
    """What the broker is not yet known to take of a message: its size, or else 0, and characters of its topic."""

    size: int
    marks: frozenset[str]


class Gate:
    """For one connection: the broker may come back with other limits."""

    def __init__(self, broker: BrokerSettings, connection: Connection, probing: bool) -> None:
        self.probing = probing
        """False for a broker that allows a login only one connection. Then everything is let through."""
        self.held: deque[OutgoingMessage] = deque()
        self._broker, self._connection = broker, connection
        self._largest, self._marks = SAFE_BYTES, set[str]()
        self._refused: dict[_Novelty, float] = {}
        self._clearing: asyncio.Task[None] | None = None

    def send(self, message: OutgoingMessage) -> None:
        if not self._connection.alive:
            raise BrokerError(f"lost the connection to {self._connection.address}")
        if self.held or not self._pass(message):
            self.held.append(message)
            if len(self.held) == 1:
                self._clearing = asyncio.create_task(self._clear())

    async def publish(self, message: OutgoingMessage) -> None:
        if not self.held and not self.novelty(message):
            await self._connection.publish(message.topic, message.payload, message.retain)
            return
        self.send(message)
        await self.cleared()
        await self._connection.sync()
        if message.refusal:
            raise message.refusal

    async def cleared(self) -> None:
        if self.held and self._clearing:
            await self._connection.wait(self._clearing, None)

    def novelty(self, message: OutgoingMessage) -> _Novelty | None:
        size, marks = message.size, _MARKS.findall(message.topic)
        if not self.probing or (size <= self._largest and self._marks.issuperset(marks)):
            return None
        return _Novelty(size if size > self._largest else 0, frozenset(marks) - self._marks)

    def _pass(self, message: OutgoingMessage) -> bool:
        """Send or refuse it, if the broker's answer is known."""
        novelty = self.novelty(message)
        if novelty is None:
            message.acknowledged = self._connection.send(message.topic, message.payload, message.qos, message.retain)
            return True
        for refused, until in self._refused.items():
            if refused.size <= novelty.size and refused.marks <= novelty.marks and clock.seconds() < until:
                message.refusal = self._explain(message, refused)
                if not message.instead:
                    return True
                message.payload, message.instead = message.instead[0](message.refusal), message.instead[1:]
                return self._pass(message)
        return False

    async def _clear(self) -> None:
        with contextlib.suppress(BrokerError):
            while self.held:
                if self._pass(self.held[0]) or await self._probe(self.held[0]):
                    self.held.popleft()
        self.held.clear()

    async def _probe(self, message: OutgoingMessage) -> bool:
        """Whether the message was delivered. Either way, the broker's answer to its like is now known."""
        novelty = self.novelty(message)
        assert novelty
        async with contextlib.AsyncExitStack() as stack:
            try:
                probe_connection = await stack.enter_async_context(connect(self._broker, role="probe"))
            except UserError:
                await self._connection.sync()
                return self._give_up()
            try:
                await self._connection.sync()
            except BrokerError:
                await probe_connection.sync()
                return self._give_up()
            try:
                await probe_connection.publish(message.topic, message.payload, message.retain)
            except BrokerError:
                # If this fails too, it is the broker that has gone.
                await self._connection.sync()
                self._refused[novelty] = clock.seconds() + REFUSAL_S
                log.error("%s", self._explain(message, novelty))
                return False
        self._largest = max(self._largest, novelty.size)
        self._marks |= novelty.marks
        message.acknowledged = lambda: True
        return True

    def _give_up(self) -> bool:
        self.probing = False
        log.warning("the broker allows no second connection, so a message that it won't take will end this one")
        return False

    def _explain(self, message: OutgoingMessage, refused: _Novelty) -> MessageRefused:
        causes = [f"raise its packet limit to over {message.size:,} bytes"] if refused.size else []
        if refused.marks:
            causes.append(f"use a name without {' or '.join(map(repr, sorted(refused.marks)))}")
        why = f"the broker won't take a message on {quote(message.topic)}: {', or '.join(causes)}"
        return MessageRefused(why, "limit" if refused.size else "invalid")
