"""Ink as a few evenly spaced points in a frame of its own, which every fit starts from."""

import cmath
import math
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from inkmatch.ink.drawing import Ink, Positions

# Enough to see a small head on a long arrow. More would follow the pen's jitter, and cost time.
COUNT = 100
# Even a dot gets this many, so that no stroke goes unseen, and a small arrowhead keeps its point.
LEAST_PER_STROKE = 7
# A figure is never stretched more than this to make it round: beyond it, it is a line gone over twice.
MOST_STRETCH = 40


@dataclass(frozen=True)
class Frame:
    """An affine map from the page, in which a figure lies around 0 and is about as wide as it is long."""

    centre: complex
    squeeze: complex
    scale: float

    @property
    def stretch(self) -> float:
        return (1 + abs(self.squeeze)) / (1 - abs(self.squeeze))

    @property
    def axis(self) -> complex:
        """The way in which the figure is longest."""
        return cmath.rect(1, cmath.phase(self.squeeze) / 2)

    def inward(self, places: Positions) -> Positions:
        moved = (places - self.centre) * (1 / self.scale)
        return moved - self.squeeze * moved.conj()

    def outward(self, place: complex) -> complex:
        return self.centre + self.scale * (place + self.squeeze * place.conjugate()) / (1 - abs(self.squeeze) ** 2)


def scaled(ink: Ink) -> Positions:
    """From the ink's first point and in units of its extent, as all fits are."""
    return np.asarray((ink.positions - ink.positions[0]) * (1 / (ink.extent or 1)))


class Samples:
    """Stroke i is points[bounds[i] : bounds[i + 1]], from its very start to its very end."""

    def __init__(self, positions: Positions, bounds: list[int], count: int = COUNT) -> None:
        travelled = np.zeros(len(positions))
        steps = np.abs(positions[1:] - positions[:-1])
        steps.cumsum(out=travelled[1:])
        spans = [(travelled.item(start), travelled.item(end - 1)) for start, end in pairwise(bounds)]
        self.lengths = [end - start for start, end in spans]
        self.length = sum(self.lengths)
        share = count / (self.length or 1)
        counts = [max(LEAST_PER_STROKE, round(length * share) + 1) for length in self.lengths]
        marks = [
            np.arange(n) * ((end - start) / (n - 1)) + start for (start, end), n in zip(spans, counts, strict=True)
        ]
        self.points: Positions = np.interp(np.concatenate(marks), travelled, positions)
        self.bounds = [0, *accumulate(counts)]

    @classmethod
    def of(cls, ink: Ink) -> "Samples":
        return cls(scaled(ink), ink.bounds)

    def strokes(self) -> list[list[complex]]:
        points = self.points.tolist()
        return [points[start:end] for start, end in pairwise(self.bounds)]

    def frame(self) -> Frame:
        """The frame in which the points spread alike in all directions, at a radius of about 1."""
        count = len(self.points)
        centre = complex(self.points.sum()) / count
        moved = self.points - centre
        spread, lean = float(np.vdot(moved, moved).real) / count, complex(moved @ moved) / count
        if spread < 1e-12:
            return Frame(centre, 0, 1)
        squeeze = lean / (spread + math.sqrt(max(0, spread**2 - abs(lean) ** 2)))
        squeeze /= max(1, abs(squeeze) * (MOST_STRETCH + 1) / (MOST_STRETCH - 1))
        squeezed = spread * (1 + abs(squeeze) ** 2) - 2 * (squeeze * lean.conjugate()).real
        return Frame(centre, squeeze, math.sqrt(squeezed))


def unit(vector: complex) -> complex:
    return vector / abs(vector) if abs(vector) > 1e-12 else 1


def length_of(path: list[complex]) -> float:
    return sum([abs(b - a) for a, b in pairwise(path)])


def simplified(path: list[complex], tolerance: float) -> list[complex]:
    """The points of the path that keep all others within `tolerance` of it (Ramer, Douglas and Peucker)."""
    kept, pending = [path[0]], [(0, len(path) - 1)]
    while pending:
        first, last = pending.pop()
        start = path[first]
        reach, back = abs(path[last] - start), unit(path[last] - start).conjugate()
        worst, cut = tolerance, 0
        for index in range(first + 1, last):
            place = (path[index] - start) * back
            gap = abs(place) if place.real < 0 else abs(place - reach) if place.real > reach else abs(place.imag)
            if gap > worst:
                worst, cut = gap, index
        if cut:
            pending += (cut, last), (first, cut)
        else:
            kept.append(path[last])
    return kept


def distance(point: complex, path: list[complex]) -> float:
    least = abs(point - path[0])
    for start, end in pairwise(path):
        if start != end:
            share = ((point - start) / (end - start)).real
            if share > 0:
                least = min(least, abs(point - end if share > 1 else point - start - share * (end - start)))
    return least
