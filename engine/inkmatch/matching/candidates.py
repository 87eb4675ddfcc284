"""Ink against a fixed set of symbols: ranks them by shape, applies direction, then accepts or rejects."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from inkmatch.ink.direction import REVERSED, SAME_WAY
from inkmatch.ink.drawing import Ink
from inkmatch.ink.taps import too_little
from inkmatch.limits import Size
from inkmatch.matching.foresight import Foresight
from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import Match, Method, highest
from inkmatch.matching.options import SymbolOptions
from inkmatch.packs.pack import Pack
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
        self, method: type[Method], entries: Iterable[Entry], strictness: float, library: "Judge | None" = None
    ) -> None:
        """`library` is the judge of all the symbols, where `entries` are only some: a twin may be among the others."""
        self._library = library
        self._method = method
        self._entries = sorted(entries, key=lambda entry: not entry.examples)
        self._strictness = strictness
        self._matched = [entry for entry in self._entries if entry.examples]
        self._match = method([entry.gathered for entry in self._matched]).match if self._matched else None
        self._read: dict[Pack, list[int]] = {}
        for entry in self._entries[len(self._matched) :]:
            assert entry.pack is not None
            self._read.setdefault(entry.pack, []).append(entry.pack.labels.index(entry.label))
        self._options = {entry.label: entry.options for entry in self._entries if entry.label is not None}
        self._built_in = {entry.label for entry in self._entries if entry.pack}
        self._written = {entry.label for entry in self._entries if entry.label and entry.pack and entry.pack.characters}
        self._twin_evidence: dict[int, float] = {}

    @property
    def labels(self) -> list[str]:
        return list(self._options)

    def options(self, label: str) -> SymbolOptions:
        return self._options[label]

    @cached_property
    def symbols(self) -> "Judge":
        """The judge of all but the characters."""
        return self._part(lambda entry: entry.label not in self._written) if self._written else self

    @cached_property
    def characters(self) -> "Judge | None":
        """The judge of the characters alone, if there are any."""
        if not self._written or len(self._written) == len(self._options):
            return self if self._written else None
        return self._part(lambda entry: entry.label in self._written or not (entry.label or entry.pack))

    def _part(self, wanted: Callable[[Entry], bool]) -> "Judge":
        return Judge(self._method, filter(wanted, self._entries), self._strictness, self._library or self)

    @cached_property
    def foresight(self) -> Foresight:
        """Only a stream needs it."""
        return Foresight(self._method, self._matched, self._match)

    def judge(self, ink: Ink, size: Size | None) -> Verdict:
        if too_little(ink, size):
            return rejected(ink, "too_little_ink")
        if not self._options:
            return rejected(ink, "unknown")
        description = self._method.describe(ink, False) if self._match else None
        match = self._match(description) if self._match else Match(np.zeros(0))
        if self._read:
            read = (pack.reader(ink)[places] for pack, places in self._read.items() if pack.reader)
            match = Match(np.concatenate([match.evidence, *read]), match.angles)
        ranking, objections = self._rank(ink, match)
        if not ranking:
            return rejected(ink, "unknown")
        candidates = [Candidate(self._entries[index].label or "", score_of(evidence)) for evidence, index in ranking]
        evidence, best = ranking[0]
        entry = self._entries[best]
        strictness = self._strictness if entry.options.strictness is None else entry.options.strictness
        reason = objections.get(best)
        if candidates[0].score < strictness:
            reason = "unknown"
        elif len(ranking) > 1 and evidence - ranking[1][0] < 2 * strictness * LEAD:
            reason = reason or "ambiguous"
        label = None if reason else entry.label
        figure = label if label in self._built_in else None
        angle = self._angle(ink, match, best)
        result = Result(label, candidates[0].score, reason, candidates, angle, ink, _figure=figure, _size=size)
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
        return self._settled(ranking), objections

    def _settled(self, ranking: list[tuple[float, int]]) -> list[tuple[float, int]]:
        """One place for each label, after counter-examples and precedence have had their say."""
        entries = [(evidence, self._entries[index]) for evidence, index in ranking]
        against = max((evidence for evidence, entry in entries if entry.label is None), default=-math.inf)
        first = (evidence for evidence, entry in entries if entry.pack and entry.label in entry.pack.before_characters)
        gesture = max(first, default=0)
        places: dict[str, tuple[float, int]] = {}
        for evidence, index in ranking:
            if (label := self._entries[index].label) is not None:
                if gesture > 0 and label in self._written:
                    evidence = min(evidence, gesture - 2 * LEAD)
                place = min(evidence, evidence - against) if against > evidence else evidence, index
                places[label] = max(place, places.get(label, place))
        return sorted(places.values(), key=lambda ranked: -ranked[0])

    def _objection(self, ink: Ink, match: Match, index: int, contested: bool) -> Reason | None:
        """Ink drawn the wrong way is unknown where direction matters, and ambiguous where it may."""
        entry = self._entries[index]
        if entry.options.direction == "never" or not entry.examples:
            return None
        if entry.options.direction == "always" or entry.swipe:
            twin = math.inf
        elif self._library is not None and entry in self._library._entries:
            twin = self._library._twin(self._library._entries.index(entry))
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
        if match.angles is None or not entry.turning or not entry.examples:
            return 0.0
        angle = float(match.angles[index])
        # A line or an S looks the same half a turn on; the pen's direction tells which it was.
        if entry.likeness(ink.turned(180 - angle).flow) > 0.9 > entry.likeness(ink.turned(-angle).flow):
            angle += 180
        return round(angle % 360, 1) % 360
