"""Pen events, gathered into strokes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from inkmatch.errors import InkError
from inkmatch.ink.cleaning import cleaned
from inkmatch.ink.cleaning.bounces import BOUNCE, bounced, joined
from inkmatch.ink.drawing import (
    NUMBER_RANGE,
    POINT_FORMS,
    Box,
    Floats,
    Ink,
    Points,
    Positions,
    Strokes,
    array_of,
    as_strokes,
)
from inkmatch.ink.segments import Ends, Segmenter, SegmentParams
from inkmatch.limits import MAX_NUMBER, MAX_POINTS

# The tablet's clock and ours tell the same story if they agree this closely.
CLOCK_AGREEMENT_MS = 100
# Points go to the segmenter this many at a time, which is cheaper than a message's two and leaves little for pen-up.
SEGMENTING_BATCH = 8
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
    """A clean stroke."""

    index: int
    points: Floats
    segments: list[Ends]
    bbox: Box
    pause: float | None
    """Since the stroke before it, in ms. None for a stream's first."""
    absence: float
    """The same by whichever clock makes it longer, since a tablet's stands still while it sleeps."""
    raw: list[Floats]
    """The tablet's strokes that it was made of: several where the pen bounced."""
    ink: Ink
    """Of this stroke alone."""
    dashed: bool = False
    """Whether `raw` are its dashes."""

    @property
    def indices(self) -> range:
        return range(self.index, self.index + len(self.raw))

    @property
    def raw_points(self) -> int:
        return sum(map(len, self.raw))

    @cached_property
    def outline(self) -> Positions:
        """Evenly spaced points, few enough to compare with another stroke's."""
        return self.ink.along(_OUTLINE)


def _clean_stroke(index: int, raw: list[Floats], drawn: Ink, pause: float | None, absence: float) -> Stroke:
    ink = cleaned(drawn)
    ink.raw = raw
    return Stroke(index, ink.strokes[0], ink.cuts[0], ink.bbox, pause, absence, raw, ink)


def stroke_of(index: int, points: Floats, segmenting: SegmentParams, pause: float | None = None) -> Stroke:
    return _clean_stroke(index, [points], Ink([points], segmenting), pause, math.inf if pause is None else pause)


def _resumed(before: Stroke, after: Stroke) -> Stroke | None:
    """The two as one, if the pen only bounced between them."""
    if after.pause is None or after.pause >= BOUNCE.longest_ms or after.index != before.indices.stop:
        return None
    ours, theirs = joined(*before.raw), joined(*after.raw)
    if not bounced(ours, theirs, after.pause):
        return None
    drawn = before.ink.with_strokes([joined(ours, theirs)])
    return _clean_stroke(before.index, before.raw + after.raw, drawn, before.pause, before.absence)


def join_bounces(earlier: list[Stroke], stroke: Stroke, taken: Callable[[Stroke], None] | None = None) -> Stroke:
    """The stroke with those that it only resumes, which are taken off the end of `earlier`."""
    while earlier and (whole := _resumed(earlier[-1], stroke)):
        stroke, piece = whole, earlier.pop()
        if taken:
            taken(piece)
    return stroke


def strokes_of(drawing: Strokes, segmenting: SegmentParams) -> list[Stroke]:
    """A whole drawing's, as a stream would have them."""
    strokes: list[Stroke] = []
    for _ in strokes_in_turn(drawing, segmenting, strokes):
        pass
    return strokes


def strokes_in_turn(drawing: Strokes, segmenting: SegmentParams, strokes: list[Stroke]) -> Iterator[None]:
    """Adds one to `strokes` at each step."""
    lifted = math.nan
    for index, points in enumerate(as_strokes(drawing)):
        pause = _time(points[0].tolist()) - lifted
        known = max(pause, 0) if pause >= -CLOCK_AGREEMENT_MS else None
        strokes.append(join_bounces(strokes, stroke_of(index, points, segmenting, known)))
        lifted = _time(points[-1].tolist())
        yield


def ink_of(strokes: Sequence[Stroke], segmenting: SegmentParams) -> Ink:
    if len(strokes) == 1:
        return strokes[0].ink
    ink = Ink([stroke.points for stroke in strokes], segmenting, [stroke.segments for stroke in strokes])
    ink.raw = [piece for stroke in strokes for piece in stroke.raw]
    ink.origins = [0, *accumulate(len(stroke.raw) for stroke in strokes[:-1])]
    return ink


class OpenStroke:
    """The stroke under the pen."""

    def __init__(self, segmenting: SegmentParams, now: float) -> None:
        self.points: list[Sequence[float]] = []
        self.previewed = 0
        """How many of them the last preview had."""
        self._segmenting = segmenting
        self._segmenter = Segmenter(segmenting)
        self._segmented = 0
        self._landed = self._last_point = now

    def extend(self, points: Sequence[Sequence[float]], now: float) -> None:
        self.points += map(tuple, points)  # callers may reuse their lists
        self._last_point = now
        if len(self.points) - self._segmented >= SEGMENTING_BATCH:
            self._segment()

    def _segment(self) -> None:
        self._segmenter.extend(self.points[self._segmented :])
        self._segmented = len(self.points)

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

    def as_stroke(self, previous: Lift | None, least_index: int = 0) -> Stroke:
        index = max(previous.stroke + 1 if previous else 0, least_index)
        widths = set(map(len, self.points))  # times and pressures count only if every point has them
        points = array_of(self.points if len(widths) == 1 else [point[: min(widths)] for point in self.points])
        self._segment()
        # The segments that were cut as the points arrived stand, unless cleaning changes the stroke.
        drawn = Ink([points], self._segmenting, [self._segmenter.segments()])
        pause = self.pause_after(previous, self.points[0])
        absence = math.inf if previous is None or pause is None else max(pause, self._landed - previous.arrived)
        return _clean_stroke(index, [points], drawn, pause, absence)

    def lift(self, stroke: Stroke, now: float) -> Lift:
        return Lift(stroke.index, _time(self.points[-1]), now, now - self._last_point)


def _time(point: Sequence[float]) -> float:
    return point[2] if len(point) > 2 else math.nan
