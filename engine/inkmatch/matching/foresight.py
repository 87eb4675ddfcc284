"""Whether more ink is coming: a drawing against the beginnings of the library's examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import Match, Method, highest
from inkmatch.results import Verdict

# The evidence for more ink where there is no telling.
UNDECIDED = 0.0


@dataclass(frozen=True)
class ForesightParams:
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
    first_stroke_evidence: float = -3
    """After a single stroke they pass with this, not 0, since a first stroke is often drawn with little care."""


FORESIGHT = ForesightParams()


class TaughtPauses(NamedTuple):
    mean_log: float
    number: int


class Foresight:
    """A snapshot, like the judge that it belongs to."""

    def __init__(self, method: type[Method], entries: Sequence[Entry], match: Callable[[Any], Match] | None) -> None:
        self._places = {entry.label: (index, entry) for index, entry in enumerate(entries) if entry.label}
        self._match_whole = match
        examples = (example for entry in entries for example in entry.examples.values())
        logs = [pause for example in examples for pause in example.log_pauses]
        self.pauses = TaughtPauses(sum(logs) / max(1, len(logs)), len(logs))
        foreseen = entries if len(entries) <= FORESIGHT.most_symbols else ()
        owned = [(part, index) for index, entry in enumerate(foreseen) if entry.label for part in entry.beginnings()]
        self._parts = [part.description for part, _ in owned]
        self._owners = np.array([index for _, index in owned])
        self._match_parts = method([part.gathered for part, _ in owned]).match if owned else None

    def evidence_of_more(self, verdict: Verdict) -> float:
        """How much more the ink looks like the beginning of a symbol than like a finished one."""
        result = verdict.result
        if not result.candidates or len(self._places) > FORESIGHT.most_symbols:
            return UNDECIDED
        if result.candidates[0].label not in self._places:  # a reader's symbol has no examples to go by
            return UNDECIDED
        index, entry = self._places[result.candidates[0].label]
        more = FORESIGHT.least_beginning_evidence - verdict.evidence
        if self._match_parts is not None and self._match_whole is not None:
            likeness = self._match_parts(verdict.description).evidence - FORESIGHT.own_beginning_evidence * (
                self._owners == index
            )
            more = max(more, float(likeness.max()) - verdict.evidence)
            # However well a circle is drawn, it may be a head if some example's head passes for a circle.
            others = [part for part in highest(likeness).tolist() if self._owners[part] != index]
            least = FORESIGHT.first_stroke_evidence if verdict.stroke_count == 1 else 0
            if any(
                self._match_whole(self._parts[part]).evidence[index] > least
                for part in others[: FORESIGHT.nearest_beginnings]
            ):
                more = max(more, UNDECIDED)
        longer = sum(examples for strokes, examples in entry.stroke_counts.items() if strokes > verdict.stroke_count)
        more += FORESIGHT.more_strokes_evidence * longer / len(entry.examples)
        return more if result.label is not None else max(more, UNDECIDED)
