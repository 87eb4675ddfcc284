"""The interface of a recognition method: it compares shapes, and knows nothing of labels or rejection."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink import Floats, Ink


class Match(NamedTuple):
    """One value for each symbol, in the order in which they were given."""

    evidence: Floats
    """Log-odds that the ink is the symbol. 0 is where the default strictness starts to accept."""
    angles: Floats | None = None
    """Degrees clockwise. None where no symbol turns."""
    beginning: Floats | None = None
    """On the scale of `evidence`, that the ink is some of the symbol's strokes. None where the method can't tell."""


class Method(Protocol):
    """Built from the described examples of each symbol, and built again when they change."""

    def __init__(self, symbols: Sequence[Sequence[Any]]) -> None: ...

    @staticmethod
    def describe(ink: Ink, turning: bool) -> Any:
        """Do the work that one example needs, once. `turning` is whether it counts at every angle."""

    def match(self, ink: Ink) -> Match: ...


def first_rows(counts: Sequence[int]) -> NDArray[np.intp]:
    """Where each symbol starts, in a table that holds `counts` rows of them one after the other."""
    return np.cumsum([0, *counts[:-1]])


def best_rows(values: Floats, firsts: NDArray[np.intp]) -> NDArray[np.intp]:
    """The row with each symbol's highest value."""
    highest = np.repeat(np.maximum.reduceat(values, firsts), np.diff(firsts, append=len(values)))
    rows = np.flatnonzero(values == highest)
    return rows[np.searchsorted(rows, firsts)]
