import itertools

import numpy as np
import pytest

from inkmatch.matching.methods.maps import GRID, LAYERS
from inkmatch.matching.methods.network import WEIGHTS, Network


def test_the_weights_are_small_and_hold_no_pickle():
    assert WEIGHTS.stat().st_size < 3_000_000
    with np.load(WEIGHTS, allow_pickle=False) as arrays:
        assert all(np.isfinite(array).all() for array in arrays.values())


def test_the_network_equals_a_plain_convolution():
    values = picture = np.random.default_rng(0).random((GRID, GRID, LAYERS), np.float32)
    with np.load(WEIGHTS) as arrays:
        strides, count = arrays["strides"], len(arrays) // 2
        for i in range(count):
            weights, biases = arrays[f"weights{i}"].astype(float), arrays[f"biases{i}"]
            if i < len(strides):
                padded, kernel, side = np.pad(values, ((1, 1), (1, 1), (0, 0))), len(weights), len(values) // strides[i]
                corners = itertools.product(range(0, len(values), strides[i]), repeat=2)
                cells = [np.tensordot(padded[y : y + kernel, x : x + kernel], weights, 3) for y, x in corners]
                values = np.reshape(cells, (side, side, -1)) + biases
            else:
                values = values.ravel() @ weights + biases
            values = np.maximum(values, 0) if i < count - 1 else values
    assert Network(WEIGHTS)(picture) == pytest.approx(values, rel=1e-3, abs=1e-3)
