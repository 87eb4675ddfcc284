"""Whether more ink is coming: a drawing against the beginnings of the library's examples."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import Match, Method, highest
from inkmatch.results import Verdict
from inkmatch.streaming.pace import UNDECIDED, taught_pace

# Among more symbols than this, almost any ink is the beginning of one, and it isn't worth finding out.
MOST_FORESEEN = 200
# A finished symbol looks much like itself less one stroke, so that counts for this much less.
OWN_BEGINNING = 2.5
# Examples don't show every way to begin, so a weak match is never taken for finished.
LEAST_BEGINNING = -3.0
# The evidence for more ink when all the examples have more strokes.
MORE_STROKES = 3.0
# This many of the nearest beginnings are themselves recognised, to see whether they pass for the symbol that was drawn.
NEAREST_BEGINNINGS = 3
# After a single stroke a near miss will do, since a first stroke is often drawn with little care.
NEAR_MISS = -3.0


class Foresight:
    """A snapshot, like the judge that it belongs to."""

    def __init__(
        self, method: type[Method], entries: Mapping[str, Entry], match: Callable[[Any], Match] | None
    ) -> None:
        self._places = {label: (index, entry) for index, (label, entry) in enumerate(entries.items())}
        self._match_whole = match
        examples = (example for entry in entries.values() for example in entry.examples.values())
        self.pace = taught_pace([pause for example in examples for pause in example.log_pauses])
        foreseen = entries.values() if len(entries) <= MOST_FORESEEN else ()
        owned = [(part, index) for index, entry in enumerate(foreseen) for part in entry.beginnings()]
        self._parts = [part.description for part, _ in owned]
        self._owners = np.array([index for _, index in owned])
        self._match_parts = method([part.gathered for part, _ in owned]).match if owned else None

    def evidence_of_more(self, verdict: Verdict) -> float:
        """How much more the ink looks like the beginning of a symbol than like a finished one."""
        result = verdict.result
        if not result.candidates or len(self._places) > MOST_FORESEEN:
            return UNDECIDED
        index, entry = self._places[result.candidates[0].label]
        more = LEAST_BEGINNING - verdict.evidence
        if self._match_parts is not None and self._match_whole is not None:
            likeness = self._match_parts(verdict.description).evidence - OWN_BEGINNING * (self._owners == index)
            more = max(more, float(likeness.max()) - verdict.evidence)
            # However well a circle is drawn, it may be a head if some example's head passes for a circle.
            others = [part for part in highest(likeness).tolist() if self._owners[part] != index]
            least = NEAR_MISS if verdict.stroke_count == 1 else 0
            if any(
                self._match_whole(self._parts[part]).evidence[index] > least for part in others[:NEAREST_BEGINNINGS]
            ):
                more = max(more, UNDECIDED)
        longer = sum(examples for strokes, examples in entry.stroke_counts.items() if strokes > verdict.stroke_count)
        more += MORE_STROKES * longer / len(entry.examples)
        return more if result.label is not None else max(more, UNDECIDED)
