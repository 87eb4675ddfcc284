"""Dashes that follow on from each other are read as one stroke, so that they make whatever that stroke would."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from inkmatch.ink.drawing import Floats, positions_of
from inkmatch.ink.strokes import Stroke

# Two might be the wires on either side of something.
LEAST_DASHES = 3
# Shares of a usual dash: the least and the most that a dash or a gap can be.
DASH, GAP = (0.3, 2.6), (0.12, 2.0)
# Even one that turns a corner is at most this many times as long as its ends are apart.
BENT = 1.5
# The first dashes turn by no more than a small ring's do. Later ones may turn a corner.
FIRST_TURN, CORNER = math.radians(42), math.radians(125)

Dash = tuple[complex, complex]


def dashes_before(stroke: Stroke, earlier: Sequence[Stroke]) -> int:
    """How many of the `earlier` strokes, which are oldest first, make a dashed stroke with this one."""
    count = 1 if earlier and earlier[-1].dashed else LEAST_DASHES - 1
    run = [*earlier[-count:], stroke]
    if len(run) <= count or any(a.indices.stop != b.index for a, b in pairwise(run)):
        return 0
    if (run[0].dashed and count > 1) or not all(_is_dash(each) for each in run if not each.dashed):
        return 0
    dashes = [_ends(points) for each in run for points in (each.raw if each.dashed else [each.points])]
    usual = median(abs(end - start) for start, end in dashes)
    turn = CORNER if run[0].dashed else FIRST_TURN
    fits = all(DASH[0] * usual < abs(end - start) < DASH[1] * usual for start, end in dashes[-count - 1 :])
    return count if fits and all(_follows(a, b, usual, turn) for a, b in pairwise(dashes[-count - 1 :])) else 0


def dashed(strokes: Sequence[Stroke]) -> Stroke:
    first, raw = strokes[0], [points for each in strokes for points in each.raw]
    ink = first.ink.with_strokes([np.concatenate([each.points[:, :2] for each in strokes])])
    ink.raw = raw
    return Stroke(first.index, ink.strokes[0], ink.cuts[0], ink.bbox, first.pause, first.absence, raw, ink, True)


def _ends(points: Floats) -> Dash:
    return complex(*points[0, :2]), complex(*points[-1, :2])


def _is_dash(stroke: Stroke) -> bool:
    start, end = _ends(stroke.points)
    return bool(np.abs(np.diff(positions_of(stroke.points))).sum() < BENT * abs(end - start))


def _follows(before: Dash, after: Dash, usual: float, turn: float) -> bool:
    ways = before[1] - before[0], after[0] - before[1], after[1] - after[0]
    # At a corner two dashes may all but meet, and then the gap has no direction.
    close = abs(ways[1]) < 2 * GAP[0] * usual and turn == CORNER
    if not close and not GAP[0] * usual < abs(ways[1]) < GAP[1] * usual:
        return False
    steps = [(ways[0], ways[2])] + ([] if close else list(pairwise(ways)))
    return all(abs(cmath.phase(b * a.conjugate())) < turn for a, b in steps)
