"""The default method: a network, trained on generated ink alone, turns a drawing into a unit vector.

A blurred picture of the ink makes up a small part of that vector. Drawings of one symbol land close together, so
recognising is one product with a table that has a row for each example and one for each symbol's mean. A symbol that
turns has these rows at the 6 angles of a quarter turn, and is tried against the drawing at each of its four.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Box, Floats, Ink
from inkmatch.matching.methods.base import TURNS, Match, Method, first_rows
from inkmatch.matching.methods.maps import COARSE, LAYERS, Trace, blurred, rasterise, traced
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
    agreement: float = 0.18
    """The bar rises by this share of how much more than usual the examples agree, since then the ink should too."""
    ideal: float = 0.772
    """The bar for an ideal drawing."""
    kindred: float = 0.05
    """No hand draws the ideal, so each is blended with its symbol's others: with 1/e of one that is this far off."""
    turning: float = 0.015
    """Raises the bar of a symbol that turns, since wrong ink gets a try at each angle."""
    busy: float = 0.035
    """Raises the bar by this times ln(ink over a circle's): busy ink is often a sketch that resembles a symbol."""
    circle_ink: float = 155
    """The sum of a circle's blurred picture."""


BAR = BarParams()

# After its vector, a description has 1 and the evidence that its business costs. A row has minus its bar and -1 there,
# so that the product of the two is the evidence.
_EXTRAS = 2
_PLAIN_EXTRAS = np.array([1, 0], np.float32)
_NETWORK_SHARE = 1 / math.hypot(1, PICTURE_WEIGHT)
_LENGTH = UNITS + COARSE * COARSE * LAYERS + _EXTRAS
_ANGLES = len(TURNS) // 4
_FIRST_QUARTER = np.exp(1j * np.radians(TURNS[:_ANGLES]))
_STEPS = np.arange(_ANGLES)
_SHIFTED = (np.arange(len(TURNS))[:, None] + _STEPS) % len(TURNS)


def _reordered(turns: int) -> NDArray[np.intp]:
    """Quarter turns of the ink only change the order of its vector."""
    learned, plain, extras = np.split(np.arange(_LENGTH), [UNITS, -_EXTRAS])
    plain = quarter_turned(plain.reshape(COARSE, COARSE, LAYERS), turns, LAYERS // 2)
    return np.concatenate([np.roll(learned, turns * UNITS // 4), plain.ravel(), extras])


_QUARTER_TURNS = np.array([_reordered(turns) for turns in range(4)])
_TURNED_BACK = _QUARTER_TURNS[[0, 3, 2, 1]].T.copy()


def _embedded(path: Trace, box: Box) -> Floats:
    picture = rasterise(path, box)
    learned, plain = network()(picture), blurred(picture)
    ink = float(plain.dot(plain))
    learned *= _NETWORK_SHARE / math.sqrt(learned.dot(learned))
    plain *= _NETWORK_SHARE * PICTURE_WEIGHT / math.sqrt(ink)
    vector = np.concatenate((learned, plain, _PLAIN_EXTRAS))
    if ink > BAR.circle_ink:
        vector[-1] = BAR.busy * BAR.evidence_per_cosine * math.log(ink / BAR.circle_ink)
    return vector


def _through_a_quarter_turn(path: Trace) -> Floats:
    turns = _FIRST_QUARTER[:, None] * path.points
    xs, ys = turns.real, turns.imag
    boxes = zip(*(side.tolist() for side in (xs.min(1), ys.min(1), xs.max(1), ys.max(1))), strict=True)
    return np.array([_embedded(path._replace(points=each), box) for each, box in zip(turns, boxes, strict=True)])


def at_every_angle(description: Floats) -> Floats:
    return description.take(_QUARTER_TURNS, 1).swapaxes(0, 1).reshape(len(TURNS), -1)


def _aligned(description: Floats, first: Floats) -> Floats:
    """Examples of a symbol that turns may themselves be drawn at any angle, so they are turned to fit the first."""
    turns = at_every_angle(description)
    fits = (first @ turns.T)[_STEPS, _SHIFTED].sum(1)
    aligned: Floats = turns[_SHIFTED[fits.argmax()]]
    return aligned


class Rows(NamedTuple):
    """One symbol's part of the table. Angles vary fastest."""

    table: Floats
    turning: bool


def _angle(tries: Floats, firsts: NDArray[np.intp], place: int) -> float:
    own = tries[firsts[place] : firsts[place + 1] if place + 1 < len(firsts) else None]
    row, quarters = divmod(int(own.argmax()), 4)
    return float(TURNS[row % _ANGLES] + 90 * quarters)


def _match(tries: Floats, firsts: NDArray[np.intp]) -> Match:
    return Match(np.maximum.reduceat(tries, firsts), partial(_angle, tries, firsts))


class Learned(Method):
    """A description has a row for each angle."""

    published = False
    rows_for_turning = _ANGLES

    def __init__(self, symbols: Sequence[Rows]) -> None:
        upright, turning = ([rows.table for rows in symbols if rows.turning is kind] for kind in (False, True))
        self._upright = np.concatenate(upright) if upright else np.zeros((0, _LENGTH), np.float32)
        self._turning = np.concatenate(turning) if turning else None
        counts = [len(table) * (4 if turning else 1) for table, turning in symbols]
        self._firsts = first_rows(counts)
        # Where the tries of the two tables belong, to come symbol by symbol.
        self._places = (
            np.repeat([rows.turning for rows in symbols], counts).argsort(kind="stable").argsort(kind="stable")
        )

    @staticmethod
    def describe(ink: Ink, turning: bool) -> Floats:
        path = traced(ink)
        return _through_a_quarter_turn(path) if turning else _embedded(path, ink.bbox)[None]

    @staticmethod
    def gather(examples: Sequence[Floats], ideal: bool = False) -> Rows:
        count, angles = len(examples), len(examples[0])
        pooled = count > 1 and not ideal
        rows = np.zeros((count + pooled, *examples[0].shape), np.float32)
        rows[:count] = examples
        if pooled and angles > 1:
            rows[1:count] = [_aligned(each, examples[0]) for each in examples[1:]]
        shapes, bars = rows[..., :-_EXTRAS], np.full(len(rows), BAR.ideal)
        if ideal:
            blends = np.tensordot(np.exp((shapes[:, 0] @ shapes[:, 0].T - 1) / BAR.kindred), shapes, 1)
            shapes[:] = blends / np.linalg.norm(blends, axis=-1, keepdims=True)
        else:
            bars[:] = BAR.accepted + BAR.many_examples * math.log(count) - BAR.few_examples * (1 - 1 / 3)
        if pooled:
            total = shapes[:count].sum(0)
            squares = (total * total).sum(1, keepdims=True)
            shapes[-1] = total / np.sqrt(squares)
            bars[-1] = BAR.accepted - BAR.few_examples * (1 / count - 1 / 3)
            agreement = (squares.item(0) - count) / (count * (count - 1))
            bars += BAR.agreement * (max(agreement, BAR.accepted) - BAR.usual_agreement)
        rows[..., -2] = -(bars + BAR.turning * (angles > 1))[:, None]
        rows *= BAR.evidence_per_cosine
        rows[..., -1] = -1
        return Rows(rows.reshape(-1, _LENGTH), angles > 1)

    def match(self, query: Floats) -> Match:
        tries = self._upright.dot(query[0])
        if self._turning is not None:
            tries = np.concatenate([tries, self._turning.dot(query[0].take(_TURNED_BACK)).ravel()]).take(self._places)
        return _match(tries, self._firsts)

    @classmethod
    def match_in_place(cls, symbols: Sequence[Rows], query: Floats) -> Match:
        upright, turned = query[0], query[0].take(_TURNED_BACK)
        tries = [table.dot(turned).ravel() if turning else table.dot(upright) for table, turning in symbols]
        return _match(np.concatenate(tries), first_rows(list(map(len, tries))))
