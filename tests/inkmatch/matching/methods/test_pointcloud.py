import math
import random

import numpy as np
import pytest

from inkmatch import SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.matching.methods.pointcloud import CLOSE, PointCloud, cloud


def cloud_of(strokes):
    return cloud(Ink(as_strokes(strokes), SegmentParams()))


def plain_distance(a, b):
    """The paper's greedy match, with nothing pruned."""

    def trial(ours, theirs, start):
        free, total = list(theirs), 0
        for step in range(32):
            point = ours[(start + step) % 32]
            partner = min(free, key=lambda other: math.dist(point, other))
            free.remove(partner)
            total += (1 - step / 32) * math.dist(point, partner)
        return total

    a, b = a.tolist(), b.tolist()
    return min(min(trial(a, b, start), trial(b, a, start)) for start in range(0, 32, 5))


def test_pruning_leaves_the_best_and_its_rivals_exact():
    rng = random.Random(0)
    clouds = [cloud_of([[[rng.random(), rng.random()] for _ in range(3)] for _ in range(2)]) for _ in range(24)]
    examples, queries = clouds[:20], clouds[20:]
    method = PointCloud([example[None] for example in examples])
    for query in queries:
        exact, found = np.array([plain_distance(query, example) for example in examples]), method.distances(query)
        close = exact < exact.min() + CLOSE
        assert found[close] == pytest.approx(exact[close], abs=1e-3)
        assert (found > exact - 1e-3).all()


def test_a_cloud_is_even_centred_and_skips_pen_lifts():
    points = cloud_of([[[-300, -100], [-290, -100]], [[-300, -79], [-279, -79]]])
    assert points.shape == (32, 2)
    assert points.mean(0) == pytest.approx([0, 0], abs=1e-6)
    assert np.ptp(points, axis=0).max() == pytest.approx(1)
    assert len(np.unique(points[:, 1].round(4))) == 2
    assert np.diff(points[12:, 0]) == pytest.approx(1 / 21, abs=1e-5)
