"""The default method: a network, trained on generated ink alone, turns a drawing into a unit vector.

A blurred picture of the ink makes up a small part of that vector. Drawings of one symbol land close together, so
recognising is one product with a table that has a row for each example and one for each symbol's mean. A symbol that
turns has these rows at each of 24 angles.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import Floats, Ink
from inkmatch.matching.methods.base import TURNS, Match, best_rows, first_rows
from inkmatch.matching.methods.maps import blurred, chords, rasterise
from inkmatch.matching.methods.network import network

# The blurred picture's length beside the network's vector. It holds apart what the network is too lenient with.
PICTURE_WEIGHT = 0.37


@dataclass(frozen=True)
class BarParams:
    """The bar is the cosine at which a row accepts. All but the first and the last of these are cosines."""

    evidence_per_cosine: float = 24
    """As in training."""
    accepted: float = 0.724
    """The bar for the mean of three examples."""
    few_examples: float = 0.03
    """The mean of n examples has its bar lowered by this over n: few are a noisy target, also for the right ink."""
    many_examples: float = 0.065
    """Each example also counts alone, with its bar raised by this times ln(examples): more rows give more flukes."""
    turning: float = 0.015
    """Raises the bar of a symbol that turns, since wrong ink gets a try at each angle."""
    busy: float = 0.05
    """Raises the bar by this times ln(ink over a circle's): busy ink is often a sketch that resembles a symbol."""
    circle_ink: float = 60
    """The sum of a circle's picture."""


BAR = BarParams()


class Description(NamedTuple):
    shapes: Floats
    """A row for each angle."""
    ink: float


class Rows(NamedTuple):
    """One symbol's part of the table. Angles vary fastest."""

    shapes: Floats
    bars: Floats
    """The cosine at which each row accepts."""
    turning: bool


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _embedded(ink: Ink) -> Description:
    picture = rasterise(chords(ink.positions, ink.bounds, ink.extent))
    learned, plain = network()(picture), blurred(picture)
    length = math.hypot(1, PICTURE_WEIGHT)
    learned *= 1 / (length * math.sqrt(learned @ learned))
    plain *= PICTURE_WEIGHT / (length * math.sqrt(plain @ plain))
    return Description(np.concatenate([learned, plain])[None], float(picture.sum()))


class Learned:
    def __init__(self, symbols: Sequence[Rows]) -> None:
        self._shapes = np.concatenate([symbol.shapes for symbol in symbols])
        self._bars = np.concatenate([symbol.bars for symbol in symbols])
        self._firsts = first_rows([len(symbol.bars) for symbol in symbols])
        self._turning = any(symbol.turning for symbol in symbols)

    @staticmethod
    def describe(ink: Ink, turning: bool) -> Description:
        if not turning:
            return _embedded(ink)
        turns = [_embedded(ink.turned(degrees)) for degrees in TURNS]
        return Description(np.concatenate([turn.shapes for turn in turns]), turns[0].ink)

    @staticmethod
    def gather(examples: Sequence[Description]) -> Rows:
        count, first = len(examples), examples[0].shapes
        turning = len(first) > 1
        # Examples of a symbol that turns may themselves be drawn at any angle, so they are turned to fit the first.
        rows = [np.roll(s, -(s @ first[0]).argmax(), 0) if turning else s for s, _ in examples]
        bars = [BAR.many_examples * math.log(count) - BAR.few_examples * (1 - 1 / 3)] * count
        if count > 1:
            rows.append(_unit(np.sum(rows, 0)))
            bars.append(-BAR.few_examples * (1 / count - 1 / 3))
        bar = np.array(bars, np.float32).repeat(len(first)) + (BAR.accepted + BAR.turning * turning)
        return Rows(np.concatenate(rows), bar, turning)

    def match(self, query: Description) -> Match:
        margins = self._shapes @ query.shapes[0] - self._bars
        busy = BAR.busy * math.log(max(1, query.ink / BAR.circle_ink))
        evidence = (np.maximum.reduceat(margins, self._firsts) - busy) * BAR.evidence_per_cosine
        return Match(evidence, self._angles(margins) if self._turning else None)

    def _angles(self, margins: Floats) -> Floats:
        """The top of a parabola through the best angle and its two neighbours. Meaningless for upright symbols."""
        rows = best_rows(margins, self._firsts)
        steps = (rows - self._firsts) % len(TURNS)
        before, best, after = (margins.take(rows - steps + (steps + i) % len(TURNS), mode="clip") for i in (-1, 0, 1))
        between = (after - before) / np.maximum(2 * (2 * best - before - after), 1e-6)
        return np.asarray((steps + between) * TURNS.step)
