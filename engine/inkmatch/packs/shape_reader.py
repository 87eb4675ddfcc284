"""The evidence for each shape, from how well its figure fits the ink.

Each test is a limit, at which the odds are even, and a step. The limits lie a little beyond what hands do when they
mean the shape. Distances in a ring are in its radii.
"""

import cmath
import math
from itertools import pairwise

import numpy as np

from inkmatch.geometry import tidy
from inkmatch.geometry.arrows import find_arrow
from inkmatch.geometry.fitting import ROUND
from inkmatch.geometry.odds import NEVER, all_of, over, under
from inkmatch.geometry.rings import Cornered, Ring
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

# A hexagon with every side drawn twice.
MOST_STROKES = 12
# In extents: a square gone round three times.
MOST_INK = 12
# Where either of two names would do, the other stays this far behind, so that the result is not ambiguous.
EITHER = 2.0

Evidence = dict[str, float]


def read(ink: Ink) -> Floats:
    found = _read(ink) if ink.extent and len(ink.strokes) <= MOST_STROKES else {}
    return np.array([found.get(label, NEVER) for label in LABELS])


def _read(ink: Ink) -> Evidence:
    samples = Samples.of(ink)
    if samples.length > MOST_INK:
        return {}
    frame, found = samples.frame(), {}
    # Ink that is not hollow is refused before any fit.
    if samples.length > 1.7 and np.count_nonzero(np.abs(frame.inward(samples.points)) < 0.35) < 0.1 * len(
        samples.points
    ):
        found = _closed(Ring(ink, frame))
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
    whole = all_of(under(widest, 0.85, 0.08), under(float(openings[openings > 0.3].sum()), 1.9, 0.2))
    # A hand's wobble across a thin figure is stretched with it.
    slack = max(1, ring.frame.stretch / 3) ** 0.5
    roughness = [ring.roughness(count) + 0.004 for count in range(3, 9)]
    found: Evidence = {}
    for count, rough, finer in zip(range(3, 7), roughness, roughness[1:], strict=False):
        if rough < 0.1 * slack and rough < 3.2 * finer and (count == 3 or roughness[count - 4] > 1.4 * rough):
            polygon = ring.polygon(count)
            evidence = all_of(whole, _cornered(ring, polygon, slack))
            found |= _quadrilaterals(polygon.corners, evidence) if count == 4 else {POLYGONS[count]: evidence}
            if evidence > 3:
                return found
    cornered = max(found.values(), default=NEVER)
    oval = ring.oval()
    misfit = ring.mean(oval.gaps)
    rounded = all_of(whole, *_fits(ring, oval.gaps, 0.085 * slack, 0.3 * slack), -cornered + EITHER)
    ratio = math.log(oval.radii[0] / (oval.radii[1] + 1e-9) / ROUND)
    name, other = ("circle", "ellipse") if ratio < 0 else ("ellipse", "circle")
    found |= {name: rounded, other: rounded - EITHER - 20 * abs(ratio)}
    if misfit > 0.03:
        box = ring.round_box()
        boxed = all_of(
            whole, *_fits(ring, box.gaps, 0.06 * slack, 0.25 * slack), under(ring.mean(box.gaps) / misfit, 0.8, 0.05)
        )
        if boxed > max(0, cornered):
            found = {label: min(evidence, boxed - EITHER) for label, evidence in found.items()} | {"rectangle": boxed}
    return found


def _fits(ring: Ring, gaps: Floats, usual: float, most: float) -> tuple[float, ...]:
    """Whether the ink keeps to the figure: on the whole, at worst, and in each stroke. Ends may stray further."""
    worst = max(_farthest(gaps[start:end]) for start, end in pairwise(ring.bounds))
    return under(ring.mean(gaps), usual, usual / 9), under(worst, most, most / 9)


def _farthest(gaps: Floats) -> float:
    values = gaps.tolist()
    if len(values) < 12:
        return float(max(max(values) / 1.6, 1.5 * sum(values) / len(values)))
    return float(max(max(values) / 1.8, *values[4:-4]))


def _cornered(ring: Ring, polygon: Cornered, slack: float) -> float:
    count = len(polygon.corners)
    return all_of(
        *_fits(
            ring,
            polygon.gaps,
            (0.055, 0.048, 0.036, 0.028)[count - 3] * slack,
            (0.26, 0.24, 0.19, 0.16)[count - 3] * slack,
        ),
        under(
            sum([min(max(bulge, -0.3), 1.2) for bulge in polygon.bulges]) / count,
            (0.26, 0.33, 0.31, 0.36)[count - 3],
            0.04,
        ),
        over(min(polygon.turns), (0.9, 0.7, 0.45, 0.36)[count - 3], 0.06),
        over(polygon.shortest, (1.0, 0.7, 0.5, 0.42)[count - 3], 0.06),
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
        "diamond": (math.log(abs(u) / abs(v)) / 0.16) ** 2 / 2 + tilted(tidy.diamond_axis(corners), 8, 5.5),
    }
    evidence, least = (
        all_of(evidence, under(taper, 0.58, 0.04), under(splay, math.radians(32), 0.04)),
        min(costs.values()),
    )
    return {label: max(NEVER, evidence - 2 * (cost - least) - (cost > least)) for label, cost in costs.items()}
