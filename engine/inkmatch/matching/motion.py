"""How the pen went, which the methods don't see. It is worked out only where it may matter."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import Floats, Ink, Positions
from inkmatch.matching.methods.maps import Trace, trace

# The cosine of two flows is near 1 for ink drawn the same way, near -1 for the reverse, and 0 if half is reversed.
SAME_WAY, REVERSED = 0.35, -0.6
# Where less than this share of the pen's motion is left after opposite moves cancel, it went there and back.
RETRACED = 0.6

# Three by three, so coarse that two people's drawings overlap.
_CELLS = (np.linspace(-0.35, 0.35, 3)[:, None] + 1j * np.linspace(-0.35, 0.35, 3)).reshape(-1, 1)
_CELL_RADIUS = 0.3
_OPPOSITES = np.arange(2 * len(_CELLS) + 2).reshape(-1, 2)[[*reversed(range(len(_CELLS))), -1]].ravel()
_STATIONS = np.linspace(0, 1, 16)


class Motion(NamedTuple):
    """Unit vectors, to be compared by their cosine."""

    flow: Floats
    """The pen's mean motion around each of nine places and, if it went there and back, the way that it went first."""
    order: Floats
    """Where the pen was at evenly spaced stations along the ink."""


def centred(ink: Ink) -> Trace:
    """About its middle, with an extent of 1."""
    points, lifts, length = trace(ink.positions, ink.bounds, ink.extent)
    points -= np.add.reduce(points) / len(points)
    return Trace(points / ink.extent, lifts, length)


def moves_of(path: Trace) -> Positions:
    moves = path.points[1:] - path.points[:-1]
    for lift in path.lifts:
        moves[lift] = 0
    return moves


def motion(path: Trace, degrees: float = 0) -> Motion:
    """Of a centred trace, once it is turned back by this angle."""
    if degrees:
        path = path._replace(points=path.points * cmath.rect(1, -math.radians(degrees)))
    points, moves = path.points, moves_of(path)
    offsets = np.abs(points[:-1] + 0.5 * moves - _CELLS)
    nearness = np.exp(offsets * offsets * (-1 / _CELL_RADIUS**2))
    flow = np.zeros(len(_CELLS) + 1, complex)
    flow[:-1] = nearness.dot(moves)
    gross = nearness.dot(np.abs(moves))
    left, whole = math.sqrt(np.vdot(flow, flow).real), math.sqrt(gross.dot(gross))
    if not path.lifts and left < RETRACED * whole and (outward := 2 * points[len(moves) // 2] - points[0] - points[-1]):
        flow[-1] = outward * min(1, abs(outward) / np.abs(moves).sum()) ** 3 / abs(outward) * (whole - left / RETRACED)
    stations = points.take((_STATIONS * len(moves) + 0.5).astype(np.intp))
    return Motion(_unit(flow), _unit(stations))


def half_turned(flow: Floats) -> Floats:
    """Every move is reversed, and every place changes with its opposite."""
    return -flow.take(_OPPOSITES)


def _unit(vector: Positions) -> Floats:
    numbers = vector.view(np.float64)
    return numbers / (math.sqrt(numbers.dot(numbers)) or 1)
