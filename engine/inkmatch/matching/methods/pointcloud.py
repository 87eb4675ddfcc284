"""The $P point-cloud recogniser (Vatavu, Anthony and Wobbrock, 2012).

A trial is one greedy alignment: one example, one start, one direction. Letting every point take its nearest partner,
taken or not, bounds a trial's cost from below, so only trials that could still win or come close are run, all at once.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Floats, Ink
from inkmatch.matching.methods.base import TURNS, Match, Method, best_rows, first_rows

POINTS = 32
STARTS = np.arange(0, POINTS, int(POINTS**0.5))
ORDERS = (STARTS[:, None] + np.arange(POINTS)) % POINTS
WEIGHTS = (1 - np.arange(POINTS) / POINTS).astype(np.float32)
WEIGHTS_BY_START = WEIGHTS[np.argsort(ORDERS)]

# Two people's drawings of one symbol are mostly closer than this, and unrelated ink mostly farther.
ACCEPTED_DISTANCE = 1.3
EVIDENCE_PER_DISTANCE = 12
# Symbols this close to the best get their exact distance, for the ambiguity check. The rest get an upper bound.
CLOSE = 0.1
# Running this many of the most promising trials first usually leaves none that could win.
FIRST_TRIALS = 64
# Bounds the memory of one pass.
MOST_TRIALS = 2048


def cloud(ink: Ink) -> Floats:
    """Resample, scale and centre: an array of POINTS by 2."""
    travelled = np.concatenate([[0], np.abs(ink.steps()).cumsum()])
    if travelled[-1]:
        points = np.interp(np.arange(POINTS) * (travelled[-1] / (POINTS - 1)), travelled, ink.positions)
    else:
        points = np.resize(ink.positions, POINTS)
    xy = (points - points.sum() / POINTS).view(np.float64).reshape(POINTS, 2)
    return np.asarray(xy / ((xy.max(0) - xy.min(0)).max() or 1), np.float32)


class PointCloud(Method):
    def __init__(self, symbols: Sequence[Floats]) -> None:
        self._firsts = first_rows([len(clouds) for clouds in symbols])
        # |p - q|² as one product: [x, y, x² + y², 1] of a query point with these. Examples come last, to reduce fast.
        x, y = np.concatenate(symbols).T
        self._terms = np.stack([-2 * x, -2 * y, np.ones_like(x), x * x + y * y]).reshape(4, -1)

    @staticmethod
    def describe(ink: Ink, turning: bool) -> Floats:
        return np.stack([cloud(ink.turned(degrees)) for degrees in (TURNS if turning else [0])])

    @staticmethod
    def gather(examples: Sequence[Floats], ideal: bool = False) -> Floats:
        return np.concatenate(examples)

    def distances(self, points: Floats) -> Floats:
        """To each example: exact for those within CLOSE of the nearest, and otherwise no less than exact."""
        query = np.ones((POINTS, 4), np.float32)
        query[:, :2] = points
        query[:, 2] = (query[:, :2] ** 2).sum(1)
        gaps = (query @ self._terms).reshape(POINTS, POINTS, -1)
        np.sqrt(np.abs(gaps, out=gaps), out=gaps)
        bounds = np.stack([WEIGHTS_BY_START @ gaps.min(1), WEIGHTS_BY_START @ gaps.min(0)])
        costs = np.full(bounds.shape, np.inf, np.float32)

        flat, by_example = bounds.ravel(), bounds.reshape(-1, bounds.shape[2])
        nearest = best_rows(-by_example.min(0), self._firsts)
        one_for_each_symbol = by_example[:, nearest].argmin(0) * bounds.shape[2] + nearest
        promising = flat.argpartition(min(FIRST_TRIALS, len(flat) - 1))[:FIRST_TRIALS]
        trials = np.concatenate([one_for_each_symbol, promising])
        while len(trials):
            costs.put(trials, _run(gaps, *np.unravel_index(trials, bounds.shape)))
            flat[trials] = np.inf
            trials = np.flatnonzero(flat < costs.min() + CLOSE)[:MOST_TRIALS]
        distances: Floats = costs.min((0, 1))
        return distances

    def match(self, query: Floats) -> Match:
        evidence = (ACCEPTED_DISTANCE - self.distances(query[0])) * EVIDENCE_PER_DISTANCE
        rows = best_rows(evidence, self._firsts)
        return Match(evidence[rows], ((rows - self._firsts) % len(TURNS) * float(TURNS.step)).item)


def _run(gaps: Floats, backward: NDArray[np.intp], starts: NDArray[np.intp], examples: NDArray[np.intp]) -> Floats:
    """The cost of each trial. `gaps` is query point by example point by example."""
    used, which = np.unique(examples, return_inverse=True)
    tables = gaps[:, :, used]
    rows = np.concatenate([tables.transpose(2, 0, 1), tables.transpose(2, 1, 0)]).reshape(-1, POINTS)
    steps = rows.take((backward * len(used) + which) * POINTS + ORDERS[starts].T, axis=0)
    taken = np.zeros(steps.shape[1:], np.float32)
    offsets = np.arange(len(examples)) * POINTS
    partners = np.empty(steps.shape[:2], np.intp)
    for step, partner in zip(steps, partners, strict=True):
        step += taken
        np.add(step.argmin(1), offsets, out=partner)
        taken.put(partner, np.inf)
    costs: Floats = WEIGHTS @ steps.take(partners + np.arange(POINTS)[:, None] * taken.size)
    return costs
