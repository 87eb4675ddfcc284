"""How long one tablet's writer pauses between the strokes of a symbol or a text."""

import math
from collections import deque
from collections.abc import Iterable

from inkmatch.ink.pauses import log_pauses
from inkmatch.limits import LONGEST_TEXT_PAUSE_MS
from inkmatch.matching.prefixes import TaughtPauses
from inkmatch.weights import Features

# An unhurried writer's, until examples or the tablet say otherwise.
USUAL_PAUSE_MS = 450
# A few symbols' worth are remembered, so that a new writer soon takes over.
RECENT_PAUSES = 16
# The examples count as at most this many of the tablet's own pauses, and the usual pause as one.
EXAMPLE_PAUSES = 6


class Pace:
    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=RECENT_PAUSES)

    @property
    def pauses(self) -> tuple[float, ...]:
        return tuple(round(math.exp(log)) for log in self._recent)

    def observe(self, pauses: Iterable[float | None]) -> None:
        self._recent += log_pauses(pauses, LONGEST_TEXT_PAUSE_MS)

    def observe_late(self, pause: float) -> None:
        """A pause that outlasted the wait has cost a result, so it takes the place of half of what is remembered."""
        self.observe([min(pause, LONGEST_TEXT_PAUSE_MS)] * (RECENT_PAUSES // 2))

    def features(self, taught: TaughtPauses, pending: Iterable[float | None]) -> Features:
        """As logarithms over the usual pause. `pending` are those of the drawing under way."""
        usual = math.log(USUAL_PAUSE_MS)
        logs = [usual, *self._recent, *log_pauses(pending, LONGEST_TEXT_PAUSE_MS)]
        weight = min(taught.number, EXAMPLE_PAUSES)
        mean = (sum(logs) + weight * taught.mean_log) / (len(logs) + weight)
        return {"usual": mean - usual, "longest": max(logs) - usual}
