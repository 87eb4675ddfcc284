"""One tablet's pen events in, symbols out: a state machine with no clock of its own.

The caller says what time it is, and calls `tick` at `deadline`. Finished strokes are pending until their group is
settled, either by what is drawn next or by the wait after the last pen-up running out. Once ink is known to be
missing, the stream is spoiled: it rejects what is pending and what follows, until the tablet has gone idle.
"""

from dataclasses import dataclass

from inkmatch.candidates import Verdict, rejected
from inkmatch.errors import InkError
from inkmatch.ink import MAX_POINTS, MAX_STROKES, Points, Size, check_size
from inkmatch.pace import LONGEST_WAIT_MS
from inkmatch.recognizer import SymbolSet
from inkmatch.results import Event, Preview, Reason, Symbol
from inkmatch.strokes import OpenStroke, Stroke, checked, ink_of


@dataclass(frozen=True)
class StreamParams:
    wait_ms: float | None = None
    """A plain fixed wait: everything drawn until then is one symbol. None fits the wait to the ink."""
    size: Size | None = None
    """The surface's [width, height]. It overrides what the tablet says."""
    silence_ms: float = 3000
    """A pen that is down and silent for this long has lost its connection."""
    preview_ms: float | None = None
    """The least time between two previews. None makes none."""

    def __post_init__(self) -> None:
        check_size(self.size)
        for name in ("wait_ms", "silence_ms", "preview_ms"):
            value = getattr(self, name)
            if value is not None and not 0 <= value < float("inf"):
                raise InkError(f"{name} must be 0 or more, not {value}")


_DEFAULT_PARAMS = StreamParams()


class InkStream:
    def __init__(self, recognizer: SymbolSet, params: StreamParams = _DEFAULT_PARAMS) -> None:
        self.recognizer = recognizer
        self.params = params
        self.whole = False
        self.deadline: float | None = None
        self._size: Size | None = None
        self._open: OpenStroke | None = None
        self._pending: list[Stroke] = []
        self._previous: Stroke | None = None
        self._spoiled: Reason | None = None
        self._cut_off = False
        self._room = MAX_POINTS
        self._next_preview = -float("inf")

    @property
    def idle(self) -> bool:
        return self.deadline is None

    def down(self, points: Points, now: float, size: Size | None = None) -> list[Event]:
        checked(points)
        check_size(size)
        self._size = size or self._size
        events = self.tick(now)
        self._cut_off = False
        self._lift(now)
        return events + self.move(points, now)

    def move(self, points: Points, now: float) -> list[Event]:
        rows = checked(points)
        events = self.tick(now)
        if self._open is None:
            self._open = OpenStroke(self.recognizer.segmenting, now)
            if self._cut_off:
                self._spoiled, self._cut_off = "incomplete", False
        self.deadline = now + self.params.silence_ms
        self._room -= len(rows)
        if self._room < 0 or len(self._pending) >= MAX_STROKES:
            self._spoiled = "too_much_ink"
        elif len(rows):
            self._open.extend(rows, now)
            if self.params.preview_ms is not None and now >= self._next_preview:
                self._next_preview = now + self.params.preview_ms
                verdict = self._judge([*self._pending, self._open.as_stroke(0, None, now)])
                events.append(Preview(verdict.result.segments, verdict.result.label, verdict.result.score))
        return events

    def up(self, points: Points, now: float) -> list[Event]:
        events = self.move(points, now)
        self._lift(now)
        self.deadline = now + (self.params.wait_ms or (LONGEST_WAIT_MS if self.whole else 1000))
        return events

    def cancel(self, now: float) -> list[Event]:
        self._lift(now)
        self._pending = []
        return self.commit(now)

    def commit(self, now: float) -> list[Event]:
        self._lift(now)
        events: list[Event] = []
        if self._pending:
            r = self._judge(self._pending).result
            indices = tuple(s.index for s in self._pending)
            events.append(Symbol(r.label, r.score, r.reason, r.candidates, r.angle, r._drawing, indices))
        self._pending, self._spoiled, self.deadline, self._room = [], None, None, MAX_POINTS
        return events

    def interrupt(self, now: float) -> list[Event]:
        self._spoiled = "incomplete"
        self.deadline = max(self.deadline or now, now + LONGEST_WAIT_MS)
        return []

    def close(self, now: float) -> list[Event]:
        self._spoiled = "incomplete"
        return self.commit(now)

    def tick(self, now: float) -> list[Event]:
        if self.deadline is None or now < self.deadline:
            return []
        if self._open is None:
            return self.commit(now)
        self._cut_off = True
        return self.close(now)

    def _lift(self, now: float) -> None:
        if self._open is not None and self._open.points:
            self._previous = self._open.as_stroke(
                self._previous.index + 1 if self._previous else 0, self._previous, now
            )
            self._pending.append(self._previous)
        self._open = None

    def _judge(self, strokes: list[Stroke]) -> Verdict:
        ink = ink_of(strokes, self.recognizer.segmenting)
        if self._spoiled:
            return rejected(ink, self._spoiled)
        return self.recognizer.judge.judge(ink, self.params.size or self._size)
