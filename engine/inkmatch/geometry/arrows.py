"""Divides ink into an arrow's shaft and head.

From every end of a stroke, as the tail, the shaft is followed through bends and on into further strokes. Wherever it
could stop, the rest of the ink is tried as the head. So the order and direction of strokes don't matter.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from inkmatch.geometry.figures import Head
from inkmatch.geometry.odds import NEVER, all_of, over, under
from inkmatch.geometry.samples import Samples, distance, length_of, simplified, unit

Line = list[complex]

# Lengths are shares of the ink's extent.
# A stroke is reduced to corners that lie this close to it, or closer if it is small.
WOBBLE = 0.014
# A flick no longer than this, where the pen landed, is no part of the shaft.
HOOK = 0.07
# A shaft goes on in another stroke across a gap this wide.
GAP = 0.12
# A stroke this close to the shaft all the way only goes over it again.
RETRACED = 0.035
# A head may begin at a bend this sharp, and past the second the pen has turned back: the shaft has ended.
BEND, REVERSAL = math.radians(40), math.radians(130)
# Only the longest strokes are tried for the tail, which bounds the work.
TAILS = 4


class Arrow(NamedTuple):
    evidence: float
    shaft: Line
    """From the tail to the point of the head."""
    head: Head
    barb: float
    """The length of the head's sides."""


def find_arrow(samples: Samples) -> Arrow | None:
    """The likeliest reading of the ink as an arrow, if there is any."""
    lines = [
        simplified(stroke, min(WOBBLE, 0.03 * length))
        for stroke, length in zip(samples.strokes(), samples.lengths, strict=True)
    ]
    best = None
    for index in sorted(range(len(lines)), key=lambda i: -samples.lengths[i])[:TAILS]:
        if samples.lengths[index] > HOOK:
            for line in (lines[index], lines[index][::-1]):
                for shaft, rest in _shafts(_unhooked(line), lines[:index] + lines[index + 1 :]):
                    arrow = _arrow(shaft, rest)
                    if arrow and (best is None or arrow.evidence > best.evidence):
                        best = arrow
    return best


def _turn(a: complex, b: complex, c: complex) -> float:
    return abs(cmath.phase((c - b) * (b - a).conjugate()))


def _unhooked(line: Line) -> Line:
    start = 0
    while start + 2 < len(line) and length_of(line[: start + 2]) < HOOK:
        start += 1
    if start + 2 < len(line) and _turn(*line[start : start + 3]) > REVERSAL:
        start += abs(line[start + 1] - line[start]) < 0.25 * abs(line[start + 2] - line[start + 1])
    return line[start:]


def _shafts(line: Line, others: list[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Each shaft that begins as this line does, with the ink that is left."""
    shaft = line[:1]
    while True:
        for index in range(1, len(line) - 1):
            shaft = [*shaft, line[index]]
            turn = _turn(*line[index - 1 : index + 2])
            if turn > BEND:
                yield shaft, [line[index:], *others]
            if turn > REVERSAL:
                return
        shaft = [*shaft, line[-1]]
        if not others:
            return
        yield shaft, others
        shaft = _unhooked(shaft[::-1])[::-1]
        onward = [
            (gap, index, way)
            for index, other in enumerate(others)
            for way in (1, -1)
            if (gap := abs(other[0 if way > 0 else -1] - shaft[-1])) < GAP < 1.5 * length_of(other)
            and _turn(shaft[-2], shaft[-1], _unhooked(other[::way])[1]) < REVERSAL
        ]
        if not onward:
            return
        _, index, way = min(onward)
        line, others = _unhooked(others[index][::way]), others[:index] + others[index + 1 :]


def _last_way(shaft: Line, reach: float) -> complex:
    """The shaft's direction over about its last `reach`."""
    end = shaft[-1]
    for start in reversed(shaft[:-1]):
        if abs(end - start) > reach:
            break
    return unit(end - start)


def _arrow(shaft: Line, rest: list[Line]) -> Arrow | None:
    end, length = shaft[-1], length_of(shaft)
    span = max([abs(point - end) for point in shaft])
    if span < 0.45:
        return None
    apart = rest[0][0] != end
    head = [
        line
        for line in rest
        if max(abs(line[0] - end), abs(line[-1] - end)) < 0.35 * length
        or not all(distance(point, shaft) < RETRACED for point in line)
    ]
    reach = max([abs(point - end) for line in head for point in line], default=0)
    if not 0 < reach < 1.3 * span:
        return None
    # From here on the shaft ends at 0, and points along the real axis.
    way = _last_way(shaft, 0.5 * reach)
    head = [[(point - end) / way for point in line] for line in head]
    points = [point for line in head for point in line]
    left, right = min(points, key=lambda p: p.imag), max(points, key=lambda p: p.imag)
    width, middle = right.imag - left.imag, (right.imag + left.imag) / 2
    if width < 0.01:
        return None
    apex = max(points, key=lambda p: p.real - 0.5 * abs(p.imag - middle))
    back = min([point.real for point in points])
    depth = apex.real - back
    size = max(width, depth)
    balance = min(apex.imag - left.imag, right.imag - apex.imag) / width
    if balance <= 0 or depth <= 0:
        return None
    sweeps = [abs(cmath.phase(apex - wing)) for wing in (left, right)]
    # In a small head a hand makes a blob of what it means. A large one has to be well formed.
    licence = min(1, max(0, 1.5 - 2.5 * size / span))
    # Under its head, a shaft runs straight.
    swerve = distance(end - way * min(size, length), shaft) if len(shaft) > 2 else 0
    triangle = [left, apex, right, left]
    sides = [(a, unit(b - a).conjugate()) for a, b in pairwise(triangle)]
    outside = max([-((point - a) * back_way).imag for a, back_way in sides for point in points]) / size
    inked = sum(map(length_of, head)) / length_of(triangle)
    barbs = [(apex + wing) / 2 for wing in (left, right)]
    bare = max([min([distance(barb, line) for line in head]) for barb in barbs])
    bends = [_turn(*shaft[i : i + 3]) for i in range(len(shaft) - 2)]
    evidence = all_of(
        over(balance, 0.08, 0.04),
        over(min(-left.imag, right.imag) / width, 0.08 - 0.1 * apart * licence, 0.03),
        under(abs(apex.imag) / size, 0.3 + 0.25 * licence, 0.05),
        under(max(sweeps), math.radians(92), math.radians(5)),
        under(sum(sweeps), math.radians(150), math.radians(8)),
        over(sum(sweeps), math.radians(14), math.radians(4)),
        under(back / size, 0.45, 0.1),
        under(-apex.real / size, 0.25 + 0.3 * licence, 0.06),
        under(size / (span + max(apex.real, 0)) * (1 + sum(bends) / math.radians(220)), 1.1, 0.08),
        under(bare / size, 0.13 + 0.17 * licence, 0.025),
        under(max(bends, default=0), math.radians(118), math.radians(5)),
        under(swerve / size, 0.3, 0.05),
        over(width, 0.018, 0.004),
        under(outside, 0.24 + 0.45 * licence, 0.04 + 0.06 * licence),
        under(math.log(inked), 0.6 + 1.6 * licence, 0.2),
        over(inked, 0.35, 0.04),
        under(len(head), 3.5 + 3 * licence, 0.6),
        under(sum(bends), math.radians(400), math.radians(45)),
        over(abs(shaft[0] - end - way * apex) / size, 0.8, 0.08),
        over(abs(shaft[0] - end) / length, 0.12, 0.04),
    )
    if evidence <= NEVER:
        return None
    based = any(
        a.imag * b.imag <= 0 and abs(a.imag - b.imag) > 0.3 * width and max(a.real, b.real) < apex.real - 0.4 * depth
        for line in head
        for a, b in pairwise(line)
    )
    kind: Head = "filled" if inked > 1.7 else "closed" if based else "open"
    barb = (abs(left - apex) + abs(right - apex)) / 2
    return Arrow(evidence, [*shaft[:-1], end + way * max(apex.real, 0)], kind, barb)
