"""Muon (Jordan and others, 2024) for the filters, which learns more in a step than Adam does, and Adam for the rest."""

import torch

MOMENTUM = 0.9
# Five rounds of this polynomial bring every singular value near 1.
ROUNDS, POLYNOMIAL = 5, (3.4445, -4.775, 2.0315)


def orthogonal(matrix):
    a, b, c = POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(ROUNDS):
        square = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(square, square, square, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Optimiser:
    """`rate` is the angle by which a step turns a layer: a tensor, so that it can change under a recorded step."""

    def __init__(self, model, rate) -> None:
        self._model, self._rate = model, rate
        self._filters = [(each, torch.zeros_like(each)) for each in model.parameters() if each.ndim > 1]
        others = [each for each in model.parameters() if each.ndim == 1]
        self._adam = torch.optim.AdamW(
            others, rate, (0.9, 0.98), weight_decay=0.02, fused=True, capturable=rate.is_cuda
        )

    @torch.no_grad()
    def step(self) -> None:
        self._adam.step()
        for weights, momentum in self._filters:
            momentum.lerp_(weights.grad, 1 - MOMENTUM)
            weights -= self._rate * orthogonal(weights.grad.lerp(momentum, MOMENTUM))
            weights *= len(weights) ** 0.5 / weights.norm()  # the scale does nothing, so it is held
        self._model.zero_grad()
