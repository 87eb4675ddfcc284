"""The network in torch, and its export to the file that inkmatch reads.

Every filter is there at four right angles, sharing its weights. So a quarter turn of the ink only moves the four
quarters of the output one place on, and the engine gets four angles of a drawing for the price of one.
"""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from inkmatch.matching.methods.maps import GRID, LAYERS
from inkmatch.matching.methods.network import UNITS


def quarters_of(weights, shift: int):
    """Filters (filter, channel, row, column) at each angle. A quarter turn moves their channels on by `shift`."""
    return torch.cat([weights.rot90(-turn, (2, 3)).roll(turn * shift, 1) for turn in range(4)])


class Layer(nn.Module):
    """A convolution, with a normalisation and a rectifier unless it is the last. A dense one has a single cell."""

    def __init__(self, inputs, kernel, stride, margin, channels, shift, last=False) -> None:
        super().__init__()
        self.stride, self.margin, self.last = stride, margin, last
        shape = channels // 4, inputs, kernel, kernel
        self.weights = nn.Parameter(nn.init.orthogonal_(torch.empty(shape)).flatten(1))
        self.gains = None if last else nn.Parameter(torch.ones(shape[0]))
        self.biases = nn.Parameter(torch.zeros(shape[0]))
        places = quarters_of(torch.arange(self.weights.numel()).view(shape), shift)
        self.register_buffer("places", places.permute(0, 2, 3, 1).contiguous())
        self.register_buffer("means", torch.zeros(channels))
        self.register_buffer("variances", torch.ones(channels))

    def forward(self, cells):
        filters, biases = self.weights.flatten().gather(0, self.places.flatten()), self.biases.repeat(4)
        filters = filters.view(self.places.shape)
        if cells.shape[-1] == filters.shape[1] and not self.margin:
            cells = functional.linear(cells.permute(0, 2, 3, 1).flatten(1), filters.flatten(1))[:, :, None, None]
        else:
            cells = functional.conv2d(cells, filters.permute(0, 3, 1, 2), None, self.stride, self.margin)
        if self.last:
            return cells.flatten(1) + biases
        gains = self.gains.repeat(4)
        return functional.batch_norm(cells, self.means, self.variances, gains, biases, self.training, 0.02).relu()

    @torch.no_grad()
    def folded(self):
        """The first quarter's filters (row, column, channel, filter) and biases, with the normalisation in them."""
        filters, biases = self.weights.view(-1, self.places.shape[3], *self.places.shape[1:3]), self.biases
        if not self.last:
            means, variances = (each.view(4, -1).mean(0) for each in (self.means, self.variances))
            gains = self.gains / (variances + 1e-5).sqrt()
            filters, biases = filters * gains[:, None, None, None], biases - gains * means
        return filters.permute(2, 3, 1, 0).half().contiguous().cpu().numpy(), biases.half().cpu().numpy()


class Model(nn.Sequential):
    def __init__(self, convolutions, hidden) -> None:
        layers, width, side, shift = [], LAYERS, GRID, LAYERS // 2
        for kernel, stride, margin, channels in convolutions:
            layers.append(Layer(width, kernel, stride, margin, channels, shift))
            width, side, shift = channels, (side + 2 * margin - kernel) // stride + 1, channels // 4
        for units in hidden:
            layers.append(Layer(width, side, 1, 0, units, shift))
            width, side, shift = units, 1, units // 4
        super().__init__(*layers, Layer(width, side, 1, 0, UNITS, shift, last=True))

    def forward(self, pictures):
        return super().forward(pictures.permute(0, 3, 1, 2))

    def export(self, path: Path) -> None:
        arrays = {"steps": [(layer.stride, layer.margin) for layer in self]}
        for number, layer in enumerate(self):
            arrays[f"weights{number}"], arrays[f"biases{number}"] = layer.folded()
        np.savez(path, **arrays)
