"""The grouping for a panel: it reports the likeliest reading of the pending strokes, as symbols, a text or nothing.

The lattice owns the pending strokes. The decoder adds what was reported just before them, which shows a swipe to be a
repeat, and ink to have come too late for the drawing that it belongs to.
"""

from collections.abc import Sequence
from dataclasses import replace

from inkmatch.ink.drawing import Box, Strokes
from inkmatch.ink.spacing import clearance
from inkmatch.ink.strokes import Stroke, strokes_of
from inkmatch.ink.taps import too_little
from inkmatch.limits import LONGEST_PAUSE_MS, Size
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.results import Result
from inkmatch.streaming import wait
from inkmatch.streaming.events import Outcome
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.lattice import BEAM, Lattice, Reading
from inkmatch.streaming.outcomes import symbol_of, text_of
from inkmatch.streaming.params import StreamParams
from inkmatch.streaming.runs import Run, refused
from inkmatch.streaming.weights import Features
from inkmatch.text.expectation import Expectation
from inkmatch.text.result import Text

# A run is reported before the wait is over if every reading in the beam begins with it, and its odds of being only the
# beginning of a symbol are below this. With more runs than the second figure behind it, it is reported anyway.
SETTLED_ODDS, MOST_RUNS = 0.03, 8
# A symbol that would be answered this soon stands, whatever follows.
CONCLUSIVE_MS = 250
# A rejection that comes sooner than this is of a careless symbol, and what follows it is another try.
RETRY_MS = 1000
# Ink that came too late is tried with up to this many strokes before it, where it lies this near.
LATE_STROKES, LATE_CLEARANCE = 6, 1
# It goes on with a text if it begins this soon after the wait ran out, within this many heights of the last character.
LATE_TEXT_MS, LATE_TEXT_GAP = 1500, 0.7


class Decoder:
    def __init__(self, context: Context, lattice: Lattice | None = None) -> None:
        self._context = context
        self._lattice = lattice or Lattice(context)
        self._setting: tuple[object, ...] = ()
        self._reported: list[Reading] = []
        self._rejected: tuple[Stroke, ...] = ()  # reported, but still in the lattice
        self._wait = 0.0
        self._waited = 0.0  # if that is why the last run was reported

    def add(self, stroke: Stroke) -> Sequence[Outcome]:
        lattice, settled = self._with(stroke), []
        while self._context.divides and (first := self._settled()):
            settled += self._report([first])
            lattice.settle(first)
        return settled

    def retract(self, stroke: Stroke) -> None:
        self._lattice.pop()

    def wait_ms(self) -> float:
        fixed = self._context.params.wait_ms
        self._wait = self._fitted_wait() if fixed is None else fixed
        return self._wait

    def conclusive(self) -> bool:
        return self._best()[-1].kind == "symbol" and self._fitted_wait() <= CONCLUSIVE_MS

    def guess(self, stroke: Stroke | None) -> Sequence[Outcome]:
        if stroke is not None:
            self._with(stroke)
        outcomes = self._outcomes(self._unreported(self._best()))[0]
        if stroke is not None:
            self._lattice.pop()
        return outcomes

    def flush(self, timed_out: bool) -> Sequence[Outcome]:
        steps = self._best()
        outcomes, last = self._report(steps), steps[-1]
        self._waited = self._wait if timed_out and self._context.divides else 0
        # A doodle may go on after all, and its next stroke must not be taken by itself.
        goes_on = self._waited >= RETRY_MS and last.kind == "nothing" and not last.run.tap
        self._rejected = last.run.strokes[-LATE_STROKES:] if goes_on else ()
        self._lattice.reset([*self._rejected])
        return outcomes

    def clear(self) -> None:
        self._lattice.reset([])
        self._reported, self._rejected, self._waited = [], (), 0

    def risks(self) -> tuple[list[wait.Risk], Features]:
        """That more ink comes, and the pace at which it would."""
        context, run = self._context, self._best()[-1].run
        pace = context.pace.features(context.symbols.prefixes.pauses, (stroke.pause for stroke in run.strokes[1:]))
        return wait.risks(self._lattice, self._just_before(self._lattice.strokes[0])), pace

    def _fitted_wait(self) -> float:
        return wait.wait_ms(*self.risks(), self._best())

    def _with(self, stroke: Stroke) -> Lattice:
        lattice = self._current()
        if stroke.absence >= LONGEST_PAUSE_MS and tuple(lattice.strokes) == self._rejected:
            lattice.reset([])
        lattice.strokes.append(stroke)
        return lattice

    def _current(self) -> Lattice:
        """The pending strokes are read afresh when the library or a setting has changed."""
        context, lattice = self._context, self._lattice
        setting = context.recognizer.classifier, context.params, context.size, context.whole
        if setting != self._setting:
            self._setting = setting
            lattice.reset([stroke for stroke in lattice.strokes if stroke not in self._rejected])
        return lattice

    def _best(self) -> list[Reading]:
        lattice = self._current()
        return lattice.steps(lattice.best())

    def _settled(self) -> Reading | None:
        """The first run, if what follows can no longer change it."""
        lattice, (first, *rest) = self._lattice, self._best()
        forced = len(rest) > MOST_RUNS
        if not rest or (not forced and self._may_go_on(first, len(rest))):
            return None
        first, *others = (lattice.steps(reading)[0] for reading in lattice.readings())
        agreed = forced or all(other is first for other in others)
        return first if agreed and lattice.strokes[-1] not in first.run.strokes else None

    def _may_go_on(self, step: Reading, runs_behind: int) -> bool:
        if self._context.characters and (step.kind == "nothing" or step.run.shape["like_writing"]):
            return True
        return runs_behind <= BEAM.late_runs and wait.symbol_risk(step.run).odds > SETTLED_ODDS

    def _unreported(self, steps: list[Reading]) -> list[Reading]:
        """What is left of a run that began with rejected ink is rejected too."""
        result = []
        for step in steps:
            strokes = tuple(stroke for stroke in step.run.strokes if stroke not in self._rejected)
            if strokes == step.run.strokes:
                result.append(step)
            elif strokes:
                result.append(Reading(None, Run(strokes, self._context), "nothing", [], 0))
        return result

    def _report(self, steps: list[Reading]) -> list[Outcome]:
        if not (steps := self._unreported(steps)):
            return []
        (outcomes, late), pace = self._outcomes(steps), self._context.pace
        if late:
            pace.observe_late(late)
        for step, outcome in zip(steps, outcomes, strict=True):
            if outcome.reason in (None, "unexpected") and not self._context.whole:
                pace.observe(stroke.pause for stroke in step.run.strokes[1:])
            step.before = None  # or a long-lived stream would keep every reading
        self._reported, self._waited = [*self._just_before(steps[0].run.strokes[0]), *steps][-LATE_STROKES:], 0
        return outcomes

    def _outcomes(self, steps: list[Reading]) -> tuple[list[Outcome], float]:
        """And the pause that outlasted the wait, if the first of these is the rest of what was reported before it."""
        late = self._late(steps[0]) if self._waited and self._context.divides else 0
        return [_outcome(step, bool(late) and step is steps[0]) for step in steps], late

    def _just_before(self, stroke: Stroke) -> list[Reading]:
        return self._reported if stroke.absence < LONGEST_PAUSE_MS else []

    def _late(self, step: Reading) -> float:
        """The longest pause in the text or symbol that this run would have completed, or 0 if there is none."""
        run, first, before = step.run, step.run.strokes[0], self._reported[-1]
        if before.text or step.text:
            last = before.text.spelling.parts[-1].piece.box if before.text else before.run.box
            soon = self._waited >= LONGEST_PAUSE_MS and first.absence < self._waited + LATE_TEXT_MS
            return (first.pause or 1) if soon and _goes_on_from(last, first.bbox) else 0
        strokes, labels = run.strokes, {None, run.label}
        for earlier in reversed([] if run.tap else self._just_before(first)):
            strokes = (*earlier.run.strokes, *strokes)
            labels.add(earlier.run.label)
            if len(strokes) > LATE_STROKES or clearance(earlier.run.box, run.box) > LATE_CLEARANCE:
                break
            # A symbol that is drawn again over itself is still that symbol, and completes nothing.
            if Run(strokes, self._context).label not in labels:
                return max(stroke.pause or 1 for stroke in strokes[1:])
        return 0


def _goes_on_from(character: Box, stroke: Box) -> bool:
    left, top, right, bottom = character
    height, middle = bottom - top, (stroke[1] + stroke[3]) / 2
    return (left + right) / 2 < stroke[0] < right + LATE_TEXT_GAP * height and top < middle < bottom + height / 4


def _outcome(step: Reading, late: bool) -> Outcome:
    run, text = step.run, step.text
    if text is not None:
        reason = "too_little_ink" if too_little(run.ink, run.context.size) else "incomplete" if late else text.reason
        return replace(
            text_of(text._replace(reason=reason), run.strokes, run.ink), continued=reason == "incomplete" and late
        )
    result = run.classification.result
    if late or step.kind == "nothing":
        result = refused(result, "incomplete" if late else "unknown")
    return symbol_of(run.strokes, result, continued=late and result.reason == "incomplete")


def read(
    symbols: SymbolSet, strokes: Strokes, *, size: Size | None = None, expect: Expectation | None = None
) -> Result | Text:
    """Like `symbols.recognize`, but where the set has characters, writing gives a `Text`."""
    if symbols.classifier.characters is None:
        return symbols.recognize(strokes, size=size)
    lattice = Lattice(Context(symbols, StreamParams(wait_ms=0, size=size, expect=expect)))
    lattice.reset(strokes_of(strokes, symbols.segmenting))
    return _outcome(lattice.best(), late=False)
