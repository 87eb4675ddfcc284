"""The default method: a network, trained on generated ink alone, turns a drawing into a unit vector.

A blurred picture of the ink makes up a small part of that vector. Drawings of one symbol land close together, so
recognising is one product with a table that has a row for each example and one for each symbol's mean. A symbol that
turns has these rows at each of 24 angles.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Box, Floats, Ink
from inkmatch.matching.methods.base import TURNS, Match, Method, first_rows
from inkmatch.matching.methods.maps import COARSE, LAYERS, Trace, blurred, rasterise, trace
from inkmatch.matching.methods.network import UNITS, network, quarter_turned

# The blurred picture's length beside the network's vector. It holds apart what the network is too lenient with.
PICTURE_WEIGHT = 0.45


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
    usual_agreement: float = 0.87
    agreement: float = 0.08
    """The bar rises by this share of how much more than usual the examples agree, since then the ink should too."""
    ideal: float = 0.772
    """The bar for an ideal drawing."""
    kindred: float = 0.05
    """No hand draws the ideal, so each is blended with its symbol's others: with 1/e of one that is this far off."""
    turning: float = 0.015
    """Raises the bar of a symbol that turns, since wrong ink gets a try at each angle."""
    busy: float = 0.04
    """Raises the bar by this times ln(ink over a circle's): busy ink is often a sketch that resembles a symbol."""
    circle_ink: float = 60
    """The sum of a circle's picture."""


BAR = BarParams()

# After its vector, a description has 1 and the evidence that its business costs. A row has minus its bar and -1 there,
# so that the product of the two is the evidence.
_EXTRAS = 2
_LENGTH = UNITS + COARSE * COARSE * LAYERS + _EXTRAS
_FIRST_QUARTER = np.exp(1j * np.radians(TURNS[: len(TURNS) // 4]))
_STEPS = np.arange(len(TURNS))
_SHIFTED = (_STEPS[:, None] + _STEPS) % len(TURNS)


def _reordered(turns: int) -> NDArray[np.intp]:
    """Quarter turns of the ink only change the order of its vector."""
    learned, plain, extras = np.split(np.arange(_LENGTH), [UNITS, -_EXTRAS])
    plain = quarter_turned(plain.reshape(COARSE, COARSE, LAYERS), turns, LAYERS // 2)
    return np.concatenate([np.roll(learned, turns * UNITS // 4), plain.ravel(), extras])


_QUARTER_TURNS = np.array([_reordered(turns) for turns in range(4)])


def _embedded(path: Trace, box: Box) -> Floats:
    picture = rasterise(path, box)
    learned, plain = network()(picture), blurred(picture)
    length = math.hypot(1, PICTURE_WEIGHT)
    vector = np.empty(_LENGTH, np.float32)
    np.multiply(learned, 1 / (length * math.sqrt(learned.dot(learned))), out=vector[:UNITS])
    np.multiply(plain, PICTURE_WEIGHT / (length * math.sqrt(plain.dot(plain))), out=vector[UNITS:-_EXTRAS])
    vector[-2] = 1
    vector[-1] = BAR.busy * BAR.evidence_per_cosine * math.log(max(1, float(picture.sum()) / BAR.circle_ink))
    return vector


def _at_every_angle(path: Trace) -> Floats:
    turns = _FIRST_QUARTER[:, None] * path.points
    xs, ys = turns.real, turns.imag
    boxes = zip(*(side.tolist() for side in (xs.min(1), ys.min(1), xs.max(1), ys.max(1))), strict=True)
    rows = np.array([_embedded(path._replace(points=each), box) for each, box in zip(turns, boxes, strict=True)])
    return rows.take(_QUARTER_TURNS, 1).swapaxes(0, 1).reshape(len(TURNS), -1)


def _aligned(turns: Floats, first: Floats) -> Floats:
    """Examples of a symbol that turns may themselves be drawn at any angle, so they are turned to fit the first."""
    fits = (first @ turns.T)[_STEPS, _SHIFTED].sum(1)
    aligned: Floats = turns[_SHIFTED[fits.argmax()]]
    return aligned


def _angle(evidence: Floats, firsts: NDArray[np.intp], place: int) -> float:
    rows = evidence[firsts[place] : firsts[place + 1] if place + 1 < len(firsts) else None]
    return float(TURNS[int(rows.argmax()) % len(TURNS)])


def _match(evidence: Floats, firsts: NDArray[np.intp]) -> Match:
    return Match(np.maximum.reduceat(evidence, firsts), partial(_angle, evidence, firsts))


class Learned(Method):
    """A description has a row for each angle. Of a symbol's rows, angles vary fastest."""

    published = False

    def __init__(self, symbols: Sequence[Floats]) -> None:
        self._rows = np.concatenate(symbols)
        self._firsts = first_rows([len(rows) for rows in symbols])

    @staticmethod
    def describe(ink: Ink, turning: bool) -> Floats:
        path = trace(ink.positions, ink.bounds, ink.extent)
        return _at_every_angle(path) if turning else _embedded(path, ink.bbox)[None]

    @staticmethod
    def gather(examples: Sequence[Floats], ideal: bool = False) -> Floats:
        count, angles = len(examples), len(examples[0])
        pooled = count > 1 and not ideal
        rows = np.empty((count + pooled, *examples[0].shape), np.float32)
        rows[:count] = examples
        shapes, bars = rows[..., :-_EXTRAS], np.full(len(rows), BAR.ideal)
        if ideal:
            blends = np.tensordot(np.exp((shapes[:, 0] @ shapes[:, 0].T - 1) / BAR.kindred), shapes, 1)
            shapes[:] = blends / np.linalg.norm(blends, axis=-1, keepdims=True)
        else:
            bars[:] = BAR.accepted + BAR.many_examples * math.log(count) - BAR.few_examples * (1 - 1 / 3)
        if pooled:
            if angles > 1:
                shapes[1:count] = [_aligned(turns, shapes[0]) for turns in shapes[1:count]]
            total = shapes[:count].sum(0)
            squares = (total * total).sum(1, keepdims=True)
            shapes[-1] = total / np.sqrt(squares)
            bars[-1] = BAR.accepted - BAR.few_examples * (1 / count - 1 / 3)
            agreement = (squares.item(0) - count) / (count * (count - 1))
            bars += BAR.agreement * (max(agreement, BAR.accepted) - BAR.usual_agreement)
        rows[..., -2] = -(bars + BAR.turning * (angles > 1))[:, None]
        rows *= BAR.evidence_per_cosine
        rows[..., -1] = -1
        return rows.reshape(-1, rows.shape[-1])

    def match(self, query: Floats) -> Match:
        return _match(self._rows.dot(query[0]), self._firsts)

    @classmethod
    def match_in_place(cls, symbols: Sequence[Floats], query: Floats) -> Match:
        vector = query[0]
        return _match(np.concatenate([rows.dot(vector) for rows in symbols]), first_rows(list(map(len, symbols))))
