"""A panel that is polled 10 to 20 times a second, which makes a polygon of a quick curve."""

from dataclasses import dataclass

import numpy as np

from inkmatch.ink.drawing import Floats, positions_of


@dataclass(frozen=True)
class PollingParams:
    least_ms: float = 40
    most_ms: float = 125
    """Between two samples."""
    least_steps: int = 5
    most_steps: int = 20
    """With fewer there is no telling a curve from corners, and with more a curve is round enough."""
    unevenness: float = 2
    """A hand's longest step is this many times its shortest. The sides of an ideal polygon are more alike."""
    corner_radians: float = 1.5
    """A sharper turn is a corner, and stays one."""


POLLING = PollingParams()

_T = np.array([0, 1 / 4, 2 / 4, 3 / 4])
_HERMITE = np.stack([2 * _T**3 - 3 * _T**2 + 1, _T**3 - 2 * _T**2 + _T, 3 * _T**2 - 2 * _T**3, _T**3 - _T**2], 1)


def is_polled(stroke: Floats, lengths: list[float]) -> bool:
    if not POLLING.least_steps <= len(lengths) <= POLLING.most_steps or stroke.shape[1] < 3:
        return False
    interval = (stroke.item(-1, 2) - stroke.item(0, 2)) / (len(stroke) - 1)
    return POLLING.least_ms <= interval <= POLLING.most_ms and max(lengths) > POLLING.unevenness * min(lengths)


def curved(stroke: Floats) -> Floats:
    """A curve through the samples, with three more between each two."""
    positions = positions_of(stroke)
    steps = np.diff(positions)
    lengths = np.abs(steps)
    turns = np.angle(steps[1:] * steps[:-1].conj())
    turns[np.abs(turns) > POLLING.corner_radians] = 0
    # Each step takes its share of the turn between two, as on a circle through their three samples.
    before = lengths[:-1] / np.maximum(lengths[1:] + lengths[:-1], np.finfo(float).tiny)
    leaving = steps * np.exp(-1j * np.append(0, turns * (1 - before)))
    arriving = steps * np.exp(1j * np.append(turns * before, 0))
    between = (_HERMITE @ np.stack([positions[:-1], leaving, positions[1:], arriving])).T.ravel()
    places = np.arange(len(between) + 1) / len(_T)
    filled = np.stack([np.interp(places, np.arange(len(stroke)), column) for column in stroke.T], 1)
    filled[:-1, 0], filled[:-1, 1] = between.real, between.imag
    return filled
