"""The last step for a closed figure: now that it is tidy, it moves and stretches to lie closest to the pen's points."""

from typing import NamedTuple

import numpy as np

from inkmatch.geometry.samples import Samples, scaled
from inkmatch.geometry.tidy import tilt
from inkmatch.ink.drawing import Ink, Positions

# Of the points as they came, which crowd where the hand took care, as at corners. A third as many are spaced evenly,
# so that a pen at rest can't hold the figure, and a few far apart still show its sides.
POINTS = 120
# Nearer than this share of the extent, points pull as springs do. Beyond it all pull alike, hooks no more.
CLOSE = 0.008
# Each round takes most of what is left, and the first fit was near.
ROUNDS = 5


class Placing(NamedTuple):
    """Where a figure lies that is given around 0."""

    centre: complex
    axis: complex
    along: float
    across: float

    def put(self, place: complex) -> complex:
        return self.centre + self.axis * complex(self.along * place.real, self.across * place.imag)


def settled(figure: Positions, placing: Placing, ink: Ink, *, regular: bool = False) -> Placing:
    """A level figure stays level, and a regular one keeps its proportions."""
    positions = scaled(ink)
    moved = positions[np.flatnonzero(np.diff(positions, prepend=np.inf))]
    picks = np.linspace(0, len(moved) - 1, POINTS).round().astype(int)
    points = np.concatenate([moved[picks], Samples(positions, ink.bounds, POINTS // 3).points])
    rows, turning = np.arange(len(points)), abs(tilt(placing.axis)) > 1e-9
    centre, axis, along, across = placing
    for _ in range(ROUNDS):
        corners = along * figure.real + 1j * across * figure.imag
        sides = np.roll(corners, -1) - corners
        lengths = np.abs(sides) + 1e-12
        ways = sides / lengths
        places = (((points - centre) / axis)[:, None] - corners) * ways.conj()
        feet = np.clip(places.real, 0, lengths)
        nearest = ((places.real - feet) ** 2 + places.imag**2).argmin(1)
        foot, way = feet[rows, nearest], ways[nearest]
        gaps, at = (places[rows, nearest] - foot) * way, corners[nearest] + foot * way
        distances = np.abs(gaps)
        normals = np.where(distances > 1e-9, gaps / (distances + 1e-18), 1j * way)
        stretches = (at, 0 * at) if regular else (at.real, 1j * at.imag)
        motions = (np.array([1 + 0 * at, 1j + 0 * at, *stretches, 1j * at * turning]) * normals.conj()).real
        weighted = motions / np.maximum(distances, CLOSE)
        x, y, longer, wider, turn = np.linalg.solve(
            weighted @ motions.T + np.eye(5) / 10, weighted @ distances
        ).tolist()
        centre, axis = centre + axis * complex(x, y), axis * complex(np.exp(1j * turn))
        along, across = along * _grown(longer), across * _grown(longer if regular else wider)
    return Placing(centre, axis, along, across)


def _grown(share: float) -> float:
    return 1 + min(max(share, -0.2), 0.2)
