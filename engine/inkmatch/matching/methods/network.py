"""A small convolutional network in numpy. `training/` makes its weights; the file also gives its shape.

The file has a quarter of each layer's filters. The others are those at each right angle, so that a quarter turn of the
ink only moves the four quarters of the output one place on.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Floats
from inkmatch.matching.methods.maps import GRID, LAYERS

WEIGHTS = Path(__file__).with_name("weights.npz")
UNITS = 128


class Layer(NamedTuple):
    run: int
    """The input is read in runs of this many numbers, since numpy fetches a run as fast as a single one."""
    patches: NDArray[np.intp]
    """The runs that each row of the output is made from."""
    weights: Floats
    floors: Floats
    """Held for every row, because numpy is slow to broadcast short ones. The last row is the next layer's margin."""


def quarter_turned(cells: NDArray[Any], turns: int, shift: int) -> NDArray[Any]:
    """Rows by columns by channels, turned clockwise. Each quarter turn moves the channels on by `shift`."""
    return np.roll(np.rot90(cells, -turns), turns * shift, 2)


def _patches(side: int, channels: int, kernel: int, stride: int, margin: int) -> NDArray[np.intp]:
    """For each output cell, the inputs under the kernel. The margin is one more cell, after the last."""
    cells = np.pad(np.arange(side * side).reshape(side, side), margin, constant_values=side * side)
    windows = np.lib.stride_tricks.sliding_window_view(cells, (kernel, kernel))[::stride, ::stride]
    return (windows[..., None] * channels + np.arange(channels)).reshape(-1, kernel * kernel * channels)


class Network:
    def __init__(self, path: Path) -> None:
        self._layers = []
        side, shift, owed = GRID, LAYERS // 2, np.zeros(GRID * GRID * LAYERS, np.float32)
        with np.load(path) as arrays:
            for number, (stride, margin) in enumerate(arrays["steps"].tolist()):
                filters, biases = (arrays[f"{name}{number}"].astype(np.float32) for name in ("weights", "biases"))
                kernel, _, channels, quarter = filters.shape
                if kernel == side and not margin:
                    # Dense. Turning the input back, and not the filters on, leaves a quarter of the weights to read.
                    inputs = np.arange(side * side * channels).reshape(side, side, channels)
                    patches, run = (
                        np.array([quarter_turned(inputs, -turns, shift).ravel() for turns in range(4)]),
                        shift,
                    )
                else:
                    filters = np.concatenate([quarter_turned(filters, turns, shift) for turns in range(4)], 3)
                    biases = np.tile(biases, 4)
                    patches = _patches(side, channels, kernel, stride, margin)
                    run = channels if number else channels * stride  # the picture has no margin, and few channels
                weights = np.ascontiguousarray(filters.reshape(-1, len(biases)))
                # max(x + b, 0) is max(x, -b) + b, and the + b can wait for the next layer's biases: one pass less.
                owed = np.tile(biases + owed[patches[0]] @ weights, (len(patches) + 1, 1))
                self._layers.append(Layer(run, patches[:, ::run] // run, weights, -owed))
                side, shift, owed = (side + 2 * margin - kernel) // stride + 1, quarter, owed.ravel()
        self._last = self._layers.pop()
        self._biases = -self._last.floors[:-1].ravel()

    def __call__(self, picture: Floats) -> Floats:
        cells = picture
        for run, patches, weights, floors in self._layers:
            inputs = cells.reshape(-1, run).take(patches, 0, None, "clip").reshape(len(patches), -1)
            cells = floors.copy()
            inputs.dot(weights, cells[:-1])
            np.maximum(cells, floors, out=cells)
        _, patches, weights, _ = self._last
        output: Floats = cells.take(patches, 0).reshape(len(patches), -1).dot(weights).ravel()
        output += self._biases
        return output


@cache
def network() -> Network:
    return Network(WEIGHTS)
