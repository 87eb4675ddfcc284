"""Rebuild the character classifier's weights from generated handwriting: `make character-weights`."""

import argparse
import multiprocessing
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn

from inkmatch.packs.handwriting.classifier import WEIGHTS, kinds
from inkmatch.packs.handwriting.features import SIZE
from training.characters.samples import batch

CHUNK = 5000


@dataclass(frozen=True)
class Recipe:
    samples: int = 450_000
    epochs: int = 7
    batch: int = 256
    rate: float = 0.004
    decay: float = 0.1
    dropout: float = 0.1
    smoothing: float = 0.02
    """Real hands stray further than generated ones, so the classifier is kept from being certain."""
    hidden: tuple = (384, 192)


def fit(recipe: Recipe, rows: torch.Tensor, answers: torch.Tensor) -> nn.Sequential:
    torch.manual_seed(1)
    layers: list[nn.Module] = [nn.Dropout(recipe.dropout)]
    for inputs, outputs in pairwise((SIZE, *recipe.hidden)):
        layers += [nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU()]
    model = nn.Sequential(*layers, nn.Linear(recipe.hidden[-1], len(kinds()))).to(rows.device)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=recipe.decay, fused=True)
    steps = len(rows) // recipe.batch
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, recipe.rate, recipe.epochs * steps, pct_start=0.1)
    for epoch in range(recipe.epochs):
        total = torch.zeros((), device=rows.device)
        for chosen in torch.randperm(len(rows), device=rows.device).split(recipe.batch)[:steps]:
            outputs = model(rows[chosen].float())
            loss = nn.functional.cross_entropy(outputs, answers[chosen], label_smoothing=recipe.smoothing)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.detach()
        print(f"epoch {epoch + 1}: loss {total / steps:.3f}", flush=True)
    return model.eval()


@torch.no_grad()
def export(model: nn.Sequential, path: Path) -> None:
    """Fold each normalisation into the layer before it, and store at half precision."""
    arrays = []
    for layer, after in pairwise([*model, None]):
        if isinstance(layer, nn.Linear):
            weights, biases = layer.weight.T, layer.bias
            if after is not None:
                gain = after.weight / (after.running_var + after.eps).sqrt()
                weights, biases = weights * gain, after.bias - gain * after.running_mean
            arrays.append(torch.vstack([weights, biases]).half().cpu().numpy())
    np.savez(path, *arrays)


def generate(samples: int, device: str) -> tuple[torch.Tensor, torch.Tensor]:
    with multiprocessing.Pool() as pool:
        chunks = pool.imap(partial(batch, count=CHUNK), range(samples // CHUNK))
        rows, answers = zip(
            *([torch.as_tensor(part, device=device) for part in chunk] for chunk in chunks), strict=True
        )
    return torch.cat(rows), torch.cat(answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=Recipe.samples)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    recipe = Recipe(samples=arguments.samples)
    export(fit(recipe, *generate(recipe.samples, "cuda" if torch.cuda.is_available() else "cpu")), arguments.output)


if __name__ == "__main__":
    main()
