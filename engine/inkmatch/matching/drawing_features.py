"""What a classifier has measured of one drawing, and the symbols that contend for it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from inkmatch.ink.drawing import Floats, Ink
from inkmatch.matching.angles import harmonics, refined
from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import Match
from inkmatch.matching.methods.maps import Trace
from inkmatch.matching.motion import centred, flow, half_turned, order, turned_back
from inkmatch.results import Reason

# Ink that flows more like the examples than this at one angle, and less at the opposite one, is at the first.
CLEARLY_SAME_WAY = 0.9


@dataclass(slots=True, eq=False)
class Contender:
    entry: Entry
    place: int
    """Among the classifier's entries."""
    evidence: float
    """That the ink is this symbol, whatever others there are."""
    bonus: float = 0
    """What counts as well between this symbol and a rival."""
    rejection: Reason | None = None
    max_evidence: float = math.inf
    """The evidence that counter-examples leave it."""


class DrawingFeatures:
    """What has been worked out about the drawing so far."""

    def __init__(self, ink: Ink, description: Any, match: Match | None, evidence: Floats) -> None:
        self.ink = ink
        self.description = description
        self.evidence = evidence
        """For each of the classifier's entries, by shape alone."""
        self._match = match
        self._angles: dict[int, float] = {}

    def flow(self, entry: Entry, place: int) -> Floats:
        """With the ink turned to fit this symbol."""
        return flow(self._fitted(entry, place)) if entry.turning else self._upright_flow

    def order(self, entry: Entry, place: int) -> Floats:
        return order(self._fitted(entry, place)) if entry.turning else self._upright_order

    def angle(self, entry: Entry, place: int) -> float:
        if not (entry.turning and entry.examples):
            return 0.0
        angle = refined(self._rough_angle(entry, place), harmonics(self._path), entry.harmonics)
        return round(angle % 360, 1) % 360

    @property
    def length(self) -> float:
        return self._path.length

    @cached_property
    def _path(self) -> Trace:
        return centred(self.ink)

    @cached_property
    def _upright_flow(self) -> Floats:
        return flow(self._path)

    @cached_property
    def _upright_order(self) -> Floats:
        return order(self._path)

    def _fitted(self, entry: Entry, place: int) -> Trace:
        return turned_back(self._path, self._rough_angle(entry, place))

    def _rough_angle(self, entry: Entry, place: int) -> float:
        if place not in self._angles:
            assert self._match is not None
            angle, likeness = self._match.angle(place), entry.flows.likeness
            # A line or an S looks the same half a turn on; the pen's direction tells which it was.
            motion = flow(turned_back(self._path, angle))
            self._angles[place] = angle + 180 * (likeness(motion) < CLEARLY_SAME_WAY < likeness(half_turned(motion)))
        return self._angles[place]
