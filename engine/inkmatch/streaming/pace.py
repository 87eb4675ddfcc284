"""How long to wait after pen-up.

The wait grows with the evidence that more ink is coming, from almost nothing to a pause that this writer rarely makes
inside a symbol. The writer's usual pause comes from the examples at first, and then from the tablet's own symbols.
"""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from inkmatch.ink.pauses import log_pauses
from inkmatch.limits import LONGEST_PAUSE_MS
from inkmatch.matching.prefixes import UNDECIDED, TaughtPauses


@dataclass(frozen=True)
class WaitParams:
    """Evidence is the log-odds that more ink is coming."""

    usual_pause_ms: float = 450
    """An unhurried writer's pause between strokes, until examples or the tablet say otherwise."""
    rare_pause_factor: float = 1.75
    hesitation_ms: float = 400
    """Only a few pauses in a hundred are longer than that many of the usual one, plus this."""
    shortest_ms: float = 130
    """Feels instant, and outlasts a pen that bounces or skips."""
    sketch_ms: float = 1400
    """After a plain symbol. Nineteen in twenty pauses inside a sketch are shorter."""
    doubt_ms: float = 250
    neat_evidence: float = 2.2
    """One that is barely accepted waits that much longer, and one with this evidence for itself no longer."""
    doubtful_strokes: int = 2
    """Ink of more strokes than this that resembles a symbol is no chance beginning of a sketch, however untidy."""
    finished_evidence: float = -4
    """At or below this, the wait is the shortest. At UNDECIDED it is a rare pause."""
    doubtful_evidence: float = 1.5
    """It stays so up to here, where a finished symbol is when it is just as like the beginning of another."""
    unfinished_evidence: float = 6
    unfinished_factor: float = 2
    """At or above that evidence, the wait is this many rare pauses."""
    conclusive_evidence: float = -3
    """Below this, a symbol stands without waiting to see what follows."""
    recent_pauses: int = 16
    """How many of a tablet's own pauses are remembered: a few symbols' worth, so that a new writer soon takes over."""
    example_pauses: int = 6
    """The examples count as at most this many of the tablet's own pauses, and `usual_pause_ms` as one."""

    def __post_init__(self) -> None:
        assert self.finished_evidence <= self.conclusive_evidence < UNDECIDED < self.unfinished_evidence


WAIT = WaitParams()


class Pace:
    """One tablet's."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=WAIT.recent_pauses)

    @property
    def pauses(self) -> tuple[float, ...]:
        return tuple(round(math.exp(log)) for log in self._recent)

    def observe(self, pauses: Iterable[float | None]) -> None:
        """Learn from the pauses inside a symbol."""
        self._recent += log_pauses(pauses)

    def observe_late(self, pause: float) -> None:
        """Learn from a pause that outlasted the wait. It cost a symbol, so it outweighs half of what is remembered."""
        self.observe([pause] * (WAIT.recent_pauses // 2))

    def usual(self, taught: TaughtPauses, pending: Iterable[float | None] = ()) -> float:
        """The geometric mean of all that is known, with the pauses of the symbol under way."""
        logs = [math.log(WAIT.usual_pause_ms), *self._recent, *log_pauses(pending)]
        weight = min(taught.number, WAIT.example_pauses)
        return math.exp((sum(logs) + weight * taught.mean_log) / (len(logs) + weight))


def _rare_pause(usual_pause: float) -> float:
    return WAIT.rare_pause_factor * usual_pause + WAIT.hesitation_ms


def _doubt(evidence: float) -> float:
    return max(0, 1 - max(0, evidence) / WAIT.neat_evidence)


def doubt_wait(usual_pause: float, evidence: float) -> float:
    """After a distinctive symbol. One that is barely accepted may be a cat's head rather than a heart."""
    return round(_doubt(evidence) * _rare_pause(usual_pause))


def sketch_wait(usual_pause: float, evidence: float) -> float:
    """After a plain symbol that was recognised with this evidence."""
    return min(
        round(max(WAIT.sketch_ms + _doubt(evidence) * WAIT.doubt_ms, _rare_pause(usual_pause))), LONGEST_PAUSE_MS
    )


def wait(usual_pause: float, more: float) -> float:
    rare = _rare_pause(usual_pause)
    if more < UNDECIDED:
        # Squared, since ink that is likelier finished than not hardly ever goes on after a long pause.
        fitted = WAIT.shortest_ms + (rare - WAIT.shortest_ms) * max(0, 1 - more / WAIT.finished_evidence) ** 2
    else:
        beyond = (more - WAIT.doubtful_evidence) / (WAIT.unfinished_evidence - WAIT.doubtful_evidence)
        fitted = rare * (1 + (WAIT.unfinished_factor - 1) * min(1, max(0, beyond)))
    return min(round(fitted), LONGEST_PAUSE_MS)
