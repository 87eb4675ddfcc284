"""What happens to a whole drawing: slant, stretch, waviness and a noisy digitiser. In torch, on a batch."""

import math
from functools import cache

import torch

from inkmatch.matching.methods import maps


def _normal(like, *shape):
    return torch.randn(*shape, device=like.device)


def _heavy_tailed(like, usual: float, rare: float):
    """One value for each drawing. A fifth of them come from the wider distribution."""
    shape = (len(like), 1)
    return _normal(like, *shape) * torch.where(torch.rand(shape, device=like.device) < 0.2, rare, usual)


def centred(values):
    return values - (values.amin(-1, keepdim=True) + values.amax(-1, keepdim=True)) / 2


def squarer(values):
    """With part of its proportions taken out."""
    values = centred(values)
    return values / (values.amax(-1, keepdim=True) + maps.LEAST_THICKNESS).sqrt()


def distorted(x, y):
    """`x` and `y` are drawings by point, about one unit across."""
    x, y, count = centred(x), centred(y), len(x)
    strength = (0.4 * _normal(x, count, 1)).exp()
    for frequency, depth in ((3, 0.025), (3, 0.025), (6, 0.01), (6, 0.01), (14, 0.003)):
        kx, ky, dx, dy, phase = _normal(x, 5, count, 1)
        wave = (depth * strength) * torch.sin(frequency * (kx * x + ky * y) + 10 * phase)
        x, y = x + dx * wave, y + dy * wave
    stretch = (_heavy_tailed(x, 0.19, 0.42) / 2).exp()
    x, y = x * stretch, y / stretch
    x = x + y * _heavy_tailed(x, 0.09, 0.2)
    turn = _heavy_tailed(x, math.radians(5), math.radians(10))
    x, y = x * turn.cos() - y * turn.sin(), x * turn.sin() + y * turn.cos()
    noise = 0.007 * torch.rand(count, 1, device=x.device) ** 3
    return x + noise * torch.randn_like(x), y + noise * torch.randn_like(y)


@cache
def _tables(device):
    kind = torch.float16 if device.type == "cuda" else torch.float32
    return [torch.as_tensor(table, device=device, dtype=kind) for table in (maps.NEARNESS, maps.ORIENTATIONS)]


def pictures(x, y, drawn):
    """As `maps.rasterise`. `drawn` is 1 for each point from which the pen goes on to the next."""
    nearness, orientations = _tables(x.device)
    points = centred(torch.stack([x, y]))
    sides = 2 * points.amax(-1, keepdim=True)
    points = points * maps.scale(sides, sides.amax(0))
    moves = points.diff()
    across, down = nearness[(points[..., :-1] + moves / 2 + maps.MIDDLE_PLACE).long()]
    headings = (torch.atan2(moves[1], moves[0]) * (maps.HEADINGS / math.tau) + maps.MIDDLE_HEADING).long()
    layers = orientations[headings] * (torch.hypot(*moves) * drawn[:, :-1])[..., None].to(nearness.dtype)
    columns = (across[..., None] * layers[:, :, None]).flatten(2)
    return (down.transpose(1, 2) @ columns).float().tanh().unflatten(2, (maps.GRID, maps.LAYERS))
