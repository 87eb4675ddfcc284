"""A drawing against the beginnings of the library's examples, which tells a stream whether more ink is coming."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import highest
from inkmatch.matching.tables import Matcher, Tables
from inkmatch.results import Classification

# Among more symbols, almost any ink is the beginning of one, and it isn't worth finding out.
MOST_SYMBOLS = 200
# Of the other symbols' beginnings with more evidence than the second figure, this many are themselves classified.
NEAREST_BEGINNINGS, LEAST_EVIDENCE = 3, -3


class Prefix(NamedTuple):
    """Evidence is log-odds. The ink's own symbol is its best candidate, accepted or not."""

    other: float = -math.inf
    """The evidence that the ink is the beginning of another symbol."""
    same: float = -math.inf
    """And of its own."""
    passes: float = -math.inf
    """That a like beginning of another is its own symbol. A neat circle may be a head, if some head passes for one."""


class TaughtPauses(NamedTuple):
    mean_log: float
    number: int


def with_prefixes(entries: Sequence[Entry]) -> list[Entry]:
    """Those whose beginnings are looked for."""
    symbols = [entry for entry in entries if entry.label and entry.examples]
    return symbols if len(symbols) <= MOST_SYMBOLS else []


class PrefixMatcher:
    """A snapshot, like the classifier that it belongs to."""

    def __init__(self, tables: Tables, entries: Sequence[Entry], match: Matcher | None) -> None:
        self._match_whole = match
        logs = [pause for entry in entries if entry.label for pause in entry.log_pauses]
        self.pauses = TaughtPauses(sum(logs) / max(1, len(logs)), len(logs))
        symbols = with_prefixes(entries)
        self._places = {entry.label: place for place, entry in enumerate(entries)} if symbols else {}
        self._parts = [part for entry in symbols for part in entry.beginnings]
        self._owners = [entry.label for entry in symbols for _ in entry.beginnings]
        rows = sum(entry.angles * len(entry.beginnings) for entry in symbols)
        self._match_parts = tables.matcher([part.gathered for part in self._parts], rows) if rows else None
        self._passing: dict[tuple[int, int], float] = {}

    def match(self, classification: Classification) -> Prefix:
        candidates = classification.result.candidates
        if not candidates:
            return Prefix()
        if (label := candidates[0].label) not in self._places:
            return Prefix(other=classification.evidence, passes=0)  # there is no telling
        place, same, others = self._places[label], -math.inf, []
        if self._match_parts is not None:
            evidence = self._match_parts(classification.description).evidence
            for part in highest(evidence).tolist():
                if self._owners[part] == label:
                    same = max(same, evidence.item(part))
                else:
                    others.append((evidence.item(part), part))
        nearest = [self._passes(part, place) for value, part in others[:NEAREST_BEGINNINGS] if value > LEAST_EVIDENCE]
        other = others[0][0] if others else -math.inf
        return Prefix(other, same, max(nearest, default=-math.inf))

    def _passes(self, part: int, place: int) -> float:
        if (part, place) not in self._passing:
            assert self._match_whole is not None
            self._passing[part, place] = float(self._match_whole(self._parts[part].description).evidence[place])
        return self._passing[part, place]
