import itertools

import numpy as np
import pytest

from inkmatch import SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.matching.methods.base import TURNS
from inkmatch.matching.methods.learned import Learned, at_every_angle
from inkmatch.matching.methods.maps import GRID, LAYERS
from inkmatch.matching.methods.network import WEIGHTS, Network


def test_the_weights_are_small_and_hold_no_pickle():
    assert WEIGHTS.stat().st_size < 500_000
    with np.load(WEIGHTS, allow_pickle=False) as arrays:
        assert all(np.isfinite(array).all() for array in arrays.values())


def test_the_network_equals_a_plain_convolution():
    values = picture = np.random.default_rng(0).random((GRID, GRID, LAYERS), np.float32)
    with np.load(WEIGHTS) as arrays:
        for i, (stride, margin) in enumerate(arrays["steps"]):
            quarter, biases = arrays[f"weights{i}"].astype(float), np.tile(arrays[f"biases{i}"], 4)
            shift = quarter.shape[2] // (4 if i else 2)
            weights = np.concatenate([np.roll(np.rot90(quarter, -turn), turn * shift, 2) for turn in range(4)], 3)
            padded, kernel = np.pad(np.maximum(values, 0), ((margin,), (margin,), (0,))), len(weights)
            starts = range(0, len(padded) - kernel + 1, stride)
            corners = itertools.product(starts, repeat=2)
            cells = [np.tensordot(padded[y : y + kernel, x : x + kernel], weights, 3) for y, x in corners]
            values = np.reshape(cells, (len(starts), len(starts), -1)) + biases
    assert Network(WEIGHTS)(picture) == pytest.approx(values.ravel(), rel=1e-3, abs=1e-3)


def test_each_angle_of_a_description_is_that_of_the_turned_ink():
    ink = Ink(as_strokes([[[0, 100], [3, 0], [60, 20], [5, 45]], [[40, 80], [70, 95]]]), SegmentParams())
    for degrees, row in zip(TURNS, at_every_angle(Learned.describe(ink, True)), strict=True):
        assert row[:-2] @ Learned.describe(ink.turned(degrees), False)[0, :-2] > 0.99
