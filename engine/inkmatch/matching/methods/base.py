"""The interface of a recognition method: it compares shapes, and knows nothing of labels or rejection."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Floats, Ink

# The angles, in degrees, at which an example of a symbol that turns is tried.
TURNS = range(0, 360, 15)
# More than anyone reads, and enough to hold every rival of the best.
MOST_CANDIDATES = 10


class Match(NamedTuple):
    evidence: Floats
    """For each symbol as they were given, log-odds that the ink is it. The default strictness accepts from 0."""
    angle: Callable[[int], float]
    """From a symbol's place to the degrees, clockwise and give or take 20, by which the ink is turned from it."""


class Method(ABC):
    """Built from each symbol's gathered examples, which it copies into one table, and built again when they change."""

    published: ClassVar[bool] = True
    """A published method is left as it is, with no re-ranking and no built-in near misses."""
    rows_for_turning: ClassVar[int] = len(TURNS)
    """How many times the room an example takes if it turns."""

    @abstractmethod
    def __init__(self, symbols: Sequence[Any]) -> None: ...

    @staticmethod
    @abstractmethod
    def describe(ink: Ink, turning: bool) -> Any:
        """Do the work that one drawing needs, once. `turning` is whether it counts at every angle."""

    @staticmethod
    @abstractmethod
    def gather(examples: Sequence[Any], ideal: bool = False) -> Any:
        """Do the work that one symbol needs, once for each change to it.

        `ideal` examples are not one hand's tries at one form, but the faultless drawings of several forms.
        """

    @abstractmethod
    def match(self, query: Any) -> Match:
        """Compare a described drawing with every symbol."""

    @classmethod
    def match_in_place(cls, symbols: Sequence[Any], query: Any) -> Match:
        """The same, more slowly, and keeping no table."""
        return cls(symbols).match(query)


def first_rows(counts: Sequence[int]) -> NDArray[np.intp]:
    """Where each symbol starts, in a table that holds `counts` rows of them one after the other."""
    return np.array([0, *accumulate(counts[:-1])])


def best_rows(values: Floats, firsts: NDArray[np.intp]) -> NDArray[np.intp]:
    """The row with each symbol's highest value."""
    highest = np.repeat(np.maximum.reduceat(values, firsts), np.diff(firsts, append=len(values)))
    rows = np.flatnonzero(values == highest)
    return rows[np.searchsorted(rows, firsts)]


def highest(evidence: Floats, count: int = MOST_CANDIDATES) -> NDArray[np.intp]:
    """The places of the best few, best first."""
    if len(evidence) > 20 * MOST_CANDIDATES:  # where sorting them all would cost more than the rest
        few = evidence.argpartition(-count)[-count:]
        return few[(-evidence[few]).argsort()]
    return (-evidence).argsort(kind="stable")[:count]
