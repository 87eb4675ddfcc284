"""The grouping for a panel: each symbol stands by itself, and is reported once no more of it is likely to come."""

from inkmatch.ink.spacing import clearance
from inkmatch.ink.strokes import Stroke
from inkmatch.results import Result, Symbol
from inkmatch.streaming.costs import Run
from inkmatch.streaming.division import Divider
from inkmatch.streaming.grouping import Context, Guess, symbol_of
from inkmatch.streaming.pace import WAIT, wait


class Gestures:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._divider: Divider | None = None

    def add(self, stroke: Stroke) -> list[Symbol]:
        divider = self._current()
        divider.add(stroke)
        return [self._symbol(group) for group in divider.settle()]

    def retract(self, stroke: Stroke) -> None:
        self._current().retract(stroke)

    def wait_ms(self) -> float:
        divider = self._current()
        under_way = (stroke.pause for stroke in divider.groups[-1].strokes[1:])
        usual = self._context.pace.usual(self._context.recognizer.judge.foresight.pauses, under_way)
        return wait(usual, divider.evidence_of_more())

    def conclusive(self) -> bool:
        return self._current().evidence_of_more() < WAIT.conclusive_evidence

    def guess(self, stroke: Stroke | None) -> Guess:
        result = self._with(stroke) if stroke else self._current().groups[-1].verdict.result
        return Guess(result.label, result.score)

    def _with(self, stroke: Stroke) -> Result:
        if self._divider is not None and self._divider.groups:
            last = self._divider.groups[-1]
            joined = self._context.judge([*last.strokes, stroke]).result
            if joined.label is not None or clearance(last.box, stroke.bbox) <= 0:
                return joined
        return self._context.judge([stroke]).result

    def flush(self) -> list[Symbol]:
        groups = self._current().groups
        self.clear()
        return [self._symbol(group) for group in groups]

    def clear(self) -> None:
        self._divider = None

    def _current(self) -> Divider:
        judge = self._context.recognizer.judge
        if self._divider is None:
            self._divider = Divider(self._context.judge, judge, self._context.pace.usual(judge.foresight.pauses))
        self._divider.follow(judge)
        return self._divider

    def _symbol(self, group: Run) -> Symbol:
        if group.accepted:
            self._context.pace.observe(stroke.pause for stroke in group.strokes[1:])
        return symbol_of(group.strokes, group.verdict.result)
