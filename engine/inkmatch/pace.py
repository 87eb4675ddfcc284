"""How long to wait after pen-up.

Pauses inside a symbol are roughly log-normal around the writer's usual one. The wait is the point of that distribution
at which cutting a symbol short has become unlikely enough, given how likely it is that more ink is coming.
"""

import math
from collections import deque
from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple


# An unhurried writer's pause between strokes, until examples or the tablet say otherwise.
USUAL_PAUSE_MS = 450
# The standard deviation of a pause's logarithm.
SPREAD = 0.6
# The chance of cutting a symbol short that is accepted at each pen-up.
RISK = 0.004
# Feels instant, and outlasts a pen that bounces or skips.
SHORTEST_WAIT_MS = 150
# A longer pause is a break, not drawing.
LONGEST_WAIT_MS = 2000
# Quicker than this, the pen only bounced.
LEAST_PAUSE_MS = 30
RECENT_PAUSES = 16
# The examples count as at most this many of the tablet's own pauses, and the usual pause as one.
EXAMPLE_WEIGHT = 6


def log_pauses(pauses: Iterable[float | None]) -> list[float]:
    return [math.log(pause) for pause in pauses if pause is not None and LEAST_PAUSE_MS <= pause <= LONGEST_WAIT_MS]


class TaughtPace(NamedTuple):
    log_pause: float
    weight: int


def taught_pace(logs: list[float]) -> TaughtPace:
    return TaughtPace(sum(logs) / max(1, len(logs)), min(len(logs), EXAMPLE_WEIGHT))


class Pace:
    """One tablet's."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=RECENT_PAUSES)

    def observe(self, pauses: Iterable[float | None]) -> None:
        """Learn from the pauses inside a symbol."""
        self._recent += log_pauses(pauses)

    def usual(self, taught: TaughtPace) -> float:
        total = math.log(USUAL_PAUSE_MS) + sum(self._recent) + taught.weight * taught.log_pause
        return math.exp(total / (1 + len(self._recent) + taught.weight))


def wait(usual_pause: float, more: float) -> float:
    if more <= RISK:
        return SHORTEST_WAIT_MS
    pause = usual_pause * math.exp(SPREAD * NormalDist().inv_cdf(1 - RISK / more))
    return min(max(round(pause), SHORTEST_WAIT_MS), LONGEST_WAIT_MS)
