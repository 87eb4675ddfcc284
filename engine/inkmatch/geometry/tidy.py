"""Makes fitted corners and paths what the hand meant: level, square, regular, straight."""

import cmath
import math
from itertools import pairwise

import numpy as np

from inkmatch.geometry.rings import Side, corners_of, sides_of
from inkmatch.geometry.samples import Samples, distance, simplified, unit
from inkmatch.ink.drawing import Positions

# Hands miss level by this much. A tilt that is meant is larger.
NEARLY_LEVEL = math.radians(5)
# They do worse on one leg of an elbow or one side of a polygon, where the rest shows what was meant.
ROUGHLY_LEVEL = math.radians(9)
# A polygon whose corners are this close to a regular one's, as a share of its radius, is regular. Any three
# corners are nearer to it than five or six, so for a triangle it says less.
NEARLY_REGULAR = {3: 0.035, 5: 0.07, 6: 0.07}
# A leg that strays from its chord by less than this share of it is straight.
NEARLY_STRAIGHT = 0.06
# A path has a corner where it turns by this much within a short way.
CORNER = math.radians(55)
# Enough for a half circle to look smooth.
CURVE_STEPS = 24


def tilt(way: complex) -> float:
    """From the nearest of level and upright, in radians."""
    return cmath.phase(way**4) / 4


def levelled(way: complex, within: float = NEARLY_LEVEL) -> complex:
    if abs(tilt(way)) > within:
        return unit(way)
    return complex(round(unit(way).real), round(unit(way).imag))


def spans(corners: list[complex]) -> tuple[complex, complex]:
    """The means of a quadrilateral's two pairs of opposite sides."""
    a, b, c, d = corners
    return (b - a + c - d) / 2, (c - b + d - a) / 2


def box_axis(corners: list[complex]) -> complex:
    """The way of a quadrilateral's first side, were it a rectangle. Long sides say more of that than short ones."""
    u, v = spans(corners)
    return unit(u * abs(u) - 1j * v * abs(v))


def diamond_axis(corners: list[complex]) -> complex:
    """The way of a quadrilateral's first diagonal, were the two at right angles."""
    a, b, c, d = corners
    return unit((c - a) * abs(c - a) - 1j * (d - b) * abs(d - b))


def _along(corners: list[complex], u: complex, v: complex) -> list[complex]:
    """The parallelogram whose sides go these ways, through the middles of the quadrilateral's."""
    return corners_of([Side(side.middle, way) for side, way in zip(sides_of(corners), (u, v, -u, -v), strict=True)])


def rectangle(corners: list[complex]) -> list[complex]:
    axis = levelled(box_axis(corners))
    return _along(corners, axis, 1j * axis)


def parallelogram(corners: list[complex]) -> list[complex]:
    u, v = spans(corners)
    if abs(tilt(u)) < abs(tilt(v)):
        return _along(corners, levelled(u), unit(v))
    return _along(corners, unit(u), levelled(v))


def diamond(corners: list[complex]) -> list[complex]:
    a, b, c, d = corners
    centre, axis = sum(corners) / 4, levelled(diamond_axis(corners))
    u, v = axis * ((c - a) / axis).real / 2, 1j * axis * ((d - b) / axis).imag / 2
    return [centre - u, centre - v, centre + u, centre + v]


def polygon(corners: list[complex]) -> list[complex]:
    """A triangle, pentagon or hexagon: regular if it nearly is, and else with level sides and right angles mended."""
    count, centre = len(corners), sum(corners) / len(corners)
    spokes = [cmath.rect(1, math.tau * i / count) for i in range(count)]
    radius = sum(corner / spoke for corner, spoke in zip(corners, spokes, strict=True)) / count
    regular = [centre + radius * spoke for spoke in spokes]
    slack = NEARLY_REGULAR[count] * abs(radius) * math.sqrt(count)
    if _apart(corners, regular) < slack:
        ways = [side.way for side in sides_of(regular)]
        # It stands on a side sooner than it has an upright one.
        base = min(ways, key=lambda way: abs(tilt(way)) * (1 if abs(way.real) > abs(way.imag) else 2))
        return [centre + (corner - centre) * levelled(base) / base for corner in regular]
    if count == 6:
        balanced = [centre + (corner - corners[i - 3]) / 2 for i, corner in enumerate(corners)]
        corners = balanced if _apart(corners, balanced) < slack else corners
    sides = [
        Side(side.middle, levelled(side.way, NEARLY_LEVEL if count == 3 else ROUGHLY_LEVEL))
        for side in sides_of(corners)
    ]
    for index, (middle, way) in enumerate(sides):
        for neighbour in (sides[index - 1].way, sides[(index + 1) % count].way):
            if tilt(way) and abs((way / neighbour).real) < math.sin(NEARLY_LEVEL):
                sides[index] = Side(middle, neighbour * levelled(way / neighbour))
    return corners_of(sides)


def _apart(ours: list[complex], theirs: list[complex]) -> float:
    return math.hypot(*(abs(a - b) for a, b in zip(ours, theirs, strict=True)))


def line(samples: Samples) -> list[complex]:
    """The straight line that the ink lies along, in the direction of its longest stroke."""
    points = samples.points
    centre = complex(points.mean())
    way = unit(cmath.sqrt(complex(((points - centre) ** 2).sum())))
    along = ((points - centre) / way).real
    ends = [centre + levelled(way) * float(place) for place in (along.min(), along.max())]
    longest = samples.lengths.index(max(samples.lengths))
    return ends if along[samples.bounds[longest]] <= along[samples.bounds[longest + 1] - 1] else ends[::-1]


def path(points: list[complex]) -> list[complex]:
    """With its corners kept, and each leg between them straight or else a smooth curve."""
    coarse = simplified(points, 0.035)
    corners = [
        b
        for a, b, c in zip(coarse, coarse[1:], coarse[2:], strict=False)
        if abs(cmath.phase((c - b) * (b - a).conjugate())) > CORNER
    ]
    cuts = [0, *map(points.index, corners), len(points) - 1]
    tidied = points[:1]
    for first, last in pairwise(cuts):
        leg = points[first : last + 1] or points[last : last + 1]
        start, end = tidied[-1], leg[-1]
        if max(distance(point, [leg[0], end]) for point in leg) > max(0.02, NEARLY_STRAIGHT * abs(end - start)):
            tidied += _smoothed([start, *leg[1:]])[1:]
            continue
        way = levelled(end - start, ROUGHLY_LEVEL if corners else NEARLY_LEVEL)
        miss = 1j * way * ((end - start) / way).imag / 2
        tidied[-1:] = start + miss, end - miss
    return tidied


def _smoothed(leg: list[complex]) -> list[complex]:
    def blurred(curve: Positions) -> Positions:
        curve = curve.copy()
        for _ in range(6):
            curve[1:-1] = (curve[:-2] + 2 * curve[1:-1] + curve[2:]) / 4
        return curve

    rough = Samples(np.array(leg), [0, len(leg)], CURVE_STEPS).points
    # Blurring shrinks a curve too. What it took, blurred in turn, puts that back.
    return [complex(point) for point in blurred(2 * rough - blurred(rough))]
