"""How well some strokes hang together, from how they lie and when they were drawn, whatever they resemble."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import Box
from inkmatch.ink.spacing import side
from inkmatch.streaming.sketch.page import Mark


@dataclass(frozen=True)
class CohesionParams:
    """Evidence is in log-odds, and a share is of the size of the whole."""

    joined: float = 2.0
    """For a stroke that runs along the rest or closes it: wires and letters seldom do so by chance."""
    leg: float = 2.2
    """For one that carries a connector on. It is half as much unless they were drawn in turn."""
    most_legs: float = 3.5
    """For a whole connector, or it would run on round the sides of the shape that it leaves."""
    stub: float = -0.5
    """For one that heads straight away, as a wire does. A symbol's own lead makes up for it by the likeness."""
    touch_up: float = 1.1
    """For one that stays on the rest."""
    dot: float = 0.4
    """For a dot on the rest, which may also be the false start of a wire."""
    redrawn: float = 7.0
    """For one that goes over all the rest: more than any likeness, so that a shape drawn twice is one shape."""
    late: float = 0.4
    """Against each interruption. It is small since few strokes that fit so well are there by chance."""
    early: float = 1.5
    """Against each small stroke that was there long before the rest: a detail comes after what it is a detail of."""
    letter: float = 1.0
    """Against a small stroke, for each of up to two others outside that it makes a word with."""
    apart: float = 8.0
    """Against the widest gap, for each share of it beyond `close_share`."""
    on_share: float = 0.07
    """A hand that goes over a line again keeps this close to it."""
    close_share: float = 0.15
    small_share: float = 0.3
    """A smaller stroke may be a letter."""
    full_share: float = 0.5
    """A shorter stroke counts for less, in proportion."""


COHESION = CohesionParams()


class Cohesion(NamedTuple):
    """The evidence that some strokes are one thing."""

    symbol: float
    connector: float
    """A stroke that carries on from the end of another is more of a connector, but the wire on a symbol's lead."""


def widest_gap(marks: Sequence[Mark]) -> float:
    """The longest jump that it takes to get from any of these strokes to any other."""
    first, *rest = marks
    gaps = {mark: first.to(mark).gap for mark in rest}
    widest = 0.0
    while gaps:
        nearest = min(gaps, key=gaps.__getitem__)
        widest = max(widest, gaps.pop(nearest))
        gaps = {mark: min(gap, nearest.to(mark).gap) for mark, gap in gaps.items()}
    return widest


def breaks(marks: Sequence[Mark]) -> list[int]:
    """The places of the strokes before which the pen was busy with something else."""
    return [place for place, (a, b) in enumerate(pairwise(marks), 1) if b.number > a.number + 1]


def cohesion(marks: Sequence[Mark], box: Box, gap: float) -> Cohesion:
    """Of these strokes, oldest first. `gap` is their widest."""
    body, size = max(marks, key=lambda mark: mark.length), side(box) or 1
    places = breaks(marks)
    first_large = next((place for place, mark in enumerate(marks) if mark.size >= COHESION.small_share * size), 0)
    early = max((place for place in places if place <= first_large), default=0)
    parts = [_belonging(mark, body, marks, size, leeway(box)) for mark in marks[early:] if mark is not body]
    legs = min(COHESION.most_legs, sum([part.connector for part in parts]))
    costs = (
        COHESION.late * len(places)
        + COHESION.early * early
        + COHESION.apart * max(0, gap / size - COHESION.close_share)
    )
    return Cohesion(sum([part.symbol for part in parts]) - costs, legs - costs)


def strays(marks: Sequence[Mark], size: float) -> float:
    """The evidence that some of these belong to a word. It changes as the word goes on."""
    small = [mark for mark in marks if mark.word_neighbours and mark.size < COHESION.small_share * size]
    numbers = {mark.number for mark in marks} if small else set()
    return COHESION.letter * sum(min(2, len(mark.word_neighbours - numbers)) for mark in small)


def _belonging(mark: Mark, body: Mark, marks: Sequence[Mark], size: float, near: float) -> Cohesion:
    others = [other for other in marks if other.number in mark.contacts]
    away = _away(mark, others)
    farthest = max(away)
    if farthest < near:
        if mark.length > 3 * farthest:  # it runs along the rest, and not across
            again = mark.length > 0.8 * body.length and retraces(body, [mark], 2 * near)
            return Cohesion(*[COHESION.redrawn if again else COHESION.touch_up] * 2)
        if mark.length < near and min(away) < near / 3:
            return Cohesion(COHESION.dot, COHESION.dot)
    # 1 for a stroke that spends nearly all its length getting away.
    leaving = min(1, (farthest - min(away)) / (0.9 * mark.length or 1)) ** 2
    evidence = (1 - leaving) * COHESION.joined * min(
        1, mark.length / (COHESION.full_share * size)
    ) + leaving * COHESION.stub
    before = _carried_on(mark, others, marks) if leaving > 0.15 and not mark.curled else None
    return Cohesion(evidence, COHESION.leg / min(2, abs(before.number - mark.number)) if before else evidence)


def leeway(box: Box) -> float:
    """How far a touch-up may stray. It is less in a flat shape, whose caption lies close to its sides."""
    short = min(box[2] - box[0], box[3] - box[1])
    return COHESION.on_share * min(side(box), max(1.5 * short, side(box) / 2))


def retraces(mark: Mark, marks: Sequence[Mark], near: float) -> bool:
    """Whether a stroke stays on these others."""
    return max(_away(mark, marks)) < near


def _away(mark: Mark, others: Sequence[Mark]) -> list[float]:
    """From each point of a stroke to the nearest of the others."""
    alongs = [along for other in others if (along := mark.to(other).along) is not None]
    return list(reduce(np.minimum, alongs).tolist()) if alongs else [math.inf]


def _carried_on(mark: Mark, others: Sequence[Mark], marks: Sequence[Mark]) -> Mark | None:
    """A stroke that meets this one end to end, where nothing else is."""
    for other in others:
        back = other.to(mark)
        near = COHESION.close_share * min(max(mark.size, other.size), 2 * min(mark.size, other.size))
        if back.tips < near and abs(other.ends[0] - other.ends[1]) > other.size / 2:
            thirds = (other.to(third) for third in marks if third is not mark)
            if all((third.first if back.first < back.last else third.last) > 2 * near for third in thirds):
                return other
    return None
