"""Which way a drawing faces: in a diagram, a symbol that was taught upright may stand at any quarter turn."""

from collections.abc import Sequence
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import Method
from inkmatch.results import Classification

QUARTER_TURNS = (90, 180, 270)
# This only picks the turn to try, for which a few examples are enough.
TURNED_EXAMPLES = 3
# Turning the examples of more symbols than this would stall the first pen-up, and almost any ink would fit one.
MOST_SYMBOLS = 100

_turned: WeakKeyDictionary[Entry, list[Any]] = WeakKeyDictionary()


class QuarterTurns:
    """A snapshot, like its classifier. Turning the examples once is cheaper than turning each drawing."""

    def __init__(self, method: type[Method], entries: Sequence[Entry]) -> None:
        taught = [
            entry
            for entry in entries
            if entry.label and not (entry.pack or entry.turning or entry.swipe or entry.options.direction == "always")
        ]
        self.labels = {entry.label for entry in taught} if len(taught) <= MOST_SYMBOLS else set()
        """Of the symbols that may face another way."""
        self._match = method([rows for each in taught for rows in _gathered(each)]).match if self.labels else None

    def best_turn(self, classification: Classification) -> tuple[int, float] | None:
        """The quarter turn at which some symbol is most like the ink, in degrees clockwise, and the evidence for it."""
        if self._match is None or classification.description is None:
            return None
        evidence = self._match(classification.description).evidence
        best = int(evidence.argmax())
        return QUARTER_TURNS[best % len(QUARTER_TURNS)], float(evidence[best])


def _gathered(entry: Entry) -> list[Any]:
    if entry not in _turned:
        inks = [example.ink for example in islice(entry.examples.values(), TURNED_EXAMPLES)]
        describe, gather = entry.method.describe, entry.method.gather
        _turned[entry] = [gather([describe(ink.turned(turn), False) for ink in inks]) for turn in QUARTER_TURNS]
    return _turned[entry]
