"""A small network that tells which character ink is, if any. `training/characters` makes its weights."""

from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from inkmatch.ink.drawing import Floats, Ink
from inkmatch.packs.handwriting.features import features
from inkmatch.packs.handwriting.forms import forms

WEIGHTS = Path(__file__).with_name("weights.npz")
BEGINNING, NONE = "beginning", "none"
# Where a pack is asked, the other pack's characters count against it, but this much less than its own: someone who
# writes digits means a 5 by anything like an S, and nothing by an A.
FOREIGN_EVIDENCE = 4.0


@cache
def kinds() -> list[str]:
    """The network's answers. The ring that 0 and O share is one, and the slashed 0 another."""
    return [*sorted({form.characters for form in forms()}), BEGINNING, NONE]


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    with np.load(WEIGHTS) as arrays:
        return [(array[:-1].astype(np.float32), array[-1].astype(np.float32)) for array in arrays.values()]


@lru_cache(maxsize=1)  # both packs ask about the same ink
def _chances(ink: Ink) -> Floats:
    values = features(ink.positions, ink.bounds, ink.extent or 1)
    *hidden, (weights, biases) = _layers()
    for inner_weights, inner_biases in hidden:
        values = np.maximum(values @ inner_weights + inner_biases, 0)
    outputs = (values @ weights + biases).astype(float)
    odds = np.exp(np.maximum(outputs - outputs.max(), -30))
    return np.asarray(odds / odds.sum())


def chance_of_writing(ink: Ink, labels: frozenset[str]) -> float:
    """That the ink is one of these characters, or the first strokes of any."""
    return float(_chances(ink) @ _among(labels))


@lru_cache(maxsize=16)
def _among(labels: frozenset[str]) -> Floats:
    return np.array([kind == BEGINNING or (kind != NONE and not labels.isdisjoint(kind)) for kind in kinds()], float)


class Reader:
    """Gives the evidence for each of a pack's characters."""

    def __init__(self, labels: str) -> None:
        self._labels = labels

    def __call__(self, ink: Ink) -> Floats:
        favour, against = self._sides @ _chances(ink)
        return np.asarray(np.log((favour + 1e-20) / against))

    @cached_property
    def _sides(self) -> Floats:
        written = kinds()[:-2]
        own = np.array([[label in kind for kind in written] + [False, False] for label in self._labels], float)
        foreign = np.array([set(kind).isdisjoint(self._labels) for kind in written] + [True, False])
        return np.array([own, (1 - own) * np.exp(-FOREIGN_EVIDENCE * foreign)])
