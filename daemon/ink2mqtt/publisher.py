"""One tablet's pen events, published so that old or partial ink can never trigger anything.

    async with PenPublisher("mqtt://broker.local", "desk") as pen:
        pen.down([[10, 10, 0]], size=(800, 600))
        pen.move([[60, 70, 16], [90, 20, 32]])
        pen.up()

The pen's methods never wait. They add to a queue that one task sends, a message at a time, each only when the broker
has acknowledged the one before; moves that pile up meanwhile travel together. So a stalled broker holds at most one
message, never a whole stroke. Once anything has waited too long, the symbol is abandoned: the queue is dropped, the
daemon is told to cancel what it has, and the rest of that symbol is ignored.

After a pen-up it sends pulses, without which the daemon's wait doesn't end. So a link that stalls between two strokes
can't make a symbol of the first.

A sketch fires nothing, so with `sketch=True` nothing is abandoned: each stroke is sent whole, as soon as it can be.
"""

import asyncio
import logging
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from ink2mqtt.errors import SetupError
from ink2mqtt.mqtt import BrokerError, Connection, connect, stay_connected
from ink2mqtt.protocol.frames import FRAME_MS, HEARTBEAT_MS, PULSES_MS
from ink2mqtt.protocol.pen import PenWriter, page_message
from ink2mqtt.protocol.topics import Topics, check_tablet
from ink2mqtt.settings.model import BrokerSettings
from ink2mqtt.system import clock
from inkmatch.limits import LONGEST_PAUSE_MS

log = logging.getLogger(__name__)

Points = Iterable[Sequence[float]]

# A light that answers later than this is no longer felt to answer the gesture.
MAX_AGE_MS = 1000.0
# Far inside the daemon's limit on a message's size.
MAX_POINTS_PER_MESSAGE, MAX_POINTS_PER_STROKE = 1000, 5000
# The strokes of an outage go at a pace that the daemon can read them at.
BETWEEN_STROKES_S = 0.03
# A full page.
MAX_PAGE_MESSAGES = 5000


@dataclass
class _Message:
    kind: str
    made_at: float
    points: list[list[float]] = field(default_factory=list)
    size: Sequence[float] | None = None
    lost_ms: float | None = None


class PenPublisher:
    """Use it with `async with`, and call it from that event loop.

    Entering raises `BrokerError` if the broker can't be reached, unless `patient`. After that it reconnects by itself.
    """

    def __init__(
        self,
        broker: BrokerSettings | str,
        tablet: str,
        *,
        base_topic: str = "ink",
        patient: bool = False,
        max_age_ms: float = MAX_AGE_MS,
        quiet_ms: float = LONGEST_PAUSE_MS,
        sketch: bool = False,
    ) -> None:
        self.connected = False
        self.abandoned = 0
        """How many symbols were given up."""
        self._broker = BrokerSettings(url=broker) if isinstance(broker, str) else broker
        self._topic = Topics(base_topic).pen(check_tablet(tablet))
        self._patient, self._max_age_ms, self._quiet_ms = patient, max_age_ms, quiet_ms
        self._pen = PenWriter()
        self.sketch = sketch
        self._stroke = _Message("stroke", 0)
        self._for_page: deque[bytes] = deque()
        self._queue: deque[_Message] = deque()
        self._in_flight: _Message | None = None
        self.is_down = False
        self._muted_until: float | None = None
        self._daemon_has_ink = False
        self._cancel_owed = False
        self._lifted_ms: float | None = None  # while pulses are owed
        self._tried, self._work, self._drained = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._drained.set()

    async def __aenter__(self) -> Self:
        attempt = partial(connect, self._broker, role="pen")
        fatal = (SetupError,) if self._patient else (SetupError, BrokerError)
        self._task = asyncio.create_task(stay_connected(attempt, self._serve, self._complain, fatal))
        try:
            await self._unless_failed(self._tried)
        except BaseException:
            self._task.cancel()
            raise
        return self

    async def __aexit__(self, failure: object, *_: object) -> None:
        try:
            if self.is_down or failure:
                self._give_up()
            await self.flush()
            # No pulse will come any more, and no ink either.
            if self._lifted_ms is not None and self.connected:
                self.commit()
                await self.flush()
        finally:
            self._task.cancel()
            await asyncio.wait([self._task])

    def down(self, points: Points = (), size: Sequence[float] | None = None) -> None:
        """`size` is the surface's width and height, which lets the daemon tell a tap from a swipe."""
        lost_ms = None
        if self._muted_until is not None and (rested := clock.now_ms() - self._muted_until) >= 0:
            self._muted_until, lost_ms = None, self._quiet_ms + rested
        self._add("down", points, size, lost_ms)

    def move(self, points: Points) -> None:
        self._add("move", points)

    def up(self, points: Points = ()) -> None:
        self._add("up", points)

    def commit(self) -> None:
        """Have the pending ink recognised now."""
        self._add("commit")
        self._muted_until = None

    def cancel(self) -> None:
        """Have the pending ink discarded."""
        self._add("cancel")
        self._muted_until = None

    def erase(self, points: Points, size: Sequence[float] | None = None) -> None:
        """Take off a sketch's page whatever this path touches."""
        self._send_to_page("erase", _rows(points), size)

    def undo(self) -> None:
        self._send_to_page("undo")

    def redo(self) -> None:
        self._send_to_page("redo")

    def new_page(self) -> None:
        self._send_to_page("new_page")

    def abandon(self, why: str) -> None:
        """Part of this symbol is missing: discard it, with whatever is drawn until the pen has rested."""
        if self.sketch:
            self._gather("cancel", [], None)
            return
        if self._muted_until is None or clock.now_ms() >= self._muted_until:
            self.abandoned += 1
            log.warning("dropped a symbol: %s", why)
        self._give_up()

    async def flush(self) -> None:
        """Wait until all that was drawn has reached the broker, or has been abandoned."""
        try:
            async with asyncio.timeout(2 * self._max_age_ms / 1000):
                await self._unless_failed(self._drained)
        except TimeoutError:
            self._check_age()

    async def failure(self) -> None:
        """Never returns, but raises what trying again can't cure, such as an unreadable password file."""
        await self._unless_failed(asyncio.Event())

    def _add(
        self, kind: str, points: Points = (), size: Sequence[float] | None = None, lost_ms: float | None = None
    ) -> None:
        if self.sketch:
            self._gather(kind, _rows(points), size)
            return
        now = clock.now_ms()
        if not self.connected:
            self.abandon(f"not connected to {self._broker.address}")
        self._check_age()
        if self._muted_until is not None:
            self._muted_until = now + self._quiet_ms
            return
        rows = _rows(points)
        self.is_down = kind in ("down", "move")
        if kind == "down":
            self._queue.append(_Message("down", now, size=size and tuple(map(float, size)), lost_ms=lost_ms))
        for row in rows:
            last = self._queue[-1] if self._queue else None
            if last is None or last.kind not in ("down", "move") or not _has_room(last, row):
                self._queue.append(last := _Message("move", now))
            last.points.append(row)
        if not self.is_down:
            self._queue.append(_Message(kind, now))
        if self._queue:
            self._drained.clear()
            self._work.set()

    def _gather(self, kind: str, rows: list[list[float]], size: Sequence[float] | None) -> None:
        stroke = self._stroke
        stroke.points += rows if kind != "down" else []
        if kind != "move":
            if kind != "cancel" and stroke.points:
                self._send_to_page("stroke", stroke.points, stroke.size)
            self._stroke = _Message("stroke", 0, rows if kind == "down" else [], size or stroke.size)

    def _send_to_page(self, kind: str, rows: Sequence[list[float]] = (), size: Sequence[float] | None = None) -> None:
        if len(self._for_page) >= MAX_PAGE_MESSAGES or not (self.sketch or self.connected):
            self.abandoned += 1
            log.warning("dropped a message for the page: not connected to %s", self._broker.address)
            return
        for start in range(0, max(1, len(rows) - 1), MAX_POINTS_PER_STROKE):
            points = rows[start : start + MAX_POINTS_PER_STROKE + 1]
            self._for_page.append(page_message(kind, points=points or None, size=size and tuple(map(float, size))))
        self._drained.clear()
        self._work.set()

    def _check_age(self) -> None:
        oldest = self._in_flight or (self._queue[0] if self._queue else None)
        if oldest and oldest.kind != "cancel" and clock.now_ms() - oldest.made_at > self._max_age_ms:
            self.abandon(f"{self._broker.address} did not take it within {self._max_age_ms:g} ms")

    def _give_up(self) -> None:
        self._queue.clear()
        self._in_flight, self.is_down, self._lifted_ms = None, False, None
        self._muted_until = clock.now_ms() + self._quiet_ms
        self._cancel_owed |= self._daemon_has_ink
        self._daemon_has_ink = False
        if self._cancel_owed and self.connected:
            self._drained.clear()
            self._work.set()

    async def _unless_failed(self, event: asyncio.Event) -> None:
        waiting = asyncio.create_task(event.wait())
        try:
            await asyncio.wait([waiting, self._task], return_when=asyncio.FIRST_COMPLETED)
        finally:
            waiting.cancel()
        if self._task.done():
            self._task.result()

    def _complain(self, why: str) -> None:
        log.warning("%s", why)
        self._tried.set()

    async def _serve(self, connection: Connection) -> None:
        log.info("connected to %s", self._broker.address)
        self.connected = True
        self._tried.set()
        try:
            while True:
                self._work.clear()
                self._check_age()
                if self._cancel_owed:
                    await self._send(connection, _Message("cancel", clock.now_ms()))
                    self._cancel_owed = False
                elif self._queue:
                    await self._send(connection, self._queue.popleft())
                elif self._for_page:
                    await connection.publish(self._topic, self._for_page[0])
                    self._for_page.popleft()
                    await asyncio.sleep(BETWEEN_STROKES_S if self._for_page else 0)
                else:
                    self._drained.set()
                    await self._rest(connection)
        except BrokerError:
            self.connected = False
            if self._queue or self._in_flight or self.is_down:
                self.abandon("the connection was lost")
            self._drained.set()
            raise

    async def _rest(self, connection: Connection) -> None:
        """Wait for more ink, and if none comes, say so."""
        if self._lifted_ms is None:
            woken = await connection.wait(self._work.wait(), HEARTBEAT_MS / 1000 if self.is_down else None)
            if not woken and self.is_down:
                self._queue.append(_Message("move", clock.now_ms()))
            return
        # A pulse confirms only the time when it was due: if this program stood still, ink may be waiting unread.
        now, lifted = clock.now_ms(), self._lifted_ms
        turn = bisect_right(PULSES_MS, now - lifted, hi=len(PULSES_MS) - 1)
        due, more = lifted + PULSES_MS[turn], turn + 1 < len(PULSES_MS)
        if not await connection.wait(self._work.wait(), max(due - now, 0) / 1000) and not self._work.is_set():
            if not more:
                self._lifted_ms = None
            await connection.publish(self._topic, self._pen.write("pulse", clock_ms=due, pulse=more))

    async def _send(self, connection: Connection, message: _Message) -> None:
        self._in_flight, self._daemon_has_ink = message, message.kind != "cancel"
        frame_ends = clock.now_ms() + FRAME_MS
        self._lifted_ms = message.made_at if message.kind == "up" else None
        payload = self._pen.write(
            message.kind, message.points, message.size, clock_ms=message.made_at, pulse=True, lost_ms=message.lost_ms
        )
        await connection.publish(self._topic, payload)
        self._check_age()
        self._in_flight = None
        # Let a frame's points gather. A pen-up doesn't wait for that.
        while self.is_down and len(self._queue) < 2 and (left := frame_ends - clock.now_ms()) > 0:
            self._work.clear()
            await connection.wait(self._work.wait(), left / 1000)


def _rows(points: Points) -> list[list[float]]:
    return [[value if type(value) is int else float(value) for value in point] for point in points]


def _has_room(message: _Message, row: list[float]) -> bool:
    points = message.points
    return not points or (len(points) < MAX_POINTS_PER_MESSAGE and len(points[0]) == len(row))
