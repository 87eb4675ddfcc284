"""One tablet's messages as they arrive: which to take, what is missing before each, and how far they can be believed.

Silence after a pen-up means that the writer has stopped, or that the link has. A publisher can tell the two apart by
promising pulses, each with its own clock. A wait may then end only when a pulse shows that it is over.
"""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import Protocol

from inkmatch.limits import LONGEST_PAUSE_MS
from inkmatch.streaming.delivery.age import STALE_MS, Age
from inkmatch.streaming.delivery.sequence import SequenceCheck

Rows = Sequence[Sequence[float]]

# A straight line across a longer hole could cut off a corner: two messages lost at 20 a second, and some jitter.
LONGEST_HOLE_MS = 175
# That is as many as the fastest senders get out in that time. A count that jumps further was not merely unlucky.
MOST_MISSING = 40
# A hole that lasts this many messages' time more than its own messages took may hide a lift of the pen.
HOLE_SLACK = 0.75
# Clocks are read to the millisecond.
ROUNDING_MS = 1
# Even after an up that was all but stale, a pulse gets the time of a few to arrive.
LEAST_PATIENCE_MS = 250


class Arrival(Enum):
    NEXT = auto()
    IGNORED = auto()
    """A repeat, or a pulse for ink that is no longer the newest."""
    AFTER_SHORT_HOLE = auto()
    """Too little is missing, of the stroke under the pen or of a rest, to change a symbol."""
    AFTER_LOST_END = auto()
    """The end of an earlier drawing is missing. This message begins another, and that is whole."""
    AFTER_GAP = auto()
    """What is pending and what follows may be parts of a symbol whose rest is missing."""
    FROM_ANOTHER = auto()
    """As after a gap, because a second publisher, or one that has restarted, has cut in."""


class Message(Protocol):
    @property
    def type(self) -> str: ...
    @property
    def points(self) -> Rows: ...
    @property
    def seq(self) -> int | None: ...
    @property
    def boot(self) -> object: ...
    @property
    def clock_ms(self) -> float | None: ...
    @property
    def pulse(self) -> bool: ...
    @property
    def lost_ms(self) -> float | None: ...


class Reception:
    """One for each tablet. Times are ours, in ms, unless they are called the tablet's."""

    def __init__(self) -> None:
        self.sequence = SequenceCheck()
        self.age = Age()
        self.pen_is_down = False
        self.confirmed_until_ms = math.inf
        """A wait that ends later than this must not end yet: the publisher has promised to say if it is over."""
        self.patience_ms: float = STALE_MS
        """For how long after its end such a wait is worth ending."""
        self.longest_pause_ms: float = LONGEST_PAUSE_MS
        """That this tablet's drawings can have in them."""
        self._listening_since = math.inf  # the end of an outage of ours, until the tablet is next heard
        self._points: Rows = ()  # of the stroke's latest message that had any
        self._points_ms = self._heard_ms = -math.inf
        self._landed = (0.0, 0.0)  # the stroke's start, by its points' time or else ours, and by ours
        self._landed_lag = math.inf  # our clock less its clock_ms, at the stroke's start
        self._messages = 0  # of this stroke, lost ones included
        self._sends_down = self._sends_clock = False
        self._lifted = (0.0, 0.0)  # the latest up that promised pulses, by the tablet's clock and by ours
        self._given_up_ms = -math.inf  # after that up, ink that begins within this long belongs to what was given up
        self._hovers = False  # the last message said only that nothing touches

    @property
    def promised(self) -> bool:
        return self.confirmed_until_ms < math.inf

    def moved(self, seq: int | None, digest: int, points: Rows, now: float) -> None:
        """All that `admit` does for a move with the expected seq and no boot, while the pen is down."""
        if seq is not None:
            self.sequence.advance(seq, digest)
        self._messages += 1
        self._heard_ms = now
        if points:
            self._points, self._points_ms = points, now

    def admit(self, message: Message, digest: int, now: float, drawing: bool) -> Arrival:
        """For a message whose points are sound. `drawing` says whether any ink is pending."""
        if message.type == "pulse":
            return self._hear_pulse(message, now)
        arrival = self._place(message, digest, now, drawing)
        if arrival is Arrival.IGNORED:
            return arrival
        # What an outage swallowed is no part of a drawing that begins long after it.
        since, self._listening_since = self._listening_since, math.inf
        starts = message.type == "down" or not self._sends_down
        if arrival is Arrival.AFTER_GAP and starts and now - since > self.longest_pause_ms:
            arrival = Arrival.AFTER_LOST_END
        broken = arrival is Arrival.NEXT and self._breaks_promise(message, now)
        if broken or (arrival is not Arrival.FROM_ANOTHER and self._follows_dropped_ink(message)):
            arrival = Arrival.AFTER_GAP
        self._follow(message, now)
        return arrival

    def resume(self, now: float) -> None:
        """We hear again, after an outage of our own."""
        self._listening_since = now

    def give_up(self, deadline: float) -> None:
        """No pulse has come to end this wait. If they were only held up, so was the rest of the symbol."""
        self.confirmed_until_ms, self._given_up_ms = math.inf, max(deadline - self._lifted[1], self.longest_pause_ms)

    def _place(self, message: Message, digest: int, now: float, drawing: bool) -> Arrival:
        sequence, boot, expected = self.sequence, self.sequence.boot, self.sequence.expected
        # Without a down, a message numbered 1 is the first only for a tablet that doesn't count from 0.
        starts = message.type == "down" or not (self._sends_down or self.pen_is_down or sequence.first == 0)
        order = sequence.check(message.seq, message.boot, starts, digest)
        if order == "duplicate":
            return Arrival.IGNORED
        if boot is not None and sequence.boot != boot:
            self.age, self.pen_is_down = Age(), False
            self._sends_down = self._sends_clock = False
            self._given_up_ms = -math.inf
            return Arrival.FROM_ANOTHER if drawing else Arrival.NEXT if order == "ok" else Arrival.AFTER_GAP
        if sequence.missing is None and order == "gap":
            return Arrival.FROM_ANOTHER if drawing else Arrival.AFTER_GAP
        if order == "gap" and sequence.missing:
            return self._place_after_hole(message, sequence.missing, now)
        restarted = message.seq is not None and expected is not None and message.seq < expected - 1
        cut_in = restarted and drawing and self.pen_is_down and message.type == "down"
        return Arrival.FROM_ANOTHER if cut_in else Arrival.NEXT

    def _place_after_hole(self, message: Message, missing: int, now: float) -> Arrival:
        if not self.pen_is_down:
            untouched = self._hovers and self._is_idle_poll(message) and now - self._heard_ms <= LONGEST_HOLE_MS
            return Arrival.AFTER_SHORT_HOLE if untouched and missing <= 2 else Arrival.AFTER_GAP
        if message.type == "down":
            # Too few to hold both that stroke's up and another stroke, and too long ago to be of this symbol.
            only_the_end = missing <= 2 and now - self._heard_ms > self.longest_pause_ms
            return Arrival.AFTER_LOST_END if only_the_end else Arrival.AFTER_GAP
        if message.type not in ("move", "up") or not self._points or missing > MOST_MISSING:
            return Arrival.AFTER_GAP
        last, timed = (
            self._points[-1],
            bool(message.points) and len(message.points[0]) > 2 and len(self._points[-1]) > 2,
        )
        lasted = message.points[0][2] - last[2] if timed else now - self._points_ms
        so_far = last[2] - self._landed[0] if timed else self._points_ms - self._landed[1]
        # One message can't be both an up and a down. More can, but then the pen's lift has taken time as well.
        no_lift = (missing == 1 and self._sends_down) or (
            lasted * (self._messages - 1) < so_far * (missing + 1 + HOLE_SLACK)
        )
        self._messages += missing
        return Arrival.AFTER_SHORT_HOLE if no_lift and 0 <= lasted <= LONGEST_HOLE_MS else Arrival.AFTER_GAP

    def _follows_dropped_ink(self, message: Message) -> bool:
        """A sender drops the rest of a symbol itself, but doesn't know that a text may have longer pauses."""
        return message.lost_ms is not None and max(message.lost_ms, LONGEST_PAUSE_MS) < self.longest_pause_ms

    def _is_idle_poll(self, message: Message) -> bool:
        """Firmware that polls says again and again that nothing touches."""
        return message.type == "up" and not (self.pen_is_down or message.points or message.pulse)

    def _breaks_promise(self, message: Message, now: float) -> bool:
        """Whether this goes on with a symbol that has been given up, or would have one fire long after it was due."""
        drawn, arrived = self._lifted
        pause = 0 if message.clock_ms is None else message.clock_ms - drawn
        if message.type == "up" and self.pen_is_down and self._delay_in_stroke(message, now) > STALE_MS:
            return True
        if message.type == "commit":
            return self.promised and now - arrived - pause > self.patience_ms
        return message.type != "cancel" and pause < self._given_up_ms

    def _delay_in_stroke(self, message: Message, now: float) -> float:
        """No clock sleeps while the pen is down, so this much is certain."""
        return 0 if message.clock_ms is None else now - message.clock_ms - self._landed_lag

    def _follow(self, message: Message, now: float) -> None:
        kind, points, clock_ms = message.type, message.points, message.clock_ms
        lands = kind == "down" or not self.pen_is_down
        self._hovers = self._is_idle_poll(message)
        if self._hovers:
            self._heard_ms = now
            return
        self._sends_down |= kind == "down"
        self._sends_clock |= clock_ms is not None
        if lands:
            self._points, self._messages = (), 0
            self._landed_lag = math.inf if clock_ms is None else now - clock_ms
            self._landed = (points[0][2] if points and len(points[0]) > 2 else now), now
        self.moved(None, 0, points, now)
        if clock_ms is not None:
            self.age.note(clock_ms, now)
        elif self._points and len(self._points[-1]) > 2 and not self._sends_clock and (lands or kind != "move"):
            self.age.note(self._points[-1][2], self._points_ms)
        self.pen_is_down, self.confirmed_until_ms, self._given_up_ms = kind in ("down", "move"), math.inf, -math.inf
        if kind == "up" and message.pulse and clock_ms is not None:
            self._lifted, self.confirmed_until_ms = (clock_ms, now), now
            # A longer delay is a clock that stood still, or else the ink is stale whatever the pulses say.
            delay = max(self.age.delay_ms if self.age.delay_ms < STALE_MS else 0, self._delay_in_stroke(message, now))
            self.patience_ms = max(STALE_MS - delay, LEAST_PATIENCE_MS)

    def _hear_pulse(self, message: Message, now: float) -> Arrival:
        """A pulse takes no number of its own, so that losing one costs nothing. It has that of the up before it."""
        sequence, seq = self.sequence, message.seq
        if message.boot not in (None, sequence.boot):
            return Arrival.IGNORED
        if seq is not None and seq + 1 != sequence.expected:
            if sequence.expected is None or seq < sequence.expected:
                return Arrival.IGNORED
            sequence.advance(seq, None)
            self.pen_is_down, self.confirmed_until_ms = False, math.inf
            return Arrival.AFTER_GAP
        if message.clock_ms is not None and self.promised:
            self.age.note_pulse(message.clock_ms, now)
        if not message.pulse:
            self.confirmed_until_ms = math.inf
        elif message.clock_ms is not None:
            drawn, arrived = self._lifted
            self.confirmed_until_ms = max(self.confirmed_until_ms, arrived + message.clock_ms - drawn + ROUNDING_MS)
        return Arrival.NEXT
