"""Which pending strokes belong together, by place, time and recognition at once.

Every way of cutting the strokes into runs has a cost, and dynamic programming finds the cheapest. A run costs less the
better it is recognised; a doubtful one also pays for each gap inside it. A cut costs less the wider the gap and the
longer the pause. Cutting a symbol off unknown ink costs extra, and a bare line most, because scribbles are made of
lines and rings. A late stroke is tried behind each earlier run as well as at the end.

Costs are rough negative log-probabilities: a difference of 1 is odds of about 3 to 1.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from inkmatch.candidates import Verdict, score_of
from inkmatch.ink import Box
from inkmatch.spacing import box_of, clearance, side, touching
from inkmatch.strokes import Stroke

Strokes = tuple[Stroke, ...]

UNKNOWN = 5.0
CUT = 3.0
GAP = 3.0
OVERLAP = 6.0
TOUCHING = 1.0
JOIN = 4.0
PAUSE = 0.7
OFF_UNKNOWN = 4.0
LINE = 3.0
LATE = 1.0
DEEPEST_OVERLAP = -0.6
# Bounds the work of one pen-up. A run that starts with the first pending stroke may be longer.
LONGEST_RUN = 12
# This many runs may wait behind one that isn't sure to be finished.
MOST_WAITING = 2


@dataclass(eq=False)
class Group:
    strokes: Strokes
    _judge: Callable[[Strokes], Verdict] = field(repr=False)

    @cached_property
    def box(self) -> Box:
        return box_of(self.strokes)

    @cached_property
    def verdict(self) -> Verdict:
        return self._judge(tuple(sorted(self.strokes, key=lambda stroke: stroke.index)))

    @cached_property
    def strangeness(self) -> float:
        """0 for a symbol or a near miss, 1 for ink that is like nothing known."""
        return score_of(-(self.verdict.evidence + 4))

    @cached_property
    def line(self) -> bool:
        return len(self.strokes) == 1 and len(self.strokes[0].segments) == 1


class Grouping:
    """The pending strokes of one tablet, and their best division so far."""

    def __init__(self, judge: Callable[[Strokes], Verdict], usual_pause: float) -> None:
        self.groups: list[Group] = []
        self._judge = judge
        self._usual_pause = usual_pause
        self._runs: dict[Strokes, Group] = {}
        self._run_costs: dict[Group, float] = {}
        self._cut_costs: dict[tuple[Group, Group], float] = {}

    def add(self, stroke: Stroke) -> None:
        order = tuple(each for group in self.groups for each in group.strokes)
        options = [self._divide((*order, stroke))]
        end = 0
        for group in self.groups[:-1]:
            end += len(group.strokes)
            if clearance(group.box, stroke.bbox) < min(0.7, clearance(self.groups[-1].box, stroke.bbox)):
                cost, groups = self._divide((*order[:end], stroke, *order[end:]))
                if all(each.strokes[0] is not stroke for each in groups):
                    options.append((cost + LATE, groups))
        self.groups = min(options, key=lambda option: option[0])[1]

    def settle(self, chance_of_more: Callable[[Verdict], float]) -> list[Group]:
        """Take the leading groups that what follows can no longer change."""
        settled = []
        while len(self.groups) > 1 and self._first_is_settled(chance_of_more):
            settled.append(self.groups.pop(0))
        if settled:
            gone = {stroke for group in settled for stroke in group.strokes}
            self._runs = {strokes: run for strokes, run in self._runs.items() if gone.isdisjoint(strokes)}
            self._run_costs.clear()
            self._cut_costs.clear()
        return settled

    def _first_is_settled(self, chance_of_more: Callable[[Verdict], float]) -> bool:
        first, *later = self.groups
        if len(later) > MOST_WAITING:
            return True
        if first.verdict.result.label is None or first.line:
            return False
        if len(later) > 1 and later[0].verdict.result.label is not None:
            return True
        return chance_of_more(first.verdict) < SURE and clearance(first.box, box_of(later[0].strokes)) > SURE_GAP

    def _run(self, strokes: Strokes) -> Group:
        if strokes not in self._runs:
            self._runs[strokes] = Group(strokes, self._judge)
        return self._runs[strokes]

    def _divide(self, order: Strokes) -> tuple[float, list[Group]]:
        # For each end, the cheapest divisions of the strokes before it: one for each last run.
        best: list[list[tuple[float, list[Group]]]] = [[]]
        for end in range(1, len(order) + 1):
            best.append([])
            if end < len(order) and self._crossed(order[end - 1], order[end]):
                continue
            for start in (0, *range(max(1, end - LONGEST_RUN), end)):
                run = self._run(order[start:end])
                ways = [(cost + self._cut_cost(groups[-1], run), groups) for cost, groups in best[start]]
                cost, groups = min(ways, key=lambda way: way[0], default=(math.inf if start else 0, []))
                if cost < math.inf:
                    best[end].append((cost + self._run_cost(run), [*groups, run]))
        return min(best[-1], key=lambda way: way[0])

    @staticmethod
    def _crossed(a: Stroke, b: Stroke) -> bool:
        return clearance(a.bbox, b.bbox) < DEEPEST_OVERLAP

    def _run_cost(self, run: Group) -> float:
        if run not in self._run_costs:
            evidence = run.verdict.evidence
            cost = min(UNKNOWN, max(0, 0.25 * (6 - evidence)) + 0.4 * max(0, -evidence))
            gaps = sum(
                self._join_cost(run.strokes[:i], run.strokes[i:]) for i in range(1, len(run.strokes))[-LONGEST_RUN:]
            )
            self._run_costs[run] = cost + score_of(1 - evidence / 1.5) * gaps
        return self._run_costs[run]

    def _join_cost(self, ours: Strokes, theirs: Strokes) -> float:
        gap = clearance(self._run(ours).box, self._run(theirs).box)
        return JOIN * min(2, max(0, 1 + gap * (1 if gap > 0 else 2.5)))

    def _cut_cost(self, a: Group, b: Group) -> float:
        if (a, b) not in self._cut_costs:
            self._cut_costs[a, b] = self._weigh_cut(a, b)
        return self._cut_costs[a, b]

    def _weigh_cut(self, a: Group, b: Group) -> float:
        gap = clearance(a.box, b.box)
        if gap < DEEPEST_OVERLAP:
            return math.inf
        cost = CUT - GAP * min(gap, 1.5) if gap > 0 else CUT - OVERLAP * gap
        touch = gap < 0.06 and touching(a.strokes, b.strokes, max(side(a.box), side(b.box)))
        cost += TOUCHING * touch
        pause = b.strokes[0].pause
        if pause is not None:
            cost -= PAUSE * min(1.5, max(-1.5, math.log(max(pause, 1) / self._usual_pause)))
        closeness = max(0, 1 - max(0, gap) / 0.6)
        for piece, other in ((a, b), (b, a)):
            if piece.verdict.result.label is not None:
                small = side(piece.box) < 0.4 * side(other.box)
                cost += closeness * other.strangeness * OFF_UNKNOWN * (0.5 + 0.5 * touch + 0.5 * small)
                cost += closeness * piece.line * LINE * max(other.strangeness, other.line, touch)
        return cost


SURE = 0.1
SURE_GAP = 0.1
