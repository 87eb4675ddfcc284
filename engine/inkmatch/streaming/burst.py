"""Which symbols of one burst of ink may be published: those that are no part of a sketch.

A sketch begins with plain ink, such as a line or a ring, and hardly ever with a star or a heart. So a plain symbol is
held until the burst is over, and rejected if the burst also holds unknown ink. That is skipped for an eager symbol, and
the wait for it is skipped soon after a clean gesture.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from inkmatch.ink.spacing import TOUCH, clearance, side
from inkmatch.ink.strokes import Stroke
from inkmatch.limits import LONGEST_PAUSE_MS
from inkmatch.results import Reason, Result
from inkmatch.streaming.costs import Run
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.pace import WAIT


@dataclass(frozen=True)
class BurstParams:
    trust_ms: float = 3500
    """Ink that begins this soon after a clean gesture is from the same hand, and is no sketch."""
    held_symbols: int = 6
    """A burst of more symbols than this, and nothing else, is a row of them."""
    detail_share: float = 0.4
    """The symbols of a row are of a size. One that is smaller than this share of another is a sketch's detail."""
    late_strokes: int = 6
    late_clearance: float = 1
    """Ink that came too late is tried with this many strokes before it, where it lies this near."""


BURST = BurstParams()


class Burst:
    def __init__(self, context: Context, first: Stroke, before: "Burst | None") -> None:
        self._context = context
        self.held: list[Run] = []
        self.published: list[Run] = []
        """The latest groups, with those of the bursts just before."""
        self.clean = True
        """No unknown ink so far."""
        self.trusted = before is not None and before.clean and bool(before.published) and first.absence < BURST.trust_ms
        self.first = first
        self.before = before
        """In case the first stroke is taken back."""
        if before is not None:
            self.published, before.before = before.recent(first), None

    def recent(self, stroke: Stroke) -> list[Run]:
        """The published groups that this stroke follows with no more than a pause."""
        return self.published if stroke.absence < LONGEST_PAUSE_MS else []

    def is_wary_of(self, group: Run) -> bool:
        """Whether this is a symbol that isn't eager."""
        label, classifier = group.classification.result.label, self._context.symbols
        return label is not None and not (self._context.params.eager or classifier.options(label).eager)

    def may_be_sketch(self, group: Run) -> bool:
        """Whether this is a plain symbol or, as sketches are full of such things, an untidy built-in one in pieces."""
        if not self.is_wary_of(group):
            return False
        pieced = _is_untidy(group) and len(group.strokes) > 1
        return pieced or self._context.symbols.plain(group.classification.result.label or "")

    def release(self, settled: Sequence[Run], last: bool) -> list[tuple[Run, Result]]:
        """Take groups that won't change, and give those whose fate is sure. With `last`, the burst is over."""
        self.held += settled
        self.clean = self.clean and not _is_sketch(self.held) and not (last and self._is_stacked(self.held))
        count = len(self.held)
        if self.clean and not last and not self.trusted:
            # A distinctive symbol vouches for the plain ones before it.
            sure = (i + 1 for i, group in enumerate(self.held) if group.accepted and not self.may_be_sketch(group))
            count = max(count - BURST.held_symbols, *sure, 0)
        released = []
        for group in self.held[:count]:
            completed = self._completed_by(group)
            released.append((group, self._result(group, (), completed)))
            self._learn(group, completed)
            self.published = [*self.published[-BURST.late_strokes :], group]
        del self.held[:count]
        return released

    def result(self, group: Run, pending: Sequence[Run]) -> Result:
        """What would be published for this group if the burst ended with those."""
        return self._result(group, pending, self._completed_by(group) if group.accepted else [])

    def _result(self, group: Run, pending: Sequence[Run], completed: list[Stroke]) -> Result:
        if not group.accepted:
            return group.classification.result
        if completed:
            return _refused(group.classification.result, "incomplete")
        suspect = self.may_be_sketch(group) or (_is_untidy(group) and self.is_wary_of(group))
        if suspect and (not self.clean or _is_sketch(pending) or self._is_stacked(pending)):
            return _refused(group.classification.result, "unknown")
        return group.classification.result

    def _is_stacked(self, groups: Sequence[Run]) -> bool:
        """Whether these are nothing but plain symbols, and some touch, as in a snowman. Repeated swipes may."""
        meeting = (clearance(a.box, b.box) < TOUCH and not (a.line and b.line) for a, b in pairwise(groups))
        return any(meeting) and all(map(self.may_be_sketch, groups))

    def _learn(self, group: Run, completed: list[Stroke]) -> None:
        pace = self._context.pace
        if completed:
            pace.observe_late(max(stroke.pause or 0 for stroke in completed[1:]))
            self.clean = False
        elif group.accepted:
            pace.observe(stroke.pause for stroke in group.strokes[1:])

    def _completed_by(self, group: Run) -> list[Stroke]:
        """The strokes of the symbol that this group would have completed, had the wait before it been longer."""
        if group.strokes[0] is not self.first:
            return []
        strokes, labels = list(group.strokes), {group.classification.result.label}
        for earlier in reversed(self.published):
            strokes = [*earlier.strokes, *strokes]
            labels.add(earlier.classification.result.label)
            if len(strokes) > BURST.late_strokes or clearance(earlier.box, group.box) > BURST.late_clearance:
                break
            # A symbol that is drawn again over itself is still that symbol, and completes nothing.
            if self._context.classify(strokes).result.label not in {None, *labels}:
                return strokes
        return []


def _is_untidy(group: Run) -> bool:
    return group.classification.built_in and group.classification.evidence < WAIT.neat_evidence


def _is_sketch(groups: Sequence[Run]) -> bool:
    """Whether these hold unknown ink, or a thing and its details. One tap is only an accident."""
    if not groups:
        return False
    reasons = [group.classification.result.reason for group in groups]
    sides = [side(group.box) for group, reason in zip(groups, reasons, strict=True) if reason != "too_little_ink"]
    detailed = min(sides, default=0) < BURST.detail_share * max(sides, default=0)
    return detailed or "unknown" in reasons or reasons.count("too_little_ink") > 1


def _refused(result: Result, reason: Reason) -> Result:
    return replace(result, label=None, reason=reason, _figure=None)
