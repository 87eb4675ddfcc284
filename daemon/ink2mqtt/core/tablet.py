"""One tablet: its messages into its stream, and a timer at the stream's deadline."""

import asyncio
import contextlib
import math
from collections import OrderedDict, deque
from enum import Enum, auto

from ink2mqtt.core.counters import Counters
from ink2mqtt.core.events import Events, ResultEvent
from ink2mqtt.errors import UserError
from ink2mqtt.library.live import Library
from ink2mqtt.mqtt.link import Link
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.limits import MAX_PEN_BYTES
from ink2mqtt.protocol.pen import PenEvent, decode_event
from ink2mqtt.protocol.topics import TRIAL_PREFIX
from ink2mqtt.settings.engine import stream_params
from ink2mqtt.system import clock
from ink2mqtt.system.rate import RateLimit
from ink2mqtt.system.signals import Signal
from inkmatch import Event, InkError, InkStream, Preview, SequenceCheck, StreamParams, Symbol

# A few errors at once tell a developer all that is wrong; after that, one a second.
ERROR_BURST = 10
ERROR_INTERVAL_MS = 1000


class State(Enum):
    """Any state may follow any other, and `Tablet._enter` makes every change."""

    IDLE = auto()  # no ink is pending and no message is waiting, so the tablet may be forgotten
    DRAWING = auto()  # from a message, until the stream has no deadline and the backlog is empty
    INTERRUPTED = auto()  # from a loss of messages, until the stream has no deadline: all ink meanwhile is rejected


class Shared:
    """What all the tablets use, and what they add up to."""

    def __init__(self, library: Library, link: Link, events: Events, counters: Counters) -> None:
        self.library, self.link, self.events, self.counters = library, link, events, counters
        self.on_seen: Signal[[str]] = Signal()
        self.doubtful = True
        """We have only just begun to listen, so a drawing that seems to begin now may have begun before."""
        self.for_teaching: set[str] = set()  # the tablets whose next drawing is wanted as an example
        self.points = 0
        self.known: dict[str, Tablet] = {}
        self.idle: OrderedDict[str, Tablet] = OrderedDict()  # the longest idle first
        self.all_idle = asyncio.Event()
        self.all_idle.set()


class Complaints:
    """Errors for a tablet's topic, at a limited rate. Each says how many were kept back before it."""

    def __init__(self, events: Events) -> None:
        self._events, self._rate, self._suppressed = events, RateLimit(ERROR_INTERVAL_MS, ERROR_BURST), 0

    def add(self, tablet: str, why: str) -> None:
        if self._rate.admit(clock.now_ms()):
            self._events.on_error(tablet, why, self._suppressed)
            self._suppressed = 0
        else:
            self._suppressed += 1


class Tablet:
    def __init__(self, name: str, shared: Shared, allowance: RateLimit) -> None:
        self.name, self.topic, self._shared = name, "", shared
        self.state = State.IDLE
        self.announced = False
        self.points = 0  # about how many its stream holds
        self.last_ms = -math.inf
        self.complaints = Complaints(shared.events)
        # The throttle's: what the tablet may still spend, and the messages that wait for it, with their arrival times.
        self.allowance, self.backlog, self.backlog_bytes = allowance, deque[tuple[bytes, float]](), 0
        self._preview = False
        self.stream = self._new_stream()
        self._sequence = SequenceCheck()
        self._timer: asyncio.TimerHandle | None = None
        self._timer_ms = math.inf

    def take(self, payload: bytes, now: float) -> None:
        shared, sequence, deadline = self._shared, self._sequence, self.stream.deadline
        if deadline is not None and now >= deadline:
            now = self._in_time(now)
        try:
            kind, points, seq, boot, size, preview = event = decode_event(payload)
            if kind == "probe":
                return
            is_next = seq == sequence.expected and (boot is None or boot == sequence.boot) and not shared.doubtful
            if not is_next and not self._check_order(event, now):
                return
            if deadline is None:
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
            shared.points += len(points)
            # Only now: a message whose points were refused may be sent again.
            if is_next:
                sequence.check(seq, boot, kind == "down")
            if not self.announced:
                self.announced = True
                if not self.name.startswith(TRIAL_PREFIX):
                    shared.on_seen(self.name)
        deadline = self.stream.deadline
        if events or deadline is None or deadline < self._timer_ms:
            self.settle(events, now)

    def wake(self) -> None:
        if self.state is State.IDLE:
            self._enter(State.DRAWING)

    def interrupt(self, now: float) -> None:
        self._enter(State.INTERRUPTED)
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
        """Pass on what the stream gave, and set the timer to its deadline."""
        for event in events:
            if isinstance(event, Symbol):
                self._shared.events.on_result(ResultEvent(self.name, event, due_ms, self.stream.whole, self.points))
                self._count_points()
            elif isinstance(event, Preview):
                self._shared.events.on_preview(self.name, event)
        if (deadline := self.stream.deadline) is None:
            self._set_timer(math.inf)
            self._count_points()
            self._enter(State.DRAWING if self.backlog else State.IDLE)
        # While the pen is down, each message moves the deadline later. The timer finds that out when it fires.
        elif deadline < self._timer_ms:
            self._set_timer(deadline)

    def _enter(self, state: State) -> None:
        shared, previous, self.state = self._shared, self.state, state
        if previous is State.IDLE and state is not State.IDLE:
            self.stream.whole = self.name in shared.for_teaching
            del shared.idle[self.name]
            shared.all_idle.clear()
        elif state is State.IDLE and previous is not State.IDLE:
            shared.idle[self.name] = self
            if len(shared.idle) == len(shared.known):
                shared.all_idle.set()

    def _in_time(self, now: float) -> float:
        """A wait ends only by `_tick`, once the broker is known to hold nothing back. Until then, time stands still."""
        deadline = self.stream.deadline
        return now if deadline is None or now < deadline else max(self.last_ms, deadline - 1)

    def _new_stream(self) -> InkStream:
        stream = InkStream(self._shared.library.symbols_for(self.name), self._params())
        stream.whole = self.name in self._shared.for_teaching
        return stream

    def _params(self) -> StreamParams:
        settings = self._shared.library.settings
        return stream_params(settings.recognition, settings.tablet(self.name), self._preview)

    def _count_points(self) -> None:
        self._shared.points += self.stream.pending_points - self.points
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
            self._shared.link.when_caught_up(self._tick)
        else:
            self.settle([], 0)

    def _tick(self) -> None:
        deadline, now = self.stream.deadline, clock.now_ms()
        # The throttle sets the timer again when the backlog is empty.
        if deadline is None or self.backlog:
            return
        if deadline > now:
            self.settle([], now)
        elif self._shared.link.overloaded and self.state is State.DRAWING and not self.stream.conclusive:
            self.interrupt(now)
        else:
            self.last_ms = now
            self.settle(self.stream.tick(now), deadline)

    def _check_order(self, event: PenEvent, now: float) -> bool:
        """For a message that is not simply the next one: whether to take it, having noted any hole before it."""
        shared, seq, expected, boot = self._shared, event.seq, self._sequence.expected, self._sequence.boot
        # A bad message must change nothing, so its points are tried on another stream first.
        InkStream(self.stream.recognizer).move(event.points, now)
        verdict = self._sequence.check(seq, event.boot, event.type == "down")
        if verdict == "duplicate":
            shared.counters.duplicates += 1
            return False
        # Whatever has started up under this name may have another surface, and another writer.
        if self._sequence.boot != boot and self.stream.idle:
            self.stream = self._new_stream()
        shared.counters.gaps += verdict == "gap"
        # Just after connecting, only a seq can show that nothing came before this.
        counted = seq is not None and (seq == expected or seq <= 1) and shared.library.loaded.is_set()
        if verdict == "gap" or (shared.doubtful and not counted):
            self.interrupt(now)
        return True

    def _refuse(self, payload: bytes, why: str) -> None:
        self._shared.counters.bad_messages += 1
        self.complaints.add(self.name, why)
        with contextlib.suppress(UserError):
            if type(seq := wire.decode(payload, MAX_PEN_BYTES).get("seq")) is int:
                self._sequence.excuse(seq)
