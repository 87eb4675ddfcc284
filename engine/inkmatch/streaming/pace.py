"""How long to wait after pen-up.

The wait grows with the evidence that more ink is coming, from almost nothing to a pause that this writer rarely makes
inside a symbol. The writer's usual pause comes from the examples at first, and then from the tablet's own symbols.
"""

import math
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from inkmatch.limits import LONGEST_PAUSE_MS

# An unhurried writer's pause between strokes, until examples or the tablet say otherwise.
USUAL_PAUSE_MS = 450
# Only a few pauses in a hundred are longer than this many of the usual one, plus a moment's hesitation.
RARE_PAUSE, HESITATION_MS = 1.75, 400
# Evidence for more ink at which the wait is the shortest, a rare pause, and PATIENCE times that.
FINISHED, UNDECIDED, UNFINISHED = -4.0, 0.0, 6.0
PATIENCE = 2
# Below this evidence for more ink, a symbol stands without waiting to see what follows.
CONCLUSIVE = -3.0
# Feels instant, and outlasts a pen that bounces or skips.
SHORTEST_WAIT_MS = 150
# Quicker than this, the pen only bounced.
LEAST_PAUSE_MS = 30
RECENT_PAUSES = 16
# The examples count as at most this many of the tablet's own pauses, and the usual pause as one.
EXAMPLE_WEIGHT = 6


def log_pauses(pauses: Iterable[float | None]) -> list[float]:
    return [math.log(pause) for pause in pauses if pause is not None and LEAST_PAUSE_MS <= pause <= LONGEST_PAUSE_MS]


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

    def usual(self, taught: TaughtPace, pending: Iterable[float | None] = ()) -> float:
        """The geometric mean of all that is known, with the pauses of the symbol under way."""
        logs = [math.log(USUAL_PAUSE_MS), *self._recent, *log_pauses(pending)]
        return math.exp((sum(logs) + taught.weight * taught.log_pause) / (len(logs) + taught.weight))


def wait(usual_pause: float, more: float) -> float:
    rare = RARE_PAUSE * usual_pause + HESITATION_MS
    fitted = np.interp(more, (FINISHED, UNDECIDED, UNFINISHED), (SHORTEST_WAIT_MS, rare, PATIENCE * rare))
    return min(round(fitted), LONGEST_PAUSE_MS)
