"""What it costs to take a run of strokes as one symbol, and to cut between two runs.

Costs are rough negative log-probabilities: a difference of 1 is odds of about 3 to 1.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from inkmatch.ink.drawing import Box
from inkmatch.ink.spacing import TOUCH, box_of, clearance, side, touching
from inkmatch.ink.strokes import Stroke
from inkmatch.matching.classifier import score_of
from inkmatch.results import Classification


@dataclass(frozen=True)
class CostParams:
    """Evidence is the recogniser's log-odds, and clearance is `spacing.clearance`. The rest are costs."""

    certain_evidence: float = 6
    """A run with this much costs nothing."""
    unknown: float = 5
    """The most that a run costs for not resembling a symbol."""
    stroke: float = 1.3
    join: float = 5.5
    """A doubtful run also pays for each stroke, and for each place where it falls into two parts side by side."""
    cut: float = 3
    """Between two runs that just meet. It is dear, so that a known symbol beats its parts: an = is not two dashes."""
    gap: float = 3
    overlap: float = 6
    """What each unit of clearance takes off a cut, and what each unit of overlap adds."""
    touching: float = 1
    """What a cut costs more where the ink touches."""
    deepest_clearance: float = -0.6
    """Runs that overlap more deeply are never cut."""
    most_for_pause: float = 1.5
    """A pause e times the usual one takes 1 off a cut, up to this: pauses inside and between symbols are much alike."""
    off_strange: float = 6
    bare_line: float = 7
    """Scribbles are full of rings and lines. These are added for cutting a symbol off strange ink, and a bare line."""
    apart_clearance: float = 0.6
    """Those two fade out here."""
    near_miss_evidence: float = -4
    """Above this, rejected ink is more likely a badly drawn symbol than a scribble."""


COST = CostParams()


class Run:
    """Strokes that might be one symbol. It is recognised only if somebody asks."""

    def __init__(self, strokes: tuple[Stroke, ...], classifier: Callable[[Sequence[Stroke]], Classification]) -> None:
        self.strokes = strokes
        self.box = box_of(strokes)
        self.line = len(strokes) == 1 and len(strokes[0].segments) == 1
        self.cost: float | None = None
        self._classifier = classifier

    @cached_property
    def classification(self) -> Classification:
        return self._classifier(sorted(self.strokes, key=lambda stroke: stroke.index))

    @property
    def accepted(self) -> bool:
        return self.classification.result.label is not None


def run_cost(run: Run, halves: Iterable[tuple[Box, Box]]) -> float:
    evidence = run.classification.evidence
    misfit = min(COST.unknown, 0.25 * max(0, COST.certain_evidence - evidence) + 0.4 * max(0, -evidence))
    # Parts that overlap by two fifths are no longer side by side.
    gaps = (clearance(before, after) for before, after in halves)
    joins = sum(min(2, 1 + gap) if gap > 0 else max(0, 1 + 2.5 * gap) for gap in gaps)
    doubt = score_of(1 - evidence / 1.5)
    return misfit + doubt * (COST.join * joins + COST.stroke * len(run.strokes))


def least_cut_cost(before: Run, after: Run, usual_pause: float) -> float:
    """By place and time alone, which needs no recognition."""
    gap = clearance(before.box, after.box)
    if gap < COST.deepest_clearance:
        return math.inf
    cost = COST.cut - (COST.gap * min(gap, 1.5) if gap > 0 else COST.overlap * gap)
    if (pause := after.strokes[0].pause) is not None:
        cost -= min(COST.most_for_pause, max(-COST.most_for_pause, math.log(max(pause, 1) / usual_pause)))
    return cost


def cut_cost(before: Run, after: Run, usual_pause: float) -> float:
    cost = least_cut_cost(before, after, usual_pause)
    if cost == math.inf:
        return cost
    gap = clearance(before.box, after.box)
    touch = gap < TOUCH and touching(before.strokes, after.strokes, max(side(before.box), side(after.box)))
    cost += COST.touching * touch
    closeness = max(0, 1 - max(0, gap) / COST.apart_clearance)
    for piece, other in ((before, after), (after, before)):
        if piece.accepted:
            strange = score_of(COST.near_miss_evidence - other.classification.evidence)
            detail = side(piece.box) < 0.4 * side(other.box)
            cost += closeness * COST.off_strange * strange * (1 + touch + detail) / 2
            cost += closeness * COST.bare_line * piece.line * (touch or other.line or not other.accepted)
    return cost
