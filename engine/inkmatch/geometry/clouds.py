"""A cloud fits an ellipse or a hexagon well enough, but for the dents between its lobes."""

import math

import numpy as np

from inkmatch.ink.drawing import Floats, evenly, positions_of

SAMPLES, SPAN = 120, 2
# Between two lobes the pen turns outwards by this much, over those few samples, and is nearer to the middle by this
# share of the radius than on either side.
SHARP, DEEP = math.radians(28), 0.04
LEAST_LOBES = 5


def is_cloud(stroke: Floats) -> bool:
    path = positions_of(stroke)
    ring, length = evenly(path, SAMPLES)
    if len(path) < 4 * LEAST_LOBES or abs(path[-1] - path[0]) >= 0.12 * length:
        return False
    ring -= ring.mean()
    steps = ring[SPAN:] - ring[:-SPAN]
    outwards = np.angle(steps[SPAN:] * steps[:-SPAN].conj()) * -np.sign((ring[1:] * ring[:-1].conj()).imag.sum())
    # A cusp may be so sharp that the pen seems to turn the other way.
    sharp = (outwards > SHARP) | (outwards < -2.4)
    if np.count_nonzero(sharp) < LEAST_LOBES:
        return False
    radii = np.abs(ring.real / (ring.real.std() or 1) + 1j * ring.imag / (ring.imag.std() or 1))
    radii /= radii.mean()
    around = np.minimum(*(np.max([np.roll(radii, way * n) for n in range(2, 7)], 0) for way in (-1, 1)))
    dents = np.flatnonzero(sharp & (around - radii > DEEP)[SPAN:-SPAN])
    return bool(radii.min() > 0.55 and np.count_nonzero(np.diff(dents, prepend=-9) > 3) >= LEAST_LOBES)
