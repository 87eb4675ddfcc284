"""Next, next, next: whether a stroke is a swipe along the same line as the one before it."""

import math
from dataclasses import dataclass

from inkmatch.ink.strokes import Stroke
from inkmatch.limits import Size


@dataclass(frozen=True)
class RepeatParams:
    """Shares are of the longer stroke."""

    least_length_share: float = 0.5
    most_sine: float = 0.5
    """Of the angle between the two. Nobody's swipes are parallel."""
    most_aside_share: float = 0.35
    most_along_share: float = 0.6
    """How far their middles may lie apart, across and along the line. A sketch's parallel lines are mostly farther."""
    on_top_share: float = 0.1
    flick_ms: float = 330
    flick_surface_share: float = 0.25
    """Most swipes are over sooner and cross more of the surface's shorter side. A sketch's lines seldom do both."""


REPEAT = RepeatParams()


def flicked(stroke: Stroke, size: Size | None) -> bool:
    """Ink without times, or without a surface, is taken at its word."""
    quick = stroke.points.shape[1] < 3 or stroke.points.item(-1, 2) - stroke.points.item(0, 2) < REPEAT.flick_ms
    return quick and (size is None or stroke.ink.extent > REPEAT.flick_surface_share * min(size))


def along_one_line(before: Stroke, after: Stroke) -> bool:
    apart = _apart(before, after)
    return abs(apart.imag) <= REPEAT.most_aside_share and abs(apart.real) <= REPEAT.most_along_share


def side_by_side(before: Stroke, after: Stroke) -> bool:
    """As against one on top of the other."""
    return abs(_apart(before, after).imag) > REPEAT.on_top_share


def _apart(before: Stroke, after: Stroke) -> complex:
    """From the one's middle to the other's, along and across their line. Infinite unless they are alike."""
    if not (before.ink.straight and after.ink.straight):
        return math.inf
    (a, b), (c, d) = (stroke.ink.positions[[0, -1]].tolist() for stroke in (before, after))
    shorter, longer = sorted((b - a, d - c), key=abs)
    turn = shorter / longer
    if abs(turn) < REPEAT.least_length_share or abs(turn.imag) > REPEAT.most_sine * abs(turn):
        return math.inf
    line = longer + shorter if turn.real > 0 else longer - shorter
    return complex((c + d - a - b) / 2 / line * abs(line / longer))
