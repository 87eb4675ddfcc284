"""A small convolutional network in numpy. `training/` makes its weights; the file also gives its shape."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink import Floats
from inkmatch.methods.maps import GRID

WEIGHTS = Path(__file__).with_name("weights.npz")


def _patches(side: int, kernel: int, stride: int) -> NDArray[np.intp]:
    """For each output cell, the input cells under the kernel. The margin is cell side², which holds zeros."""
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
        self._convolutions = []
        side = GRID
        for (weights, biases), stride in zip(layers, strides, strict=False):
            patches = _patches(side, len(weights), stride)
            side //= stride
            # max(x + b, 0) is max(x, -b) + b. Held for every cell, because numpy is slow to broadcast short rows.
            self._convolutions.append((patches, weights.reshape(-1, len(biases)), np.tile(biases, (side * side, 1))))
        *self._hidden, self._output = layers[len(strides) :]

    def __call__(self, picture: Floats) -> Floats:
        cells = np.zeros((GRID * GRID + 1, picture.shape[2]), np.float32)
        cells[:-1] = picture.reshape(GRID * GRID, -1)
        for patches, weights, biases in self._convolutions:
            inputs = cells.take(patches, 0).reshape(len(patches), -1)
            cells = np.zeros((len(patches) + 1, weights.shape[1]), np.float32)
            values = np.matmul(inputs, weights, out=cells[:-1])
            values += biases
            np.maximum(values, 0, out=values)
        values = cells[:-1].ravel()
        for weights, biases in self._hidden:
            values = np.maximum(values @ weights + biases, 0)
        output: Floats = values @ self._output[0] + self._output[1]
        return output


@cache
def network() -> Network:
    return Network(WEIGHTS)
