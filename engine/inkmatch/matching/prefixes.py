"""Whether more ink is coming: a drawing against the beginnings of the library's examples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import highest
from inkmatch.matching.tables import Matcher, Tables
from inkmatch.results import Classification

# The evidence for more ink where there is no telling.
UNDECIDED = 0.0


@dataclass(frozen=True)
class PrefixParams:
    """Evidence is log-odds."""

    most_symbols: int = 200
    """Among more, almost any ink is the beginning of one, and it isn't worth finding out."""
    own_beginning_evidence: float = 2.5
    """A finished symbol looks much like itself less one stroke, so that counts for this much less."""
    least_beginning_evidence: float = -3
    """Examples don't show every way to begin, so any ink has this much of being a beginning."""
    more_strokes_evidence: float = 3
    """What is added when all the examples have more strokes."""
    nearest_beginnings: int = 3
    """This many are themselves recognised, to see whether they pass for the symbol that was drawn."""
    first_stroke_evidence: float = -2
    """After a single stroke they pass with this, not 0, since a first stroke is often drawn with little care."""


PREFIX = PrefixParams()


class TaughtPauses(NamedTuple):
    mean_log: float
    number: int


def with_prefixes(entries: Sequence[Entry]) -> list[Entry]:
    """Those whose beginnings are looked for."""
    symbols = [entry for entry in entries if entry.label and entry.examples]
    return symbols if len(symbols) <= PREFIX.most_symbols else []


class PrefixMatcher:
    """A snapshot, like the classifier that it belongs to."""

    def __init__(self, tables: Tables, entries: Sequence[Entry], match: Matcher | None) -> None:
        self._match_whole = match
        logs = [pause for entry in entries if entry.label for pause in entry.log_pauses]
        self.pauses = TaughtPauses(sum(logs) / max(1, len(logs)), len(logs))
        symbols = with_prefixes(entries)
        self._places = {entry.label: (place, entry) for place, entry in enumerate(entries)} if symbols else {}
        self._parts = [part for entry in symbols for part in entry.beginnings]
        self._owners = [entry.label for entry in symbols for _ in entry.beginnings]
        rows = sum(entry.angles * len(entry.beginnings) for entry in symbols)
        self._match_parts = tables.matcher([part.gathered for part in self._parts], rows) if rows else None
        self._passing: dict[tuple[int, int], float] = {}
        self._last: tuple[Any, list[tuple[int, float]]] = None, []

    def beginning(self, classification: Classification) -> float:
        """The evidence that the ink, accepted or not, is the beginning of some symbol."""
        return next((likeness for _, likeness in self._nearest(classification)), -math.inf)

    def evidence_of_more(self, classification: Classification) -> float:
        """How much more the ink looks like the beginning of a symbol than like a finished one."""
        result = classification.result
        if not result.candidates or (label := result.candidates[0].label) not in self._places:
            return UNDECIDED
        place, entry = self._places[label]
        nearest = self._nearest(classification)
        likeness = PREFIX.least_beginning_evidence
        for part, value in nearest:
            likeness = max(likeness, value - PREFIX.own_beginning_evidence * (self._owners[part] == label))
        more = likeness - classification.evidence
        if more < UNDECIDED:
            # However well a circle is drawn, it may be a head if some example's head passes for a circle.
            like = (part for part, value in nearest if value > PREFIX.least_beginning_evidence)
            others = [part for part in like if self._owners[part] != label][: PREFIX.nearest_beginnings]
            least = PREFIX.first_stroke_evidence if classification.stroke_count == 1 else 0
            if any(self._passes(part, place) > least for part in others):
                more = UNDECIDED
        longer = sum(
            examples for strokes, examples in entry.stroke_counts.items() if strokes > classification.stroke_count
        )
        more += PREFIX.more_strokes_evidence * longer / len(entry.examples)
        return more if result.label is not None else max(more, UNDECIDED)

    def _nearest(self, classification: Classification) -> list[tuple[int, float]]:
        """The beginnings most like the ink, with their evidence. One pen-up asks several times."""
        if self._match_parts is None or classification.description is None:
            return []
        if self._last[0] is not classification.description:
            evidence = self._match_parts(classification.description).evidence
            parts = highest(evidence)
            self._last = (
                classification.description,
                list(zip(parts.tolist(), evidence.take(parts).tolist(), strict=True)),
            )
        return self._last[1]

    def _passes(self, part: int, place: int) -> float:
        """The evidence that a beginning is itself this symbol."""
        if (part, place) not in self._passing:
            assert self._match_whole is not None
            self._passing[part, place] = float(self._match_whole(self._parts[part].description).evidence[place])
        return self._passing[part, place]
