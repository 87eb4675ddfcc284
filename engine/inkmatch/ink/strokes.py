"""Pen events, gathered into strokes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from inkmatch.errors import InkError
from inkmatch.ink.drawing import NUMBER_RANGE, POINT_FORMS, Box, Floats, Ink, Points, Positions
from inkmatch.ink.segments import Ends, Segmenter, SegmentParams
from inkmatch.limits import MAX_NUMBER, MAX_POINTS

# The tablet's clock and ours tell the same story if they agree this closely.
CLOCK_AGREEMENT_MS = 100
_OUTLINE = np.linspace(0, 1, 32)


def checked(points: Points) -> Sequence[Sequence[float]]:
    """The points of one event, or InkError. In plain Python, because an event has too few points for numpy to pay."""
    rows = points.tolist() if isinstance(points, np.ndarray) else points
    if not isinstance(rows, list | tuple):
        raise InkError(f"points must be a list of {POINT_FORMS}")
    if len(rows) > MAX_POINTS:
        raise InkError(f"an event has at most {MAX_POINTS} points")
    try:
        for point in rows:
            if not 2 <= len(point) <= 4 or isinstance(point, bytes | dict):
                raise TypeError
            for number in point:
                if number is True or number is False:
                    raise TypeError
                if not -MAX_NUMBER <= number <= MAX_NUMBER:
                    raise InkError(f"a point's numbers must be {NUMBER_RANGE}")
    except TypeError:
        raise InkError(f"each point must be numbers: {POINT_FORMS}") from None
    return rows


class Lift(NamedTuple):
    """How a stroke ended: all that an idle stream keeps of it."""

    stroke: int
    drawn: float
    """The last point's time on the tablet's clock, or NaN."""
    arrived: float
    held: float
    """For how long before `arrived` no point had come."""


@dataclass(frozen=True, eq=False)
class Stroke:
    index: int
    points: Floats
    segments: list[Ends]
    bbox: Box
    pause: float | None
    """Since the stroke before it, in ms. None for a stream's first."""

    @property
    def indices(self) -> range:
        """Of the tablet's strokes that this one was mended from."""
        return range(self.index, self.index + 1)

    @cached_property
    def outline(self) -> Positions:
        """Evenly spaced points, few enough to compare with another stroke's."""
        positions = self.points[:, 0] + 1j * self.points[:, 1]
        travelled = np.abs(np.diff(positions, prepend=positions[0])).cumsum()
        return np.asarray(np.interp(_OUTLINE * travelled[-1], travelled, positions))


def ink_of(strokes: Sequence[Stroke], segmenting: SegmentParams) -> Ink:
    return Ink([stroke.points for stroke in strokes], segmenting, [stroke.segments for stroke in strokes])


class OpenStroke:
    """The stroke under the pen."""

    def __init__(self, segmenting: SegmentParams, now: float) -> None:
        self.points: list[Sequence[float]] = []
        self.previewed = 0
        """How many of them the last preview had."""
        self._segmenter = Segmenter(segmenting)
        self._landed = self._last_point = now

    def extend(self, points: Sequence[Sequence[float]], now: float) -> None:
        self.points += map(tuple, points)  # callers may reuse their lists
        self._segmenter.extend(points)
        self._last_point = now

    def pause_after(self, previous: Lift | None, first: Sequence[float]) -> float | None:
        """By the tablet's clock where it has one that runs on between strokes, and otherwise by ours."""
        if previous is None:
            return None
        arrived = self._landed - previous.arrived
        drawn = _time(first) - previous.drawn
        if not drawn >= -CLOCK_AGREEMENT_MS:
            return arrived
        # A pen that rested before it was lifted sent no points meanwhile, and that time was no pause.
        rested = previous.held > CLOCK_AGREEMENT_MS > abs(drawn - previous.held - arrived)
        return arrived if rested else max(drawn, 0)

    def as_stroke(self, previous: Lift | None) -> Stroke:
        index = previous.stroke + 1 if previous else 0
        width = min(map(len, self.points))  # times and pressures count only if every point has them
        rows = self.points if width == max(map(len, self.points)) else [point[:width] for point in self.points]
        points = np.fromiter(chain.from_iterable(rows), float, width * len(rows)).reshape(-1, width)
        xs, ys = points[:, 0], points[:, 1]
        bbox = float(xs.min()), float(ys.min()), float(xs.max()), float(ys.max())
        return Stroke(index, points, self._segmenter.segments(), bbox, self.pause_after(previous, self.points[0]))

    def lift(self, stroke: Stroke, now: float) -> Lift:
        return Lift(stroke.index, _time(self.points[-1]), now, now - self._last_point)


def _time(point: Sequence[float]) -> float:
    return point[2] if len(point) > 2 else math.nan
