"""Strokes that may be one character, and what they cost as such. A cost is a negative log-likelihood."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import zip_longest

import numpy as np

from inkmatch.ink.drawing import LEAST_LENGTH, Positions
from inkmatch.ink.spacing import box_of, side
from inkmatch.ink.strokes import Stroke
from inkmatch.packs.characters import MINUS, POINT
from inkmatch.results import Verdict


@dataclass(frozen=True)
class PartParams:
    """Lengths are shares of the part's longer side."""

    cost: float = 1.0
    """Of every part, so that strokes which make a character together are not taken as two."""
    unread_cost: float = 8.0
    """The most that a shape costs: ink that is no character may yet become one."""
    gap_cost: float = 10.0
    """For each side's length of blank columns inside a character."""
    speck: float = 0.3
    speck_reach: float = 0.04
    speck_cost: float = 30.0
    """The classifier overlooks a stroke that small, so it costs this for each side's length by which it lies further
    than that from the rest. Otherwise a digit would swallow its decimal point."""
    swallowed_cost: float = 3.0
    """And this more where a point would be: low, and to one side."""
    false_start: float = 0.08
    """It costs nothing if the next stroke begins this near, as when the pen lands twice."""
    point_cost: float = 1.0
    point_length: float = 8.0
    """A point may be scribbled, but more ink than this is something else."""
    rival_evidence: float = -2.0
    """Context may choose any label that has this much, a score of 0.12."""


PART = PartParams()


class Role(Enum):
    TALL = "a digit or a letter"
    DASH = MINUS
    POINT = POINT


def cost_of(evidence: float) -> float:
    return math.log1p(math.exp(-evidence))


class Piece:
    """Some strokes, in the order of writing."""

    def __init__(self, strokes: tuple[Stroke, ...], recognise: Callable[[Sequence[Stroke]], Verdict]) -> None:
        self.strokes = strokes
        self.box = self.left, self.top, self.right, self.bottom = box_of(strokes)
        self.width, self.height = self.right - self.left, self.bottom - self.top
        self.side = max(self.width, self.height, LEAST_LENGTH)
        self.x, self.y = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        self._recognise = recognise

    @cached_property
    def verdict(self) -> Verdict:
        return self._recognise(self.strokes)

    @cached_property
    def evidence(self) -> dict[str, float]:
        """For the likeliest labels, best first."""
        candidates = self.verdict.result.candidates
        return {label: math.log((score + 1e-9) / (1 - score + 1e-9)) for label, score in candidates}

    @cached_property
    def outline(self) -> Positions:
        return np.concatenate([stroke.outline for stroke in self.strokes])

    @cached_property
    def looseness(self) -> float:
        """What it costs that the strokes lie apart."""
        if len(self.strokes) == 1:
            return 0.0
        reached, blank = self.left, 0.0
        for left, _, right, _ in sorted(stroke.bbox for stroke in self.strokes):
            reached, blank = max(reached, right), blank + max(0, left - reached)
        cost = PART.gap_cost * blank / self.side
        for speck, following in zip_longest(self.strokes, self.strokes[1:]):
            if side(speck.bbox) < PART.speck * self.side:
                cost += self._speck_cost(speck, following)
        return min(cost, PART.unread_cost)

    def _speck_cost(self, speck: Stroke, following: Stroke | None) -> float:
        if following is not None and abs(following.outline[0] - speck.outline[-1]) < PART.false_start * self.side:
            return 0.0
        others = np.concatenate([stroke.outline for stroke in self.strokes if stroke is not speck])
        distance = float(np.abs(others[:, None] - speck.outline[::8]).min()) / self.side
        like_point = speck.bbox[1] > self.y and abs(speck.outline[0].real - self.x) > self.width / 4
        return PART.speck_cost * max(0, distance - PART.speck_reach) + PART.swallowed_cost * like_point

    def parts(self, labels: frozenset[str]) -> list["Part"]:
        """Each role that it could have, where these characters are on."""
        parts = [Part(self, Role.TALL, {k: v for k, v in self.evidence.items() if k not in (MINUS, POINT)})]
        if self.evidence.get(MINUS, -math.inf) > -PART.unread_cost / 2:
            parts.append(Part(self, Role.DASH, {MINUS: self.evidence[MINUS]}))
        if (
            POINT in labels
            and len(self.strokes) <= 2
            and np.abs(np.diff(self.outline)).sum() <= PART.point_length * self.side
        ):
            parts.append(Part(self, Role.POINT, {POINT: math.inf}))  # its size and place will tell
        return parts


class Part:
    """A piece in one role."""

    def __init__(self, piece: Piece, role: Role, evidence: dict[str, float]) -> None:
        self.piece, self.role = piece, role
        self.best = max(evidence.values(), default=-PART.unread_cost)
        self.labels = {label: value for label, value in evidence.items() if value > PART.rival_evidence}
        self.cost = PART.cost + min(cost_of(self.best), PART.unread_cost) + piece.looseness
        if role is Role.POINT:
            self.cost = PART.cost + PART.point_cost * len(piece.strokes)

    @property
    def legible(self) -> bool:
        """Whether it is some character, if not yet which."""
        if self.role is Role.POINT:
            return True
        result = self.piece.verdict.result
        return result.reason in (None, "ambiguous") and result.candidates[0].label in self.labels
