"""A stroke, cut into straight segments as its points arrive.

Each point costs constant work. Points are thinned to a spacing that follows the stroke's size so far, and a thinned
point becomes a breakpoint where the pen is slow, where curvature has an extremum or changes sign, or where a long
curve has turned far enough. Only the finished stroke's size says which breakpoints were tremor, so `segments` drops
those in passes over the breakpoints alone.
"""

import math
from cmath import phase
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from inkmatch.errors import InkError

# Curvature (summed offsets from the window's chord, over its length) that counts as zero: about 6° across the window.
FLAT = 0.05
# An even curve has no extremum, so it is cut each time it has turned this far.
CURVE_TURN = math.radians(30)
# A breakpoint stays if it is this far off the line between its neighbours, as a share of the stroke's size...
TOLERANCE = 0.085
# ...or this share of that, where the pen slowed down: the writer meant it.
SLOW_TOLERANCE = 0.85
# An end segment shorter than this share of the stroke's size is the pen landing or leaving, unless it closes a shape.
HOOK = 0.17
# At this many breakpoints the slightest half is dropped at once, so that a long scribble's pen-up stays quick.
MOST_BREAKPOINTS = 256


class Segment(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float
    stroke: int


@dataclass(frozen=True)
class SegmentParams:
    speed_threshold: float = 0.4
    """The pen is slow below this share of its mean speed so far. 0 leaves curvature alone to decide."""
    window: float = 0.12
    """The length over which curvature is measured, as a share of the stroke's size so far."""

    def __post_init__(self) -> None:
        if not 0 <= self.speed_threshold <= 1:
            raise InkError(f"speed_threshold must be from 0 to 1, not {self.speed_threshold}")
        if not 0 < self.window <= 1:
            raise InkError(f"window must be above 0 and at most 1, not {self.window}")


Ends = tuple[complex, complex]
Breakpoint = tuple[complex, bool]  # its position, and whether the pen was slow there


class Segmenter:
    """Cuts one stroke."""

    def __init__(self, params: SegmentParams) -> None:
        self._params = params
        self.breakpoints: list[Breakpoint] = []
        self._window: deque[Breakpoint] = deque(maxlen=5)
        self._first = self._kept = self._last = 0j
        self._reach = 0.0  # the farthest from its start that the stroke has been
        self._length = 0.0
        self._first_time = self._kept_time = math.nan
        self._curvatures = (0.0, 0.0)  # at the two points before the window's middle, the older first
        self._sign = 0.0
        self._flat: list[Breakpoint] = []  # the points since the curvature was last not zero
        self._turned = 0.0

    def extend(self, points: Iterable[Sequence[float]]) -> None:
        spacing = self._params.window / 4
        for point in points:
            self._last = position = complex(point[0], point[1])
            step = abs(position - self._kept)
            if step > spacing * self._reach or not self._window:
                self._keep(position, step, point[2] if len(point) > 2 else math.nan)

    def _keep(self, position: complex, step: float, time: float) -> None:
        window = self._window
        slow = False
        if window:
            self._length += step
            self._reach = max(self._reach, abs(position - self._first))
            # Without a division, repeated or backward times read as fast, and missing ones (NaN) compare false.
            elapsed = time - self._first_time
            slow = 0 < step * elapsed < self._params.speed_threshold * self._length * (time - self._kept_time)
        else:
            self._first, self._first_time = position, time
        self._kept, self._kept_time = position, time
        window.append((position, slow))
        if len(window) == 5:
            self._find_breakpoint()
        elif len(window) == 1:
            self.breakpoints.append(window[0])

    def _find_breakpoint(self) -> None:
        """Measure the curvature at the window's middle, which settles the point before it."""
        (a, _), point, (c, _), (d, _), (e, _) = self._window
        b, slow = point
        chord = e - a
        curvature = ((b + c + d - 3 * a) / chord).imag if chord else 1.0
        before, here = self._curvatures
        self._curvatures = here, curvature
        self._turned += phase((c - b) / (b - a))
        if abs(here) < FLAT:
            self._flat.append(point)
        else:
            if here * self._sign < 0 and self._flat:
                inflexion = self._flat[len(self._flat) // 2]
                self.breakpoints.append(inflexion)
            self._sign = here
            self._flat.clear()
        extremum = abs(here) >= max(FLAT, abs(before), abs(curvature))
        if slow or extremum or abs(self._turned) > CURVE_TURN:
            self.breakpoints.append(point)
            self._flat.clear()  # keeps the breakpoints in order
            self._turned = 0.0
        if len(self.breakpoints) >= MOST_BREAKPOINTS:
            tolerance = 0.1 * TOLERANCE * self._reach
            while len(self.breakpoints) > MOST_BREAKPOINTS // 2:
                self.breakpoints = _without_slight(self.breakpoints, tolerance)
                tolerance *= 2

    def segments(self) -> list[Ends]:
        """The segments if the stroke ended here. A dot has none."""
        if not self._reach:
            return []
        unsettled = list(self._window)[2 if len(self._window) == 5 else 1 :]
        points = [*self.breakpoints, *unsettled, (self._last, False)]
        xs, ys = [p.real for p, _ in points], [p.imag for p, _ in points]
        size = math.hypot(max(xs) - min(xs), max(ys) - min(ys))
        # The least important go first, so that a rounded corner keeps its sharpest point.
        for share in (0.1, 0.25, 0.5, 0.75, 1):
            points = _without_slight(points, share * TOLERANCE * size)
        corners = [position for position, _ in points]
        for end, inner, other in ((0, 1, -1), (-1, -2, 0)):
            if len(corners) > 2 and abs(corners[end] - corners[inner]) < HOOK * size:
                closes = abs(corners[end] - corners[other]) < 0.3 * abs(corners[inner] - corners[other])
                if not closes:
                    del corners[end]
        return [(a, b) for a, b in pairwise(corners) if a != b]


def cut(points: Iterable[Sequence[float]], params: SegmentParams) -> list[Ends]:
    segmenter = Segmenter(params)
    segmenter.extend(points)
    return segmenter.segments()


def _without_slight(points: list[Breakpoint], tolerance: float) -> list[Breakpoint]:
    kept = points[:1]
    for point, (after, _) in pairwise(points[1:]):
        position, slow = point
        if _offset(position, kept[-1][0], after) > (tolerance * SLOW_TOLERANCE if slow else tolerance):
            kept.append(point)
    return [*kept, points[-1]]


def _offset(position: complex, start: complex, end: complex) -> float:
    """The distance to the segment, not to its line, so that a stroke that doubles back keeps its turning point."""
    along = ((position - start) / (end - start)).real if end != start else 0.0
    return abs(position - start - min(1.0, max(0.0, along)) * (end - start))
