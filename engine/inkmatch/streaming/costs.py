"""What it costs to take a run of strokes as one symbol, and to cut between two runs.

Costs are rough negative log-probabilities: a difference of 1 is odds of about 3 to 1.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from inkmatch.ink.drawing import Box
from inkmatch.ink.spacing import TOUCH, box_of, clearance, side, touching
from inkmatch.ink.strokes import Stroke
from inkmatch.matching.candidates import score_of
from inkmatch.results import Verdict

# A run costs nothing at this evidence, and at most UNKNOWN however little it resembles a symbol...
CERTAIN, UNKNOWN = 6.0, 5.0
# ...but a doubtful one also pays for each stroke, and for each place where it falls into two parts side by side.
STROKE, JOIN = 1.3, 5.5
# A cut between two runs that just meet. It is dear, so that a known symbol beats its parts: an = is not two dashes.
CUT = 3.0
# What a gap takes off that, what an overlap adds, both for each unit of clearance, and what touching ink adds.
GAP, OVERLAP, TOUCHING = 3.0, 6.0, 1.0
# Runs that overlap more deeply are never cut.
DEEPEST_OVERLAP = -0.6
# A pause e times the usual one takes this off. Pauses inside and between symbols are too alike to count for more.
PAUSE, MOST_PAUSE = 1.0, 1.5
# Scribbles are full of rings and lines. These are added for cutting a symbol off strange ink, and for a bare line...
OFF_STRANGE, BARE_LINE = 6.0, 7.0
# ...fading out at this clearance.
WELL_APART = 0.6
# Above this evidence, rejected ink is more likely a badly drawn symbol than a scribble.
NEAR_MISS = -4.0


class Run:
    """Strokes that might be one symbol. It is recognised only if somebody asks."""

    def __init__(self, strokes: tuple[Stroke, ...], judge: Callable[[Sequence[Stroke]], Verdict]) -> None:
        self.strokes = strokes
        self.box = box_of(strokes)
        self.line = len(strokes) == 1 and len(strokes[0].segments) == 1
        self.cost: float | None = None
        self._judge = judge

    @cached_property
    def verdict(self) -> Verdict:
        return self._judge(sorted(self.strokes, key=lambda stroke: stroke.index))

    @property
    def accepted(self) -> bool:
        return self.verdict.result.label is not None


def run_cost(run: Run, halves: Iterable[tuple[Box, Box]]) -> float:
    evidence = run.verdict.evidence
    misfit = min(UNKNOWN, 0.25 * max(0, CERTAIN - evidence) + 0.4 * max(0, -evidence))
    # Parts that overlap by two fifths are no longer side by side.
    gaps = (clearance(before, after) for before, after in halves)
    joins = sum(min(2, 1 + gap) if gap > 0 else max(0, 1 + 2.5 * gap) for gap in gaps)
    doubt = score_of(1 - evidence / 1.5)
    return misfit + doubt * (JOIN * joins + STROKE * len(run.strokes))


def cut_cost(before: Run, after: Run, usual_pause: float) -> float:
    gap = clearance(before.box, after.box)
    if gap < DEEPEST_OVERLAP:
        return math.inf
    touch = gap < TOUCH and touching(before.strokes, after.strokes, max(side(before.box), side(after.box)))
    cost = CUT - (GAP * min(gap, 1.5) if gap > 0 else OVERLAP * gap) + TOUCHING * touch
    if (pause := after.strokes[0].pause) is not None:
        cost -= PAUSE * min(MOST_PAUSE, max(-MOST_PAUSE, math.log(max(pause, 1) / usual_pause)))
    closeness = max(0, 1 - max(0, gap) / WELL_APART)
    for piece, other in ((before, after), (after, before)):
        if piece.accepted:
            strange = score_of(NEAR_MISS - other.verdict.evidence)
            detail = side(piece.box) < 0.4 * side(other.box)
            cost += closeness * OFF_STRANGE * strange * (1 + touch + detail) / 2
            cost += closeness * BARE_LINE * piece.line * (touch or other.line or not other.accepted)
    return cost
