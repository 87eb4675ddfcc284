"""Divides ink into an arrow's shaft and head.

From every end of a stroke, as the tail, the shaft is followed through bends and on into further strokes. Wherever it
could stop, the rest of the ink is tried as the head. So the order and direction of strokes don't matter.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from inkmatch.geometry.figures import Head
from inkmatch.geometry.odds import all_of, over, under
from inkmatch.geometry.samples import Samples, distance, length_of, simplified, unit

Line = list[complex]

# Lengths are shares of the ink's extent.
# A stroke is reduced to corners that lie this close to it, or closer if it is small.
WOBBLE = 0.014
# A flick no longer than this, where the pen landed, is no part of the shaft; nor a longer one that turns back.
HOOK = 0.065
# A shaft goes on in another stroke across a gap this wide.
GAP = 0.15
# A stroke this close to the shaft all the way only goes over it again.
RETRACED = 0.035
# A head may begin at a bend this sharp, and past the second the pen has turned back: the shaft has ended.
BEND, REVERSAL = math.radians(40), math.radians(125)
# Only the longest strokes are tried for the tail, which bounds the work.
TAILS = 4
# A shaft turns by no more than this in all: a loop, or four elbows.
WINDING = math.radians(420)
# Three legs, a closed head and two touch-ups; and the ink of a loop with its head.
MOST_STROKES, MOST_INK = 8, 4.2
# A reading with less evidence than the first is dropped, and one with the second ends the search.
HOPELESS, PLAIN = -4.0, 3.0


class Arrow(NamedTuple):
    evidence: float
    shaft: Line
    """From the tail to the point of the head."""
    head: Head
    barb: float
    """The length of the head's sides."""
    both_ends: bool = False


def find_arrow(samples: Samples) -> Arrow | None:
    """The likeliest reading of the ink as an arrow, if there is any."""
    lengths = samples.lengths
    # Only a filled head has much ink, and that is all in one place.
    if len(lengths) > MOST_STROKES or (samples.length > MOST_INK and not _knotted(samples)):
        return None
    lines = list(map(_corners, samples.strokes(), lengths))
    best = None
    for index in sorted(range(len(lines)), key=lambda i: -lengths[i])[:TAILS]:
        if lengths[index] > HOOK:
            if lengths[index] > 0.8 and (both := _two_headed(lines[index], lines[:index] + lines[index + 1 :])):
                return both
            for line in (lines[index], lines[index][::-1]):
                for shaft, bent, rest in _shafts(_unhooked(line), lines[:index] + lines[index + 1 :]):
                    best = _either_end(shaft, bent, rest, best.evidence if best else HOPELESS) or best
                if best and best.evidence > PLAIN:
                    return best
    return best


def _two_headed(line: Line, others: list[Line]) -> Arrow | None:
    """Where the pen drew a head and went on, without a lift, to draw the shaft."""
    best = None
    for drawn in (line, line[::-1]):
        turned_back = False  # as it has to, to draw both barbs
        for index in range(2, len(drawn) - 1):
            if abs(drawn[index] - drawn[0]) > 0.35:
                break
            turned_back = turned_back or _turn(*drawn[index - 2 : index + 1]) > 2 * BEND
            if not turned_back or max([abs(point - drawn[index]) for point in drawn[index:]]) < 0.5:
                continue
            for shaft, bent, rest in (
                _shafts(drawn[index:], others) if _turn(*drawn[index - 1 : index + 2]) > BEND else ()
            ):
                arrow = _either_end(shaft, bent, [drawn[index::-1], *rest], best.evidence if best else 0)
                best = arrow if arrow and arrow.both_ends else best
    return best


def _corners(stroke: Line, length: float) -> Line:
    """Without the twitches of a pen that turns, which would look like turning back."""
    tolerance = min(WOBBLE, 0.03 * length)
    first, *corners, last = simplified(stroke, tolerance)
    kept = [first]
    for corner in corners:
        if abs(corner - kept[-1]) > 1.5 * tolerance:
            kept.append(corner)
    return [*kept, last]


def _knotted(samples: Samples) -> bool:
    points = samples.points
    crowd = (np.abs(points[::6, None] - points) < 0.3).sum(1).max()
    return bool(samples.length * (1 - crowd / len(points)) < MOST_INK - 1)


def _turn(a: complex, b: complex, c: complex) -> float:
    return abs(cmath.phase((c - b) * (b - a).conjugate()))


def _unhooked(line: Line) -> Line:
    start = 0
    for index in range(1, len(line) - 1):
        reach = abs(line[index] - line[0])
        if reach > 3 * HOOK:
            break
        if reach < HOOK or _turn(*line[index - 1 : index + 2]) > (REVERSAL if reach > 2 * HOOK else 2.5 * BEND):
            start = index
    # A short stroke is all hook, or none.
    return line[start:] if start and length_of(line[start:]) > 3 * abs(line[start] - line[0]) else line


def _shafts(line: Line, others: list[Line]) -> Iterator[tuple[Line, float, list[Line]]]:
    """Each shaft that begins as this line does, with the sum of its turns and the ink that is left."""
    shaft, bent = line[:2], 0.0
    line = line[1:]
    while True:
        for index in range(1, len(line)):
            turn = _turn(shaft[-2], shaft[-1], line[index])
            if turn > BEND and line[index - 1] == shaft[-1]:
                yield shaft, bent, [line[index - 1 :], *others]
            bent += turn
            if turn > REVERSAL or bent > 1.3 * WINDING:
                if length_of(line[index - 1 :]) > HOOK:
                    return
                bent -= turn  # only a flick as the pen left
                break
            shaft = [*shaft, line[index]]
        if not others:
            return
        yield shaft, bent, others
        shaft = _unhooked(shaft[::-1])[::-1]
        joins = [
            (gap, index, way)
            for index, other in enumerate(others)
            for way in (1, -1)
            if (gap := abs(other[0 if way > 0 else -1] - shaft[-1])) < GAP
            and length_of(other) > HOOK
            and _turn(shaft[-2], shaft[-1], _unhooked(other[::way])[1]) < REVERSAL
        ]
        if not joins:
            return
        _, index, way = min(joins)
        line, others = _unhooked(others[index][::way]), others[:index] + others[index + 1 :]


def _last_way(shaft: Line, reach: float) -> complex:
    """The shaft's direction over about its last `reach`."""
    end = shaft[-1]
    for start in reversed(shaft[:-1]):
        if abs(end - start) > reach:
            break
    return unit(end - start)


def _either_end(shaft: Line, bent: float, rest: list[Line], least: float) -> Arrow | None:
    """With a head at the tail as well, if strokes of their own make one there."""
    tail, end = shaft[0], shaft[-1]
    behind = [
        line for line in rest if abs(line[0] - tail) < abs(line[0] - end) and abs(line[-1] - tail) < abs(line[-1] - end)
    ]
    if 0 < len(behind) < len(rest) and (back := _arrow(shaft[::-1], bent, behind, max(least, 0))):
        forth = _arrow(back.shaft[::-1], bent, [line for line in rest if line not in behind], least)
        if forth:
            return forth._replace(evidence=min(forth.evidence, back.evidence), both_ends=True)
    return _arrow(shaft, bent, rest, least)


def _arrow(shaft: Line, bent: float, rest: list[Line], least: float) -> Arrow | None:
    """The rest as the shaft's head, unless that has less evidence than `least`. The cheap tests come first."""
    end = shaft[-1]
    span = max([abs(point - end) for point in shaft])
    if span < 0.4:
        return None
    # The more a shaft winds, the smaller its head has to be: a curl with a tail is a letter.
    winding = 1 + bent / math.radians(220)
    head, reach = [], 0.0
    for line in rest:
        farthest = max([abs(point - end) for point in line])
        if farthest < 0.35 * span or not all(distance(point, shaft) < RETRACED for point in line):
            head.append(line)
            reach = max(reach, farthest)
            if reach * winding > 1.5 * span:
                return None
    if not reach:
        return None

    # From here on the shaft ends at 0, and points along the real axis.
    way = _last_way(shaft, 0.5 * reach)
    head = [[(point - end) / way for point in line] for line in head]
    points = [point for line in head for point in line]
    left, right = min(points, key=attrgetter("imag")), max(points, key=attrgetter("imag"))
    width, middle = right.imag - left.imag, (right.imag + left.imag) / 2
    if width < 0.01 or min(-left.imag, right.imag) < -0.15 * width:
        return None
    apex = max(points, key=lambda p: p.real - 0.5 * abs(p.imag - middle))
    back = min([point.real for point in points])
    depth, tip = apex.real - back, end + way * max(apex.real, 0)
    size = max(width, depth)
    sweeps = abs(cmath.phase(apex - left)), abs(cmath.phase(apex - right))
    # In a small head a hand makes a blob of what it means. A large one has to be well formed.
    licence = min(1, max(0, 1.5 - 2.5 * size / span))
    # A head drawn after a lift may miss the shaft a little. One that lies to the side without a lift is a hook.
    missed = 0.1 * licence * (rest[0][0] != end)
    placed = all_of(
        over(min(apex.imag - left.imag, right.imag - apex.imag) / width, 0.08, 0.03),
        over(min(-left.imag, right.imag) / width, 0.08 - missed, 0.03),
        under(abs(apex.imag) / size, 0.3 + 0.25 * licence, 0.05),
        under(max(sweeps), math.radians(92), math.radians(5)),
        under(sum(sweeps), math.radians(150), math.radians(8)),
        over(sum(sweeps), math.radians(14), math.radians(3)),
        under(back / size, 0.45, 0.08),
        under(-apex.real / size, 0.25 + 0.3 * licence, 0.06),
        under(size * winding / (span + abs(tip - end)), 1.1, 0.08),
        over(width, 0.018, 0.004),
        under(len(head), 3.5 + 3 * licence, 0.5),
        under(bent, WINDING, math.radians(40)),
        over(abs(shaft[0] - tip) / size, 0.8, 0.08),
        over(abs(shaft[0] - tip) / span, 0.2, 0.05),
    )
    if placed <= least:
        return None

    triangle = [left, apex, right, left]
    sides = [(a, unit(b - a).conjugate()) for a, b in pairwise(triangle)]
    outside = max([-((point - a) * along).imag for a, along in sides for point in points])
    inked = sum(map(length_of, head)) / length_of(triangle)
    bare = max([min([distance((apex + wing) / 2, line) for line in head]) for wing in (left, right)])
    swerve = distance(end - way * min(size, 0.8 * span), shaft)
    evidence = all_of(
        placed,
        under(outside / size, 0.24 + 0.45 * licence, 0.04 + 0.05 * licence),
        under(bare / size, 0.14 + 0.17 * licence, 0.025 + 0.015 * licence),
        under(math.log(inked or 1e-9), 0.6 + 1.6 * licence, 0.18),
        over(inked, 0.35, 0.04),
        under(swerve / size, 0.35, 0.05),
    )
    if evidence <= least:
        return None
    based = any(
        a.imag * b.imag <= 0 and abs(a.imag - b.imag) > 0.3 * width and max(a.real, b.real) < apex.real - 0.4 * depth
        for line in head
        for a, b in pairwise(line)
    )
    kind: Head = "filled" if inked > 1.7 else "closed" if based else "open"
    return Arrow(evidence, [*shaft[:-1], tip], kind, (abs(left - apex) + abs(right - apex)) / 2)
