"""The newest strokes of a sketch, and how each lies to its neighbours."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import LEAST_LENGTH, Floats, Positions
from inkmatch.ink.spacing import side
from inkmatch.ink.strokes import Stroke

# What a page remembers: a full whiteboard, in a few megabytes. The results for older ink are final.
MOST_STROKES, MOST_POINTS = 600, 60_000
# A stroke is compared with this many of those just before it, and this many of the nearest. That bounds the work.
RECENT, NEAREST = 7, 12


class Contact(NamedTuple):
    """Distances from one stroke to another's ink."""

    gap: float
    first: float
    """From its first point."""
    last: float
    farthest: float
    tips: float
    """Between the nearest ends of the two."""


APART = Contact(*[math.inf] * 5)


class Mark:
    """A stroke on the page. Marks name each other by number, so that a forgotten one is freed."""

    def __init__(self, stroke: Stroke, number: int) -> None:
        self.stroke, self.number = stroke, number
        self.box = stroke.bbox
        self.size = side(self.box)
        self.outline = stroke.outline
        self.length = float(np.abs(np.diff(self.outline)).sum())
        self.ends = complex(self.outline[0]), complex(self.outline[-1])
        self.earlier: dict[int, tuple[Contact, Contact]] = {}
        """For each neighbour that was there first: from this stroke to it, and back."""
        self.later: list[int] = []
        self.sealed = False
        """Whether its result is final."""

    def to(self, other: "Mark") -> Contact:
        if other.number < self.number:
            return self.earlier.get(other.number, (APART, APART))[0]
        return other.earlier.get(self.number, (APART, APART))[1]


class Page:
    def __init__(self) -> None:
        self.marks: dict[int, Mark] = {}
        """By number, oldest first."""
        self._next = 0
        self._points = 0
        self._boxes = np.full((4, MOST_STROKES + 1), np.inf)  # a ring, with a column for each mark

    def measure(self, stroke: Stroke) -> Mark:
        """The mark that this stroke would be. The page stays as it is."""
        mark = Mark(stroke, self._next)
        if others := self._around(mark):
            ours, theirs = mark.outline[None], np.array([other.outline for other in others])
            there, back = _distances(ours, theirs), _distances(theirs, ours)
            gaps = np.minimum(there.min(1), back.min(1))
            tips = np.abs(theirs[:, [0, -1], None] - np.array(mark.ends)).min((1, 2))
            sides = (np.array([gaps, d[:, 0], d[:, -1], d.max(1), tips]).T.tolist() for d in (there, back))
            for other, a, b in zip(others, *sides, strict=True):
                mark.earlier[other.number] = Contact(*a), Contact(*b)
        return mark

    def add(self, mark: Mark) -> None:
        self.marks[mark.number] = mark
        self._next = mark.number + 1
        self._points += len(mark.stroke.points)
        self._boxes[:, mark.number % (MOST_STROKES + 1)] = mark.box
        for number in mark.earlier:
            later = self.marks[number].later
            later[:] = *later[-2 * NEAREST :], mark.number

    def remove(self, mark: Mark) -> None:
        """Forget the oldest mark or the newest."""
        del self.marks[mark.number]
        self._points -= len(mark.stroke.points)
        self._boxes[:, mark.number % (MOST_STROKES + 1)] = np.inf
        if mark.number == self._next - 1:
            self._next -= 1
            for other in self.neighbours(mark):
                other.later.pop()

    @property
    def overfull(self) -> bool:
        return len(self.marks) > MOST_STROKES or self._points > MOST_POINTS

    def before(self, mark: Mark, count: int) -> list[Mark]:
        """The marks drawn just before this one, newest first."""
        return [self.marks[n] for n in range(mark.number - 1, mark.number - 1 - count, -1) if n in self.marks]

    def neighbours(self, mark: Mark) -> Iterator[Mark]:
        return (self.marks[number] for number in (*mark.earlier, *mark.later) if number in self.marks)

    def _around(self, mark: Mark) -> list[Mark]:
        recent = list(islice(reversed(self.marks.values()), RECENT))
        if len(recent) == len(self.marks):
            return recent
        numbers = np.arange(next(iter(self.marks)), recent[-1].number)
        x0, y0, x1, y1 = self._boxes[:, numbers % (MOST_STROKES + 1)]
        # By its ends, or the text in a large shape would crowd out what the shape is joined to.
        gaps = np.minimum(
            *(np.maximum.reduce([x0 - p.real, p.real - x1, y0 - p.imag, p.imag - y1]) for p in mark.ends)
        ).clip(min=0)
        nearest = numbers[np.lexsort((-numbers, gaps))[:NEAREST]]
        return recent + [self.marks[number] for number in nearest.tolist()]


def _distances(points: Positions, lines: Positions) -> Floats:
    """From each point of a row to the polyline in the same row. A single row stands for all."""
    starts, steps = lines[:, None, :-1], np.diff(lines)[:, None]
    offsets = points[:, :, None] - starts
    lengths = np.abs(steps)
    turned = offsets * (steps.conj() / np.maximum(lengths, LEAST_LENGTH) + (lengths < LEAST_LENGTH))
    beyond = turned.real - turned.real.clip(0, lengths)
    return np.asarray(np.sqrt((beyond * beyond + turned.imag * turned.imag).min(2)))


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
