"""Ink against a fixed set of symbols: ranks them by shape, lets the best few contend, then accepts or rejects."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from operator import itemgetter
from typing import Any

import numpy as np

from inkmatch.ink.drawing import Floats, Ink
from inkmatch.ink.taps import too_little
from inkmatch.limits import Size
from inkmatch.matching.drawing_features import Contender, DrawingFeatures
from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import Method, highest
from inkmatch.matching.precedence import check_lines, give_precedence, without_counter_examples
from inkmatch.matching.prefixes import PrefixMatcher
from inkmatch.matching.quarter_turns import QuarterTurns
from inkmatch.matching.rerank import break_ties, reranked
from inkmatch.matching.swipes import Swipes
from inkmatch.matching.tables import Tables
from inkmatch.matching.twins import WRONG_WAY, Twin, check_direction, twin_of
from inkmatch.packs.pack import Pack
from inkmatch.results import Candidate, Classification, Reason, Result
from inkmatch.words.reader import WordReader

# The evidence by which the best must lead at the default strictness: odds of 5 to 3.
LEAD = 0.5
# Symbols with too little evidence to be accepted contend only if they are this near to the best.
RIVAL_RANGE = 2.0

_EVIDENCE = itemgetter(1)
_candidate = partial(tuple.__new__, Candidate)  # a third of the time that its constructor takes


def score_of(evidence: float) -> float:
    return 1 / (1 + math.exp(-evidence)) if evidence > -700 else 0.0


def rejected(ink: Ink, reason: Reason) -> Classification:
    return Classification(Result(None, 0.0, reason, [], 0.0, ink), -math.inf)


class Classifier:
    """A snapshot: a recogniser makes another after every change."""

    def __init__(
        self, method: type[Method], entries: Iterable[Entry], strictness: float, library: "Classifier | None" = None
    ) -> None:
        """`library` has all the symbols, where `entries` are only some: a twin may be among the others."""
        self.entries = sorted(entries, key=lambda entry: not entry.examples)
        """Those that are matched, then those that are read."""
        self.method = method
        self.words: WordReader | None = None
        """Where the symbols include handwriting."""
        self._strictness = strictness
        self._library = library
        self._tables: Tables = library._tables if library else Tables(method)
        self._matched = [entry for entry in self.entries if entry.examples]
        rows = sum(len(entry.examples) * entry.angles for entry in self._matched)
        self._match = self._tables.matcher([entry.gathered for entry in self._matched], rows) if rows else None
        self._read: dict[Pack, list[int]] = {}
        for entry in self.entries[len(self._matched) :]:
            assert entry.pack is not None
            assert entry.form is not None
            self._read.setdefault(entry.pack, []).append(entry.pack.labels.index(entry.form))
        self._built_in = {entry.label: entry for entry in self.entries if entry.pack and entry.label}
        self._written = {entry.label for entry in self.entries if entry.label and entry.pack and entry.pack.characters}
        self._empty = all(entry.label is None for entry in self.entries)
        self._twins: dict[Entry, Twin] = {}
        self._usual: dict[Entry, Floats] = {}

    @property
    def labels(self) -> list[str]:
        return list(self._by_label)

    @property
    def has_taught(self) -> bool:
        return any(entry.label and entry.pack is None for entry in self.entries)

    def entry(self, label: str) -> Entry:
        return self._by_label[label]

    def plain(self, label: str) -> bool:
        """Whether sketches often begin with this symbol."""
        return self._by_label[label].plain or (label in self._built_in and self._built_in[label].plain)

    def strictness(self, entry: Entry) -> float:
        return self._strictness if entry.options.strictness is None else entry.options.strictness

    @cached_property
    def symbols(self) -> "Classifier":
        """The classifier of all but the characters."""
        return self._part(lambda entry: entry.label not in self._written) if self._written else self

    @cached_property
    def characters(self) -> "Classifier | None":
        """The classifier of the characters alone, if there are any."""
        if not self._written or len(self._written) == len(self._by_label):
            return self if self._written else None
        return self._part(lambda entry: entry.label in self._written or not (entry.label or entry.pack))

    @cached_property
    def prefixes(self) -> PrefixMatcher:
        """Only a stream needs it."""
        return PrefixMatcher(self._tables, self._matched, self._match)

    @cached_property
    def quarter_turns(self) -> QuarterTurns:
        """Only a sketch needs it."""
        return QuarterTurns(self.method, self._matched)

    def classify(self, ink: Ink, size: Size | None) -> Classification:
        if too_little(ink, size):
            return rejected(ink, "too_little_ink")
        if self._empty:
            return rejected(ink, "unknown")
        drawing = self.features_of(ink)
        if not self.method.published:
            self._swipes.weigh(ink, drawing.evidence)
        contenders, others = self.contenders(drawing)
        if not contenders:
            return rejected(ink, "unknown")
        best = self._winner(drawing, contenders) if len(contenders) > 1 else contenders[0]
        entry = best.entry
        evidence = best.evidence if self.method.published else reranked(drawing, best)
        if len(contenders) > 1:  # a rival is as far behind the best one's final evidence as precedence left it
            shift = evidence - best.evidence - best.bonus
            others += [(each.entry.label, each.evidence + min(0, each.bonus + shift)) for each in contenders]
            others.sort(key=_EVIDENCE, reverse=True)
        score, runner_up, seen = score_of(evidence), -math.inf, {None, entry.label}
        candidates = [_candidate((entry.label, score))]
        for label, value in others:
            if label not in seen:
                seen.add(label)
                candidates.append(_candidate((label, score_of(value) if value < evidence else score)))
                if value > runner_up:
                    runner_up = value
        strictness, reason = self.strictness(entry), best.rejection
        if score < strictness:
            reason = "unknown"
        elif max(0, evidence - runner_up) < 2 * strictness * LEAD:
            reason = reason or "ambiguous"
        label = None if reason else entry.label
        form = entry.form or self._built_in.get(entry.label or "", entry).form
        figure = None if reason else form
        angle = drawing.angle(entry, best.place)
        result = Result(
            label, score, reason, candidates, angle, ink, _figure=figure, _form=form or entry.label, _size=size
        )
        return Classification(result, evidence, drawing.description, entry.pack is None)

    def features_of(self, ink: Ink, description: Any = None) -> DrawingFeatures:
        """By shape alone."""
        match = None
        if self._match is not None:
            description = self.method.describe(ink, False) if description is None else description
            match = self._match(description)
            if not self._read:
                return DrawingFeatures(ink, description, match, match.evidence)
        read = [pack.reader(ink)[places] for pack, places in self._read.items() if pack.reader]
        return DrawingFeatures(ink, description, match, np.concatenate([match.evidence, *read] if match else read))

    def contenders(self, drawing: DrawingFeatures) -> tuple[list[Contender], list[tuple[str | None, float]]]:
        """The best few symbols, with direction and counter-examples in their evidence, and then the next best."""
        places, entries = highest(drawing.evidence).tolist(), self.entries
        contenders, others, least = [], [], -math.inf
        for place, value in zip(places, map(drawing.evidence.item, places), strict=True):
            entry = entries[place]
            if value <= least:
                others.append((entry.label, value))
                continue
            contenders.append(Contender(entry, place, value))
            if entry.label and least == -math.inf:
                least = min(WRONG_WAY, value - RIVAL_RANGE)
        check_direction(drawing, contenders, entries, self._twin)
        if len(contenders) == 1 and contenders[0].entry.label and not contenders[0].entry.swipe:
            return contenders, others
        if self._built_in:
            check_lines(drawing, contenders)
        return without_counter_examples(contenders), others

    def _winner(self, drawing: DrawingFeatures, contenders: list[Contender]) -> Contender:
        if self._built_in:
            give_precedence(contenders, self._written, self._usual_evidence)
        if not self.method.published:
            break_ties(drawing, contenders)
        return max(contenders, key=lambda each: each.evidence + each.bonus)

    def _twin(self, entry: Entry) -> Twin:
        if self._library is not None:
            return self._library._twin(entry)
        if entry not in self._twins:
            example = entry.typical[0]
            self._twins[entry] = twin_of(entry, self.features_of(example.ink, example.description), self.entries)
        return self._twins[entry]

    def _usual_evidence(self, entry: Entry) -> Floats:
        if entry not in self._usual:
            self._usual[entry] = np.mean(
                [self.features_of(each.ink, each.description).evidence for each in entry.typical], 0
            )
        return self._usual[entry]

    @cached_property
    def _swipes(self) -> Swipes:
        return Swipes(self._matched)

    @cached_property
    def _by_label(self) -> dict[str, Entry]:
        """Where a symbol is both built in and taught, the taught entry."""
        return self._built_in | {entry.label: entry for entry in self.entries if entry.label and not entry.pack}

    def _part(self, wanted: Callable[[Entry], bool]) -> "Classifier":
        return Classifier(self.method, filter(wanted, self.entries), self._strictness, self._library or self)

    def with_entries(self, entries: Iterable[Entry]) -> "Classifier":
        """A classifier as strict as this one, of other symbols."""
        return Classifier(self.method, entries, self._strictness)
