"""Ink as callers hand it over, checked once, and the form in which the engine holds a drawing.

Inside the engine a position is a complex number, x + iy, so that turning and measuring are one operation each.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkmatch.errors import InkError
from inkmatch.ink.segments import Ends, Segment, SegmentParams, cut
from inkmatch.limits import MAX_NUMBER, MAX_POINTS, MAX_STROKES

Floats: TypeAlias = NDArray[np.floating[Any]]
Positions: TypeAlias = NDArray[np.complexfloating[Any, Any]]
Points: TypeAlias = Sequence[Sequence[float]] | NDArray[Any]
Strokes: TypeAlias = Sequence[Points] | NDArray[Any]
Box: TypeAlias = tuple[float, float, float, float]

# Far smaller lengths count as none, because dividing by them overflows.
LEAST_LENGTH = 1e-100
# A stroke shorter than this share of the drawing is a dot or a touch-up, and gives no segment.
SLIP = 0.1

POINT_FORMS = "[x, y], [x, y, t] or [x, y, t, pressure]"
NUMBER_RANGE = f"finite and within ±{MAX_NUMBER:.0e}"


def as_strokes(strokes: Strokes) -> list[Floats]:
    """Check a drawing and return it as arrays of two to four columns, leaving out empty strokes."""
    if not isinstance(strokes, list | tuple | np.ndarray):
        raise InkError(f"a drawing is a list of strokes, not {type(strokes).__name__}")
    if len(strokes) > MAX_STROKES:
        raise InkError(f"a drawing has at most {MAX_STROKES} strokes, not {len(strokes)}")
    arrays: list[Floats] = []
    room = MAX_POINTS
    for number, stroke in enumerate(strokes, 1):
        try:
            room -= len(stroke)
            array = array_of(stroke if room >= 0 else ())
        except (TypeError, ValueError, OverflowError):
            raise InkError(f"stroke {number} must be a list of points of one form: {POINT_FORMS}") from None
        if room < 0:
            raise InkError(f"a drawing has at most {MAX_POINTS} points")
        if array.ndim and not len(array):
            continue
        if array.ndim != 2 or not 2 <= array.shape[1] <= 4:
            raise InkError(f"stroke {number} must be a list of points: {POINT_FORMS}")
        if not np.abs(array).max() <= MAX_NUMBER:
            raise InkError(f"the numbers of stroke {number} must be {NUMBER_RANGE}")
        arrays.append(array)
    if not arrays:
        raise InkError("the drawing has no points")
    return arrays


def array_of(points: Points) -> Floats:
    if isinstance(points, list) and points and isinstance(points[0], list | tuple) and len(set(map(len, points))) == 1:
        # Twice as quick, for the form that nearly all ink has.
        count, width = len(points), len(points[0])
        return np.fromiter(chain.from_iterable(points), np.float64, count * width).reshape(count, width)
    return np.asarray(points, np.float64)


def evenly(path: Positions, count: int) -> tuple[Positions, float]:
    """So many places at equal steps along a path, and its length."""
    travelled = np.zeros(len(path))
    np.abs(path[1:] - path[:-1]).cumsum(out=travelled[1:])
    return np.interp(np.arange(count) * (travelled[-1] / (count - 1)), travelled, path), travelled.item(-1)


def positions_of(stroke: Floats) -> Positions:
    return stroke[:, 0] + 1j * stroke[:, 1]


def extent_of(positions: Positions) -> float:
    xs, ys = positions.real, positions.imag
    return float(max(xs.max() - xs.min(), ys.max() - ys.min()))


class Ink:
    """One drawing: checked strokes, and what every stage wants to know about them."""

    def __init__(self, strokes: list[Floats], segmenting: SegmentParams, cuts: list[list[Ends]] | None = None) -> None:
        """A stream gives each stroke's `cuts`, which it made as the points arrived."""
        self.strokes = strokes
        self.raw = strokes
        """As the tablet sent them, before cleaning."""
        self.origins: Sequence[int] = range(len(strokes))
        """Which of those each stroke begins with."""
        self._segmenting = segmenting
        self._cuts = cuts
        self.bounds = [0, *accumulate(map(len, strokes))]
        """Stroke i is positions[bounds[i] : bounds[i + 1]]."""
        xy = (strokes[0][:, :2] if len(strokes) == 1 else np.concatenate([each[:, :2] for each in strokes])).astype(
            np.float64, "C"
        )
        xy += LEAST_LENGTH  # with the next line, rounds such lengths away and leaves all others as they are
        xy -= LEAST_LENGTH
        self.positions: Positions = xy.view(np.complex128)[:, 0]
        # Finding the places is several times as quick as min() and max().
        (left, top), (right, bottom) = xy.argmin(0).tolist(), xy.argmax(0).tolist()
        x0, y0, x1, y1 = xy.item(left, 0), xy.item(top, 1), xy.item(right, 0), xy.item(bottom, 1)
        self.bbox: Box = (x0, y0, x1, y1)
        self.extent: float = max(x1 - x0, y1 - y0)

    def turned(self, degrees: float) -> "Ink":
        """The same ink, turned clockwise on a screen."""
        if not degrees:
            return self
        xy = (self.positions * np.exp(1j * np.radians(degrees))).view(np.float64).reshape(-1, 2)
        return self.with_strokes(np.split(xy, self.bounds[1:-1]))

    def with_strokes(self, strokes: list[Floats]) -> "Ink":
        return Ink(strokes, self._segmenting)

    def mended(self, strokes: list[Floats], origins: Sequence[int]) -> "Ink":
        ink = self.with_strokes(strokes)
        ink.raw, ink.origins = self.raw, origins
        return ink

    def steps(self) -> Positions:
        """The move from each point to the next; zero where the pen was lifted."""
        steps = self.positions[1:] - self.positions[:-1]
        for bound in self.bounds[1:-1]:
            steps[bound - 1] = 0
        return steps

    @cached_property
    def travelled(self) -> Floats:
        """The length of the path up to each point."""
        travelled = np.zeros(len(self.positions))
        np.add.accumulate(np.abs(self.steps()), out=travelled[1:])
        return travelled

    @property
    def length(self) -> float:
        return self.travelled.item(-1)

    def along(self, shares: Floats) -> Positions:
        """The places at these shares of the path."""
        return np.asarray(np.interp(shares * self.length, self.travelled, self.positions))

    @property
    def cuts(self) -> list[list[Ends]]:
        """Each stroke's segments."""
        self._cuts = self._cuts or [cut(stroke.tolist(), self._segmenting) for stroke in self.strokes]
        return self._cuts

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        return tuple(
            Segment(a.real, a.imag, b.real, b.imag, index)
            for index, ends in zip(self.origins, self.cuts, strict=True)
            if sum(abs(b - a) for a, b in ends) > SLIP * self.extent
            for a, b in ends
        )

    @cached_property
    def straight(self) -> bool:
        """Whether this is one stroke that never strays from the line between its ends by a seventh of its length."""
        chord = self.positions[-1] - self.positions[0]
        if len(self.strokes) > 1 or abs(chord) <= 0.8 * self.extent:
            return False
        return bool(np.abs(((self.positions - self.positions[0]) / chord).imag).max() < 1 / 7)

    @property
    def timed(self) -> bool:
        return all(stroke.shape[1] > 2 for stroke in self.strokes)
