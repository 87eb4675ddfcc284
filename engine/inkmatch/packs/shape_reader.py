"""The evidence for each shape, from how well its figure fits the ink.

Each test is a limit, at which the odds are even, and a step. The limits lie a little beyond what hands do when they
mean the shape. Distances in a ring are in its radii.
"""

import cmath
import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkmatch.geometry import tidy
from inkmatch.geometry.arrows import find_arrow
from inkmatch.geometry.clouds import is_cloud
from inkmatch.geometry.odds import NEVER, all_of, over, under
from inkmatch.geometry.rings import THIN, Cornered, Ring
from inkmatch.geometry.samples import Samples
from inkmatch.ink.drawing import Floats, Ink

LABELS = (
    "circle",
    "ellipse",
    "rectangle",
    "diamond",
    "parallelogram",
    "triangle",
    "pentagon",
    "hexagon",
    "line",
    "arrow",
)
POLYGONS = {3: "triangle", 5: "pentagon", 6: "hexagon"}

# People who mean a circle draw it up to this much wider one way than the other.
ROUND = 1.3
# A hexagon with every side drawn twice.
MOST_STROKES = 12
# In extents: a square gone round three times.
MOST_INK = 12
# Where either of two names would do, the other stays this far behind, so that the result is not ambiguous.
EITHER = 2.0

# With this much evidence for a polygon, nothing else is tried.
PLAIN = 3.0

Evidence = dict[str, float]


class Limits(NamedTuple):
    rough: float
    """For the first division into sides, to be worth a fit."""
    usual: float
    """The ink's mean distance from the sides."""
    most: float
    bulge: float
    turn: float
    """The least at a corner, in radians."""
    side: float
    """The shortest."""


# The more sides, the better a polygon fits anything, so the better it has to.
SIDED = {
    3: Limits(0.095, 0.052, 0.26, 0.24, 0.9, 1.0),
    4: Limits(0.075, 0.048, 0.24, 0.33, 0.7, 0.7),
    5: Limits(0.052, 0.036, 0.19, 0.31, 0.45, 0.5),
    6: Limits(0.04, 0.028, 0.16, 0.36, 0.36, 0.42),
}


def read(ink: Ink) -> Floats:
    found = _read(ink) if ink.extent and len(ink.strokes) <= MOST_STROKES else {}
    return np.array([found.get(label, NEVER) for label in LABELS])


def _read(ink: Ink) -> Evidence:
    samples = Samples.of(ink)
    if samples.length > MOST_INK:
        return {}
    frame, found = samples.frame(), {}
    if samples.length > 1.7 and _hollow(np.abs(frame.inward(samples.points))):
        found = _closed(Ring(ink, frame))
        if max(found.values(), default=NEVER) > -1 and is_cloud(np.concatenate([each[:, :2] for each in ink.strokes])):
            return {}
        if max(found.values(), default=NEVER) > 1:
            return found
    arrow = find_arrow(samples)
    if arrow:
        found["arrow"] = arrow.evidence
    if frame.stretch > 5:
        found["line"] = _line(samples, frame.centre, frame.axis)
        if arrow and arrow.evidence > 0:
            found["line"] = min(found["line"], arrow.evidence - EITHER)
    return found


def _hollow(radii: Floats) -> bool:
    """The cheap test of a ring. The radii's root mean square is 1, so their mean is the higher the less they differ."""
    return bool(radii.sum() > 0.925 * len(radii) and np.count_nonzero(radii < 0.35) < 0.08 * len(radii))


def _line(samples: Samples, centre: complex, axis: complex) -> float:
    places = (samples.points - centre) / axis
    along, across = np.sort(places.real), places.imag
    length = along.item(-1) - along.item(0)
    return all_of(
        under(math.sqrt(across @ across / len(across)) / length, 0.034, 0.004),
        under(float(np.ptp(across)) / length, 0.14, 0.015),
        under(float((along[1:] - along[:-1]).max()) / length, 0.1, 0.02),
        # Gone over again, it has to be on the same track: else it is two lines, or a thin loop.
        under((samples.length / length - 1) * float(np.abs(across).mean()) / length, 0.007, 0.0012),
        under(len(samples.lengths), 4.5, 0.6),
    )


def _closed(ring: Ring) -> Evidence:
    openings = ring.openings()
    widest = float(openings.max())
    if widest > 1.4:
        return {}
    whole = all_of(
        under(widest, 0.85, 0.08),
        under(float(openings[openings > 0.3].sum()), 1.9, 0.2),
        # Thinner than about 35 to 1, it is a line gone over twice.
        under(ring.frame.stretch, 21, 2),
    )
    # A hand's wobble across a thin figure is stretched with it.
    slack = max(1, ring.frame.stretch / THIN) ** 0.6
    found: Evidence = {}
    coarser = math.inf
    for count, limits in SIDED.items():
        rough = ring.roughness(count) + 0.004
        # One more side has to be worth having.
        if rough < min(limits.rough * slack, coarser / 1.45):
            polygon = ring.polygon(count)
            evidence = all_of(whole, *_cornered(ring, polygon, limits))
            found |= _quadrilaterals(polygon.corners, evidence) if count == 4 else {POLYGONS[count]: evidence}
            if evidence > PLAIN:
                return found
        coarser = rough
    if coarser > 0.11 * slack:
        return found
    label, evidence = _rounded(ring)
    evidence = all_of(whole, evidence)
    # Corners say more than roundness, as an ellipse fits any blunt polygon passably. But a box with blunt corners is
    # as well named by the round figure that fits it.
    cornered = max((theirs - 1.5 * (other not in POLYGONS.values()) for other, theirs in found.items()), default=NEVER)
    if cornered > (evidence if label == "rectangle" else 0):
        return found
    if label != "rectangle":
        evidence = min(evidence, 1.5 - 2 * cornered)
    twin = {"circle": "ellipse", "ellipse": "circle"}.get(label, label)
    others = {other: min(theirs, evidence - EITHER) if evidence > 0 else theirs for other, theirs in found.items()}
    return others | {twin: evidence - EITHER} | {label: max(evidence, others.get(label, NEVER))}


def _rounded(ring: Ring) -> tuple[str, float]:
    """A circle, an ellipse, or a box with round corners where that fits clearly better."""
    oval = ring.oval()
    misfit = ring.mean(oval.gaps)
    evidence = all_of(*_fits(ring, oval.gaps, 0.082, 0.3), under(ring.faceted(), 0.55, 0.05))
    if misfit > 0.035:
        box = ring.round_box()
        # A hasty circle is often squarish, but a long oval seldom has straight sides by chance.
        if ring.mean(box.gaps) < (0.75 if ring.frame.stretch < 1.6 else 1) * misfit:
            return "rectangle", max(evidence, all_of(*_fits(ring, box.gaps, 0.065, 0.26)))
    return "circle" if oval.radii[0] < ROUND * oval.radii[1] else "ellipse", evidence


def _fits(ring: Ring, gaps: Floats, usual: float, most: float) -> tuple[float, ...]:
    """Whether the ink keeps to the figure: on the whole, at worst, and in each stroke. Ends may stray further."""
    values = gaps.tolist()
    worst = max(_farthest(values[start:end]) for start, end in pairwise(ring.bounds))
    return under(ring.mean(gaps), usual, usual / 9), under(worst, most, most / 9)


def _farthest(values: list[float]) -> float:
    if len(values) < 12:
        return float(max(max(values) / 1.6, 1.5 * sum(values) / len(values)))
    return float(max(max(values) / 1.8, *values[4:-4]))


def _cornered(ring: Ring, polygon: Cornered, limits: Limits) -> tuple[float, ...]:
    return (
        *_fits(ring, polygon.gaps, limits.usual, limits.most),
        under(polygon.bulge, limits.bulge, 0.04),
        over(min(polygon.turns), limits.turn, 0.06),
        over(polygon.shortest, limits.side, 0.06),
        over(polygon.covered, 0.42, 0.05),
    )


def _quadrilaterals(corners: list[complex], evidence: float) -> Evidence:
    """Each kind costs by how far the corners are from it, and a little for being tilted."""
    a, b, c, d = corners
    u, v = tidy.spans(corners)
    if not u or not v:
        return {}
    # How much opposite sides differ in length: 0 for all three kinds, and not for a trapezium or a kite.
    excess, area = a - b + c - d, (v * u.conjugate()).imag or 1e-9
    taper = max(abs((v * excess.conjugate()).imag), abs((excess * u.conjugate()).imag)) / abs(area)
    splay = max(abs(cmath.phase((b - a) * (c - d).conjugate())), abs(cmath.phase((c - b) * (d - a).conjugate())))
    skew = abs(math.degrees(math.asin(max(-1, min(1, (u / abs(u) * abs(v) / v).real)))))

    def tilted(way: complex, spread: float, most: float) -> float:
        return min((math.degrees(tidy.tilt(way)) / spread) ** 2 / 2, most)

    short, long = sorted((u, v), key=abs)
    costs = {
        "rectangle": (skew / 5) ** 2 / 2 + tilted(tidy.box_axis(corners), 7, 4.5),
        "parallelogram": 4.8 + min(tilted(long, 6, 4.5), 1 + tilted(short, 6, 4.5)),
        "diamond": (math.log(abs(u) / abs(v)) / 0.16) ** 2 / 2 + tilted(tidy.diamond_axis(corners), 6.5, 7.5),
    }
    evidence, least = (
        all_of(evidence, under(taper, 0.58, 0.04), under(splay, math.radians(32), 0.04)),
        min(costs.values()),
    )
    return {label: max(NEVER, evidence - 2 * (cost - least) - (cost > least)) for label, cost in costs.items()}
