"""Fits closed figures to ink: an ellipse, a polygon, a box with round corners.

Points are taken in the order of their bearing from the centre, so the number, order and direction of strokes don't
matter, and in a frame where the figure is as wide as it is long, so neither do its proportions.
"""

import cmath
import math
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkmatch.geometry.samples import Frame, Samples, scaled, unit
from inkmatch.ink.drawing import Floats, Ink, Positions

# Corners are first sought among this many places around the ring.
PLACES = 36
# Ink this far off, in radii, counts half in a fit: beyond it are hooks and tails.
OUTLYING = 0.12
# Ink that runs on past a corner is only this share as far off as ink beside a side.
OVERSHOOT = 0.3
# A figure is thin from this stretch on, which a box of 4 to 1 has.
THIN = 2.7
# The radii of corners that are tried for a box, as shares of the most that it has room for.
_ROUNDINGS = np.linspace(0, 1, 9)[:, None]
_BACKWARDS = np.where(np.triu(np.ones((PLACES + 1, PLACES + 1)), 1), 0, np.inf).T


class Side(NamedTuple):
    middle: complex
    way: complex
    """A unit vector, clockwise around the figure."""


class Oval(NamedTuple):
    centre: complex
    radii: tuple[float, float]
    """The longer first."""
    axis: complex
    gaps: Floats
    """How far each of the ring's points is from the figure, in radii."""


class Cornered(NamedTuple):
    corners: list[complex]
    gaps: Floats
    turns: list[float]
    """At each corner, in radians and in the ring's frame."""
    shortest: float
    """The shortest side, in radii."""
    covered: float
    """The least share of any side that has ink."""
    bulge: float
    """How much the ink curves along the middles of the sides: 0 if they are straight, and 1 on a circle."""


class RoundBox(NamedTuple):
    centre: complex
    half: complex
    """Half its width and half its height."""
    axis: complex
    rounding: float
    gaps: Floats


def corners_of(sides: list[Side]) -> list[complex]:
    """Where each side meets the one before it, or between their middles if they are about parallel."""
    corners = []
    for (a, u), (b, v) in zip(sides[-1:] + sides, sides, strict=False):
        sine = (v * u.conjugate()).imag
        corners.append(a + u * ((v * (b - a).conjugate()).imag / sine) if abs(sine) > 0.02 else (a + b) / 2)
    return corners


def sides_of(corners: list[complex]) -> list[Side]:
    return [Side((a + b) / 2, unit(b - a)) for a, b in pairwise(corners + corners[:1])]


def _side(weight: float, total: complex, squares: complex) -> Side:
    """The line nearest to points with these sums."""
    middle = total / weight
    way = unit(cmath.sqrt(squares - total * middle))
    return Side(middle, way if (way * middle.conjugate()).imag > 0 else -way)


class Ring:
    """Ink around a centre."""

    def __init__(self, ink: Ink, frame: Frame) -> None:
        self.frame = frame
        # Sampled afresh, or the ends of a thin figure would have next to no points.
        samples = Samples(frame.inward(scaled(ink)), ink.bounds, 2 * PLACES)
        self.points, self.bounds = samples.points, samples.bounds
        self.moves = np.empty_like(self.points)
        """The pen's way through each point, as long as the ink that the point stands for."""
        self.moves[1:-1] = (self.points[2:] - self.points[:-2]) * 0.5
        for start, end in pairwise(self.bounds):
            self.moves[start] = (self.points[start + 1] - self.points[start]) / 2
            self.moves[end - 1] = (self.points[end - 1] - self.points[end - 2]) / 2
        self.weights: Floats = np.abs(self.moves) + 1e-9
        self.total = float(self.weights.sum())
        self._leeway = self._leeway_for(self.moves / self.weights)
        self.bearings: Floats = np.arctan2(self.points.imag, self.points.real)
        self.order = self.bearings.argsort()

    def _leeway_for(self, ways: Positions) -> Floats:
        """A hand's wobble is stretched with a thin figure, but only along its long sides. Gaps are divided by this."""
        extra = max(1, self.frame.stretch / THIN) ** 0.7 - 1
        return np.asarray(1 + extra * (ways * self.frame.axis.conjugate()).real ** 2)

    def openings(self) -> Floats:
        """The angles between neighbouring points, in radians."""
        bearings = self.bearings[self.order]
        return np.concatenate([bearings[1:], bearings[:1] + math.tau]) - bearings

    def mean(self, values: Floats) -> float:
        return float(values @ self.weights) / self.total

    def oval(self) -> Oval:
        x, y = self.points.real, self.points.imag
        terms = np.array([x * x + y * y, x * x - y * y, 2 * x * y, x, y])
        weights = self.weights
        for _ in range(2):
            weighted = terms * weights
            conic = np.linalg.solve(weighted @ terms.T + 1e-9 * np.eye(5), weighted.sum(1))
            gaps = np.abs(np.sqrt(np.abs(conic @ terms)) - 1)
            weights = self.weights / (1 + (gaps * (1 / OUTLYING)) ** 2)
        size, lean, pull = float(conic[0]), complex(*conic[1:3]), complex(*conic[3:])
        if not size - abs(lean) > 0.1:  # no ellipse, or one far larger than the ink
            size, lean, pull = 1, 0j, 0j
        centre = (lean * pull.conjugate() - size * pull) / (2 * (size**2 - abs(lean) ** 2))
        level, way = 1 - (pull * centre.conjugate()).real / 2, unit(cmath.sqrt(lean))
        on_page = self.frame.outward(centre)
        u = self.frame.outward(centre + way * math.sqrt(level / (size + abs(lean)))) - on_page
        v = self.frame.outward(centre + 1j * way * math.sqrt(level / (size - abs(lean)))) - on_page
        # An ellipse is the sum of two circles run through in opposite senses.
        forth, back = (u - 1j * v) / 2, (u + 1j * v) / 2
        radii = abs(forth) + abs(back), abs(abs(forth) - abs(back))
        return Oval(on_page, radii, unit(cmath.sqrt(forth * back)), gaps / self._leeway)

    @cached_property
    def _divisions(self) -> tuple[Positions, Floats, list[Floats]]:
        """Running sums around the ring, the cost of a side between any two places, and what `_least` has found."""
        # The farthest point of a polygon is a corner.
        first = int(np.abs(self.points)[self.order].argmax())
        order = np.concatenate([self.order[first:], self.order[:first]])
        points, weights = self.points[order], self.weights[order]
        weighted = weights * points
        sums = np.zeros((4, len(points) + 1), complex)
        np.array([weights, weighted, weighted * points, weighted * points.conj()]).cumsum(1, out=sums[:, 1:])
        sums = sums[:, np.arange(PLACES + 1) * len(points) // PLACES]
        total, squares = sums[1:3, :, None] - sums[1:3, None, :]
        weight, spread = sums[::3, :, None].real - sums[::3, None, :].real
        middle = total * (1 / (weight + 1e-12))
        costs = spread - (total * middle.conj()).real - np.abs(squares - total * middle) + _BACKWARDS
        return sums, costs, [costs[:, 0]]

    def _least(self, count: int) -> list[Floats]:
        """The least cost from the start to each place, in one side, two, and up to `count`."""
        _, costs, least = self._divisions
        while len(least) < count:
            least.append((costs + least[-1]).min(1))
        return least[:count]

    def roughness(self, count: int) -> float:
        """The points' root mean square distance, in radii, from the best division into this many straight sides."""
        return math.sqrt(max(0, self._least(count)[-1].item(-1)) / (2 * self.total))

    def faceted(self) -> float:
        """How much the pen keeps to the ways of a regular polygon of seven or eight sides, from 0 to 1."""
        ways = self.moves / self.weights
        seventh = ways**7
        eighth = seventh * ways
        return float(max(abs(seventh @ self.weights), abs(eighth @ self.weights))) / self.total

    def polygon(self, count: int) -> Cornered:
        sums, costs, _ = self._divisions
        cuts = [PLACES]
        for before in reversed(self._least(count - 1)):
            cuts.append(int((costs[cuts[-1]] + before).argmin()))
        at = sums[:3, [0, *reversed(cuts)]]
        sides = [_side(w.real + 1e-12, total, squares) for w, total, squares in (at[:, 1:] - at[:, :-1]).T.tolist()]
        # By its bearing, an overshoot belongs to the next side. Fit again, with each point given to the nearest.
        gaps, _, _ = self._gaps(sides)
        nearest = gaps.min(0)
        weights = (gaps == nearest) * (self.weights / (1 + (nearest * (1 / OUTLYING)) ** 4))
        moments = zip(
            weights.sum(1).tolist(),
            (weights @ self.points).tolist(),
            (weights @ self.points**2).tolist(),
            sides,
            strict=True,
        )
        sides = [_side(weight, total, squares) if weight > 0.1 else side for weight, total, squares, side in moments]
        gaps, along, halves = self._gaps(sides)
        nearest = gaps.min(0)
        mine = gaps == nearest
        ways = np.array([side.way for side in sides])[:, None]
        slopes = self.moves * ways.conj()
        central = along * (mine & (np.abs(along) < 0.7 * halves))
        bends = (central * slopes.imag * np.sign(slopes.real)).sum(1) / (central * central @ self.weights + 1e-9)
        # One short side can seem to bend by any amount, and the long sides of a thin figure say little.
        trust = self._leeway_for(ways[:, 0]) ** -2
        bulge = float(np.minimum(np.maximum(bends, -0.3), 1.2) @ trust / trust.sum())
        covered = float(((mine * np.abs(slopes.real)).sum(1) / (2 * halves[:, 0])).min())
        turns = [cmath.phase(b.way / a.way) for a, b in zip(sides[-1:] + sides, sides, strict=False)]
        corners = [self.frame.outward(corner) for corner in corners_of(sides)]
        return Cornered(corners, nearest / self._leeway, turns, 2 * float(halves.min()), covered, bulge)

    def _gaps(self, sides: list[Side]) -> tuple[Floats, Floats, Floats]:
        """For each side: every point's distance from it and place along it, and half its length."""
        corners = corners_of(sides)
        spans = [
            ((a + b) / 2, side.way.conjugate(), abs(b - a) / 2 + 1e-9)
            for (a, b), side in zip(pairwise(corners + corners[:1]), sides, strict=True)
        ]
        middles, backs, halves = np.array(spans).T[:, :, None]
        places = (self.points - middles) * backs
        beyond = np.maximum(np.abs(places.real) - halves.real, 0)
        return np.abs(places.imag) + OVERSHOOT * beyond, places.real, halves.real

    def round_box(self) -> RoundBox:
        """The box whose corners are rounded to fit; with all the rounding it can have, a stadium."""
        frame = self.frame
        moves = self.moves + frame.squeeze * self.moves.conj()
        # Four times their angle, all four sides go the same way, and the arcs cancel out.
        axis = unit(complex(moves**4 @ (np.abs(moves) + 1e-9) ** -3) ** 0.25)
        places = (self.points + frame.squeeze * self.points.conj()) * (
            frame.scale / (1 - abs(frame.squeeze) ** 2) / axis
        )
        xy = np.array([places.real, places.imag])
        # A side lies where the outermost points do, on the whole.
        ranked, few = np.sort(xy), len(places) // 12
        low, high = ranked[:, few // 2 : few + 1].mean(1), ranked[:, -few - 1 : len(places) - few // 2].mean(1)
        half = (high - low)[:, None] / 2 + 1e-9
        inside = np.abs(xy - (low + high)[:, None] / 2)
        radii = _ROUNDINGS * half.min()
        dx, dy = inside[0] - (half[0] - radii), inside[1] - (half[1] - radii)
        px, py = np.maximum(dx, 0), np.maximum(dy, 0)
        distances = np.abs(np.sqrt(px * px + py * py) + np.minimum(np.maximum(dx, dy), 0) - radii)
        # Into radii, which are longer along the box than across it.
        across = np.where(dx > dy, dx > 0, 0) * np.where(dy > 0, 0.5, 1)
        gaps = distances * (across / half[0] + (1 - across) / half[1])
        best = int((gaps @ self.weights).argmin())
        centre = frame.centre + axis * complex(*(low + high)) / 2
        return RoundBox(centre, complex(*half[:, 0]), axis, radii.item(best), gaps[best] / self._leeway)
