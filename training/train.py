"""Rebuild the network's weights from generated ink: `make weights`."""

import argparse
import multiprocessing
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch

from inkmatch.matching.methods.network import WEIGHTS
from training import batches, page
from training.loss import lookalikes, loss
from training.model import Model


@dataclass(frozen=True)
class Recipe:
    steps: int = 36_000
    replays: int = 20
    """Steps for each fresh batch. Generating is the slow part, and every replay is distorted anew."""
    seed: int = 1
    rate: float = 0.01
    decay: float = 0.08
    convolutions: tuple = ((4, 2, 32), (3, 2, 64), (3, 1, 64), (3, 1, 64), (3, 2, 96))
    """Kernel, stride and channels: as large as the time for one recognition allows."""
    hidden: tuple = (384,)


def objective(model, ink, unfinished, turn):
    """`turn` is one of the square's eight symmetries, which makes new symbols of old ones."""
    ink = ink.float()
    x, y = (turn[row, 0] * ink[:, :, 0] + turn[row, 1] * ink[:, :, 1] for row in range(2))
    drawn = ink[:, :, 2]
    with torch.no_grad():
        inks = page.pictures(x[:, -1], y[:, -1], drawn[:, -1]).sum((1, 2, 3)).log()
        alike = lookalikes(page.pictures(page.squarer(x[:, -1]), page.squarer(y[:, -1]), drawn[:, -1]))
        x, y = page.distorted(x[:, :-1].flatten(0, 1), y[:, :-1].flatten(0, 1))
        pictures = page.pictures(x, y, drawn[:, :-1].flatten(0, 1))
    with torch.autocast(ink.device.type, torch.bfloat16, enabled=ink.is_cuda):
        outputs = model(pictures)
    return loss(outputs.float().unflatten(0, (len(ink), -1)), unfinished, alike, inks)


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
    model = Model(recipe.convolutions, recipe.hidden).to(device, memory_format=torch.channels_last)
    rate, figures = torch.zeros((), device=device), torch.zeros(2, device=device)
    optimiser = torch.optim.AdamW(
        model.parameters(), rate, (0.9, 0.98), weight_decay=recipe.decay, fused=True, capturable=device == "cuda"
    )
    turns = torch.tensor(
        [m for a in (1, -1) for b in (1, -1) for m in ([[a, 0], [0, b]], [[0, a], [b, 0]])], device=device
    )
    seen = [[torch.as_tensor(array, device=device) for array in next(fresh)]]
    inputs = [tensor.clone() for tensor in (*seen[0], turns[0])]

    def step():
        optimiser.zero_grad()
        value, right = objective(model, *inputs)
        value.backward()
        optimiser.step()
        figures.lerp_(torch.stack([value.detach(), right]), 0.02)

    run, began = graphed(step) if device == "cuda" else step, time.monotonic()
    for number in range(1, recipe.steps + 1):
        if number % recipe.replays == 0:
            seen.append([torch.as_tensor(array, device=device) for array in next(fresh)])
        for tensor, value in zip(inputs, (*rng.choice(seen), turns[rng.randrange(8)]), strict=True):
            tensor.copy_(value)
        done = number / recipe.steps
        rate.fill_(recipe.rate * min(done / 0.03, 1, (1 - done) / 0.7))
        run()
        if number % max(1, recipe.steps // 4) == 0:
            print(
                f"step {number}: loss {figures[0]:.3f}, right {figures[1]:.1%}, {time.monotonic() - began:.0f} s",
                flush=True,
            )
    return model.eval()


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
