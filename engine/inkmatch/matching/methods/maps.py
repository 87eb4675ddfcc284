"""Ink as a small picture, with one layer for each of four line orientations.

Nothing of stroke order, count or direction survives in the picture. Each chord is looked up in the tables below, which
costs numpy far fewer calls than working it out. `training/page.py` does the same in torch, on batches.
"""

import math
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from inkmatch.ink.drawing import Box, Floats, Ink, Positions

GRID = 24
LAYERS = 4
# A chord's length, as a share of the drawing's extent: about a cell, and enough to hide pixel steps.
SPACING = 0.045
# Long ink gets longer chords, to keep within about this many.
MOST_CHORDS = 112
# Each stroke has this many more, so that a short one keeps its shape.
SPARE_CHORDS = 2
# A stroke shorter than this share of the extent is a dot, and is drawn as a small ring, as many people draw one.
DOT_LENGTH = 0.05
DOT = 0.025 * np.exp(1j * np.linspace(0, math.tau, 9))
# Flat ink is treated as at least this thick, so that a line's tremor isn't blown up.
LEAST_THICKNESS = 0.15
# The radius, in cells, over which a chord is spread.
SPREAD = 1.3
# The tables have this many rows for a cell, and for a whole turn: finer than any hand.
PLACES, HEADINGS = 12, 96
# Added to a place or a heading, which counts from the middle, these give its row.
MIDDLE_PLACE, MIDDLE_HEADING = GRID * PLACES // 2 + 0.5, HEADINGS // 2 + 0.5

_CELLS = np.arange(GRID) - (GRID - 1) / 2
_PLACES = np.arange(GRID * PLACES + 1)[:, None] / PLACES - GRID / 2
_HEADINGS = np.linspace(-math.pi, math.pi, HEADINGS + 1)[:, None]
NEARNESS = np.maximum(0, 1 - np.abs(_PLACES - _CELLS) / SPREAD).astype(np.float32)
"""Place by cell."""
ORIENTATIONS = (np.maximum(0, np.cos(2 * _HEADINGS - np.arange(LAYERS) * math.pi / 2)).round(6) / (2 * PLACES)).astype(
    np.float32
)
"""Heading by layer. Twice the angle is the same for both directions of a line."""
# Widened to a row of the picture, because numpy is slow to broadcast short rows.
_COLUMNS, _LAYERS = NEARNESS.repeat(LAYERS, 1), np.tile(2 * ORIENTATIONS, GRID)

COARSE = 8
_BLUR = np.exp(-0.5 * ((np.arange(GRID) - (np.arange(COARSE)[:, None] + 0.5) * GRID / COARSE + 0.5) / 2) ** 2)
_BLUR = (_BLUR * (_BLUR > 1e-3)).astype(np.float32)  # tiny values would be slow denormals
_BLUR_ACROSS = np.kron(_BLUR.T, np.eye(LAYERS, dtype=np.float32))


class Trace(NamedTuple):
    """Ink as short chords, each from one of the points to the next."""

    points: Positions
    lifts: list[int]
    """The chords that lead from one stroke to the next."""
    length: float
    """Of all the ink, over its extent."""


def trace(positions: Positions, bounds: list[int], extent: float) -> Trace:
    travelled = np.zeros(len(positions))
    np.abs(positions[1:] - positions[:-1], out=travelled[1:])
    np.add.accumulate(travelled, out=travelled)
    marks: list[float] = []
    lengths = []
    for first, end in pairwise(bounds):
        start, stop = travelled.item(first), travelled.item(end - 1)
        marks += start, stop
        lengths.append(stop - start)
    spacing = max(SPACING * extent, sum(lengths) / MOST_CHORDS)
    places, dots, count = [], [], 0
    for length in lengths:
        places.append(count)
        if length < DOT_LENGTH * extent:
            dots.append(count)
            count += len(DOT)
        else:
            count += int(length / spacing) + SPARE_CHORDS + 1
        places.append(count - 1)
    steps = np.arange(count, dtype=np.float64)
    along = np.interp(steps, places, marks) if len(lengths) > 1 else steps * (marks[1] / (count - 1))
    points = np.interp(along, travelled, positions)
    for first in dots:
        points[first : first + len(DOT)] = points[first + len(DOT) // 2] + extent * DOT
    return Trace(points, places[1:-1:2], sum(lengths) / extent)


@lru_cache(1)
def traced(ink: Ink) -> Trace:
    """The newest is kept, since a second look needs it again."""
    return trace(ink.positions, ink.bounds, ink.extent)


def scale(side: Any, longer: Any) -> Any:
    """Places for a unit of ink, along one side of its box.

    The box fills the grid along its longer side. Half of its aspect ratio is taken out (the square root), so that
    proportions count, but little.
    """
    return (GRID - 2) * PLACES / longer * ((1 + LEAST_THICKNESS) / (side / longer + LEAST_THICKNESS)) ** 0.5


def rasterise(ink: Trace, box: Box) -> Floats:
    """Row by column by layer, from 0 to 1, with the last two as one."""
    x0, y0, x1, y1 = box
    longer = max(x1 - x0, y1 - y0)
    across, down = scale(x1 - x0, longer), scale(y1 - y0, longer)
    points = ink.points - complex((x0 + x1) / 2 - MIDDLE_PLACE / across, (y0 + y1) / 2 - MIDDLE_PLACE / down)
    xs, ys = points.real, points.imag
    xs *= across / 2  # halved, so that the sum of two is their middle
    ys *= down / 2
    starts, ends = points[:-1], points[1:]
    places, moves = (starts + ends).view(np.float64).astype(np.intp), ends - starts
    headings = (np.arctan2(moves.imag, moves.real) * (HEADINGS / math.tau) + MIDDLE_HEADING).astype(np.intp)
    lengths = np.abs(moves).astype(np.float32)
    for lift in ink.lifts:
        lengths[lift] = 0
    rows, columns = NEARNESS.take(places[1::2], 0, None, "clip"), _COLUMNS.take(places[::2], 0, None, "clip")
    rows *= lengths[:, None]
    columns *= _LAYERS.take(headings, 0, None, "clip")
    picture: Floats = rows.T.dot(columns)
    return np.tanh(picture, picture)  # saturating, so that a line drawn twice is much like a line drawn once


def blurred(picture: Floats) -> Floats:
    """The picture, coarse and flat. The root keeps a patch of dense ink from outweighing the rest."""
    coarse: Floats = _BLUR.dot(picture).dot(_BLUR_ACROSS).ravel()
    return np.sqrt(coarse, coarse)
