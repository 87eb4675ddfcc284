"""The grouping for a panel: each symbol stands by itself, and is reported once no more of it is likely to come.

The divider says which strokes belong together, and the burst which of those groups may be published. Two kinds of
stroke go past the divider. A tap or a smear that comes first is set aside, unless it turns out to be a symbol's dot.
And a swipe along the line of the one before it settles that one, and needs no wait.
"""

from collections.abc import Sequence
from itertools import takewhile

from inkmatch.ink.spacing import clearance, side
from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.ink.taps import too_little
from inkmatch.limits import LONGEST_PAUSE_MS
from inkmatch.matching.classifier import rejected
from inkmatch.matching.prefixes import UNDECIDED
from inkmatch.results import Result, Symbol
from inkmatch.streaming.burst import Burst
from inkmatch.streaming.costs import COST, Run
from inkmatch.streaming.division import Divider
from inkmatch.streaming.grouping import Context, Guess, symbol_of
from inkmatch.streaming.pace import WAIT, doubt_wait, sketch_wait, wait
from inkmatch.streaming.repeats import along_one_line, flicked, side_by_side

# Up to this many first strokes are strays if they are smaller than this share of the next, and taps or clear of it.
MOST_STRAYS, STRAY_SHARE = 3, 0.22
# Two lines that are this like the beginning of a symbol are not taken for two swipes.
BEGINNING_EVIDENCE = 2


class Gestures:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._strays: list[Stroke] = []
        self._divider: Divider | None = None
        self._burst: Burst | None = None
        """The present one while there is a divider, and otherwise the last."""
        self._repeat: Stroke | None = None

    def add(self, stroke: Stroke) -> list[Symbol]:
        settled = []
        if swipes := self._repeated_by(stroke):
            # Two slow lines side by side may yet be a ladder, so they are held like any plain ink.
            size = self._context.size
            sure = self._divider is None or len(swipes) > 1 or all(flicked(each, size) for each in (*swipes, stroke))
            if self._divider is not None:
                settled, self._divider.groups = self._release(self._divider.groups, last=sure), []
            if sure:
                self._divider, self._repeat = None, stroke
        elif strays := self._strays_before(stroke):
            self._strays += strays
            self._start_again()
        if self._divider is None:
            self._burst = Burst(self._context, stroke, self._burst)
            if swipes:
                self._burst.published = []  # a repeat completes nothing
        divider = self._current()
        divider.add(stroke)
        if self._strays and self._strays_belong(divider.groups[-1]):
            divider.prepend(self._strays)
            self._strays = []
        return settled + self._release(divider.settle(), last=False)

    def retract(self, stroke: Stroke) -> None:
        if stroke in self._strays:
            self._strays.remove(stroke)
            return
        assert self._burst is not None
        divider = self._current()
        divider.retract(stroke)
        if not divider.groups and self._burst.held:
            divider.groups = [self._burst.held.pop()]
        elif not divider.groups and self._burst.first is stroke:
            self._start_again()

    def wait_ms(self) -> float:
        context, groups = self._context, self._pending()
        if self._repeated():
            return WAIT.shortest_ms
        under_way = (stroke.pause for group in groups[-1:] for stroke in group.strokes[1:])
        usual = context.pace.usual(context.symbols.prefixes.pauses, under_way)
        return max(wait(usual, self._evidence_of_more()), self._wait_for_sketch(usual))

    def conclusive(self) -> bool:
        finished = self._evidence_of_more() < WAIT.conclusive_evidence
        return self._repeated() or (finished and self._wait_for_sketch(WAIT.usual_pause_ms) < WAIT.usual_pause_ms)

    def guess(self, stroke: Stroke | None) -> Guess:
        groups = self._pending()
        if stroke is not None:
            result = self._with(stroke, groups)
        else:
            assert self._burst is not None
            result = self._burst.result(groups[-1], groups)
        return Guess(result.label, result.score)

    def flush(self) -> list[Symbol]:
        symbols = self._release(self._current().groups, last=True) if self._divider else []
        self._divider = None
        return symbols

    def clear(self) -> None:
        self._strays, self._divider, self._burst = [], None, None

    def _current(self) -> Divider:
        context, classifier = self._context, self._context.symbols
        if self._divider is None:
            self._divider = Divider(context.classify, classifier, context.pace.usual(classifier.prefixes.pauses))
        if self._divider.follow(classifier) and self._burst is not None:
            self._burst.held = [Run(group.strokes, context.classify) for group in self._burst.held]
        return self._divider

    def _start_again(self) -> None:
        """As if the burst had not begun."""
        self._divider, self._burst = None, self._burst and self._burst.before

    def _pending(self) -> list[Run]:
        if self._divider is None or self._burst is None:
            return []
        groups = self._current().groups
        return self._burst.held + groups

    def _release(self, settled: Sequence[Run], last: bool) -> list[Symbol]:
        assert self._burst is not None
        symbols = [symbol_of(group.strokes, result) for group, result in self._burst.release(settled, last)]
        if symbols and self._strays:
            ink = ink_of(self._strays, self._context.recognizer.segmenting)
            symbols.insert(0, symbol_of(self._strays, rejected(ink, "too_little_ink").result))
            self._strays = []
        return symbols

    def _evidence_of_more(self) -> float:
        return self._current().evidence_of_more() if self._divider and self._divider.groups else UNDECIDED

    def _wait_for_sketch(self, usual_pause: float) -> float:
        groups, burst = self._pending(), self._burst
        if not groups or burst is None or self._context.params.eager:
            return 0
        last = groups[-1]
        if last.classification.result.reason == "unknown":
            # Only a near miss of several strokes is more likely a finished symbol than the start of a sketch.
            near_miss = (
                last.classification.evidence > COST.near_miss_evidence and len(last.strokes) > WAIT.doubtful_strokes
            )
            return 0 if near_miss else wait(usual_pause, WAIT.unfinished_evidence)
        if burst.trusted or not burst.is_wary_of(last):
            return 0
        if burst.may_be_sketch(last):
            several = any(map(burst.may_be_sketch, groups[:-1]))
            return LONGEST_PAUSE_MS if several else sketch_wait(usual_pause, last.classification.evidence)
        return (
            doubt_wait(usual_pause, last.classification.evidence) if len(last.strokes) <= WAIT.doubtful_strokes else 0
        )

    def _repeated_by(self, stroke: Stroke) -> list[Stroke]:
        """The one or two swipes just before this stroke, if it is another along their line."""
        if self._burst is None or not stroke.ink.straight:
            return []
        pending = self._pending()
        groups = pending or self._burst.recent(stroke)[-1:]
        if not (self._burst.clean and all(group.accepted for group in groups)):
            return []
        swipes = [
            *takewhile(lambda run: along_one_line(run.strokes[0], stroke) and not run.strokes[1:], groups[:-3:-1])
        ]
        if not swipes or (label := self._context.classify([stroke]).result.label) is None:
            return []
        # A taught = wins, and so does a symbol that begins with one.
        if side_by_side(swipes[0].strokes[0], stroke):
            both = self._context.classify([*swipes[0].strokes, stroke])
            if both.result.label is None and self._context.symbols.prefixes.beginning(both) > BEGINNING_EVIDENCE:
                return []
            if both.result.label not in (None, label, swipes[0].classification.result.label):
                return []
        return [swipe.strokes[0] for swipe in swipes]

    def _repeated(self) -> bool:
        groups = self._pending()
        return len(groups) == 1 and groups[0].strokes == (self._repeat,)

    def _strays_before(self, stroke: Stroke) -> list[Stroke]:
        """The pending strokes, if they are all taps or smears beside this one."""
        pending = [each for group in self._pending() for each in group.strokes]
        for each in pending:
            small = side(each.bbox) < STRAY_SHARE * side(stroke.bbox)
            if not (small and (clearance(each.bbox, stroke.bbox) > 0 or too_little(each.ink, self._context.size))):
                return []
        return pending if len(pending) <= MOST_STRAYS else []

    def _strays_belong(self, group: Run) -> bool:
        """As the symbol's dots, or as a false start to it."""
        classification = self._context.classify([*self._strays, *group.strokes])
        start = complex(group.strokes[0].ink.positions[0])
        false_starts = all(
            abs(stray.ink.positions[-1] - start) < STRAY_SHARE * side(group.box) for stray in self._strays
        )
        return classification.result.label is not None and (
            false_starts or classification.evidence > group.classification.evidence
        )

    def _with(self, stroke: Stroke, groups: list[Run]) -> Result:
        if groups and not self._repeated_by(stroke):
            joined = self._context.classify([*groups[-1].strokes, stroke]).result
            if joined.label is not None or clearance(groups[-1].box, stroke.bbox) <= 0:
                return joined
        return self._context.classify([stroke]).result
