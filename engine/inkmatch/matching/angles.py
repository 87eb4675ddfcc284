"""The exact angle between two drawings, given a rough one.

Turning ink by an angle turns its n-th circular harmonic by n times that angle, so one product tries every degree.
"""

import numpy as np

from inkmatch.ink.drawing import Positions
from inkmatch.matching.methods.maps import Trace
from inkmatch.matching.motion import moves_of

# Higher harmonics are details, in which two hands differ.
HARMONICS = np.arange(1, 7)
# The weight of the lines' orientations beside that of their places.
ORIENTATION_WEIGHT = 0.5
# A method's own angle is off by less than this many degrees.
SEARCHED = np.arange(-24, 24.25, 0.5)

_WAVES = np.exp(-1j * np.radians(SEARCHED)[:, None] * HARMONICS)
_EVEN = ORIENTATION_WEIGHT * (HARMONICS % 2 == 0)  # a line is the same half a turn on


def harmonics(path: Trace) -> Positions:
    """Of a centred trace: a row for where its ink lies, one for where its outer ink lies, and one for its lines."""
    moves = moves_of(path)
    places = path.points[:-1] + 0.5 * moves
    ways = np.concatenate([places, moves])
    sizes = np.abs(ways)
    powers = np.multiply.accumulate(np.broadcast_to(ways / (sizes + 1e-9), (len(HARMONICS), len(ways)))).T
    radii, lengths = sizes.reshape(2, -1)
    weights = np.array([radii * lengths, radii**3 * lengths, lengths])
    weights /= weights.sum(1, keepdims=True) + 1e-9
    count = len(moves)
    return np.concatenate([weights[:2] @ powers[:count], weights[2:] @ powers[count:] * _EVEN])


def refined(rough: float, ink: Positions, example: Positions) -> float:
    """In degrees clockwise, from the harmonics of both."""
    products = (ink * example.conj()).sum(0) * np.exp(-1j * np.radians(rough) * HARMONICS)
    return rough + float(SEARCHED[_WAVES.dot(products).real.argmax()])
