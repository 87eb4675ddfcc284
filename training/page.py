"""What happens to a whole drawing: slant, stretch, waviness and a noisy digitiser. In torch, on a batch."""

import math
from functools import cache

import torch

from inkmatch.matching.methods.maps import CELLS, rasterise


def _normal(like, *shape):
    return torch.randn(*shape, device=like.device)


def _heavy_tailed(like, usual: float, rare: float):
    """One value for each drawing. A fifth of them come from the wider distribution."""
    shape = (len(like), 1, 1)
    return _normal(like, *shape) * torch.where(torch.rand(shape, device=like.device) < 0.2, rare, usual)


def centred(values):
    return values - (values.amin((-1, -2), keepdim=True) + values.amax((-1, -2), keepdim=True)) / 2


def distorted(x, y):
    """`x` and `y` are drawings by chord end by chord, about one unit across."""
    x, y, count = centred(x), centred(y), len(x)
    strength = (0.4 * _normal(x, count, 1, 1)).exp()
    for frequency, depth in ((3, 0.025), (3, 0.025), (6, 0.01), (6, 0.01), (14, 0.003)):
        kx, ky, dx, dy, phase = _normal(x, 5, count, 1, 1)
        wave = (depth * strength) * torch.sin(frequency * (kx * x + ky * y) + 10 * phase)
        x, y = x + dx * wave, y + dy * wave
    stretch = (_heavy_tailed(x, 0.17, 0.4) / 2).exp()
    x, y = x * stretch, y / stretch
    x = x + y * _heavy_tailed(x, 0.09, 0.2)
    turn = _heavy_tailed(x, math.radians(5), math.radians(10))
    x, y = x * turn.cos() - y * turn.sin(), x * turn.sin() + y * turn.cos()
    noise = 0.007 * torch.rand(count, 1, 1, device=x.device) ** 3
    return x + noise * torch.randn_like(x), y + noise * torch.randn_like(y)


@cache
def _cells(device):
    return torch.as_tensor(CELLS, device=device)


def pictures(x, y, rest):
    return rasterise(torch.cat([x, y, rest], 1), _cells(x.device), torch)
