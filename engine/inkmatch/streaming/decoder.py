"""The grouping for a panel: it reports the likeliest reading of the pending strokes, as symbols, a text or nothing.

The lattice owns the pending strokes. The decoder adds what was reported just before them, which shows a swipe to be a
repeat, a text to go on, and ink to have come too late for the drawing that it belongs to.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from inkmatch.ink.drawing import Box
from inkmatch.ink.spacing import box_of, clearance
from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.ink.taps import too_little
from inkmatch.limits import LONGEST_PAUSE_MS
from inkmatch.streaming import wait
from inkmatch.streaming.events import Outcome
from inkmatch.streaming.features import step_aside
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.lattice import BEAM, Lattice, Reading
from inkmatch.streaming.outcomes import indices_of, symbol_of, text_of
from inkmatch.streaming.runs import NEWEST, Run, refused
from inkmatch.streaming.unread import Unread
from inkmatch.text.result import Text
from inkmatch.weights import Features

# A run is reported before the wait is over if every likely reading begins with it, and its odds of being only the
# beginning of a symbol are below this. With more runs than the second figure behind it, it is reported anyway.
SETTLED_ODDS, MOST_RUNS = 0.08, 8
# A reading that is this far behind the best has no say in that.
SETTLED_MARGIN = 4
# A symbol that would be answered this soon stands, whatever follows.
CONCLUSIVE_MS = 250
# A rejection that comes sooner than this is of a careless symbol, and what follows it is another try.
RETRY_MS = 1000
# Ink that came too late is tried with up to this many strokes before it, where it lies this near.
LATE_STROKES, LATE_CLEARANCE = 6, 1
# It goes on with a text if it begins this soon after the wait ran out, within this many heights of the last character.
LATE_TEXT_MS, LATE_TEXT_GAP = 3000, 0.7
# With less of `like_writing`, a distinctive symbol is not the first letter of a word.
UNLIKE_WRITING = 1.5
# The next word may stand further off.
LATE_WORD_GAP = 1.2


class Decoder:
    def __init__(self, context: Context, lattice: Lattice | None = None) -> None:
        self._context = context
        self._lattice = lattice or Lattice(context)
        self._setting: tuple[object, ...] = ()
        self._reported: list[Reading] = []
        self._carried: tuple[Stroke, ...] = ()  # reported, but still in the lattice
        self._text: tuple[Stroke, ...] = ()  # of the last report, if that was writing which may go on
        self._wait = 0.0
        self._waited = 0.0  # if that is why the last run was reported

    def add(self, stroke: Stroke) -> Sequence[Outcome]:
        lattice, settled = self._with(stroke), []
        # Any run may turn out to be a letter of a word, or more of the last text.
        held = self._context.words or self._continues
        while self._context.divides and not held and (first := self._settled()):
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
        steps = self._best()
        reports = self._with_words(steps, self._outcomes(self._unreported(steps))[0])
        if stroke is not None:
            self._lattice.pop()
        return reports

    def flush(self, timed_out: bool) -> Sequence[Outcome]:
        steps, strokes = self._best(), tuple(self._lattice.strokes)
        reports, last = self._with_words(steps, self._report(steps)), steps[-1]
        self._waited = self._wait if timed_out and self._context.divides else 0
        # A doodle may go on after all, and its next stroke must not be taken by itself.
        goes_on = self._waited >= RETRY_MS and last.kind == "nothing" and not last.run.tap
        newest = reports[-1] if reports and self._waited >= LONGEST_PAUSE_MS else None
        written = newest.strokes if isinstance(newest, Unread) or (isinstance(newest, Text) and newest.text) else ()
        self._text = tuple(stroke for stroke in strokes if stroke.index in written)
        self._carried = last.run.strokes[-LATE_STROKES:] if goes_on and not written else ()
        self._lattice.reset([*self._carried])
        return reports

    def clear(self) -> None:
        self._lattice.reset([])
        self._reported, self._carried, self._text, self._waited = [], (), (), 0

    def risks(self) -> tuple[list[wait.Risk], Features]:
        """That more ink comes, and the pace at which it would."""
        context, run = self._context, self._best()[-1].run
        pace = context.pace.features(context.symbols.prefixes.pauses, (stroke.pause for stroke in run.strokes[1:]))
        return wait.risks(self._lattice, self._just_before(self._lattice.strokes[0])), pace

    def _fitted_wait(self) -> float:
        steps, (risks, pace) = self._best(), self.risks()
        words, last = self._context.words is not None, steps[-1]
        if words and self._lattice.run(tuple(self._lattice.strokes)).writing.finished:
            return wait.SHORTEST_MS
        if last.kind == "text" and last.text and last.text.text and last.run.writing.finished:
            return wait.SHORTEST_MS
        fitted = wait.wait_ms(risks, pace, steps)
        if not words:
            return fitted
        shape = last.run.shape
        no_letter = not (shape["plain"] or shape["like_writing"] > UNLIKE_WRITING or shape["small"]) or (
            len(steps) > 1 and fitted <= CONCLUSIVE_MS
        )
        return (
            fitted
            if _are_gestures(steps) and no_letter and last.kind == "symbol"
            else max(fitted, wait.for_words(pace))
        )

    def _with(self, stroke: Stroke) -> Lattice:
        lattice = self._current()
        if tuple(lattice.strokes) in ((), self._carried):
            if self._text and self._goes_on(stroke):
                self._carried = self._text
                lattice.reset([*self._text])
            elif self._continues or stroke.absence >= LONGEST_PAUSE_MS:
                self._carried = ()
                lattice.reset([])
        lattice.strokes.append(stroke)
        return lattice

    def _goes_on(self, stroke: Stroke) -> bool:
        """Whether this is more of the text that was reported last."""
        if stroke.absence >= self._waited + LATE_TEXT_MS or not self._context.divides:
            return False
        gap = LATE_WORD_GAP if self._context.words else LATE_TEXT_GAP
        return _goes_on_from(box_of(self._text[-NEWEST:]), stroke.bbox, gap)

    def _with_words(self, steps: list[Reading], outcomes: list[Outcome]) -> Sequence[Outcome]:
        """Where words are read, all the strokes are one report, unless they are plainly gestures."""
        if not (self._context.words and outcomes):
            return outcomes
        context, lattice = self._context, self._lattice
        strokes, taps = [stroke for step in steps for stroke in step.run.strokes], list[Outcome]()
        strokes.sort(key=attrgetter("index"))
        if (found := unread(steps, outcomes[0], self._replaced(strokes))) is None:
            return outcomes
        first = Run((strokes[0],), context)
        if (
            first.tap
            and strokes[1:]
            and strokes[0] not in self._carried
            and clearance(first.box, box_of(strokes[1:])) > 0.3
        ):
            taps, strokes = [outcome_of(Reading(None, first, "nothing", [], 0))], strokes[1:]
        new = tuple(stroke for stroke in strokes if stroke not in self._carried)
        if taps or len(outcomes) > 1 or len(new) < len(strokes):
            otherwise = outcome_of(Reading(None, Run(new, context), "nothing", [], 0), late=len(new) < len(strokes))
            found = unread([Reading(None, lattice.run(tuple(strokes)), "nothing", [], 0)], otherwise, found.replaces)
        return [*taps, found] if found else outcomes

    @property
    def _continues(self) -> bool:
        """Whether the pending strokes go on from the last text, whose own are back in the lattice."""
        return bool(self._text) and self._carried == self._text

    def _replaced(self, strokes: Sequence[Stroke]) -> tuple[tuple[int, ...], ...]:
        return (indices_of(self._text),) if self._continues and self._text[0] in strokes else ()

    def _current(self) -> Lattice:
        """The pending strokes are read afresh when the library or a setting has changed."""
        context, lattice = self._context, self._lattice
        setting = context.recognizer.classifier, context.params, context.size, context.whole
        if setting != self._setting:
            self._setting = setting
            lattice.reset([stroke for stroke in lattice.strokes if stroke not in self._carried])
            self._carried = ()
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
        readings = lattice.readings()
        first, *others = (
            lattice.steps(each)[0] for each in readings if each.score > readings[0].score - SETTLED_MARGIN
        )
        agreed = forced or all(other is first for other in others)
        return first if agreed and lattice.strokes[-1] not in first.run.strokes else None

    def _may_go_on(self, step: Reading, runs_behind: int) -> bool:
        if self._context.characters and (step.kind == "nothing" or step.run.shape["like_writing"]):
            return True
        return runs_behind <= BEAM.late_runs and wait.symbol_risk(step.run).odds > SETTLED_ODDS

    def _unreported(self, steps: list[Reading]) -> list[Reading]:
        """What is left of a run that began with reported ink is rejected, unless all of it is a longer text."""
        if self._continues and not (len(steps) == 1 and steps[0].text and steps[0].text.text):
            every = sorted((each for step in steps for each in step.run.strokes), key=attrgetter("index"))
            steps = [Reading(None, Run(tuple(every), self._context), "nothing", [], 0)]
        result = []
        for step in steps:
            strokes = tuple(stroke for stroke in step.run.strokes if stroke not in self._carried)
            if strokes == step.run.strokes or (
                strokes and step.text and step.text.text and self._replaced(step.run.strokes)
            ):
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
        late = self._late(steps[0]) if steps and self._waited and self._context.divides else 0
        outcomes = [outcome_of(step, bool(late) and step is steps[0]) for step in steps]
        if steps and (replaced := self._replaced(steps[0].run.strokes)):
            outcomes[0] = replace(outcome_of(steps[0]), replaces=replaced)
        return outcomes, late

    def _just_before(self, stroke: Stroke) -> list[Reading]:
        return self._reported if stroke.absence < LONGEST_PAUSE_MS else []

    def _late(self, step: Reading) -> float:
        """The longest pause in the text or symbol that this run would have completed, or 0 if there is none."""
        run, first, before = step.run, step.run.strokes[0], self._reported[-1]
        if self._continues:
            return next(stroke for stroke in run.strokes if stroke not in self._text).pause or 1
        if before.text or step.text:
            last = before.text.spelling.parts[-1].piece.box if before.text else before.run.box
            soon = self._waited >= LONGEST_PAUSE_MS and first.absence < self._waited + LATE_TEXT_MS
            return (first.pause or 1) if soon and _goes_on_from(last, first.bbox, LATE_TEXT_GAP) else 0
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


def _goes_on_from(writing: Box, stroke: Box, gap: float) -> bool:
    left, top, right, bottom = writing
    height, middle = bottom - top, (stroke[1] + stroke[3]) / 2
    return (
        max((left + right) / 2, right - height / 2) < stroke[0] < right + gap * height
        and top < middle < bottom + height / 4
    )


def _are_gestures(steps: list[Reading]) -> bool:
    """Symbols in one place, where the letters of a word would stand in a row."""
    runs = [step.run for step in steps if not step.run.tap]
    in_a_row = any(
        step_aside(*pair) > 0.3 and abs((pair[1].centre - pair[0].centre).real) > 0.3 * pair[0].side
        for pair in pairwise(runs)
    )
    return not in_a_row and all(step.kind == "symbol" or step.run.tap for step in steps)


def unread(steps: list[Reading], otherwise: Outcome, replaces: tuple[tuple[int, ...], ...] = ()) -> Unread | None:
    """All of these as words, if they may be. One character is better read as such."""
    context, text = steps[0].run.context, steps[0].text
    lone_character = len(steps) == 1 and text is not None and text.text and len(text.spelling.parts) == 1
    if context.words is None or lone_character or (_are_gestures(steps) and not replaces):
        return None
    run = Run(tuple(sorted((each for step in steps for each in step.run.strokes), key=attrgetter("index"))), context)
    writing = ink_of(run.writing.strokes, context.recognizer.segmenting)
    return Unread(
        None,
        None,
        0,
        "unknown",
        indices_of(run.strokes),
        (),
        run.ink,
        replaces=replaces,
        otherwise=otherwise,
        _writing=writing,
        _reader=context.words,
        _expect=context.params.expect,
    )


def outcome_of(step: Reading, late: bool = False) -> Outcome:
    run, text = step.run, step.text
    if text is not None:
        reason = "too_little_ink" if too_little(run.ink, run.context.size) else "incomplete" if late else text.reason
        return replace(
            text_of(text._replace(reason=reason), run.strokes, run.ink), continued=reason == "incomplete" and late
        )
    result = run.classification.result
    if late or step.kind == "nothing":
        result = refused(result, "unknown")
    if late and not run.tap:
        result = replace(result, reason="incomplete")
    return symbol_of(run.strokes, result, continued=late and result.reason == "incomplete")
