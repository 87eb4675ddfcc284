"""Whether ink is the kind that sketches begin with: a line, a corner, two lines, or one outline."""

from cmath import phase

import numpy as np

from inkmatch.ink.drawing import Ink

# Ink is an outline, or part of one, if nearly all of it lies within this share of its extent from its convex hull.
OUTLINE_DEPTH, OUTLINE_SHARE = 0.09, 0.97
# A tick's short arm is less than this share of its long one, and both slant by more than this many radians.
TICK_ARM, TICK_SLANT = 0.7, 0.15

_DIRECTIONS = np.exp(2j * np.pi * np.arange(48) / 48)
_MARKS = np.linspace(0, 1, 64)


def is_plain(ink: Ink) -> bool:
    if len({segment.stroke for segment in ink.segments}) < len(ink.strokes):
        return False  # a dot is a detail, and details come later in a sketch
    if len(ink.segments) <= 2:
        return not _is_tick(ink)
    return outline_share(ink) >= OUTLINE_SHARE


def outline_share(ink: Ink) -> float:
    reach = (ink.along(_MARKS)[:, None] * _DIRECTIONS).real
    depths = (reach.max(0) - reach).min(1)
    return float((depths < OUTLINE_DEPTH * ink.extent).mean())


def _is_tick(ink: Ink) -> bool:
    """The corners of things have level or equal arms. A lopsided, slanting one is a mark."""
    if len(ink.cuts) > 1 or len(ink.cuts[0]) != 2:
        return False
    short, long = sorted((end - start for start, end in ink.cuts[0]), key=abs)
    return abs(short) < TICK_ARM * abs(long) and all(
        abs(phase((arm / abs(arm)) ** 4)) > 4 * TICK_SLANT for arm in (short, long)
    )
