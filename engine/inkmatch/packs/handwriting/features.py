"""What the classifier sees of a drawing: maps of where the pen ran each way, began, ended and turned, and its path."""

import numpy as np

from inkmatch.ink.drawing import Floats, Positions

CHORDS = 64
GRID = 8
WAYS = 8
# The maps reach this many standard deviations from the ink's centre.
REACH = 1.75
# Flat ink counts as this thick, beside its longer spread, so that a line's tremor isn't blown up.
LEAST_THICKNESS = 0.12
# How much of the ink's proportions is taken out: narrow and wide hands should look alike, but a 1 not like a 7.
SQUARING = 0.65
# A chord reaches this far to either side, as a share of the drawing's extent: enough to hide pixel steps.
HALF_CHORD = 0.04
# A stroke shorter than this share of the extent is a speck, whose ends say nothing.
SPECK = 0.08
PATH_STEP = 4

SIZE = (WAYS + 3) * GRID * GRID + 4 * CHORDS // PATH_STEP + 4

_MIDDLES = (np.arange(CHORDS) + 0.5) / CHORDS
_SIDES = np.array([[-2], [-1], [0], [1], [2]]) * HALF_CHORD
_CELLS = np.linspace(-REACH, REACH, GRID, dtype=np.float32)[:, None]
_SHARPNESS = -0.5 / (0.62 * 2 * REACH / (GRID - 1)) ** 2
_WAYS = np.exp(-2j * np.pi * np.arange(WAYS) / WAYS)[:, None]
_LIFT = 1e-9  # the length that a pen lift counts as, so that interpolation never bridges one


def features(positions: Positions, bounds: list[int], extent: float) -> Floats:
    """Stroke i is positions[bounds[i] : bounds[i + 1]]. The extent is above 0."""
    positions = (positions - positions[0]) / extent
    lengths = np.empty(len(positions))
    np.abs(positions[1:] - positions[:-1], out=lengths[1:])
    lengths.put(bounds[:-1], _LIFT)
    travelled = lengths.cumsum()
    marks = travelled.take([*bounds[:-1], -1])
    middles = _MIDDLES * (marks[-1] - marks[0]) + marks[0]
    following = marks.searchsorted(middles).clip(1, len(marks) - 1)
    reach = np.minimum(np.maximum(middles + _SIDES, marks.take(following - 1)), marks.take(following) - 2 * _LIFT)
    around = np.interp(reach, travelled, positions)
    drawn = np.flatnonzero(marks[1:] - marks[:-1] > SPECK).tolist()
    ends = positions.take([bounds[i] for i in drawn] + [bounds[i + 1] - 1 for i in drawn])

    centre = around[2].sum() / CHORDS
    offsets = around[2] - centre
    wide, tall = (float(part @ part / CHORDS) ** 0.5 for part in (offsets.real, offsets.imag))
    longer = max(wide, tall, 0.05)
    across, down = (
        longer ** (1 - SQUARING) * (spread**2 + (LEAST_THICKNESS * longer) ** 2) ** (SQUARING / 2)
        for spread in (wide, tall)
    )
    points = np.concatenate([around.ravel(), ends]) - centre
    points.real /= across
    points.imag /= down
    around, places = (
        points[: 5 * CHORDS].reshape(5, CHORDS),
        np.append(points[2 * CHORDS : 3 * CHORDS], points[5 * CHORDS :]),
    )

    moves = around[[3, 2, 4]] - around[[1, 0, 2]]
    sizes = np.abs(moves)
    ways = moves / (sizes + 1e-9)
    # Within reach of a stroke's end, one side of a turn is missing.
    turns = (1 - (ways[1].conj() * ways[2]).real) * np.minimum(sizes[1], sizes[2]) * (0.5 * longer / HALF_CHORD)
    share = float(marks[-1]) / longer / CHORDS
    layers = np.zeros((WAYS + 3, len(places)), np.float32)
    layers[:WAYS, :CHORDS] = ((ways[0] * _WAYS).real - 0.6).clip(min=0) * (2.5 * share)
    layers[WAYS, :CHORDS] = turns * (2 * share)
    layers[WAYS + 1, CHORDS : CHORDS + len(drawn)] = layers[WAYS + 2, CHORDS + len(drawn) :] = 0.6
    xy = np.array([places.real, places.imag], np.float32).clip(-1.15 * REACH, 1.15 * REACH)
    # Capped, since smaller values would be slow denormals.
    columns, rows = np.exp(np.maximum(_SHARPNESS * (xy[:, None] - _CELLS) ** 2, -12))
    maps = (layers[:, None] * rows).reshape(-1, len(places)) @ columns.T

    path = np.append(0.3 * around[2, PATH_STEP // 2 :: PATH_STEP], 0.3 * ways[0, PATH_STEP // 2 :: PATH_STEP])
    whole = wide / longer, tall / longer, min(share * CHORDS / 10, 4), min(len(drawn), 8) / 3
    return np.concatenate([np.sqrt(np.minimum(maps, 2)).ravel(), path.view(np.float64), whole], dtype=np.float32)
