"""How the pen went, which the methods don't see. It is worked out only where it may matter.

A flow or an order is a unit vector, made from a centred trace, and is compared by its cosine.
"""

import cmath
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Floats, Ink, Positions
from inkmatch.matching.methods.maps import LEAST_THICKNESS, Trace, traced

# The cosine of two flows is near 1 for ink drawn the same way, near -1 for the reverse, and 0 if half is reversed.
SAME_WAY, REVERSED = 0.35, -0.6
# Where less than this share of the pen's motion is left after opposite moves cancel, it went there and back.
RETRACED = 0.6

# Three by three, so coarse that two people's drawings overlap.
_CELLS = (np.linspace(-0.35, 0.35, 3)[:, None] + 1j * np.linspace(-0.35, 0.35, 3)).reshape(-1, 1)
_CELL_RADIUS = 0.3
_OPPOSITES = np.arange(2 * len(_CELLS) + 2).reshape(-1, 2)[[*reversed(range(len(_CELLS))), -1]].ravel()
_STATIONS = 16


def centred(ink: Ink) -> Trace:
    """About its middle, with an extent of 1."""
    points, lifts, length = traced(ink)
    return Trace((points - np.add.reduce(points).item() / len(points)) * (1 / ink.extent), lifts, length)


def moves_of(path: Trace) -> Positions:
    moves = path.points[1:] - path.points[:-1]
    for lift in path.lifts:
        moves[lift] = 0
    return moves


def turned_back(path: Trace, degrees: float) -> Trace:
    return path._replace(points=path.points * cmath.rect(1, -math.radians(degrees)))


def flow(path: Trace) -> Floats:
    """The pen's mean motion around each of nine places and, if it went there and back, the way that it went first."""
    points, moves = path.points, moves_of(path)
    offsets = np.abs(points[:-1] + 0.5 * moves - _CELLS)
    nearness = np.exp(offsets * offsets * (-1 / _CELL_RADIUS**2))
    motion = np.zeros(len(_CELLS) + 1, complex)
    motion[:-1] = nearness.dot(moves)
    gross = nearness.dot(np.abs(moves))
    cancelled = math.sqrt(gross.dot(gross)) - math.sqrt(np.vdot(motion, motion).real) / RETRACED
    if cancelled > 0 and not path.lifts and (outward := 2 * points[len(moves) // 2] - points[0] - points[-1]):
        # A ring drawn twice cancels a little too, but its middle is not its far end.
        motion[-1] = outward / abs(outward) * min(1, abs(outward) / path.length) ** 3 * cancelled
    return _unit(motion)


def order(path: Trace) -> Floats:
    """Where the pen was at evenly spaced stations along the ink."""
    return _unit(path.points.take(_stations(len(path.points))))


@lru_cache(256)
def _stations(count: int) -> NDArray[np.intp]:
    return np.linspace(0.5, count - 0.5, _STATIONS).astype(np.intp)


def proportions(ink: Ink) -> float:
    """The logarithm of its width over its height."""
    x0, y0, x1, y1 = ink.bbox
    return math.log(((x1 - x0) / ink.extent + LEAST_THICKNESS) / ((y1 - y0) / ink.extent + LEAST_THICKNESS))


def half_turned(motion: Floats) -> Floats:
    """Every move is reversed, and every place changes with its opposite."""
    return -motion.take(_OPPOSITES)


def _unit(vector: Positions) -> Floats:
    numbers = vector.view(np.float64)
    return numbers / (math.sqrt(numbers.dot(numbers)) or 1)
