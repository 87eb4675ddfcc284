"""The fuzzy-spatial descriptor, or overlapping matrix, on the segmenter's straight segments.

Each segment is described by where the others lie along it and at what angle: 4 fuzzy classes of angle by 6 of overlap.
Two symbols are compared by pairing their segments, closest first. Equations: docs/reference/how-it-works.md.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import LEAST_LENGTH, Floats, Ink, Positions
from inkmatch.matching.methods.base import Match, Method, best_rows, first_rows

# Shorter segments, as a share of the symbol's diameter, are dots and slips.
SHORTEST = 0.05
# Only the longest are kept: pairing is cubic in their number, and a symbol of straight lines has far fewer.
MOST_SEGMENTS = 24
# A perpendicular segment would project to a point.
WIDENING = 0.04
NEIGHBOUR_WEIGHT = 0.5
# The descriptor ignores rotation, so an upright symbol adds this much to a pair's distance at a right angle.
UPRIGHT_WEIGHT = 1.0
# Two people's drawings of one symbol are mostly closer than this, and unrelated ink mostly farther.
ACCEPTED_DISTANCE = 0.45
EVIDENCE_PER_DISTANCE = 25
# Stands for the distance of a pair that doesn't exist; real ones are below 4.
NO_PAIR = 100
# What a share of the length costs when it finds no partner.
UNPAIRED_WEIGHT = 0.4


class Description(NamedTuple):
    matrices: Floats
    """Segments by 4 angles by 6 overlaps."""
    shares: Floats
    """Of the total length."""
    headings: Positions
    turning: bool


def _overlaps(starts: Positions, ends: Positions) -> Floats:
    """Reference segment by other segment by the 6 classes, from far before the reference to far beyond it."""
    a = np.abs(ends - starts)[:, None]
    axes = (ends - starts).conj()[:, None] / a
    x1, x2 = ((starts - starts[:, None]) * axes).real, ((ends - starts[:, None]) * axes).real
    b, offset = np.abs(x2 - x1) + WIDENING, (x1 + x2 - a) / 2
    gap = np.abs(offset) - (a + b) / 2
    shared = np.clip(-gap / np.minimum(a, b), 0, 1)
    lean = np.clip(offset / ((a + b) / 2), -1, 1)
    far = np.clip(gap / np.maximum(1 - a - b, WIDENING), 0, 1)
    near = (1 - shared) * (1 - far)
    beyond = offset > 0
    inside = [shared * (1 - lean) / 2, shared * (1 + lean) / 2]
    return np.stack([far * ~beyond, near * ~beyond, *inside, near * beyond, far * beyond], axis=2)


class Fuzzy(Method):
    def __init__(self, symbols: Sequence[Sequence[Description]]) -> None:
        examples = [example for symbol in symbols for example in symbol]
        self._firsts = first_rows([len(symbol) for symbol in symbols])
        self._counts = np.array([len(example.shares) for example in examples])
        self._turning = np.array([example.turning for example in examples])
        self._present = np.arange(self._counts.max()) < self._counts[:, None]
        self._shares = np.zeros(self._present.shape)
        self._shares[self._present] = np.concatenate([example.shares for example in examples])
        self._headings = np.zeros(self._present.shape, complex)
        self._headings[self._present] = np.concatenate([example.headings for example in examples])
        matrices = np.concatenate([example.matrices for example in examples])
        # Drawing a segment backwards reverses its overlap classes.
        self._matrices = np.stack([matrices, matrices[:, :, ::-1]]).reshape(2, -1, 24).transpose(2, 0, 1).copy()

    @staticmethod
    def describe(ink: Ink, turning: bool) -> Description:
        table = np.array(ink.segments or [(0, 0, 1, 0, 0)], float)  # mere dots: any one segment describes nothing
        corners = table[:, :4].copy().view(complex)
        order = np.sort(np.argsort(-np.abs(corners[:, 1] - corners[:, 0]), kind="stable")[:MOST_SEGMENTS])
        corners = corners[order] / np.abs(corners[order].reshape(-1, 1) - corners[order].ravel()).max()
        lengths = np.abs(corners[:, 1] - corners[:, 0])
        kept = lengths >= min(SHORTEST, lengths.max())
        (starts, ends), lengths, order = corners[kept].T, lengths[kept], order[kept]

        shares, headings = lengths / lengths.sum(), (ends - starts) / lengths
        eighths = np.angle(headings / headings[:, None]) / (np.pi / 4)
        angles = np.maximum(0, 1 - np.abs((eighths[:, :, None] - np.arange(4) + 2) % 4 - 2))
        apart = np.abs(order - order[:, None])
        weights = shares * np.where(apart == 1, NEIGHBOUR_WEIGHT, apart > 0)
        middles = (starts + ends) / 2
        distant = weights * (1 + np.abs(((middles - middles[:, None]) / headings[:, None]).real))
        # Distance only shares the weight out, so that descriptors keep their scale.
        weights = distant * (weights.sum(1) / np.maximum(distant.sum(1), LEAST_LENGTH))[:, None]
        matrices = (angles * weights[:, :, None]).transpose(0, 2, 1) @ _overlaps(starts, ends)
        return Description(matrices.astype(np.float32), shares, headings, turning)

    @staticmethod
    def gather(examples: Sequence[Description], ideal: bool = False) -> Sequence[Description]:
        return examples

    def match(self, query: Description) -> Match:
        ways = np.stack([np.abs(self._matrices - m.reshape(24, 1, 1)).sum(0) for m in query.matrices], axis=2)
        costs = np.full((*self._present.shape, len(query.shares)), NO_PAIR, np.float32)
        costs[self._present] = np.minimum(ways[0], ways[1])
        turns = query.headings * self._headings.conj()[:, :, None]
        costs += (UPRIGHT_WEIGHT * ~self._turning)[:, None, None] * turns.imag**2
        # The better way round says which end is which, and so tells a turn from its opposite.
        turns[self._present] *= ways[1] - ways[0]

        examples, theirs, ours = self._pair(costs.copy())
        paired = np.arange(len(theirs))[:, None] < self._counts
        weights = (self._shares[examples, theirs] + query.shares[ours]) * paired
        mean = (costs[examples, theirs, ours] * weights).sum(0) / weights.sum(0)
        count = len(query.shares)
        distances = mean * (1 + np.abs(self._counts - count) / (self._counts + count))
        # A lone segment has no others to describe it by, so what stays unpaired must count as well.
        distances += UNPAIRED_WEIGHT * (2 - weights.sum(0))

        rows = best_rows(-distances, self._firsts)
        angles = np.degrees(np.angle((turns[examples, theirs, ours] * weights).sum(0)[rows]))
        return Match((ACCEPTED_DISTANCE - distances[rows]) * EVIDENCE_PER_DISTANCE, angles.item)

    @staticmethod
    def _pair(costs: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
        """Pair greedily in every example at once: the examples, then each round's segment in them and in the query."""
        examples = np.arange(len(costs))
        rounds = []
        for _ in range(min(costs.shape[1:])):
            theirs, ours = np.divmod(costs.reshape(len(costs), -1).argmin(1), costs.shape[2])
            costs[examples, theirs] = costs[examples, :, ours] = np.inf
            rounds.append((theirs, ours))
        theirs, ours = np.array(rounds).transpose(1, 0, 2)
        return examples, theirs, ours
