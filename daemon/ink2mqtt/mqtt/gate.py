"""Keeps from the daemon's connection any message that the broker might hang up on.

MQTT 3.1.1 has no way to refuse a message, or to state a limit: a broker just closes the connection, over a packet that
is too large or, like NATS, over a space in a topic. So the first message that is larger than any before it, or has a
new kind of character in its topic, is sent by a scout: a second connection, whose loss harms nothing. Later messages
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
class Letter:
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

    def __init__(self, broker: BrokerSettings, connection: Connection, scouting: bool) -> None:
        self.scouting = scouting
        """False for a broker that allows a login only one connection. Then everything is let through."""
        self.held: deque[Letter] = deque()
        self._broker, self._connection = broker, connection
        self._largest, self._marks = SAFE_BYTES, set[str]()
        self._refused: dict[_Novelty, float] = {}
        self._clearing: asyncio.Task[None] | None = None

    def send(self, letter: Letter) -> None:
        if not self._connection.alive:
            raise BrokerError(f"lost the connection to {self._connection.address}")
        if self.held or not self._pass(letter):
            self.held.append(letter)
            if len(self.held) == 1:
                self._clearing = asyncio.create_task(self._clear())

    async def publish(self, letter: Letter) -> None:
        if not self.held and not self.novelty(letter):
            await self._connection.publish(letter.topic, letter.payload, letter.retain)
            return
        self.send(letter)
        await self.cleared()
        await self._connection.sync()
        if letter.refusal:
            raise letter.refusal

    async def cleared(self) -> None:
        if self.held and self._clearing:
            await self._connection.wait(self._clearing, None)

    def novelty(self, letter: Letter) -> _Novelty | None:
        size, marks = letter.size, _MARKS.findall(letter.topic)
        if not self.scouting or (size <= self._largest and self._marks.issuperset(marks)):
            return None
        return _Novelty(size if size > self._largest else 0, frozenset(marks) - self._marks)

    def _pass(self, letter: Letter) -> bool:
        """Send or refuse it, if the broker's answer is known."""
        novelty = self.novelty(letter)
        if novelty is None:
            letter.acknowledged = self._connection.send(letter.topic, letter.payload, letter.qos, letter.retain)
            return True
        for refused, until in self._refused.items():
            if refused.size <= novelty.size and refused.marks <= novelty.marks and clock.seconds() < until:
                letter.refusal = self._explain(letter, refused)
                if not letter.instead:
                    return True
                letter.payload, letter.instead = letter.instead[0](letter.refusal), letter.instead[1:]
                return self._pass(letter)
        return False

    async def _clear(self) -> None:
        with contextlib.suppress(BrokerError):
            while self.held:
                if self._pass(self.held[0]) or await self._scout(self.held[0]):
                    self.held.popleft()
        self.held.clear()

    async def _scout(self, letter: Letter) -> bool:
        """Whether the message was delivered. Either way, the broker's answer to its like is now known."""
        novelty = self.novelty(letter)
        assert novelty
        async with contextlib.AsyncExitStack() as stack:
            try:
                scout = await stack.enter_async_context(connect(self._broker, role="scout"))
            except UserError:
                await self._connection.sync()
                return self._give_up()
            try:
                await self._connection.sync()
            except BrokerError:
                await scout.sync()
                return self._give_up()
            try:
                await scout.publish(letter.topic, letter.payload, letter.retain)
            except BrokerError:
                # If this fails too, it is the broker that has gone.
                await self._connection.sync()
                self._refused[novelty] = clock.seconds() + REFUSAL_S
                log.error("%s", self._explain(letter, novelty))
                return False
        self._largest = max(self._largest, novelty.size)
        self._marks |= novelty.marks
        letter.acknowledged = lambda: True
        return True

    def _give_up(self) -> bool:
        self.scouting = False
        log.warning("the broker allows no second connection, so a message that it won't take will end this one")
        return False

    def _explain(self, letter: Letter, refused: _Novelty) -> MessageRefused:
        causes = [f"raise its packet limit to over {letter.size:,} bytes"] if refused.size else []
        if refused.marks:
            causes.append(f"use a name without {' or '.join(map(repr, sorted(refused.marks)))}")
        why = f"the broker won't take a message on {quote(letter.topic)}: {', or '.join(causes)}"
        return MessageRefused(why, "limit" if refused.size else "invalid")
