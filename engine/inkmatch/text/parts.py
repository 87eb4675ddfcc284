"""Strokes that may be one character, and what they cost as such. A cost is a negative log-likelihood."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from inkmatch.ink.drawing import LEAST_LENGTH, Positions
from inkmatch.ink.spacing import box_of
from inkmatch.ink.strokes import Stroke
from inkmatch.packs.characters import COLON, DEGREE, MINUS, PERCENT, PLUS, POINT, SLASH, TWINS
from inkmatch.results import Classification


@dataclass(frozen=True)
class PartParams:
    """Lengths are shares of the part's longer side."""

    cost: float = 0.7
    """Of every part, so that strokes which make a character together are not taken as two."""
    fair_evidence: float = 1.0
    sharpness: float = 1.5
    """A shape begins to cost below that evidence, and this steeply: a true character seldom has so little."""
    unread_cost: float = 7.0
    """The most that a shape costs: ink that is no character may yet become one."""
    gap_cost: float = 10.0
    """For each side's length of blank columns inside a character."""
    widest_blank: float = 0.2
    """With more it is none, unless a later stroke closes the gap, and the classifier isn't asked."""
    taught_blank: float = 0.6
    taught_evidence: float = 4.0
    """But ink with that much may be a character as the user writes it, if it is this like an example."""
    speck: float = 0.25
    touch: float = 0.04
    stray_cost: float = 25.0
    """A stroke that small costs this for each side's length by which it fails to touch the rest."""
    false_start: float = 0.08
    """It costs nothing if the next stroke begins this near, as when the pen lands twice."""
    swallowed_cost: float = 3.5
    point_place: float = 0.55
    comma_height: float = 0.5
    minus_place: float = 0.2
    """That is the cost of a stroke that looks like a point, a comma or a minus, and lies this far down or further."""
    loosest: float = 4.5
    """Strokes that cost more than this for lying apart are no character."""
    widest: float = 1.5
    width_cost: float = 3.0
    """For each height by which a character is wider than that, so that a row isn't taken for one unread character."""
    point_cost: float = 0.8
    point_length: float = 8.0
    """A point may be scribbled, but more ink than this is something else."""
    slash_degrees: tuple[float, float] = 18, 55
    slash_evidence: float = 4.0
    """A line that leans so far is as good a character as that, even if it is no 1. Its neighbours tell which it is."""
    colon_dot: float = 0.42
    colon_lean: float = 0.5
    """A colon's dots are smaller than that, and lie within this of being one above the other."""
    rival_evidence: float = -2.0
    """Context may choose any label that has this much, a score of 0.12."""


PART = PartParams()


class Role(Enum):
    TALL = "a digit or a letter"
    DASH = MINUS
    POINT = POINT
    PLUS = PLUS
    COLON = COLON
    DEGREE = DEGREE


def cost_of(evidence: float) -> float:
    return math.log1p(math.exp(-evidence))


class Piece:
    """Some strokes, in the order of writing."""

    def __init__(self, strokes: tuple[Stroke, ...], recognise: Callable[[Sequence[Stroke]], Classification]) -> None:
        self.strokes = strokes
        self.box = self.left, self.top, self.right, self.bottom = box_of(strokes)
        self.width, self.height = self.right - self.left, self.bottom - self.top
        self.side = max(self.width, self.height, LEAST_LENGTH)
        self.x, self.y = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        self._recognise, self._as_taught = recognise, False

    @cached_property
    def classification(self) -> Classification:
        return self._recognise(self.strokes)

    @cached_property
    def evidence(self) -> dict[str, float]:
        """For the likeliest labels, best first."""
        candidates = self.classification.result.candidates
        evidence = {label: math.log((score + 1e-9) / (1 - score + 1e-9)) for label, score in candidates}
        for twins in TWINS:  # an example of one speaks for the other too
            if min(both := [evidence.get(label, 0) for label in twins]) > 0:
                evidence |= dict.fromkeys(twins, max(both))
        return evidence

    @cached_property
    def lean(self) -> float | None:
        """In degrees to the right, if it is one straight line."""
        if len(self.strokes) > 1 or self.height < self.width / 2 or not self.strokes[0].ink.straight:
            return None
        move = complex(self.outline[-2] - self.outline[1])
        return math.degrees(math.atan(-move.real / move.imag)) if move.imag else None

    @cached_property
    def outline(self) -> Positions:
        return np.concatenate([stroke.outline for stroke in self.strokes])

    @cached_property
    def blank(self) -> float:
        """The width of the columns between its strokes that hold no ink."""
        reached, blank = self.left, 0.0
        for left, _, right, _ in sorted(stroke.bbox for stroke in self.strokes):
            reached, blank = max(reached, right), blank + max(0, left - reached)
        return blank / self.side

    @cached_property
    def looseness(self) -> float:
        """What it costs that the strokes lie apart."""
        if (
            len(self.strokes) == 1
            or self._as_taught
            or (self.blank <= PART.widest_blank and self.evidence.get(PERCENT, 0) > 0)
        ):
            return 0.0
        strays = sum(map(self._stray_cost, self.strokes, (*self.strokes[1:], None)))
        return PART.gap_cost * min(self.blank, PART.widest_blank) + strays

    def _stray_cost(self, stroke: Stroke, following: Stroke | None) -> float:
        """The classifier overlooks a small stroke, so without this a digit would swallow its point or its minus."""
        left, top, right, bottom = stroke.bbox
        width, height = (right - left) / self.side, (bottom - top) / self.side
        place, speck = (top - self.top) / self.side, max(width, height) < PART.speck
        point = place > PART.point_place and (speck or width < height < PART.comma_height)
        minus = stroke is self.strokes[0] and left == self.left and 3 * height < width and PART.minus_place < place
        if not (speck or point or minus):
            return 0.0
        if speck and following and abs(following.outline[0] - stroke.outline[-1]) < PART.false_start * self.side:
            return 0.0
        others = np.concatenate([other.outline for other in self.strokes if other is not stroke])
        apart = float(np.abs(others[:, None] - stroke.outline[::2]).min()) / self.side - PART.touch
        mark = (point and apart > 0) or (minus and right < others.real.min() + PART.touch * self.side)
        if point and speck and not mark:
            return PART.cost + PART.point_cost  # a slip or a point that touches: there is no telling
        return min(PART.stray_cost * max(0, apart) * speck + PART.swallowed_cost * mark, PART.unread_cost)

    def parts(self, labels: frozenset[str], taught: bool) -> list["Part"]:
        """Each role that it could have, where these characters are on."""
        if COLON in labels and len(self.strokes) == 2 and are_a_colon(*self.strokes):
            return [Part(self, Role.COLON, {COLON: math.inf})]
        if taught and self.blank <= PART.taught_blank:
            self._as_taught = self.classification.taught and self.classification.evidence > PART.taught_evidence
        if self.blank > PART.widest_blank and not self._as_taught:
            return [Part(self, Role.TALL, {})]
        evidence, (least, most) = self.evidence, PART.slash_degrees
        tall = {label: value for label, value in evidence.items() if label not in (MINUS, POINT, PLUS, COLON, DEGREE)}
        if SLASH in labels and least < (self.lean or 0) < most:
            tall[SLASH] = max(PART.slash_evidence, tall.get("1", 0))
        parts = [Part(self, Role.TALL, tall)]
        marks = {role: evidence.get(role.value, -math.inf) for role in (Role.DASH, Role.PLUS, Role.DEGREE)}
        if DEGREE in labels:
            marks[Role.DEGREE] = max(marks[Role.DEGREE], evidence.get("0", -math.inf))
        parts += [
            Part(self, role, {role.value: value}) for role, value in marks.items() if value > -PART.unread_cost / 2
        ]
        if (
            POINT in labels
            and len(self.strokes) == 1
            and np.abs(np.diff(self.outline)).sum() <= PART.point_length * self.side
        ):
            parts.append(Part(self, Role.POINT, {POINT: math.inf}))  # its size and place will tell
        return parts


def are_a_colon(first: Stroke, second: Stroke) -> bool:
    offset = complex(second.outline[16] - first.outline[16])
    dot = max(first.ink.extent, second.ink.extent)
    return dot < PART.colon_dot * (abs(offset.imag) + dot) and abs(offset.real) < PART.colon_lean * abs(offset.imag)


class Part:
    """A piece in one role."""

    def __init__(self, piece: Piece, role: Role, evidence: dict[str, float]) -> None:
        self.piece, self.role = piece, role
        self.best = max(evidence.values(), default=-PART.unread_cost)
        self.labels = {label: value for label, value in evidence.items() if value > PART.rival_evidence}
        self.cost = (
            PART.cost
            + piece.looseness
            + min(cost_of(PART.sharpness * (self.best - PART.fair_evidence)), PART.unread_cost)
        )
        if role is Role.TALL and len(piece.strokes) > 1:
            self.cost += PART.width_cost * min(max(0, piece.width / max(piece.height, LEAST_LENGTH) - PART.widest), 3)
        if role in (Role.POINT, Role.COLON):
            self.cost = PART.cost + PART.point_cost

    @property
    def legible(self) -> bool:
        """Whether it is some character, if not yet which."""
        if self.role in (Role.POINT, Role.COLON) or SLASH in self.labels or self.labels.get(DEGREE, 0) > 0:
            return True
        if not self.labels or self.piece.looseness > PART.loosest:
            return False
        result = self.piece.classification.result
        return result.reason in (None, "ambiguous") and result.candidates[0].label in self.labels
