"""Which way the pen went. Methods see shape alone; this is asked only where direction matters."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Coarse, so that two people's drawings overlap.
_CELLS = (np.linspace(-0.35, 0.35, 3)[:, None] + 1j * np.linspace(-0.35, 0.35, 3)).ravel()
_CELL_RADIUS = 0.3
_SAMPLES = 48

# The cosine of two flows is near 1 for ink drawn the same way, near -1 for the reverse, and 0 if half is reversed.
SAME_WAY, REVERSED = 0.35, -0.7


def flow(positions: NDArray[Any], steps: NDArray[Any], extent: float) -> NDArray[np.float64]:
    """The pen's mean motion around each of nine places, as a unit vector."""
    if not steps.any():
        return np.zeros(2 * len(_CELLS))
    travelled = np.concatenate([[0], np.abs(steps).cumsum()])
    marks = np.linspace(0, travelled[-1], _SAMPLES + 1)
    moves = np.diff(np.interp(marks, travelled, np.concatenate([[0], steps.cumsum()])))
    places = np.interp((marks[1:] + marks[:-1]) / 2, travelled, positions)
    places = (places - places.mean()) / extent
    motion: NDArray[np.float64] = (np.exp(-((np.abs(places - _CELLS[:, None]) / _CELL_RADIUS) ** 2)) @ moves).view(
        np.float64
    )
    return motion / (np.linalg.norm(motion) or 1)
