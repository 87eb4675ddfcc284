"""How long to wait for the rest of a text, and what to make of a stroke that comes soon after the last result."""

from cmath import phase
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from math import radians

from inkmatch.ink.strokes import Stroke
from inkmatch.limits import LONGEST_PAUSE_MS
from inkmatch.streaming.repeats import along_one_line
from inkmatch.text.expectation import Expectation
from inkmatch.text.parts import Piece
from inkmatch.text.spelling import TextReading


@dataclass(frozen=True)
class PatienceParams:
    """Lengths are in heights of the last character, or in lengths of the last swipe."""

    least_ms: float = LONGEST_PAUSE_MS
    """Nothing in the ink of a 2 says whether a 1 will follow, so every text waits out a pause to think."""
    most_ms: float = 5000
    pause_factor: float = 1.4
    """The wait is this many times the longest pause in the text so far, or in the tablet's last few."""
    recent_texts: int = 4
    unfinished_factor: float = 2
    """After a point, or after the beginning of what is expected, the wait is this many times as long."""
    late_ms: float = 1500
    late_gap: float = 0.7
    """Ink that goes on with the line, this soon after the wait ran out and this near, is the rest of the last text."""
    swipe_turn: float = radians(20)
    """Lines at a wider angle than this are no swipes, but may be the flag and the stem of a 1."""
    eleven_offset: float = 0.16
    """Of two lines drawn downward, the second is rather another 1 if it is this far to the right."""


PATIENCE = PatienceParams()


class Patience:
    """One tablet's."""

    def __init__(self) -> None:
        self.interrupted = False
        """Whether the pending ink goes on with a line whose beginning has already been reported."""
        self._longest_pauses: deque[float] = deque(maxlen=PATIENCE.recent_texts)
        self._last: Piece | None = None
        self._last_was_text = False
        self._wait = PATIENCE.least_ms

    @property
    def interrupted_text(self) -> bool:
        """And whether that was reported as text, so that this is no gesture either."""
        return self.interrupted and self._last_was_text

    def begin(self, stroke: Stroke | None) -> None:
        """With the first stroke of new ink, unless the wait is fixed."""
        self.interrupted = False
        if stroke is not None and stroke.pause is not None and self._last is not None:
            left, top, _, bottom = stroke.bbox
            last = self._last
            beside = last.x < left < last.right + PATIENCE.late_gap * last.height
            level = last.top < (top + bottom) / 2 < last.bottom + last.height / 4
            self.interrupted = beside and level and stroke.pause < self._wait + PATIENCE.late_ms

    def wait_ms(self, strokes: Sequence[Stroke], reading: TextReading, expect: Expectation | None) -> float:
        longest = max([self._longest_pause(strokes), *self._longest_pauses])
        wait = max(PATIENCE.least_ms, PATIENCE.pause_factor * longest)
        awaited = reading.reason == "unexpected" and expect is not None and expect.awaits(reading.spelling.labels)
        if reading.characters and (awaited or reading.reason == "incomplete"):
            wait *= PATIENCE.unfinished_factor
        self._wait = min(round(wait), PATIENCE.most_ms)
        return self._wait

    def end(self, strokes: Sequence[Stroke], reading: TextReading, *, written: bool) -> None:
        if written and reading.reason != "unknown":
            self._longest_pauses.append(self._longest_pause(strokes))
        self._last = reading.spelling.parts[-1].piece if reading.characters else None
        self._last_was_text = written

    def _longest_pause(self, strokes: Sequence[Stroke]) -> float:
        return max((stroke.pause or 0 for stroke in strokes[0 if self.interrupted else 1 :]), default=0)


def swiped_again(first: Stroke, second: Stroke) -> bool:
    if second.absence > LONGEST_PAUSE_MS or not along_one_line(first, second):
        return False
    (a, b), (c, d) = first.outline[[0, -1]].tolist(), second.outline[[0, -1]].tolist()
    if abs(phase(((d - c) / (b - a)) ** 2)) > 2 * PATIENCE.swipe_turn:
        return False
    downward = all(move.imag > abs(move.real) for move in (b - a, d - c))
    return not (downward and (c + d - a - b).real / 2 > PATIENCE.eleven_offset * abs(b - a))
