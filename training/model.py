"""The network in torch, and its export to the file that inkmatch reads."""

from pathlib import Path

import numpy as np
import torch
from torch import nn

from inkmatch.matching.methods.maps import GRID, LAYERS

UNITS = 128


class Model(nn.Sequential):
    def __init__(self, convolutions, hidden) -> None:
        layers, width, side = [], LAYERS, GRID
        for kernel, stride, channels in convolutions:
            layers += [nn.Conv2d(width, channels, kernel, stride, 1, bias=False), nn.BatchNorm2d(channels), nn.ReLU()]
            width, side = channels, side // stride
        layers.append(CellsFirst())
        width *= side * side
        for units in hidden:
            layers += [nn.Linear(width, units, bias=False), nn.BatchNorm1d(units), nn.ReLU()]
            width = units
        super().__init__(*layers, nn.Linear(width, UNITS))

    def forward(self, pictures):
        return super().forward(pictures.permute(0, 3, 1, 2))

    @torch.no_grad()
    def export(self, path: Path) -> None:
        """Fold each normalisation into the layer before it, and store at half precision."""
        modules, arrays = list(self), {}
        for layer, after in zip(modules, [*modules[1:], None], strict=True):
            if isinstance(layer, nn.Conv2d | nn.Linear):
                weights = layer.weight.permute(2, 3, 1, 0) if isinstance(layer, nn.Conv2d) else layer.weight.T
                biases = layer.bias
                if after is not None:
                    gain = after.weight / (after.running_var + after.eps).sqrt()
                    weights, biases = weights * gain, after.bias - gain * after.running_mean
                number = len(arrays) // 2
                arrays[f"weights{number}"] = weights.half().contiguous().cpu().numpy()
                arrays[f"biases{number}"] = biases.half().cpu().numpy()
        np.savez(path, strides=[layer.stride[0] for layer in modules if isinstance(layer, nn.Conv2d)], **arrays)


class CellsFirst(nn.Module):
    def forward(self, cells):
        return cells.permute(0, 2, 3, 1).flatten(1)
