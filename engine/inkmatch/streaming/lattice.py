"""A beam search over the ways to read some strokes: runs in a row, each as a symbol, a text or nothing.

Column n holds the likeliest readings of the first n strokes. Each is a reading from an earlier column and one more run,
and its score is the sum of their weighted features. A doodle is one long run of nothing.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, TypeAlias

from inkmatch.ink.spacing import clearance
from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.matching.classifier import rejected
from inkmatch.results import Classification
from inkmatch.streaming.features import NEWEST, Run, of_contact, of_gap, of_neighbours, of_text
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.weights import Features, weighed
from inkmatch.text.beam import CharacterBeam
from inkmatch.text.spelling import TextReading, read

Kind: TypeAlias = Literal["symbol", "text", "nothing"]
Terms: TypeAlias = list[tuple[str, Features]]


@dataclass(frozen=True)
class BeamParams:
    """They bound the work of one pen-up. Scores are log-likelihoods."""

    readings: int = 4
    """In a column."""
    margin: float = 7
    """A reading that is this far behind the best is dropped."""
    most_gain: float = 6
    """What a run can add by its shape. It isn't classified if even that would leave it out of the beam."""
    run_strokes: int = 12
    """A longer run is followed only if it is the first, or was in the beam."""
    late_runs: int = 2
    late_clearance: float = 0.7
    """A stroke may complete one of that many runs before the last, if it lies this near, like the dot of an i."""


BEAM = BeamParams()

# A small 1 or a minus is no tap, so characters are classified as if on a surface that they fill.
_NO_SURFACE = 1e-90, 1e-90
_SCORE = attrgetter("score")


@dataclass(slots=True, eq=False)
class Reading:
    """Its last run, after a reading of the strokes before that."""

    before: "Reading | None"
    run: Run
    kind: Kind
    terms: Terms
    """What this run adds to the score: the names of tables of weights, each with its features."""
    score: float
    text: TextReading | None = None


class Lattice:
    def __init__(self, context: Context, beam: BeamParams = BEAM) -> None:
        self._context, self._beam = context, beam
        self._runs: dict[tuple[Stroke, ...], Run] = {}
        self.reset([])

    def reset(self, strokes: list[Stroke], root: Reading | None = None) -> None:
        """Start again with these. `root` is what was settled just before them, and is the first run's neighbour."""
        self.strokes, self._root = strokes, root
        self._runs = {key: run for key, run in self._runs.items() if root and set(key) <= set(strokes)}
        self._gaps: dict[tuple[Run, Run], Features] = {}
        self._contacts: dict[Run, Features] = {}
        self._columns: dict[int, list[Reading]] = {}
        self._best: tuple[int, Reading] | None = None
        self._characters: dict[int, CharacterBeam] = {}  # by the stroke that the text begins with

    def pop(self) -> None:
        self._columns.pop(len(self.strokes), None)
        newest = self.strokes.pop()
        self._runs = {strokes: run for strokes, run in self._runs.items() if strokes[-1] is not newest}
        self._gaps, self._best = {}, None
        for characters in self._characters.values():
            if newest in characters.strokes[-1:]:
                characters.retract()

    def run(self, strokes: tuple[Stroke, ...]) -> Run:
        if strokes not in self._runs:
            self._runs[strokes] = Run(strokes, self._context)
        return self._runs[strokes]

    def readings(self) -> list[Reading]:
        """Of all the strokes, the likeliest first."""
        return self._beam_at(len(self.strokes))

    def best(self) -> Reading:
        """The rest of the last column is left until another stroke needs it, which mostly none does."""
        if self._best is None or self._best[0] != len(self.strokes):
            count = len(self.strokes)
            self._best = count, (self._columns.get(count) or self._column(count, margin=0))[0]
        return self._best[1]

    def steps(self, reading: Reading | None) -> list[Reading]:
        """One for each of its runs, the oldest first."""
        return [] if reading is None or reading is self._root else [*self.steps(reading.before), reading]

    def extended(self, before: Reading | None, run: Run, kind: Kind, late: bool = False) -> Reading:
        """With this run as a symbol or as nothing."""
        terms: Terms = [(kind, run.shape), *[("late stroke", {})] * late]
        if before is not None:
            terms.append((f"{before.kind} then {kind}", self._gap(before.run, run)))
            terms.append(
                (_NEIGHBOURS[before.kind, kind], of_neighbours(before.before and before.before.run, before.run, run))
            )
        return Reading(before, run, kind, terms, _score(before, terms))

    def _beam_at(self, end: int) -> list[Reading]:
        if end not in self._columns:
            self._columns[end] = self._column(end, self._beam.margin)
        return self._columns[end]

    def _column(self, end: int, margin: float) -> list[Reading]:
        for earlier in range(1, end) if self._context.divides else ():
            self._beam_at(earlier)
        found = [*self._texts(end)]
        best = max(map(_SCORE, found), default=-math.inf)
        for before, run in self._last_runs(end):
            if best - margin < self._upper_bound(before, run):
                for kind in self._kinds(run):
                    found.append(self.extended(before, run, kind))
                    best = max(best, found[-1].score)
        found += self._with_late_stroke(end)
        found.sort(key=_SCORE, reverse=True)
        return [each for each in found[: self._beam.readings] if each.score >= found[0].score - margin]

    def _last_runs(self, end: int) -> Iterator[tuple[Reading | None, Run]]:
        """Those that continue the beam come first, since they are likeliest to spare the others."""
        yield self._root, self.run(tuple(self.strokes[:end]))
        if self._context.divides and end > 1:
            standing = (end - 1 - len(each.run.strokes) for each in self._columns[end - 1])
            for start in dict.fromkeys([*standing, *range(end - 1, max(0, end - 1 - self._beam.run_strokes), -1)]):
                for before in self._columns.get(start, ()):
                    if before.kind != "text":
                        yield before, self.run(tuple(self.strokes[start:end]))

    def _kinds(self, run: Run) -> tuple[Kind, ...]:
        if self._context.characters and not self._context.symbols.labels and not run.tap:
            return ()
        if run.label is None:
            return ("nothing",)
        return ("symbol", "nothing") if self._context.divides else ("symbol",)

    def _upper_bound(self, before: Reading | None, run: Run) -> float:
        if before is None:
            return self._beam.most_gain
        gap = self._gap(before.run, run)
        cut = max(weighed(f"{before.kind} then symbol", gap), weighed(f"{before.kind} then nothing", gap))
        return before.score + cut + self._beam.most_gain

    def _gap(self, before: Run, after: Run) -> Features:
        if after not in self._contacts:
            strokes = [*(self._root.run.strokes if self._root else ()), *self.strokes]
            earlier = [each for each in strokes if each.index < after.strokes[0].index]
            self._contacts[after] = of_contact(self.run(tuple(earlier[-NEWEST:] or before.strokes)), after)
        if (before, after) not in self._gaps:
            self._gaps[before, after] = of_gap(before, after, self._contacts[after])
        return self._gaps[before, after]

    def _with_late_stroke(self, end: int) -> Iterator[Reading]:
        """The best reading so far, with the newest stroke in a run that the pen had left."""
        if not self._context.divides or end < 3:
            return
        steps, stroke = self.steps(self._columns[end - 1][0]), self.strokes[end - 1]
        for place in self.left_behind(steps) if steps[-1].kind != "text" else ():
            earlier = steps[place]
            if clearance(earlier.run.box, stroke.bbox) < self._beam.late_clearance:
                run = self.run((*earlier.run.strokes, stroke))
                if run.label is not None:
                    reading = self.extended(earlier.before, run, "symbol", late=True)
                    for step in steps[place + 1 :]:
                        reading = self.extended(reading, step.run, step.kind)
                    yield reading

    def likeliest_cut(self, reading: Reading) -> float:
        """The best score of a cut inside its last run, between a symbol and strokes that may begin the next."""
        end, count = len(self.strokes), min(len(reading.run.strokes), self._beam.run_strokes)
        cuts = (
            weighed("symbol then symbol", self._gap(before.run, self.run(tuple(self.strokes[start:]))))
            for start in range(end - count + 1, end)
            for before in self._columns.get(start, ())
            if before.kind == "symbol" and before.before is reading.before
        )
        return max(cuts, default=-math.inf)

    def left_behind(self, steps: list[Reading]) -> list[int]:
        """The places of the runs that the pen may come back to."""
        places, last = range(len(steps) - 1)[-self._beam.late_runs :], steps[-1].run
        return [place for place in places if last.tap or clearance(steps[place].run.box, last.box) > 0]

    def _texts(self, end: int) -> Iterator[Reading]:
        """A text has all the strokes, or all but a tap before it."""
        if (characters := self._context.characters) is None:
            return
        starts: list[tuple[int, Reading | None]] = [(0, self._root)]
        if self._context.divides and end > 1 and (tap := self.run((self.strokes[0],))).tap:
            starts.append((1, self.extended(self._root, tap, "nothing")))
        for start, before in starts:
            if start not in self._characters:
                self._characters[start] = CharacterBeam(self._classify_character, frozenset(characters.labels))
            beam = self._characters[start]
            for stroke in self.strokes[start + len(beam.strokes) : end]:
                beam.add(stroke)
            run, text = self.run(tuple(self.strokes[start:end])), read(beam.divisions, self._context.params.expect)
            terms: Terms = [("text", of_text(run, text))]
            yield Reading(before, run, "text", terms, _score(before, terms), text)

    def _classify_character(self, strokes: Sequence[Stroke]) -> Classification:
        ink, characters = ink_of(strokes, self._context.recognizer.segmenting), self._context.characters
        return characters.classify(ink, _NO_SURFACE) if characters else rejected(ink, "unknown")


_NEIGHBOURS = {
    ("symbol", "symbol"): "two symbols",
    ("symbol", "nothing"): "symbol beside nothing",
    ("nothing", "symbol"): "symbol beside nothing",
    ("nothing", "nothing"): "two of nothing",
}


def _score(before: Reading | None, terms: Terms) -> float:
    return (0 if before is None else before.score) + sum([weighed(*term) for term in terms])
