"""Rebuild the network's weights from generated ink: `make weights`."""

import argparse
import multiprocessing
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch

from inkmatch.matching.methods.network import WEIGHTS
from training import batches, page
from training.loss import lookalikes, loss
from training.model import Model
from training.optimiser import Optimiser


@dataclass(frozen=True)
class Recipe:
    steps: int = 34_000
    replays: int = 5
    """Steps for each fresh batch. Generating is the slow part, and every replay is distorted anew."""
    kept_batches: int = 1000
    """For replaying: 4 GB."""
    seed: int = 1
    rate: float = 0.01
    convolutions: tuple = ((4, 2, 0, 24), (3, 2, 1, 32), (3, 1, 1, 32), (3, 1, 1, 48), (2, 2, 0, 64))
    """Kernel, stride, margin and channels. Half as many again do no better on real ink."""
    hidden: tuple = (512,)
    teacher: tuple = (((4, 2, 0, 64), (3, 2, 1, 128), *[(3, 1, 1, 128)] * 3, (2, 2, 0, 256)), (1024,))
    """A network too slow to ship, which learns alongside."""
    imitation: float = 8
    """The weight of the cosine between the two networks' vectors."""


# Neighbours in a batch are turned alike, so that families stay near misses of each other.
TURNED_ALIKE = 16
SYMMETRIES = [m for a in (1.0, -1.0) for b in (1.0, -1.0) for m in ([[a, 0], [0, b]], [[0, a], [b, 0]])]


@torch.no_grad()
def drawn_anew(ink, symmetries):
    """The pictures of a batch, which symbols look alike, and how much ink each has."""
    ink, chosen = ink.float(), torch.randint(len(symmetries), (len(ink) // TURNED_ALIKE, 1), device=ink.device)
    turns = symmetries[chosen.expand(-1, TURNED_ALIKE).flatten()][..., None, None]  # makes new symbols of old ones
    x, y = (turns[:, row, 0] * ink[:, :, 0] + turns[:, row, 1] * ink[:, :, 1] for row in range(2))
    drawn = ink[:, :, 2]
    inks = page.pictures(x[:, -1], y[:, -1], drawn[:, -1]).sum((1, 2, 3)).log()
    alike = lookalikes(page.pictures(page.squarer(x[:, -1]), page.squarer(y[:, -1]), drawn[:, -1]))
    x, y = page.distorted(x[:, :-1].flatten(0, 1), y[:, :-1].flatten(0, 1))
    return page.pictures(x, y, drawn[:, :-1].flatten(0, 1)), alike, inks


def graphed(step):
    """On a GPU, launching a step's many small kernels takes longer than running them, so record them once."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def train(recipe: Recipe, fresh: Iterator, device: str) -> Model:
    torch.manual_seed(recipe.seed)
    rng = Random(recipe.seed)
    models = Model(*recipe.teacher).to(device), Model(recipe.convolutions, recipe.hidden).to(device)
    rate, figures = torch.zeros((), device=device), torch.zeros(2, device=device)
    optimisers = [Optimiser(model, rate) for model in models]
    symmetries = torch.tensor(SYMMETRIES, device=device)
    seen = deque([[torch.as_tensor(array, device=device) for array in next(fresh)]], recipe.kept_batches)
    ink, unfinished = inputs = [tensor.clone() for tensor in seen[0]]

    def step():
        pictures, alike, inks = drawn_anew(ink, symmetries)
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda", cache_enabled=False):
            outputs = [model(pictures).float() for model in models]
        (teachers, _), (own, right) = (
            loss(each.unflatten(0, (len(ink), -1)), unfinished, alike, inks) for each in outputs
        )
        likeness = torch.cosine_similarity(outputs[0].detach(), outputs[1]).mean()
        (teachers + own - recipe.imitation * likeness).backward()
        for optimiser in optimisers:
            optimiser.step()
        figures.lerp_(torch.stack([own.detach(), right]), 0.02)

    run, began = graphed(step) if device == "cuda" else step, time.monotonic()
    for number in range(1, recipe.steps + 1):
        if new := number % recipe.replays == 0:
            seen.append([torch.as_tensor(array, device=device) for array in next(fresh)])
        for tensor, value in zip(inputs, seen[-1] if new else rng.choice(seen), strict=True):
            tensor.copy_(value)
        done = number / recipe.steps
        rate.fill_(recipe.rate * min(done / 0.02, 1, (1 - done) / 0.85))
        run()
        if number % max(1, recipe.steps // 4) == 0:
            print(
                f"step {number}: loss {figures[0]:.3f}, right {figures[1]:.1%}, {time.monotonic() - began:.0f} s",
                flush=True,
            )
    return models[1].eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=Recipe.steps)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    recipe = Recipe(steps=arguments.steps)
    torch.set_float32_matmul_precision("high")
    torch.backends.cudnn.benchmark = True
    with multiprocessing.Pool(max(1, multiprocessing.cpu_count() - 1)) as pool:
        fresh = pool.imap(batches.batch, range(recipe.steps // recipe.replays + 1))
        train(recipe, fresh, "cuda" if torch.cuda.is_available() else "cpu").export(arguments.output)


if __name__ == "__main__":
    main()
