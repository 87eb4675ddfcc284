"""Which strokes an eraser touches, and which a scribble strikes out."""

from dataclasses import dataclass

import numpy as np

from inkmatch.ink.drawing import LEAST_LENGTH, Floats, Positions, evenly, positions_of
from inkmatch.ink.spacing import side
from inkmatch.ink.strokes import Stroke
from inkmatch.limits import Size
from inkmatch.streaming.board import Board

# The eraser's radius, as a share of the surface's longer side, or without that of the stroke's size.
REACH, STROKE_REACH = 0.008, 0.05
# The eraser follows a tidy shape, which lies up to this share of its size from its ink.
TIDYING = 0.03
MOST_SAMPLES = 1000


@dataclass(frozen=True)
class ScribbleParams:
    passes: int = 6
    """It goes to and fro at least this often..."""
    length: float = 2.6
    """...and is at least this many times as long as it is large."""
    crossings: int = 5
    """What it strikes out, it crosses this often in all..."""
    covered: float = 0.65
    """...and this share of a stroke lies under it."""
    margin: float = 0.15
    """As a share of its size."""
    filling: float = 0.9
    """One that is less than this share of a stroke that it touches fills in a head or a dot."""


SCRIBBLE = ScribbleParams()


def touched(board: Board, points: Floats, surface: Size | None) -> tuple[int, ...]:
    """A shape goes whole."""
    path = positions_of(points)
    reach = REACH * max(surface) if surface else 0
    path = _spaced(path, reach or np.abs(path - path[0]).max() / 200)
    margin = 2 * reach or side((*points[:, :2].min(0), *points[:, :2].max(0)))
    near = board.near(
        (path.real.min() - margin, path.imag.min() - margin, path.real.max() + margin, path.imag.max() + margin)
    )
    if not near:
        return ()
    boxes = np.array([board.box(index) for index in near])
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(1)
    reaches = (reach or STROKE_REACH * sizes) + TIDYING * sizes * [board.shape_of(n) is not None for n in near]
    left, top, right, bottom = (boxes + reaches[:, None] * [-1, -1, 1, 1]).T[:, :, None]
    inside = (left <= path.real) & (path.real <= right) & (top <= path.imag) & (path.imag <= bottom)
    return board.with_their_shapes(
        near[n]
        for n in np.flatnonzero(inside.any(1)).tolist()
        if _distances(path[inside[n]], positions_of(board.strokes[near[n]])).min() <= reaches[n]
    )


def struck_out(board: Board, stroke: Stroke) -> tuple[int, ...]:
    """Nothing, unless the stroke is a scribble over other ink."""
    size, drawn = side(stroke.bbox), positions_of(stroke.points)
    if not size or np.abs(np.diff(drawn)).sum() < SCRIBBLE.length * size:
        return ()
    path = _spaced(drawn, size / 25)
    if _passes(path, size) < SCRIBBLE.passes:
        return ()
    covered, crossings = [], 0
    for index in board.near(stroke.bbox):
        other = _spaced(positions_of(board.strokes[index]), max(size, side(board.box(index))) / 40)
        gaps = np.abs(other[:, None] - path).min(1)
        if (gaps < SCRIBBLE.margin * size).mean() >= SCRIBBLE.covered:
            covered.append(index)
            crossings += _crossings(path, other)
        elif (
            index >= stroke.index - 5
            and gaps.min() < size / 2 < SCRIBBLE.filling * side(board.box(index)) / 2
            and np.abs(other[[0, -1]] - path.mean()).min() < 1.5 * size
        ):
            return ()  # it is the head of the shaft that was just drawn
    return board.with_their_shapes(covered) if crossings >= SCRIBBLE.crossings else ()


def _passes(path: Positions, size: float) -> int:
    """How often it goes most of the way across itself, in the direction that it mostly moves in."""
    steps = np.diff(path)
    way = np.exp(0.5j * np.angle((steps * steps).sum()))
    along = (path / way).real
    if np.abs((steps / way).real).sum() < 1.5 * np.abs((steps / way).imag).sum():
        return 0
    turns = along[np.flatnonzero(np.diff(np.sign(np.diff(along)), prepend=2, append=2))]
    return int((np.abs(np.diff(turns)) > max(0.35 * np.ptp(along), 0.08 * size)).sum())


def _crossings(a: Positions, b: Positions) -> int:
    def parted(line: Positions, points: Positions) -> Floats:
        sides = ((points - line[:-1, None]) * np.diff(line).conj()[:, None]).imag > 0
        return np.asarray(sides[:, 1:] != sides[:, :-1])

    return int((parted(a, b) * parted(b, a).T).sum())


def _spaced(path: Positions, spacing: float) -> Positions:
    return evenly(path, int(min(MOST_SAMPLES, np.abs(np.diff(path)).sum() / max(spacing, LEAST_LENGTH) + 2)))[0]


def _distances(points: Positions, line: Positions) -> Floats:
    line = np.append(line[:: len(line) // 200 + 1], line[-1])
    steps, offsets = np.diff(line), points[:, None] - line[:-1]
    along = ((offsets * steps.conj()).real / np.maximum(np.abs(steps) ** 2, LEAST_LENGTH**2)).clip(0, 1)
    return np.asarray(np.abs(offsets - along * steps).min(1))
