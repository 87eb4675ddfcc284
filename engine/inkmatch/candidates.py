"""Ink against a fixed set of symbols: ranks them by shape, applies direction, then accepts or rejects."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkmatch.direction import REVERSED, SAME_WAY
from inkmatch.ink import Floats, Ink, Size
from inkmatch.library import Entry
from inkmatch.methods.base import Match, Method
from inkmatch.pace import UNDECIDED, TaughtPace, taught_pace
from inkmatch.results import Candidate, Reason, Result
from inkmatch.taps import too_little

MOST_CANDIDATES = 10
# The evidence by which the best must lead at the default strictness: odds of 5 to 3.
LEAD = 0.5
# A symbol whose reverse has this much evidence as another symbol has a twin; with the second figure, it may have.
SAME_SHAPE, SIMILAR_SHAPE = 2.0, -1.0
# The most that ink drawn the wrong way can have: a score of 0.05.
WRONG_WAY = -3.0
# Rivals further behind than this can't be the same shape as the best.
RIVAL_RANGE = 8.0
# Among more symbols than this, almost any ink is the beginning of one, and it isn't worth finding out.
MOST_FORESEEN = 200
# A finished symbol looks much like itself less one stroke, so that counts for this much less.
OWN_BEGINNING = 2.5
# Examples don't show every way to begin, so a weak match is never taken for finished.
LEAST_BEGINNING = -3.0
# The evidence for more ink when all the examples have more strokes.
MORE_STROKES = 3.0
# Matching a symbol better than this makes ink no less likely to begin another: a perfect circle may be a head.
SURE = 4.0


class Verdict(NamedTuple):
    """A result, with what a stream needs to group strokes and to time its wait."""

    result: Result
    evidence: float
    description: Any = None


def score_of(evidence: float) -> float:
    return 1 / (1 + math.exp(min(-evidence, 700)))


def rejected(ink: Ink, reason: Reason) -> Verdict:
    return Verdict(Result(None, 0.0, reason, [], 0.0, ink), -math.inf)


class Judge:
    """A snapshot: a recogniser makes another after every change."""

    def __init__(self, method: type[Method], entries: Mapping[str, Entry], strictness: float) -> None:
        self._method = method
        self._labels = list(entries)
        self._entries = list(entries.values())
        self._strictness = strictness
        self._match = method([entry.gathered for entry in self._entries]).match if entries else None
        self._twin_evidence: dict[int, float] = {}

    @cached_property
    def taught_pace(self) -> TaughtPace:
        examples = (example for entry in self._entries for example in entry.examples.values())
        return taught_pace([pause for example in examples for pause in example.log_pauses])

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

    def evidence_of_more(self, verdict: Verdict) -> float:
        """How much more the ink looks like the beginning of a symbol than like a finished one."""
        result = verdict.result
        if not result.candidates or len(self._entries) > MOST_FORESEEN:
            return UNDECIDED
        index = self._labels.index(result.candidates[0].label)
        beginning = LEAST_BEGINNING
        if self._beginnings is not None:
            method, owners = self._beginnings
            likeness = method.match(verdict.description).evidence - OWN_BEGINNING * (owners == index)
            beginning = max(beginning, float(likeness.max()))
        counts = self._entries[index].stroke_counts
        longer = sum(examples for strokes, examples in counts.items() if strokes > result.stroke_count) / counts.total()
        more = max(beginning - verdict.evidence, min(beginning - SURE, UNDECIDED)) + MORE_STROKES * longer
        return more if result.label is not None else max(more, UNDECIDED)

    @cached_property
    def _beginnings(self) -> tuple[Method, NDArray[np.intp]] | None:
        owned = [(part, index) for index, entry in enumerate(self._entries) for part in entry.beginnings()]
        return (self._method([part for part, _ in owned]), np.array([index for _, index in owned])) if owned else None

    def _rank(self, ink: Ink, match: Match) -> tuple[list[tuple[float, int]], dict[int, Reason]]:
        """The best symbols with their evidence, and the objections that direction raises."""
        order = _highest(match.evidence)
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
            ink = next(iter(self._entries[index].examples.values())).ink
            match = self._match(self._method.describe(ink, False))
            similar = (other for other in _highest(match.evidence).tolist() if match.evidence[other] > SIMILAR_SHAPE)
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


def _highest(evidence: Floats) -> NDArray[np.intp]:
    if len(evidence) > 20 * MOST_CANDIDATES:  # where sorting them all would cost more than the rest
        few = evidence.argpartition(-MOST_CANDIDATES)[-MOST_CANDIDATES:]
        return few[(-evidence[few]).argsort()]
    return (-evidence).argsort(kind="stable")[:MOST_CANDIDATES]
