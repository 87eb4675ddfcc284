"""Shapes that differ only in a count, a lean or one side: the near misses that a blurred look lets through."""

import math
from cmath import rect
from random import Random

from training.shapes import TAU, Path, bowed, curve, polyline, rounded, sign

Figure = list[Path]


def _ring(corners: int, phase: float = 0) -> list[complex]:
    return [rect(1, TAU * (i + phase) / corners) for i in range(corners)]


def polygons(rng: Random) -> list[Figure]:
    return [[polyline(_ring(corners), closed=True)] for corners in (3, 4, 5, 6)] + [[curve(_ring(8), closed=True)]]


def crossing_stars(rng: Random) -> list[Figure]:
    woven = [[polyline([_ring(n)[i * step % n] for i in range(n)], closed=True)] for n, step in ((5, 2), (7, 3))]
    return woven + [[polyline(_ring(corners, phase), closed=True) for phase in (0, 0.5)] for corners in (3, 4)]


def outlined_stars(rng: Random) -> list[Figure]:
    inner, sharp = rng.uniform(0.35, 0.55), rng.choice(([True, True], [True, True], [False, True], [True, False]))
    rings = ([node * (inner if i % 2 else 1) for i, node in enumerate(_ring(2 * tips))] for tips in (3, 4, 5, 6, 8))
    return [[Path(ring, sharp * (len(ring) // 2), closed=True)] for ring in rings]


def spokes(rng: Random) -> list[Figure]:
    inner = rng.choice((0, 0, 0.4))
    if rng.random() < 0.5:
        return [[polyline([inner * node, node]) for node in _ring(count)] for count in (3, 4, 5, 6)]
    return [[polyline([node, -node]) for node in _ring(2 * count)[:count]] for count in (2, 3, 4)]


def rungs(rng: Random) -> list[Figure]:
    """Lines in a stack, perhaps on one rail or between two."""
    rails = [polyline([x - 1j, x + 1j]) for x in rng.choice(((), (0,), (-0.7,), (-0.7, 0.7)))]
    reach = rng.choice((1, 0.6))
    heights = ([reach * (2 * i / (count - 1) - 1) for i in range(count)] for count in (2, 3, 4))
    return [[*rails, *(polyline([-0.7 + 1j * y, 0.7 + 1j * y]) for y in ys)] for ys in heights]


def boxes(rng: Random) -> list[Figure]:
    height = rng.choice((1, rng.uniform(0.5, 0.8), rng.uniform(0.2, 0.5), rng.uniform(0.2, 0.5)))
    lean, up = height * rng.uniform(0.4, 0.85), -1j * height

    def box(left: float, right: float) -> Path:
        return polyline([-1 - up - left, -1 + up + left, 1 + up + right, 1 - up - right], closed=True)

    diamond = polyline([-1, up, 1, -up], closed=True)
    leaning = [box(0, 0), box(lean, lean), box(-lean, -lean), box(lean * 0.7, -lean * 0.7)]
    return [[path] for path in (*leaning, rounded(box(0, 0), range(4), 0.47), diamond)]


def angles(rng: Random) -> list[Figure]:
    half, side = math.radians(rng.choice((22, 30, 36, 45))), sign(rng)
    left, right = rect(2, side * half), rect(2, -side * half)
    cup = curve([left, 0.3 * left.real + 0.85j * left.imag, 0j, 0.3 * right.real + 0.85j * right.imag, right])
    short = rng.uniform(0.3, 0.5)
    arms = ((1, 1), (short, 1), (1, short))
    return [[polyline([left * a, 0j, right * b])] for a, b in arms] + [
        [cup],
        [polyline([left, 0j, right], closed=True)],
    ]


def shields(rng: Random) -> list[Figure]:
    """An outline with a back that is straight, hollow or round, and a front that is pointed, round or flat."""
    height, hollow = rng.uniform(0.6, 1.2), rng.uniform(0.16, 0.32)
    top, bottom = -1 - 1j * height, -1 + 1j * height
    point = polyline([bottom, top, 1], closed=True)
    arch = [bottom, top, top + 1, 0.7 - 0.7j * height, 1, 0.7 + 0.7j * height, bottom + 1]
    fronts = [
        point,
        bowed(bowed(point, 2, -0.13), 1, -0.13),
        Path(arch, [True, True] + [False] * 5, closed=True),
        polyline([bottom, top, top + 2, bottom + 2], closed=True),
    ]
    del fronts[rng.randrange(2)]  # the two pointed ones differ by no more than a hand does
    return [[bowed(front, 0, depth) if depth else front] for front in fronts for depth in (0, hollow)]


def brackets(rng: Random) -> list[Figure]:
    depth = rng.uniform(0.3, 0.7)
    top, bottom = depth - 1j, depth + 1j
    brace = [top, 0.1 * depth - 0.75j, -0.25j, -0.8 * depth, 0.25j, 0.1 * depth + 0.75j, bottom]
    lobes = [top, -0.3 * depth - 0.55j, 0.7 * depth, -0.3 * depth + 0.55j, bottom]
    return [
        [polyline([top, -1j, 1j, bottom])],
        [curve([top, 0j, bottom])],
        [polyline([top + 0.3, 0j, bottom + 0.3])],
        *([Path(nodes, [i == len(nodes) // 2 for i in range(len(nodes))])] for nodes in (brace, lobes)),
    ]


def arrows(rng: Random) -> list[Figure]:
    barb = rect(rng.choice((0.16, 0.25, 0.4, 0.7)), rng.uniform(0.45, 0.8))
    shaft = polyline([-1 + 0j, 1 + 0j])
    head = polyline([1 - barb, 1, 1 - barb.conjugate()], closed=rng.random() < 0.25)
    tail, bar = head.moved(lambda node: -node), polyline([1 - 1j * abs(barb), 1 + 1j * abs(barb)])
    return [[shaft], [shaft, head], [shaft, tail], [shaft, head, tail], [shaft, bar]]


SERIES = {
    polygons: 2,
    crossing_stars: 1.5,
    outlined_stars: 1,
    spokes: 1,
    rungs: 1,
    boxes: 3,
    angles: 1.5,
    shields: 4,
    brackets: 1.5,
    arrows: 1.5,
}
