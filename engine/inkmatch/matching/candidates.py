"""Ink against a fixed set of symbols: ranks them by shape, applies direction, then accepts or rejects."""

import math
from collections.abc import Mapping
from functools import cached_property

from inkmatch.ink.direction import REVERSED, SAME_WAY
from inkmatch.ink.drawing import Ink
from inkmatch.ink.taps import too_little
from inkmatch.limits import Size
from inkmatch.matching.foresight import Foresight
from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import Match, Method, highest
from inkmatch.results import Candidate, Reason, Result, Verdict

# The evidence by which the best must lead at the default strictness: odds of 5 to 3.
LEAD = 0.5
# A symbol whose reverse has this much evidence as another symbol has a twin; with the second figure, it may have.
SAME_SHAPE, SIMILAR_SHAPE = 2.0, -1.0
# The most that ink drawn the wrong way can have: a score of 0.05.
WRONG_WAY = -3.0
# Rivals further behind than this can't be the same shape as the best.
RIVAL_RANGE = 8.0


def score_of(evidence: float) -> float:
    return 1 / (1 + math.exp(min(-evidence, 700)))


def rejected(ink: Ink, reason: Reason) -> Verdict:
    return Verdict(Result(None, 0.0, reason, [], 0.0, ink), -math.inf)


class Judge:
    """A snapshot: a recogniser makes another after every change."""

    def __init__(
        self, method: type[Method], entries: Mapping[str, Entry], strictness: float, library: "Judge | None" = None
    ) -> None:
        """`library` is the judge of all the symbols, where `entries` are only some: a twin may be among the others."""
        self._library = library
        self._method = method
        self._labels = list(entries)
        self._entries = list(entries.values())
        self._strictness = strictness
        self._match = method([entry.gathered for entry in self._entries]).match if entries else None
        self._twin_evidence: dict[int, float] = {}

    @cached_property
    def foresight(self) -> Foresight:
        """Only a stream needs it."""
        return Foresight(self._method, dict(zip(self._labels, self._entries, strict=True)), self._match)

    def judge(self, ink: Ink, size: Size | None) -> Verdict:
        if too_little(ink, size):
            return rejected(ink, "too_little_ink")
        if self._match is None:
            return rejected(ink, "unknown")
        description = self._method.describe(ink, False)
        match = self._match(description)
        ranking, objections = self._rank(ink, match)
        candidates = [Candidate(self._labels[index], score_of(evidence)) for evidence, index in ranking]
        evidence, best = ranking[0]
        entry = self._entries[best]
        strictness = self._strictness if entry.options.strictness is None else entry.options.strictness
        reason = objections.get(best)
        if candidates[0].score < strictness:
            reason = "unknown"
        elif len(ranking) > 1 and evidence - ranking[1][0] < 2 * strictness * LEAD:
            reason = reason or "ambiguous"
        label, score = candidates[0]
        result = Result(None if reason else label, score, reason, candidates, self._angle(ink, match, best), ink)
        return Verdict(result, evidence, description)

    def _rank(self, ink: Ink, match: Match) -> tuple[list[tuple[float, int]], dict[int, Reason]]:
        """The best symbols with their evidence, and the objections that direction raises."""
        order = highest(match.evidence)
        ranking = list(zip(match.evidence[order].tolist(), order.tolist(), strict=True))
        # Where a symbol has a twin, ink that resembles the one resembles the other.
        contested = len(ranking) > 1 and ranking[1][0] > ranking[0][0] - RIVAL_RANGE
        objections: dict[int, Reason] = {}
        best = -math.inf
        for place, (evidence, index) in enumerate(ranking):
            if place and evidence < max(best - RIVAL_RANGE, WRONG_WAY):
                break
            if objection := self._objection(ink, match, index, contested):
                objections[index] = objection
            if objection == "unknown":
                evidence = min(evidence - RIVAL_RANGE, WRONG_WAY)
                ranking[place] = evidence, index
            best = max(best, evidence)
        return sorted(ranking, key=lambda ranked: -ranked[0]) if objections else ranking, objections

    def _objection(self, ink: Ink, match: Match, index: int, contested: bool) -> Reason | None:
        """Ink drawn the wrong way is unknown where direction matters, and ambiguous where it may."""
        entry = self._entries[index]
        if entry.options.direction == "never":
            return None
        if entry.options.direction == "always" or entry.swipe:
            twin = math.inf
        elif self._library is not None:
            twin = self._library._twin(self._library._labels.index(self._labels[index]))
        else:
            twin = self._twin(index) if contested else -math.inf
        if twin <= SIMILAR_SHAPE or self._agreement(ink, match, index) >= SAME_WAY:
            return None
        return "unknown" if twin > SAME_SHAPE else "ambiguous"

    def _agreement(self, ink: Ink, match: Match, index: int) -> float:
        return self._entries[index].likeness(ink.turned(-self._angle(ink, match, index)).flow)

    def _twin(self, index: int) -> float:
        """The evidence that another symbol, drawn the other way in all its examples, has this one's shape."""
        if index not in self._twin_evidence:
            assert self._match is not None
            example = next(iter(self._entries[index].examples.values()))
            ink, match = example.ink, self._match(example.description)
            similar = (other for other in highest(match.evidence).tolist() if match.evidence[other] > SIMILAR_SHAPE)
            twins = (other for other in similar if other != index and self._agreement(ink, match, other) < REVERSED)
            self._twin_evidence[index] = next((float(match.evidence[other]) for other in twins), -math.inf)
        return self._twin_evidence[index]

    def _angle(self, ink: Ink, match: Match, index: int) -> float:
        entry = self._entries[index]
        if match.angles is None or not entry.turning:
            return 0.0
        angle = float(match.angles[index])
        # A line or an S looks the same half a turn on; the pen's direction tells which it was.
        if entry.likeness(ink.turned(180 - angle).flow) > 0.9 > entry.likeness(ink.turned(-angle).flow):
            angle += 180
        return round(angle % 360, 1) % 360
