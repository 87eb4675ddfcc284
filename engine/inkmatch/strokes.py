"""Pen events, gathered into strokes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkmatch.errors import InkError
from inkmatch.ink import MAX_NUMBER, MAX_POINTS, NUMBER_RANGE, POINT_FORMS, Box, Floats, Ink, Points, Positions
from inkmatch.segments import Segment, Segmenter, SegmentParams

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


@dataclass(frozen=True, eq=False)
class Stroke:
    index: int
    points: Floats
    segments: list[Segment]
    bbox: Box
    pause: float | None
    """Since the stroke before it, in ms. None for a stream's first."""
    lifted: float
    """When its end arrived, on the stream's clock."""
    held: float
    """For how long before that no point had come."""

    @cached_property
    def outline(self) -> Positions:
        """Evenly spaced points, few enough to compare with another stroke's."""
        positions = self.points[:, 0] + 1j * self.points[:, 1]
        travelled = np.abs(np.diff(positions, prepend=positions[0])).cumsum()
        return np.asarray(np.interp(_OUTLINE * travelled[-1], travelled, positions))


def ink_of(strokes: Sequence[Stroke], segmenting: SegmentParams) -> Ink:
    segments = tuple(Segment(*s[:4], number) for number, stroke in enumerate(strokes) for s in stroke.segments)
    return Ink([stroke.points for stroke in strokes], segmenting, segments)


class OpenStroke:
    """The stroke under the pen."""

    def __init__(self, segmenting: SegmentParams, now: float) -> None:
        self.points: list[Sequence[float]] = []
        self._segmenter = Segmenter(segmenting)
        self._landed = self._last_point = now

    def extend(self, points: Sequence[Sequence[float]], now: float) -> None:
        self.points += map(tuple, points)  # callers may reuse their lists
        self._segmenter.extend(points)
        self._last_point = now

    def pause_after(self, previous: Stroke | None, first: Sequence[float]) -> float | None:
        """By the tablet's clock where it has one that runs on between strokes, and otherwise by ours."""
        if previous is None:
            return None
        arrived = self._landed - previous.lifted
        if len(first) < 3 or previous.points.shape[1] < 3:
            return arrived
        drawn = first[2] - float(previous.points[-1, 2])
        if drawn < -CLOCK_AGREEMENT_MS:
            return arrived
        # A pen that rested before it was lifted sent no points meanwhile, and that time was no pause.
        rested = previous.held > CLOCK_AGREEMENT_MS > abs(drawn - previous.held - arrived)
        return arrived if rested else max(drawn, 0)

    def as_stroke(self, index: int, previous: Stroke | None, now: float) -> Stroke:
        columns = list(zip(*self.points, strict=False))  # times and pressures count only if every point has them
        xs, ys = columns[:2]
        return Stroke(
            index,
            np.array(columns, float).T,
            self._segmenter.segments(index),
            (min(xs), min(ys), max(xs), max(ys)),
            self.pause_after(previous, self.points[0]),
            now,
            now - self._last_point,
        )
