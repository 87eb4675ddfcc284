"""Next, next, next: whether a stroke is a swipe along the same line as the one before it."""

from dataclasses import dataclass

from inkmatch.ink.strokes import Stroke


@dataclass(frozen=True)
class RepeatParams:
    """Shares are of the longer stroke."""

    least_length_share: float = 0.5
    most_sine: float = 0.5
    """Of the angle between the two. Nobody's swipes are parallel."""
    most_aside_share: float = 0.35
    most_along_share: float = 0.6
    """How far their middles may lie apart, across and along the line. A sketch's parallel lines are mostly farther."""
    flick_ms: float = 330
    """Most swipes are over sooner, and most lines of a sketch take longer."""


REPEAT = RepeatParams()


def flicked(stroke: Stroke) -> bool:
    """Ink without times is taken at its word."""
    return stroke.points.shape[1] < 3 or bool(stroke.points[-1, 2] - stroke.points[0, 2] < REPEAT.flick_ms)


def along_one_line(before: Stroke, after: Stroke) -> bool:
    if not (before.ink.straight and after.ink.straight):
        return False
    (a, b), (c, d) = (stroke.ink.positions[[0, -1]].tolist() for stroke in (before, after))
    shorter, longer = sorted((b - a, d - c), key=abs)
    turn = shorter / longer
    if abs(turn) < REPEAT.least_length_share or abs(turn.imag) > REPEAT.most_sine * abs(turn):
        return False
    line = longer + shorter if turn.real > 0 else longer - shorter
    apart = (c + d - a - b) / 2 / line * abs(line / longer)
    return bool(abs(apart.imag) <= REPEAT.most_aside_share and abs(apart.real) <= REPEAT.most_along_share)
