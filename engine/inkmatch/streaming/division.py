"""Which pending strokes belong together, by place, time and recognition at once.

Every way of cutting the strokes into runs has a cost (see `costs`), and dynamic programming finds the cheapest after
each pen-up. A late stroke is also tried behind each earlier group that it would make a symbol of.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter

from inkmatch.ink.spacing import box_of, clearance
from inkmatch.ink.strokes import Stroke
from inkmatch.matching.classifier import Classifier
from inkmatch.results import Classification
from inkmatch.streaming.costs import COST, Run, cut_cost, least_cut_cost, run_cost


@dataclass(frozen=True)
class SearchParams:
    """The first three bound the work of one pen-up."""

    longest_run_strokes: int = 12
    """In a run that isn't the first."""
    window_strokes: int = 20
    """How far back a new cut can be."""
    beam_divisions: int = 3
    """How many ways to divide the strokes before each cut are followed."""
    waiting_groups: int = 2
    """How many may wait behind one that isn't sure to be finished."""
    late_cost: float = 2
    """Of going back to an earlier symbol. That symbol also counts this much less as a reason to wait."""
    late_clearance: float = 0.7
    """A late stroke lies at most this clear of its symbol, like the dot of an i."""
    settled_evidence: float = -2
    moved_on_clearance: float = 0.1
    """With less than that evidence for more ink, a symbol is finished once the pen is this clear of it."""


SEARCH = SearchParams()

Order = tuple[Stroke, ...]
Division = tuple[float, list[Run]]


class Divider:
    """The pending strokes of one tablet, and their best division so far."""

    def __init__(
        self, recognise: Callable[[Sequence[Stroke]], Classification], classifier: Classifier, usual_pause: float
    ) -> None:
        self.groups: list[Run] = []
        self._recognise = recognise
        self._classifier = classifier
        self._usual_pause = usual_pause
        self._runs: dict[Order, Run] = {}
        self._earlier_runs: dict[Order, Run] = {}
        self._cuts: dict[tuple[Run, Run], float] = {}

    def follow(self, classifier: Classifier) -> bool:
        """Think again if the library has changed, and say whether it has."""
        if classifier is self._classifier:
            return False
        self._classifier, self._runs, self._earlier_runs, self._cuts = classifier, {}, {}, {}
        self._start_over(self._order())
        return True

    def add(self, stroke: Stroke) -> None:
        # Only what this pen-up uses is kept for the next.
        self._earlier_runs, self._runs = self._runs, {}
        order = self._order()
        options = [self._divide((*order, stroke))]
        for group, end in zip(self.groups[:-1], self._ends(), strict=False):
            if self._may_complete(group, stroke):
                cost, groups = self._divide((*order[:end], stroke, *order[end:]))
                if all(each.strokes[0] is not stroke for each in groups):
                    options.append((cost + SEARCH.late_cost, groups))
        self.groups = min(options, key=itemgetter(0))[1]
        self._earlier_runs = {}
        self._cuts = {pair: cost for pair, cost in self._cuts.items() if pair[0].strokes in self._runs}

    def retract(self, stroke: Stroke) -> None:
        self._start_over(tuple(each for each in self._order() if each is not stroke))

    def prepend(self, strokes: Sequence[Stroke]) -> None:
        """Earlier strokes that belong to the last group."""
        self.groups[-1] = self._run((*strokes, *self.groups[-1].strokes))

    def _start_over(self, order: Order) -> None:
        self.groups = self._divide(order)[1] if order else []

    def settle(self) -> list[Run]:
        """Take the leading groups that what follows can no longer change."""
        settled = []
        while len(self.groups) > 1 and self._first_is_settled():
            settled.append(self.groups.pop(0))
        return settled

    def evidence_of_more(self) -> float:
        """That a group isn't finished, or that the last stroke rather begins the next symbol."""
        *earlier, last = self.groups
        reasons = [self._more(last), *(self._more(group) - SEARCH.late_cost for group in earlier)]
        if len(last.strokes) > 1:
            before, newest = self._run(last.strokes[:-1]), self._run(last.strokes[-1:])
            if clearance(before.box, newest.box) > SEARCH.moved_on_clearance and before.accepted:
                reasons.append(min(self._more(newest), before.classification.evidence - last.classification.evidence))
        return max(reasons)

    def _may_complete(self, earlier: Run, late: Stroke) -> bool:
        near = clearance(earlier.box, late.bbox) < SEARCH.late_clearance
        free = clearance(self.groups[-1].box, late.bbox) > COST.deepest_clearance
        return near and free and self._run((*earlier.strokes, late)).accepted

    def _more(self, run: Run) -> float:
        return self._classifier.prefixes.evidence_of_more(run.classification)

    def _first_is_settled(self) -> bool:
        first, second, *rest = self.groups
        if 1 + len(rest) > SEARCH.waiting_groups:
            return True
        if not first.accepted or first.line:
            return False
        moved_on = clearance(first.box, second.box) > SEARCH.moved_on_clearance or (bool(rest) and second.accepted)
        return moved_on and self._more(first) < SEARCH.settled_evidence

    def _order(self) -> Order:
        return tuple(stroke for group in self.groups for stroke in group.strokes)

    def _ends(self) -> Iterable[int]:
        return accumulate(len(group.strokes) for group in self.groups)

    def _run(self, strokes: Order) -> Run:
        if strokes not in self._runs:
            self._runs[strokes] = self._earlier_runs.get(strokes) or Run(strokes, self._recognise)
        return self._runs[strokes]

    def _divide(self, order: Order) -> Division:
        count, standing = len(order), {0, *self._ends()}
        recent = range(max(1, count - SEARCH.window_strokes), count)
        possible = {i for i in recent if clearance(order[i - 1].bbox, order[i].bbox) >= COST.deepest_clearance}
        cuts = sorted(possible | {cut for cut in standing if 0 < cut < count})
        # For each cut, the cheapest divisions of the strokes before it, each with another last run.
        best: dict[int, list[Division]] = {}
        for end in (*cuts, count):
            run = self._run(order[:end])
            best[end] = [(self._cost(run), [run])]
            for start in (
                cut for cut in cuts if cut < end and (cut >= end - SEARCH.longest_run_strokes or cut in standing)
            ):
                run = self._run(order[start:end])
                # Of the whole only the cheapest division counts, so a run that can't be in it isn't recognised.
                least = min(cost + least_cut_cost(groups[-1], run, self._usual_pause) for cost, groups in best[start])
                if end == count and least >= min(cost for cost, _ in best[end]):
                    continue
                ways = ((cost + self._cut(groups[-1], run), groups) for cost, groups in best[start])
                cost, groups = min(ways, key=itemgetter(0))
                if cost < math.inf:
                    best[end].append((cost + self._cost(run), [*groups, run]))
            best[end] = sorted(best[end], key=itemgetter(0))[: SEARCH.beam_divisions]
        return best[count][0]

    def _cost(self, run: Run) -> float:
        if run.cost is None:
            places = range(1, len(run.strokes))[-SEARCH.window_strokes :]
            run.cost = run_cost(run, ((box_of(run.strokes[:i]), box_of(run.strokes[i:])) for i in places))
        return run.cost

    def _cut(self, before: Run, after: Run) -> float:
        if (before, after) not in self._cuts:
            self._cuts[before, after] = cut_cost(before, after, self._usual_pause)
        return self._cuts[before, after]
