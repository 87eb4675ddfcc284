"""Scenes as examples for each decision: the engine's own features, beside the truth."""

import math
from random import Random

import numpy as np

from inkmatch.ink.strokes import strokes_of
from inkmatch.streaming.decoder import Decoder
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.lattice import BEAM, BeamParams, Lattice
from inkmatch.streaming.pace import Pace
from inkmatch.streaming.runs import Run, of_line
from inkmatch.streaming.wait import Risk
from training.streaming import tables, touches
from training.streaming.scenes import MIDDLE, Scene, Scenes

WIDE_BEAM = BeamParams(readings=10, margin=10, tries=7, most_evidence=9, run_strokes=8)
# Added to a rival's score while fitting, so that the truth has to beat it by this much more. Users fear a wrong
# trigger most, and hardly mind how a doodle is grouped.
WRONG_TRIGGER, REGROUPED = 1.5, -3.0

_DECODER = {column: place for place, column in enumerate(tables.columns(tables.DECODER))}


def row(names, features):
    return [1 if name == "bias" else features[name] for name in names.split()]


class Example(Lattice):
    """One scene. It keeps the readings that any round of fitting has found likely."""

    def __init__(self, scene: Scene, rng: Random):
        super().__init__(Context(scene.recognizer, scene.params), WIDE_BEAM)
        self.scene, self.rivals, self.runs = scene, {}, {}
        ink = sorted(((stroke, each) for each in scene.drawings for stroke in each.strokes), key=lambda s: s[0][0][2])
        self.all_strokes = strokes_of([stroke for stroke, _ in ink], scene.recognizer.segmenting)
        self.owners = {stroke: ink[stroke.index][1] for stroke in self.all_strokes}
        # A pause may outlast the wait, and then the first strokes of a doodle are read by themselves.
        cut = scene.name == "doodle" and len(self.all_strokes) > 2 and rng.random() < 0.25
        self.strokes = self.all_strokes[: rng.randrange(2, len(self.all_strokes)) if cut else 14]
        self.truth = self._truth()

    def run(self, strokes):
        """Every run is kept, so that it is classified only once."""
        return self.runs.get(strokes) or self.runs.setdefault(strokes, Run(strokes, self._context))

    def _truth(self):
        """None where the classifier is wrong, or a whole doodle is a symbol: no grouping can mend that."""
        reading = None
        for drawing in self.scene.drawings:
            if not (strokes := tuple(stroke for stroke in self.strokes if self.owners[stroke] is drawing)):
                continue
            run = self.run(strokes)
            if drawing.kind == "text":
                reading = next((each for each in self._texts(len(self.strokes)) if each.run is run), None)
                return reading if reading and reading.text.text in (None, drawing.label) else None
            if run.label not in (None, drawing.label):
                return None
            late = self.strokes.index(strokes[-1]) - self.strokes.index(strokes[0]) >= len(strokes)
            if late and not run.label:
                return None
            reading = self.extended(reading, run, "symbol" if run.label else "nothing", late)
        return reading

    def choices(self):
        """The truth's features and then its rivals', with their offsets; and whether the likeliest fires as it does."""
        self._columns, self._characters = {}, {}
        readings, truth = self.readings(), self._fired(self.truth)
        for reading in readings:
            if (key := self._key(reading)) != self._key(self.truth) and key not in self.rivals:
                fired = self._fired(reading)
                regrouped = fired == truth and self.scene.name in ("doodle", "figure")
                offset = REGROUPED if regrouped else WRONG_TRIGGER * bool(fired - truth)
                self.rivals[key] = self._features(reading), offset
        rows, offsets = zip((self._features(self.truth), 0), *self.rivals.values(), strict=True)
        return np.array(rows), np.array(offsets), self._fired(readings[0]) == truth

    def _key(self, reading):
        return tuple((step.run, step.kind) for step in self.steps(reading))

    def _fired(self, reading):
        return {
            (s.run, s.kind) for s in self.steps(reading) if s.kind == "symbol" or (s.kind == "text" and s.text.text)
        }

    def _features(self, reading):
        total = np.zeros(len(_DECODER), np.float32)
        for table, features in (term for step in self.steps(reading) for term in step.terms):
            first = _DECODER[table, tables.DECODER[table].split()[0]]
            values = row(tables.DECODER[table], features)
            total[first : first + len(values)] += values
        return total

    def pen_ups(self):
        """Yields (table, features, truth, importance). Only a finished drawing is flushed, so that no pause is lost."""
        self._context.pace, self._beam = Pace(), BEAM
        self._context.pace.observe(self.scene.pauses)
        decoder, strokes = Decoder(self._context, self), self.all_strokes
        decoder.clear()
        for place, stroke in enumerate(strokes):
            decoder.add(stroke)
            coming = strokes[place + 1 :]
            drawing, pause = self.owners[stroke], coming[0].pause if coming else math.inf
            more = bool(coming) and self.owners[coming[0]] is drawing
            risks, pace = decoder.risks()
            for risk in risks:
                features, table = risk.features, f"more of a {risk.more}"
                owner = self.owners[risk.run.strokes[0]]
                if features.get("left"):
                    truth = owner is not drawing and any(self.owners[each] is owner for each in coming)
                elif more and drawing.kind != risk.more:
                    continue
                else:
                    truth = more and (owner is drawing or not features.get("joined"))
                # Ink of two drawings that passes for one symbol would be a wrong trigger.
                mixed = truth and owner is not drawing and features.get("may_be_two")
                importance = 3 if mixed else _importance(risk, truth)
                yield table, row(tables.MORE[table], features), truth, importance
                if truth and more and pause and not (features.get("left") or features.get("joined")):
                    table = f"pause in a {risk.more}"
                    yield table, row(tables.PAUSES[table], {**features, **pace}), math.log(max(pause, 100)), 1
            unfinished = any(self.owners[each] is self.owners[done] for each in coming for done in strokes[: place + 1])
            if not unfinished and (pause or 0) >= decoder.wait_ms():
                decoder.flush(timed_out=True)


def _importance(risk: Risk, more: bool) -> float:
    """How much a pen-up counts for the wait: the harm of answering too soon if more came, and else of waiting."""
    features = risk.features
    if features.get("left") and not more:
        return 0.03
    if features.get("left") or features.get("joined"):
        return 0.2  # these share the last run's weights, and must not bend them
    if features.get("repeat") and not more:
        return 3  # someone who leafs through pages feels every wait
    if risk.more == "doodle" and more and features["nothing"]:
        return 1 - 0.8 * features["nearly_distinctive"]  # nothing fires, and a careless symbol wants another try soon
    if risk.more == "text" or more:
        return 1
    # Only a distinctive symbol by itself is promised at once.
    return 0.03 if features.get("several") else 0.1 if features["plain"] or features.get("in_row", 0) > 0.5 else 1


def lines(scenes: Scenes, count=4000):
    """Yields (features, whether it is an accident): people's swipes anywhere on the panel, against drops and grips."""
    rng, library = scenes.rng, scenes.built_in
    context = Context(library.recognizer, scenes.scene().params)
    for _ in range(count):
        accident = rng.random() < 0.2
        if accident:
            strokes = rng.choice([touches.drop, touches.grip])(rng)
        elif rng.random() < 0.05:  # one in a hundred of those by people with low vision is slower still
            strokes = touches.swipe(rng.choice(list(touches.HEADINGS)), 250, MIDDLE, rng.uniform(1500, 2800), rng)
        else:
            centre = MIDDLE + complex(rng.uniform(-372, 372), rng.uniform(-212, 212))
            strokes = scenes.alone(library, rng.choice(list(touches.HEADINGS)), centre=centre)[0].strokes
        run = Run(tuple(strokes_of(strokes, library.recognizer.segmenting)), context)
        if run.line:
            yield row(tables.ACCIDENT["accident"], of_line(run, touches.PANEL)), accident
