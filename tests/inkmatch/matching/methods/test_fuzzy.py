import cmath
import itertools
import math
import random

import numpy as np
import pytest

from inkmatch import SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.matching.methods.fuzzy import Fuzzy
from support.ink import NEW_SYMBOL_OUTLINE
from support.writing import moved, turned


def described(strokes, turning=False):
    return Fuzzy.describe(Ink(as_strokes(strokes), SegmentParams()), turning)


def matrices(strokes):
    return described(strokes).matrices


def random_lines(seed, count):
    rng = random.Random(seed)
    starts = [complex(rng.uniform(0, 100), rng.uniform(0, 100)) for _ in range(count)]
    return [(start, start + cmath.rect(rng.uniform(25, 60), rng.uniform(0, math.tau))) for start in starts]


def strokes_of(lines):
    return [[[end.real, end.imag] for end in line] for line in lines]


def plain_descriptor(lines):
    """The equations of docs/reference/how-it-works.md, one pair at a time."""
    diameter = max(abs(p - q) for p, q in itertools.combinations(itertools.chain(*lines), 2))
    total = sum(abs(end - start) for start, end in lines)
    for i, (start, end) in enumerate(lines):
        a, axis, terms = abs(end - start) / diameter, (end - start) / abs(end - start), []
        for j, (p, q) in enumerate(lines):
            x1, x2 = (((point - start) / axis).real / diameter for point in (p, q))
            b, offset = abs(x2 - x1) + 0.04, (x1 + x2) / 2 - a / 2
            gap = abs(offset) - (a + b) / 2
            e, r = np.clip(-gap / min(a, b), 0, 1), np.clip(offset / ((a + b) / 2), -1, 1)
            f = np.clip(gap / max(1 - a - b, 0.04), 0, 1)
            sides = [0, 0, (1 - e) * (1 - f), f] if offset > 0 else [f, (1 - e) * (1 - f), 0, 0]
            overlap = [*sides[:2], e * (1 - r) / 2, e * (1 + r) / 2, *sides[2:]]
            degrees = math.degrees(cmath.phase((q - p) / axis))
            angle = [max(0, 1 - abs((degrees - k + 90) % 180 - 90) / 45) for k in (0, 45, 90, 135)]
            terms.append((abs(q - p) / total * min(1, abs(i - j) / 2), 1 + abs(offset), np.outer(angle, overlap)))
        scale = sum(w for w, _, _ in terms) / sum(w * d for w, d, _ in terms)
        yield sum(scale * w * d * matrix for w, d, matrix in terms)


def plain_distance(ours, theirs, upright):
    def cost(pair):
        a, b = ours.matrices[pair[0]], theirs.matrices[pair[1]]
        tilt = math.sin(cmath.phase(ours.headings[pair[0]] / theirs.headings[pair[1]])) ** 2
        return min(abs(a - b).sum(), abs(a - b[:, ::-1]).sum()) + upright * tilt

    counts, pairs = (len(ours.shares), len(theirs.shares)), []
    for i, j in sorted(itertools.product(*map(range, counts)), key=cost):
        if all(i != a and j != b for a, b in pairs):
            pairs.append((i, j))
    weights = [ours.shares[i] + theirs.shares[j] for i, j in pairs]
    mean = np.average([cost(pair) for pair in pairs], weights=weights)
    return mean * (1 + abs(counts[0] - counts[1]) / sum(counts)) + 0.4 * (2 - sum(weights))


@pytest.mark.parametrize("seed", range(4))
def test_the_descriptor_follows_its_equations(seed):
    lines = random_lines(seed, 6)
    assert matrices(strokes_of(lines)) == pytest.approx(np.array(list(plain_descriptor(lines))), abs=1e-5)


@pytest.mark.parametrize("turning", [False, True])
def test_the_distance_follows_its_equations_whatever_the_segment_counts(turning):
    query = described(strokes_of(random_lines(0, 4)))
    examples = [described(strokes_of(random_lines(count, count)), turning) for count in (2, 4, 7)]
    expected = [25 * (0.45 - plain_distance(query, example, not turning)) for example in examples]
    assert Fuzzy([[example] for example in examples]).match(query).evidence == pytest.approx(expected, abs=1e-3)


def test_only_the_longest_segments_are_kept():
    lines = [(10j * i, 10j * i + 100 + 5 * i) for i in range(30)]
    assert matrices(strokes_of(lines)) == pytest.approx(matrices(strokes_of(lines[6:])))


def test_the_bar_of_a_t_sees_its_stem_at_a_right_angle_in_its_middle():
    bar, _ = matrices([[[0, 0], [100, 0]], [[50, 0], [50, 100]]])
    expected = np.zeros((4, 6))
    expected[2, 2:4] = 0.5 * 0.5 / 2  # half of the length, halved as a neighbour, shared by two classes
    assert bar == pytest.approx(expected, abs=1e-6)


def test_drawing_a_segment_backwards_reverses_its_overlap_classes():
    other = [[120, 10], [150, 60]]
    forwards, backwards = matrices([[[0, 0], [80, 0]], other])[0], matrices([[[80, 0], [0, 0]], other])[0]
    assert forwards[:, 4:].sum() == pytest.approx(forwards.sum())
    assert backwards == pytest.approx(forwards[:, ::-1], abs=1e-6)


def test_the_descriptor_ignores_rotation_and_scale():
    assert matrices(moved(turned(NEW_SYMBOL_OUTLINE, 37), 9)) == pytest.approx(matrices(NEW_SYMBOL_OUTLINE), abs=1e-5)
