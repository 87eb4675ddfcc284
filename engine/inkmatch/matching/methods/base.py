"""The interface of a recognition method: it compares shapes, and knows nothing of labels or rejection."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Floats, Ink

# The angles, in degrees, at which an example of a symbol that turns is tried.
TURNS = range(0, 360, 15)
# More than anyone reads, and enough to hold every rival of the best.
MOST_CANDIDATES = 10


class Match(NamedTuple):
    """One value for each symbol, in the order in which they were given."""

    evidence: Floats
    """Log-odds that the ink is the symbol. 0 is where the default strictness starts to accept."""
    angles: Floats | None = None
    """Degrees clockwise. None where no symbol turns."""


class Method(Protocol):
    """Built from each symbol's gathered examples, and built again when they change."""

    def __init__(self, symbols: Sequence[Any]) -> None: ...

    @staticmethod
    def describe(ink: Ink, turning: bool) -> Any:
        """Do the work that one drawing needs, once. `turning` is whether it counts at every angle."""

    @staticmethod
    def gather(examples: Sequence[Any]) -> Any:
        """Do the work that one symbol needs, once for each change to it."""

    def match(self, query: Any) -> Match:
        """Compare a described drawing with every symbol."""


def first_rows(counts: Sequence[int]) -> NDArray[np.intp]:
    """Where each symbol starts, in a table that holds `counts` rows of them one after the other."""
    return np.cumsum([0, *counts[:-1]])


def best_rows(values: Floats, firsts: NDArray[np.intp]) -> NDArray[np.intp]:
    """The row with each symbol's highest value."""
    highest = np.repeat(np.maximum.reduceat(values, firsts), np.diff(firsts, append=len(values)))
    rows = np.flatnonzero(values == highest)
    return rows[np.searchsorted(rows, firsts)]


def highest(evidence: Floats) -> NDArray[np.intp]:
    """The places of the best few, best first."""
    if len(evidence) > 20 * MOST_CANDIDATES:  # where sorting them all would cost more than the rest
        few = evidence.argpartition(-MOST_CANDIDATES)[-MOST_CANDIDATES:]
        return few[(-evidence[few]).argsort()]
    return (-evidence).argsort(kind="stable")[:MOST_CANDIDATES]
