"""Ink as a small picture, with one layer for each of four line orientations.

Nothing of stroke order, count or direction survives this step. Training runs `rasterise` too, on batches, in torch.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from inkmatch.ink.drawing import Floats, Positions

GRID = 24
LAYERS = 4
CHORDS = 128
# Orientation is taken this far to either side, as a share of the drawing's extent: enough to hide pixel steps.
HALF_CHORD = 0.025
# A stroke shorter than this share of the extent is a dot, and is drawn as a small ring, as many people draw one.
DOT_LENGTH = 0.05
DOT = 0.025 * np.exp(1j * np.linspace(0, 2 * np.pi, 9))
# Flat ink is treated as at least this thick, so that a line's tremor isn't blown up.
LEAST_THICKNESS = 0.15
# The radius, in cells, over which a chord is spread.
SPREAD = 1.3

CELLS = (np.arange(GRID, dtype=np.float32)[:, None] - (GRID - 1) / 2) / SPREAD

COARSE = 8
_BLUR = np.exp(-0.5 * ((np.arange(GRID) - (np.arange(COARSE)[:, None] + 0.5) * GRID / COARSE + 0.5) / 2) ** 2)
_BLUR = (_BLUR * (_BLUR > 1e-3)).astype(np.float32)  # tiny values would be slow denormals
_MIDDLES = (np.arange(CHORDS) + 0.5) / CHORDS
_SIDES = np.array([[-HALF_CHORD], [HALF_CHORD]])
_LIFT = 1e-9  # the length that a pen lift counts as, so that interpolation never bridges one


def chords(positions: Positions, bounds: list[int], extent: float) -> Floats:
    """Short chords, evenly spaced along the ink.

    One column each: x at its start and its end, y likewise, and the share of it that is its own and not a neighbour's.
    """
    positions = (positions - positions[0]) / extent
    travelled = _travelled(positions, bounds)
    marks = travelled.take([*bounds[:-1], -1])
    dots = [end - start < DOT_LENGTH for start, end in pairwise(marks.tolist())]
    if any(dots):
        strokes = [
            positions[a] + DOT if dot else positions[a:b] for dot, (a, b) in zip(dots, pairwise(bounds), strict=True)
        ]
        positions, bounds = np.concatenate(strokes), np.cumsum([0, *map(len, strokes)]).tolist()
        travelled = _travelled(positions, bounds)
        marks = travelled.take([*bounds[:-1], -1])
    middles = _MIDDLES * marks[-1]
    following = marks.searchsorted(middles)
    reach = np.minimum(np.maximum(middles + _SIDES, marks.take(following - 1)), marks.take(following) - 2 * _LIFT)
    points = np.interp(reach, travelled, positions)
    table = np.empty((5, CHORDS), np.float32)
    table[:2], table[2:4], table[4] = points.real, points.imag, marks[-1] / CHORDS / (reach[1] - reach[0])
    return table


def _travelled(positions: Positions, bounds: list[int]) -> Floats:
    lengths = np.zeros(len(positions))
    np.abs(positions[1:] - positions[:-1], out=lengths[1:])
    lengths.put(bounds[:-1], _LIFT)
    return lengths.cumsum()


def rasterise(table: Any, cells: Any = CELLS, xp: Any = np) -> Any:
    """Chords to a picture: row by column by layer, from 0 to 1.

    The ink's box fills the grid along its longer side. Half of its aspect ratio is taken out (the square root), so that
    proportions count, but little.
    """
    batch = tuple(table.shape[:-2])
    points = table[..., :4, :].reshape((*batch, 2, 2 * CHORDS))
    low, high = xp.amin(points, -1)[..., None], xp.amax(points, -1)[..., None]
    sides = high - low
    longer = xp.maximum(sides[..., :1, :], sides[..., 1:, :])
    scale = (GRID - 2) * (1 + LEAST_THICKNESS) ** 0.5 / xp.sqrt(longer * (sides + LEAST_THICKNESS * longer))
    start, end, shares = table[..., 0:4:2, :], table[..., 1:4:2, :], table[..., 4:, :]

    middles = (start + end - (low + high)) * (scale / (2 * SPREAD))
    nearness = (1 - abs(middles[..., None, :] - cells)).clip(min=0)

    moves = (end - start) * scale
    dx, dy = moves[..., :1, :], moves[..., 1:, :]
    xx, yy = dx * dx, dy * dy
    # The cosine and sine of twice the angle, which is the same for both directions of a line.
    weights = shares / xp.sqrt(xx + yy + 1e-6)
    level, slanted = (xx - yy) * (0.5 * weights), dx * dy * weights
    layers = xp.concatenate([level, slanted, -level, -slanted], -2).clip(min=0)

    columns = (nearness[..., 0, :, None, :] * layers[..., None, :, :]).reshape((*batch, GRID * LAYERS, CHORDS))
    # Saturating, so that a line drawn twice is much like a line drawn once.
    return xp.tanh(nearness[..., 1, :, :] @ columns.swapaxes(-1, -2)).reshape((*batch, GRID, GRID, LAYERS))


def blurred(picture: Floats) -> Floats:
    """The picture, coarse and flat. The root keeps a patch of dense ink from outweighing the rest."""
    rows = (_BLUR @ picture.reshape(GRID, -1)).reshape(COARSE, GRID, LAYERS)
    return np.sqrt(_BLUR @ rows).ravel()
