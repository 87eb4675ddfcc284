"""The newest strokes of a sketch, and how each lies to its neighbours."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import LEAST_LENGTH, Box, Floats, Positions
from inkmatch.ink.spacing import side
from inkmatch.ink.strokes import Stroke

# What a page remembers: a full whiteboard, in a few megabytes. The results for older ink are final.
MOST_STROKES, MOST_POINTS = 600, 60_000
# A stroke is compared with this many of those just before it, and this many of the nearest. That bounds the work.
RECENT, NEAREST = 7, 8
# Large strokes meet less exactly than small ones, so one counts as nearer by this share of its size.
SLACK = 0.2
# The next letter begins within this many strokes, and a capital is at most this many times as tall as a small one.
LETTER_STROKES, LETTER_HEIGHTS = 3, 3.5


class Contact(NamedTuple):
    """Distances from one stroke to another's ink."""

    gap: float
    tips: float
    """Between the nearest ends of the two."""
    first: float
    """From its first point."""
    last: float
    along: Floats | None
    """From each point of its outline."""


APART = Contact(math.inf, math.inf, math.inf, math.inf, None)


class Mark:
    """A stroke on the page. Marks name each other by number, so that a forgotten one is freed."""

    def __init__(self, stroke: Stroke, number: int) -> None:
        self.stroke, self.number = stroke, number
        self.box = stroke.bbox
        self.size, self.height = side(self.box), self.box[3] - self.box[1]
        self.length = float(np.abs(np.diff(stroke.outline)).sum())
        self.ends = complex(stroke.outline[0]), complex(stroke.outline[-1])
        self.curled = self.length > 1.5 * self.size
        """As most letters are, and few wires."""
        self.contacts: dict[int, Contact] = {}
        """With each neighbour."""
        self.word_neighbours: set[int] = set()
        """The strokes that it would make a word with, if it were writing."""
        self.sealed = False
        """Whether its result is final."""

    def to(self, other: "Mark") -> Contact:
        return self.contacts.get(other.number, APART)


class Page:
    def __init__(self) -> None:
        self.marks: dict[int, Mark] = {}
        """By number, oldest first."""
        self._next = 0
        self._points = 0
        # A ring, with a column for each mark.
        self._boxes = np.full((4, MOST_STROKES + 1), np.nan)
        self._numbers = np.zeros(MOST_STROKES + 1, int)

    @property
    def overfull(self) -> bool:
        return self._next - next(iter(self.marks), self._next) > MOST_STROKES or self._points > MOST_POINTS

    def add(self, stroke: Stroke) -> Mark:
        mark = Mark(stroke, self._next)
        _measure_contacts(mark, list(dict.fromkeys([*self.before(mark, RECENT), *self._nearest(mark)])))
        for other in self.before(mark, LETTER_STROKES):
            if _side_by_side(mark, other):
                mark.word_neighbours.add(other.number)
                other.word_neighbours.add(mark.number)
        self.marks[mark.number] = mark
        self._next += 1
        self._points += stroke.raw_points
        place = mark.number % len(self._numbers)
        self._boxes[:, place], self._numbers[place] = mark.box, mark.number
        return mark

    def remove(self, mark: Mark) -> None:
        for other in self.neighbours(mark):
            other.contacts.pop(mark.number, None)
            other.word_neighbours.discard(mark.number)
        del self.marks[mark.number]
        self._next -= mark.number == self._next - 1
        self._points -= mark.stroke.raw_points
        self._boxes[:, mark.number % len(self._numbers)] = np.nan

    def before(self, mark: Mark, count: int) -> list[Mark]:
        """The marks drawn just before this one, newest first."""
        return [self.marks[n] for n in range(mark.number - 1, mark.number - 1 - count, -1) if n in self.marks]

    def neighbours(self, mark: Mark) -> list[Mark]:
        return [self.marks[number] for number in mark.contacts]

    def within(self, box: Box) -> list[Mark]:
        x0, y0, x1, y1 = self._boxes
        inside = (x0 > box[0]) & (y0 > box[1]) & (x1 < box[2]) & (y1 < box[3])
        return [self.marks[number] for number in sorted(self._numbers[inside].tolist())]

    def _nearest(self, mark: Mark) -> list[Mark]:
        """To its ends, or the text in a large shape would crowd out what the shape is joined to."""
        older = np.flatnonzero((self._numbers < mark.number - RECENT) & ~np.isnan(self._boxes[0]))
        (x0, y0, x1, y1), numbers = self._boxes[:, older], self._numbers[older]
        a, b = (np.maximum.reduce([x0 - p.real, p.real - x1, y0 - p.imag, p.imag - y1]) for p in mark.ends)
        gaps = np.minimum(a, b).clip(min=0) - SLACK * np.minimum(mark.size, np.maximum(x1 - x0, y1 - y0))
        nearest = numbers[np.lexsort((-numbers, gaps))[:NEAREST]]
        return [self.marks[number] for number in nearest.tolist()]


def _measure_contacts(mark: Mark, others: Sequence[Mark]) -> None:
    """Measure the contacts between a new mark and these."""
    if not others:
        return
    # In units of the ink itself, where single precision is enough.
    unit = max(LEAST_LENGTH, mark.size, *(other.size for other in others))
    offsets = np.array([each.stroke.outline for each in (mark, *others)]) - mark.ends[0]
    outlines: Positions = (offsets.view(float) / unit).clip(-1e6, 1e6).astype(np.float32).view(np.complex64)
    ours, theirs = outlines[:1], outlines[1:]
    there, back = (unit * each.astype(float) for each in (_distances(ours, theirs), _distances(theirs, ours)))
    gaps = np.minimum(there.min(1), back.min(1)).tolist()
    for other, gap, to, fro in zip(others, gaps, there, back, strict=True):
        tips = min([abs(a - b) for a in mark.ends for b in other.ends])
        mark.contacts[other.number] = Contact(gap, tips, to.item(0), to.item(-1), to)
        other.contacts[mark.number] = Contact(gap, tips, fro.item(0), fro.item(-1), fro)


def _distances(points: Positions, lines: Positions) -> Floats:
    """From each point of a row to the polyline in the same row. A single row stands for all."""
    starts, steps = lines[:, :-1, None], np.diff(lines)[:, :, None]
    lengths = np.abs(steps)
    turned = (points[:, None] - starts) * np.exp(-1j * np.angle(steps))
    beyond = turned.real - np.minimum(np.maximum(turned.real, 0), lengths)
    return np.asarray(np.sqrt((beyond * beyond + turned.imag * turned.imag).min(1)))


def _side_by_side(a: Mark, b: Mark) -> bool:
    """Whether two strokes lie as letters do: of much the same height, close together and on one level."""
    low, high = sorted((a.height, b.height))
    if high > LETTER_HEIGHTS * min(a.size, b.size) or a.to(b).gap > high:
        return False
    if any(mark.size > 2 * high and not mark.curled for mark in (a, b)):
        return False
    return min(a.box[3], b.box[3]) - max(a.box[1], b.box[1]) > 0.4 * low
