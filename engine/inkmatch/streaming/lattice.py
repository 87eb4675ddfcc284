"""A beam search over the ways to read some strokes: runs in a row, each as a symbol, a text or nothing.

Column n holds the likeliest readings of the first n strokes. Each is a reading from an earlier column and one more run,
and its score is the sum of their weighted features. A doodle is one long run of nothing.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, itemgetter
from typing import Literal, TypeAlias

from inkmatch.ink.spacing import clearance
from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.matching.classifier import Classifier, rejected
from inkmatch.packs.characters import SLASH
from inkmatch.results import Classification
from inkmatch.streaming.features import Past, of_gap, of_neighbours, of_symbols, of_text, step_aside
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.runs import NEWEST, Run
from inkmatch.streaming.weights import WEIGHTS, weighed
from inkmatch.text.beam import CharacterBeam
from inkmatch.text.spelling import TextReading, read
from inkmatch.weights import Features

Kind: TypeAlias = Literal["symbol", "text", "nothing"]
Terms: TypeAlias = list[tuple[str, Features]]


@dataclass(frozen=True)
class BeamParams:
    """They bound the work of one pen-up. Scores are log-likelihoods."""

    readings: int = 4
    """In a column."""
    margin: float = 6
    """A reading that is this far behind the best is dropped."""
    tries: int = 4
    most_evidence: float = 6
    """That many last runs are classified, the most promising first, if such evidence would bring them into the beam."""
    run_strokes: int = 6
    """A longer run is tried only if it is the first, or was in the beam."""
    late_runs: int = 2
    late_clearance: float = 0.7
    """A stroke may complete one of that many runs before the last, if it lies this near, like the dot of an i."""


BEAM = BeamParams()

# Gestures that follow each other in one place are each at least this share of the size of them all.
OUTLINE_SHARE = 0.55
# A small 1 or a minus is no tap, so characters are classified as if on a surface that they fill.
_NO_SURFACE = 1e-90, 1e-90
_NO_PAST = Past()
_SCORE = attrgetter("score")
_NEIGHBOURS = {
    ("symbol", "symbol"): "two symbols",
    ("symbol", "nothing"): "symbol beside nothing",
    ("nothing", "symbol"): "symbol beside nothing",
    ("nothing", "nothing"): "two of nothing",
}


@dataclass(slots=True, eq=False)
class Reading:
    """Its last run, after a reading of the strokes before that."""

    before: "Reading | None"
    run: Run
    kind: Kind
    terms: Terms
    """What this run adds to the score: the names of tables of weights, each with its features."""
    score: float
    past: Past = _NO_PAST

    @property
    def text(self) -> TextReading | None:
        """Also of rejected ink that has characters in it, so that they can be corrected."""
        text = self.run.text
        if self.kind == "nothing" and text and text.characters:
            return text._replace(reason=text.reason or "unknown")
        return text if self.kind == "text" else None


@dataclass(slots=True)
class Column:
    """It is filled only as far as somebody needs: after most strokes only the best reading counts."""

    found: list[Reading]
    untried: list[tuple[float, Reading | None, Run]]
    """The score that each may reach, a reading, and a run to follow it. The most promising is last."""
    tried: set[Run]
    beam: list[Reading] | None = None


class Lattice:
    def __init__(self, context: Context, beam: BeamParams = BEAM) -> None:
        self._context, self._beam = context, beam
        self.reset([])

    def reset(self, strokes: list[Stroke]) -> None:
        self.strokes = strokes
        self._root: Reading | None = None  # what was settled just before these, as the first run's neighbour
        self._runs: dict[tuple[Stroke, ...], Run] = {}
        self._gaps: dict[tuple[Run, Run], Features] = {}
        self._columns: dict[int, Column] = {}
        self._characters: dict[int, CharacterBeam] = {}  # by the stroke that the text begins with

    def settle(self, first: Reading) -> None:
        """Take out the best reading's first run, and keep the readings that begin with it."""
        count, rest = len(first.run.strokes), [stroke for stroke in self.strokes if stroke not in first.run.strokes]
        # After a late stroke the columns no longer fit, and a text may now begin where none could.
        ends = range(count + 1, len(self.strokes) + 1) if rest == self.strokes[count:] and not self._characters else ()
        beams = [[each for each in self.readings(end) if self.steps(each)[0] is first] for end in ends]
        runs = {strokes: run for strokes, run in self._runs.items() if set(strokes) <= set(rest)}
        self.reset(rest)
        self._root, self._runs = first, runs
        self._columns = {end: Column(beam, [], set(), beam) for end, beam in enumerate(beams, 1)}

    def pop(self) -> None:
        self._columns.pop(len(self.strokes), None)
        newest = self.strokes.pop()
        self._runs = {strokes: run for strokes, run in self._runs.items() if strokes[-1] is not newest}
        self._gaps = {pair: gap for pair, gap in self._gaps.items() if pair[1].strokes[-1] is not newest}
        for characters in self._characters.values():
            if newest in characters.strokes[-1:]:
                characters.retract()

    def run(self, strokes: tuple[Stroke, ...]) -> Run:
        if strokes not in self._runs:
            self._runs[strokes] = Run(strokes, self._context)
        return self._runs[strokes]

    def best(self) -> Reading:
        return self._filled(len(self.strokes), margin=0)[0]

    def readings(self, end: int | None = None) -> list[Reading]:
        """The beam for the strokes before `end`, or for all. The likeliest is first."""
        column = self._column(end := end or len(self.strokes))
        if column.beam is None:
            found = self._filled(end, self._beam.margin)[: self._beam.readings]
            column.beam = column.found = [each for each in found if each.score >= found[0].score - self._beam.margin]
            column.untried = []
        return column.beam

    def steps(self, reading: Reading | None) -> list[Reading]:
        """One for each of its runs, the oldest first."""
        return [] if reading is None or reading is self._root else [*self.steps(reading.before), reading]

    def extended(self, before: Reading | None, run: Run, kind: Kind, late: bool = False) -> Reading:
        """With this run as a symbol or as nothing."""
        terms: Terms = [(kind, run.shape), *[("late stroke", {})] * late]
        if kind == "nothing" and self._context.divides and (outlines := self._outlines(run)) > 1:
            terms.append(("symbols on top of each other", {"count": outlines - 1}))
        if before is None:
            return Reading(None, run, kind, terms, _score(None, terms))
        terms += self._cut(before, run, kind, run.shape)
        if before.kind == kind == "symbol":
            earlier = before.before.run if before.before else None
            both = self.run((*before.run.strokes, *run.strokes))
            terms.append(("one drawing", of_symbols(earlier, before.run, run, both, self._gap(before.run, run))))
        past = Past(step_aside(before.run, run), before.kind == "symbol")
        return Reading(before, run, kind, terms, _score(before, terms), past)

    def likeliest_cut(self, reading: Reading) -> float:
        """The lead over this reading of the best in which its newest strokes rather begin the next symbol."""
        end, count = len(self.strokes), min(len(reading.run.strokes), self._beam.run_strokes)
        scores = (
            before.score + weighed("symbol then symbol", self._gap(before.run, self.run(tuple(self.strokes[start:]))))
            for start in range(end - count + 1, end)
            for before in self.readings(start)
            if before.kind == "symbol"
        )
        lead = max(scores, default=-math.inf) + WEIGHTS["symbol"]["bias"] - reading.score
        return lead if self._context.divides else -math.inf

    def left_behind(self, steps: list[Reading]) -> list[int]:
        """The places of the runs that the pen may come back to."""
        places, last = range(len(steps) - 1)[-self._beam.late_runs :], steps[-1].run
        return [place for place in places if last.tap or clearance(steps[place].run.box, last.box) > 0]

    def _filled(self, end: int, margin: float) -> list[Reading]:
        column = self._column(end)
        found, untried = column.found, column.untried
        while untried and (not found or untried[-1][0] > found[0].score - margin):
            _, before, run = untried.pop()
            if run in column.tried or len(column.tried) < self._beam.tries:
                column.tried.add(run)
                found += [self.extended(before, run, kind) for kind in self._kinds(run)]
                found.sort(key=_SCORE, reverse=True)
        return found

    def _column(self, end: int) -> Column:
        if end not in self._columns:
            divided = self._context.divides and end > 1
            for earlier in range(len(self._columns) + 1, end) if divided else ():
                self.readings(earlier)  # in order, or a long drawing would recurse too deeply
            untried = sorted(self._last_runs(end) if divided else (), key=itemgetter(0))
            found = sorted([*self._texts(end), *(self._late_strokes(end) if divided else ())], key=_SCORE, reverse=True)
            whole = self.run(tuple(self.strokes[:end]))  # which is always tried
            # A check says that what is before it is a text, if it can be.
            sent = [each for each in found if each.text and each.text.text and each.run.writing.finished]
            self._columns[end] = Column(sent or found, [] if sent else [*untried, (math.inf, self._root, whole)], set())
        return self._columns[end]

    def _last_runs(self, end: int) -> Iterator[tuple[float, Reading, Run]]:
        standing = (end - 1 - len(each.run.strokes) for each in self.readings(end - 1))
        for start in dict.fromkeys([*standing, *range(end - self._beam.run_strokes, end)]):
            for before in self.readings(start) if start > 0 else ():
                if before.kind != "text":
                    run = self.run(tuple(self.strokes[start:end]))
                    yield self._reach(before, run), before, run

    def _reach(self, before: Reading, run: Run) -> float:
        """What a reading may score with this run, by what is known without classifying it."""
        if run.tap:
            return self.extended(before, run, "nothing").score
        shape = run.best_shape(self._beam.most_evidence)
        return _score(before, [("symbol", shape), *self._cut(before, run, "symbol", shape)])

    def _cut(self, before: Reading, run: Run, kind: Kind, shape: Features) -> Terms:
        gap = self._gap(before.run, run)
        neighbours = of_neighbours(before.run.shape, shape, gap, before.past)
        return [(f"{before.kind} then {kind}", gap), (_NEIGHBOURS[before.kind, kind], neighbours)]

    def _kinds(self, run: Run) -> tuple[Kind, ...]:
        if self._context.characters and not self._context.symbols.labels and not run.tap:
            return ()
        if run.label is None:
            return ("nothing",)
        return ("symbol", "nothing") if self._context.divides else ("symbol",)

    def _gap(self, before: Run, after: Run) -> Features:
        if (gap := self._gaps.get((before, after))) is None:
            strokes = [*(self._root.run.strokes if self._root else ()), *self.strokes]
            earlier = [each for each in strokes if each.index < after.strokes[0].index][-NEWEST:]
            contact = after.contact(self.run(tuple(earlier or before.strokes)))
            gap = self._gaps[before, after] = of_gap(before, after, contact)
        return gap

    def _late_strokes(self, end: int) -> Iterator[Reading]:
        """The best reading so far, with the newest stroke in a run that the pen had left."""
        if not (beam := self.readings(end - 1)):
            return
        steps, stroke = self.steps(beam[0]), self.strokes[end - 1]
        last = steps[-1]
        from_last = 1 if last.run.tap else clearance(last.run.box, stroke.bbox)
        for place in self.left_behind(steps) if last.kind != "text" else ():
            earlier = steps[place]
            if clearance(earlier.run.box, stroke.bbox) < (self._beam.late_clearance if from_last > 0 else from_last):
                run = self.run((*earlier.run.strokes, stroke))
                if run.label is not None:
                    reading = self.extended(earlier.before, run, "symbol", late=True)
                    for step in steps[place + 1 :]:
                        reading = self.extended(reading, step.run, step.kind)
                    yield reading

    def spell_up_to(self, end: int) -> None:
        """Do now a part of the work that a long text would need all at once."""
        if characters := self._context.characters:
            self._character_beam(characters, 0, end)

    def _character_beam(self, characters: Classifier, start: int, end: int) -> CharacterBeam:
        if start not in self._characters:
            self._characters[start] = CharacterBeam(
                partial(classify_character, self._context), frozenset(characters.labels), characters.has_taught
            )
        beam = self._characters[start]
        for stroke in self.strokes[start + len(beam.strokes) : end]:
            beam.add(stroke)
        return beam

    def _texts(self, end: int) -> Iterator[Reading]:
        """A text has all the strokes, or all but a tap before it that lies too far off to be its point."""
        if (characters := self._context.characters) is None:
            return
        starts: list[tuple[int, Reading | None]] = [(0, self._root)]
        if self._context.divides and end > 1 and (tap := self.run((self.strokes[0],))).tap:
            rest = self.run(tuple(self.strokes[1:end]))
            if clearance(tap.box, rest.box) * rest.side > (rest.box[3] - rest.box[1]) / 2:
                starts.append((1, self.extended(self._root, tap, "nothing")))
        for start, before in starts:
            beam, run = self._character_beam(characters, start, end), self.run(tuple(self.strokes[start:end]))
            run.text = read(
                beam.divisions_of(len(run.writing.strokes)), self._context.params.expect, SLASH in beam.labels
            )
            terms: Terms = [("text", of_text(run, run.text))]
            yield Reading(before, run, "text", terms, _score(before, terms))

    def _outlines(self, run: Run) -> int:
        """How many of its strokes are about as large as it, and are symbols by themselves. Few doodles have two."""
        large = [each for each in run.strokes[-NEWEST:] if each.ink.extent > OUTLINE_SHARE * run.side]
        alone = [own for each in large if not (own := self.run((each,))).line] if len(large) > 2 else []
        return sum(own.label is not None for own in alone) if len(alone) > 2 else 0


def classify_character(context: Context, strokes: Sequence[Stroke]) -> Classification:
    ink, characters = ink_of(strokes, context.recognizer.segmenting), context.characters
    return characters.classify(ink, _NO_SURFACE) if characters else rejected(ink, "unknown")


def _score(before: Reading | None, terms: Terms) -> float:
    return (0 if before is None else before.score) + sum([weighed(*term) for term in terms])
