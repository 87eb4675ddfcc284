"""One tablet's pen events in, symbols out: a state machine with no clock of its own.

The caller says what time it is, and calls `tick` at `deadline`. Finished strokes are pending until their group is
settled, either by what is drawn next or by the wait after the last pen-up running out. Once ink is known to be
missing, the stream is spoiled: it rejects what is pending and what follows, until the tablet has gone idle.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from inkmatch.errors import InkError
from inkmatch.ink.drawing import Points
from inkmatch.ink.spacing import box_of, clearance
from inkmatch.ink.strokes import Lift, OpenStroke, Stroke, checked, ink_of
from inkmatch.limits import LONGEST_PAUSE_MS, MAX_POINTS, MAX_STROKES, Size, check_size
from inkmatch.matching.candidates import rejected
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.results import Event, Preview, Reason, Symbol, Verdict
from inkmatch.streaming.gestures import Grouping
from inkmatch.streaming.pace import CONCLUSIVE, Pace, wait


@dataclass(frozen=True)
class StreamParams:
    wait_ms: float | None = None
    """A plain fixed wait: everything drawn until then is one symbol. None fits the wait to the ink."""
    size: Size | None = None
    """The surface's [width, height]. It overrides what the tablet says."""
    silence_ms: float = 3000
    """A pen that is down and silent for this long has lost its connection."""
    preview_ms: float | None = None
    """The least time between two previews while the pen is down. None makes none."""

    def __post_init__(self) -> None:
        check_size(self.size)
        for name in ("wait_ms", "silence_ms", "preview_ms"):
            value = getattr(self, name)
            if value is not None and not 0 <= value < math.inf:
                raise InkError(f"{name} must be 0 or more, not {value}")


_DEFAULT_PARAMS = StreamParams()


class InkStream:
    """One for each tablet. `recognizer`, `params` and `whole` may be set at any time."""

    def __init__(self, recognizer: SymbolSet, params: StreamParams = _DEFAULT_PARAMS) -> None:
        self.recognizer = recognizer
        self.params = params
        self.whole = False
        """For capturing a new symbol: wait long, and never divide the ink."""
        self.deadline: float | None = None
        """When `tick` is next due."""
        self.pending_points = 0
        self._size: Size | None = None
        self._open: OpenStroke | None = None
        self._previous: Lift | None = None
        self._pending: list[Stroke] = []
        self._grouping: Grouping | None = None
        self._pace = Pace()
        self._wait = 0.0
        self._spoiled: Reason | None = None
        self._cut_off = False  # a stroke was given up, and its rest may still come
        self._next_preview = -math.inf
        self._unpreviewed = False

    @property
    def idle(self) -> bool:
        return self.deadline is None

    @property
    def conclusive(self) -> bool:
        """Whether the pen is up after a symbol that is very unlikely to be the beginning of another."""
        return self._open is None and bool(self._pending) and self._evidence_of_more() < CONCLUSIVE

    def down(self, points: Points, now: float, size: Size | None = None) -> list[Event]:
        rows = checked(points)
        check_size(size)
        events = self.tick(now) + self._lift(now)  # a second down ends the stroke that was open
        self._size = self._size if size is None else size
        self._cut_off = False
        return events + self._draw(rows, now)

    def move(self, points: Points, now: float) -> list[Event]:
        rows = checked(points)
        return self.tick(now) + self._draw(rows, now)

    def up(self, points: Points, now: float) -> list[Event]:
        rows = checked(points)
        if not rows and self._open is None and not self._cut_off:
            return self.tick(now)
        events = self.tick(now) + self._draw(rows, now)
        if self._unpreviewed:
            events += self._preview(now)
        events += self._lift(now)
        self._wait = self._fitting_wait()
        self.deadline = now + self._wait if self._pending or self._spoiled else None
        return events

    def cancel(self, now: float) -> list[Event]:
        """Discard the pending ink. Its strokes keep their indices."""
        events = self.tick(now)
        self._take_open_stroke(now)
        self._pending, self._grouping = [], None
        return events + self.commit(now)

    def commit(self, now: float) -> list[Event]:
        """Recognise the pending ink now."""
        events = self.tick(now) + self._lift(now) + self._flush()
        self.deadline, self.pending_points = None, 0
        return events

    def interrupt(self, now: float) -> list[Event]:
        """Say that messages were lost, before feeding the one that showed it."""
        events = self.tick(now)
        self._spoiled = "incomplete"
        self.deadline = max(self.deadline or now, now + self._fitting_wait())
        return events

    def close(self, now: float) -> list[Event]:
        """Reject what is pending as incomplete."""
        return self.interrupt(now) + self.commit(now)

    def tick(self, now: float) -> list[Event]:
        if self.deadline is None or now < self.deadline:
            return []
        self.deadline = None
        if self._open is not None:
            self._spoiled, self._cut_off = self._spoiled or "incomplete", True
        return self.commit(now)

    def _draw(self, rows: Sequence[Sequence[float]], now: float) -> list[Event]:
        events: list[Event] = []
        self.deadline = now + self.params.silence_ms
        if self._open is None:
            self._open = OpenStroke(self.recognizer.segmenting, now)
            if self._cut_off:
                self._spoiled, self._cut_off = "incomplete", False
        if rows:
            if not self._open.points and self._pending and not self._spoiled:
                # After a stall, ink arrives in a burst: the wait may have run out by the tablet's clock.
                pause = self._open.pause_after(self._previous, rows[0])
                if pause is not None and pause >= self._wait:
                    events = self._flush()
            room = MAX_POINTS - self.pending_points if len(self._pending) < MAX_STROKES else 0
            if len(rows) > room:
                events += self._overflow()
                rows = rows[: MAX_POINTS - self.pending_points]
            self.pending_points += len(rows)
            self._open.extend(rows, now)
            self._unpreviewed = self.params.preview_ms is not None
        if self._unpreviewed and now >= self._next_preview:
            events += self._preview(now)
        return events

    def _overflow(self) -> list[Event]:
        """Give up the finished strokes, to make room. The open one keeps what fits."""
        self._spoiled = "too_much_ink"
        events = self._flush()
        self._spoiled = "too_much_ink"
        return events

    def _take_open_stroke(self, now: float) -> Stroke | None:
        drawn, self._open, self._unpreviewed = self._open, None, False
        if drawn is None or not drawn.points:
            return None
        stroke = drawn.as_stroke(self._previous)
        self._previous = drawn.lift(stroke, now)
        return stroke

    def _lift(self, now: float) -> list[Event]:
        stroke = self._take_open_stroke(now)
        if stroke is None:
            return []
        if not self._pending and not self._takes_whole:
            judge = self.recognizer.judge
            self._grouping = Grouping(self._judge, judge, self._pace.usual(judge.foresight.pace))
        self._pending.append(stroke)
        self._wait = math.inf  # until an up says how long
        if (grouping := self._grouped()) is None:
            return []
        grouping.add(stroke)
        return [self._symbol(group.strokes, group.verdict) for group in grouping.settle()]

    @property
    def _takes_whole(self) -> bool:
        return self._spoiled is not None or self.whole or self.params.wait_ms is not None

    def _grouped(self) -> Grouping | None:
        """None where the pending ink is to be taken whole."""
        if self._takes_whole:
            self._grouping = None
        elif self._grouping is not None:
            self._grouping.follow(self.recognizer.judge)
        return self._grouping

    def _flush(self) -> list[Event]:
        if (grouping := self._grouped()) is not None:
            events = [self._symbol(group.strokes, group.verdict) for group in grouping.groups]
        else:
            events = [self._symbol(self._pending, self._judge(self._pending))] if self._pending else []
        self._grouping, self._spoiled = None, None
        return events

    def _symbol(self, strokes: Sequence[Stroke], verdict: Verdict) -> Event:
        """Take these strokes out of the pending ink."""
        self._pending = [stroke for stroke in self._pending if stroke not in strokes]
        self.pending_points -= sum(len(stroke.points) for stroke in strokes)
        if verdict.result.label is not None:
            self._pace.observe(stroke.pause for stroke in strokes[1:])
        return Symbol(**vars(verdict.result), strokes=tuple(sorted(stroke.index for stroke in strokes)))

    def _judge(self, strokes: Sequence[Stroke]) -> Verdict:
        ink = ink_of(strokes, self.recognizer.segmenting)
        if self._spoiled:
            return rejected(ink, self._spoiled)
        return self.recognizer.judge.judge(ink, self._size if self.params.size is None else self.params.size)

    def _evidence_of_more(self) -> float:
        if (grouping := self._grouped()) is not None:
            return grouping.evidence_of_more()
        return self.recognizer.judge.foresight.evidence_of_more(self._judge(self._pending))

    def _fitting_wait(self) -> float:
        if (grouping := self._grouped()) is not None:
            under_way = (stroke.pause for stroke in grouping.groups[-1].strokes[1:])
            return wait(self._pace.usual(self.recognizer.judge.foresight.pace, under_way), grouping.evidence_of_more())
        if self.params.wait_ms is None or self.whole or self._spoiled:
            return max(LONGEST_PAUSE_MS, self.params.wait_ms or 0)
        return self.params.wait_ms

    def _preview(self, now: float) -> list[Event]:
        assert self._open is not None
        self._next_preview, self._unpreviewed = now + (self.params.preview_ms or 0), False
        stroke = self._open.as_stroke(self._previous)
        joined = self._pending if self._grouping is None else self._grouping.groups[-1].strokes
        result = self._judge([*joined, stroke]).result
        if result.label is None and self._grouping is not None and clearance(box_of(joined), stroke.bbox) > 0:
            result = self._judge([stroke]).result
        return [
            Preview(ink_of([*self._pending, stroke], self.recognizer.segmenting).segments, result.label, result.score)
        ]
