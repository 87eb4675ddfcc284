"""One drawing before a judge, and the symbols that contend for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from inkmatch.ink.drawing import Floats, Ink
from inkmatch.matching.angles import harmonics, refined
from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import Match
from inkmatch.matching.methods.maps import Trace
from inkmatch.matching.motion import Motion, centred, half_turned, motion
from inkmatch.results import Reason

# Ink that flows more like the examples than this at one angle, and less at the opposite one, is at the first.
CLEARLY_SAME_WAY = 0.9


@dataclass(slots=True, eq=False)
class Contender:
    entry: Entry
    place: int
    """Among the judge's entries."""
    evidence: float
    """That the ink is this symbol, whatever others there are."""
    favour: float = 0
    """What counts as well between this symbol and a rival."""
    objection: Reason | None = None


class Sight:
    """What has been worked out about the drawing so far."""

    def __init__(self, ink: Ink, description: Any, match: Match | None, evidence: Floats) -> None:
        self.ink = ink
        self.description = description
        self.evidence = evidence
        """For each of the judge's entries, by shape alone."""
        self._match = match

    def motion(self, entry: Entry, place: int) -> Motion:
        """With the ink turned to fit this symbol."""
        return motion(self._path, self._rough_angle(entry, place)) if entry.turning else self._upright_motion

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
    def _upright_motion(self) -> Motion:
        return motion(self._path)

    def _rough_angle(self, entry: Entry, place: int) -> float:
        assert self._match is not None
        angle = self._match.angle(place)
        # A line or an S looks the same half a turn on; the pen's direction tells which it was.
        flow = motion(self._path, angle).flow
        return angle + 180 * (entry.flows.likeness(half_turned(flow)) > CLEARLY_SAME_WAY > entry.flows.likeness(flow))
