"""One tablet: its messages into its stream, and a timer at the stream's deadline."""

import asyncio
import contextlib
import math
from collections import deque
from typing import TYPE_CHECKING

from ink2mqtt.errors import UserError
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.limits import MAX_PEN_BYTES
from ink2mqtt.protocol.pen import PenEvent, decode_event
from ink2mqtt.protocol.topics import TRIAL_PREFIX
from ink2mqtt.settings.engine import stream_params
from ink2mqtt.system import clock
from inkmatch import Event, InkError, InkStream, SequenceCheck, StreamParams, Symbol

if TYPE_CHECKING:
    from ink2mqtt.core.tablets import Tablets

# A few errors at once tell a developer all that is wrong; after that, one a second.
ERROR_BURST = 10
ERROR_INTERVAL_MS = 1000


class RateLimit:
    __slots__ = ("_allowed_at", "_burst", "_interval_ms", "_suppressed")

    def __init__(self, interval_ms: float = ERROR_INTERVAL_MS, burst: int = ERROR_BURST) -> None:
        self._interval_ms, self._burst = interval_ms, burst
        self._allowed_at, self._suppressed = -math.inf, 0

    def admit(self, now: float) -> int | None:
        """None if this complaint must be kept back. Otherwise, how many were since the last."""
        if now < self._allowed_at:
            self._suppressed += 1
            return None
        self._allowed_at = max(self._allowed_at, now - (self._burst - 1) * self._interval_ms) + self._interval_ms
        suppressed, self._suppressed = self._suppressed, 0
        return suppressed


class Tablet:
    def __init__(self, name: str, group: "Tablets") -> None:
        self.name, self.topic = name, ""
        self._group = group
        self._preview = False
        self.stream = self._new_stream()
        self.active = self._interrupted = False
        self.announced = False
        self.points = 0
        """About how many points its stream holds."""
        self.last_ms = -math.inf
        self.ready_ms = -math.inf
        self.backlog: deque[tuple[bytes, float]] = deque()
        self.backlog_bytes = 0
        self.errors = RateLimit()
        self._sequence = SequenceCheck()
        self._next_seq: int | None = None
        self._excused_seq: int | None = None
        self._boot: object = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_ms = math.inf

    def take(self, payload: bytes, now: float) -> None:
        group, deadline = self._group, self.stream.deadline
        if deadline is not None and now >= deadline:
            now = self._in_time(now)
        try:
            event = decode_event(payload)
            kind, points, seq, boot, size, preview = event
            if kind == "probe":
                return
            in_order = seq == self._next_seq and (boot is None or boot == self._boot)
            if (not in_order or group.doubtful) and not self._check_order(event, now):
                return
            if not self.active:
                self.wake()
            stream = self.stream
            if kind == "move":
                events = stream.move(points, now)
            elif kind == "down":
                if preview != self._preview:
                    self._preview = preview
                    stream.params = self._params()
                events = stream.down(points, now, size)
            elif kind == "up":
                events = stream.up(points, now)
            else:
                events = stream.commit(now) if kind == "commit" else stream.cancel(now)
        except (UserError, InkError) as error:
            self._refuse(payload, str(error))
            events = []
        else:
            self.last_ms = now
            self.points += len(points)
            group.points += len(points)
            if in_order and seq is not None:
                self._sequence.check(seq, boot, kind == "down")
                self._next_seq = seq + 1
            if not self.announced:
                self.announced = True
                if not self.name.startswith(TRIAL_PREFIX):
                    group.on_seen(self.name)
        deadline = self.stream.deadline
        if events or deadline is None or deadline < self._timer_ms:
            self.settle(events, now)

    def wake(self) -> None:
        if not self.active:
            self.active = True
            self.stream.whole = self.name in self._group.announcer.captures
            self._group.woke(self)

    def interrupt(self, now: float) -> None:
        self.wake()
        self._interrupted = True
        # The first spoils what is pending, and the second what follows.
        events = self.stream.interrupt(self._in_time(now)) + self.stream.interrupt(now)
        self.last_ms = max(self.last_ms, now)
        self.settle(events, now)

    def close(self, now: float) -> None:
        self.settle(self.stream.close(self._in_time(now)), now)

    def start_over(self, now: float) -> None:
        self.stream = self._new_stream()
        self.interrupt(now)

    def settle(self, events: list[Event], due_ms: float) -> None:
        """Publish what the stream gave, and set the timer to its deadline."""
        announcer, deadline = self._group.announcer, self.stream.deadline
        for event in events:
            if isinstance(event, Symbol):
                announcer.symbol(self.name, event, due_ms, self.stream.whole, self.points)
                self._count_points()
            else:
                announcer.preview(self.name, event)
        if deadline is None:
            self._interrupted = False
            self._set_timer(math.inf)
            self._count_points()
            if self.active and not self.backlog:
                self.active = False
                self._group.rested(self)
        # While the pen is down, each message moves the deadline later. The timer finds that out when it fires.
        elif deadline < self._timer_ms:
            self._set_timer(deadline)

    def _in_time(self, now: float) -> float:
        """A wait ends only by `_tick`, once the broker is known to hold nothing back. Until then, time stands still."""
        deadline = self.stream.deadline
        return now if deadline is None or now < deadline else max(self.last_ms, deadline - 1)

    def _new_stream(self) -> InkStream:
        stream = InkStream(self._group.library.symbols_for(self.name), self._params())
        stream.whole = self.name in self._group.announcer.captures
        return stream

    def _params(self) -> StreamParams:
        settings = self._group.library.settings
        return stream_params(settings.recognition, settings.tablet(self.name), self._preview)

    def _count_points(self) -> None:
        self._group.points += self.stream.pending_points - self.points
        self.points = self.stream.pending_points

    def _set_timer(self, at_ms: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_ms = None, at_ms
        if at_ms < math.inf:
            # uvloop counts whole milliseconds.
            delay = math.ceil(max(at_ms - clock.now_ms(), 0)) / 1000
            self._timer = asyncio.get_running_loop().call_later(delay, self._on_timer)

    def _on_timer(self) -> None:
        self._timer, self._timer_ms = None, math.inf
        deadline = self.stream.deadline
        if deadline is not None and deadline <= clock.now_ms():
            self._group.link.when_caught_up(self._tick)
        else:
            self.settle([], 0)

    def _tick(self) -> None:
        deadline, now = self.stream.deadline, clock.now_ms()
        # The throttle sets the timer again when the backlog is empty.
        if deadline is None or self.backlog:
            return
        if deadline > now:
            self.settle([], now)
        elif self._group.link.overloaded and not self._interrupted and not self.stream.conclusive:
            self.interrupt(now)
        else:
            self.last_ms = now
            self.settle(self.stream.tick(now), deadline)

    def _check_order(self, event: PenEvent, now: float) -> bool:
        """For a message that is not simply the next one: whether to take it, having noted any hole before it."""
        seq, expected = event.seq, self._next_seq
        # A bad message must change nothing, so its points are tried on another stream first.
        InkStream(self.stream.recognizer).move(event.points, now)
        verdict = "ok"
        if seq is not None and (seq != expected or event.boot not in (None, self._boot)):
            if expected is not None and self._excused_seq == seq - 1:
                for excused in range(expected, seq):
                    self._sequence.check(excused, None, False)
            verdict = self._sequence.check(seq, event.boot, event.type == "down")
            if verdict == "duplicate":
                self._group.counters.duplicates += 1
                return False
            self._next_seq, self._excused_seq = seq + 1, None
        if event.boot not in (None, self._boot):
            self._boot = event.boot
            # Whatever has started up under this name may have another surface, and another writer.
            if self.stream.idle:
                self.stream = self._new_stream()
        self._group.counters.gaps += verdict == "gap"
        # Just after connecting, only a seq can show that nothing came before this.
        counted = seq is not None and (seq == expected or seq <= 1) and self._group.library.loaded.is_set()
        if verdict == "gap" or (self._group.doubtful and not counted):
            self.interrupt(now)
        return True

    def _refuse(self, payload: bytes, why: str) -> None:
        self._group.counters.bad_messages += 1
        self._group.complain(self.name, self.errors, why)
        # A bad message that has the next seq leaves no gap, whether its sender goes on or sends that seq again.
        with contextlib.suppress(UserError):
            seq = wire.decode(payload, MAX_PEN_BYTES).get("seq")
            if type(seq) is int and (seq == self._next_seq or seq - 1 == self._excused_seq):
                self._excused_seq = seq
