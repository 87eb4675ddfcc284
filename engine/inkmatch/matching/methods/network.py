"""A small convolutional network in numpy. `training/` makes its weights; the file also gives its shape."""

from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Floats
from inkmatch.matching.methods.maps import GRID, LAYERS

WEIGHTS = Path(__file__).with_name("weights.npz")

_MARGIN = np.zeros((1, LAYERS), np.float32)


def _patches(side: int, kernel: int, stride: int) -> NDArray[np.intp]:
    """For each output cell, the input cells under the kernel. The margin is cell side²."""
    cells = np.pad(np.arange(side * side).reshape(side, side), 1, constant_values=side * side)
    windows = np.lib.stride_tricks.sliding_window_view(cells, (kernel, kernel))[::stride, ::stride]
    return windows.reshape(-1, kernel * kernel)


class Network:
    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            strides = arrays["strides"].tolist()
            layers = [
                (arrays[f"weights{i}"].astype(np.float32), arrays[f"biases{i}"].astype(np.float32))
                for i in range(len(arrays) // 2)
            ]
        # max(x + b, 0) is max(x, -b) + b, and the + b can wait for the next layer's biases: one pass less for each.
        self._convolutions = []
        dense = []
        side, owed = GRID, np.zeros(LAYERS, np.float32)
        for (kernel, biases), stride in zip_longest(layers, strides):
            weights = kernel.reshape(-1, len(biases))
            owed = biases + np.resize(owed, len(weights)) @ weights
            if stride is None:
                dense.append((weights, -owed))
            else:
                patches = _patches(side, len(kernel), stride)
                side //= stride
                # Held for every cell, because numpy is slow to broadcast short rows. The last cell is the margin.
                self._convolutions.append((patches, weights, np.tile(-owed, (side * side + 1, 1))))
        *self._hidden, self._output = dense

    def __call__(self, picture: Floats) -> Floats:
        cells = np.concatenate([picture.reshape(-1, LAYERS), _MARGIN])
        for patches, weights, floors in self._convolutions:
            inputs = cells.take(patches, 0).reshape(len(patches), -1)
            cells = floors.copy()
            np.dot(inputs, weights, cells[:-1])
            np.maximum(cells, floors, out=cells)
        values = cells[:-1].ravel()
        for weights, floors in self._hidden:
            values = np.maximum(values.dot(weights), floors)
        output: Floats = values.dot(self._output[0]) - self._output[1]
        return output


@cache
def network() -> Network:
    return Network(WEIGHTS)
