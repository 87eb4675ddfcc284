"""A panel's noise, which outweighs the motion of a finger that rests or goes slowly."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from inkmatch.ink.drawing import Floats, extent_of, positions_of


@dataclass(frozen=True)
class NoiseParams:
    tremor_steps: int = 2
    least_tremors: int = 5
    """A stroke is noisy if it turns back this often, each time within that many steps of the last."""
    radius_factor: float = 2.5
    """Samples within this many such steps of their mean become one."""
    most_share: float = 0.08
    """But never over more than this share of the stroke's extent. Longer steps than that are a zigzag, not noise."""


NOISE = NoiseParams()


def tremor(lengths: list[float], turns: list[int]) -> float:
    """The usual length of a step that is noise, or 0 where there is none. `turns` are the steps that turn back."""
    if len(turns) <= NOISE.least_tremors:
        return 0
    tremors = [lengths[turn] for before, turn in pairwise(turns) if turn - before <= NOISE.tremor_steps]
    return median(tremors) if len(tremors) >= NOISE.least_tremors else 0


def calmed(stroke: Floats, noise: float) -> Floats:
    positions = positions_of(stroke)
    most = NOISE.most_share * extent_of(positions)
    if noise > most:
        return stroke
    radius, firsts, total = min(NOISE.radius_factor * noise, most), [0], 0j
    for index, position in enumerate(positions.tolist()):
        count = index - firsts[-1]
        if abs(position * count - total) > radius * count:
            firsts.append(index)
            total = 0j
        total += position
    return np.asarray(np.add.reduceat(stroke, firsts) / np.diff(firsts, append=len(stroke))[:, None])
