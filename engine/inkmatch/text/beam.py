"""Which strokes make one character: a beam search that takes them as they are written.

A new stroke either begins a character or joins one, the newest or any that it touches, as a late bar does. For each
character that the stroke could be in, the cheapest few divisions of all the ink are kept.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from inkmatch.ink.strokes import Stroke
from inkmatch.results import Classification
from inkmatch.text.layout import neighbour_cost, precedes
from inkmatch.text.parts import PART, Part, Piece, are_a_colon


@dataclass(frozen=True)
class BeamParams:
    """They bound the work of one pen-up. Lengths are shares of a character's longer side."""

    divisions: int = 10
    alike: int = 2
    """How many of them may have the newest stroke in the same character. The second shows if there is doubt."""
    cost: float = 11
    """Divisions this far behind are dropped. A character that is half written costs up to `PART.unread_cost`."""
    most_strokes: int = 6
    """In one character: an E with two slips."""
    reach: float = 0.25
    """A character's second stroke lies at most this far beside its first, like the arms of a K."""
    line_reach: float = 1.1
    """Or this far, if it lies above or below, or if both are lines, like the uprights of an H."""
    late_reach: float = 0.08
    """And any later stroke this far."""


BEAM = BeamParams()


class Division(NamedTuple):
    cost: float
    parts: tuple[Part, ...]
    """In reading order."""
    joints: tuple[float, ...]
    """The cost of each part's place after the one before it."""


class CharacterBeam:
    def __init__(
        self, recognise: Callable[[Sequence[Stroke]], Classification], labels: frozenset[str], taught: bool
    ) -> None:
        """`taught` is whether any character has the user's examples."""
        self._taught = taught
        self.strokes: list[Stroke] = []
        self._history = [[Division(0, (), ())]]
        self._recognise, self.labels = recognise, labels
        self._parts: dict[tuple[Stroke, ...], list[Part]] = {}
        self._joints: dict[tuple[Part, Part], float] = {}

    @property
    def divisions(self) -> list[Division]:
        """Cheapest first."""
        return self._history[-1]

    def divisions_of(self, count: int) -> list[Division]:
        """Of that many first strokes."""
        return self._history[count]

    def add(self, stroke: Stroke) -> None:
        self._history.append(self.extended(stroke))
        self.strokes.append(stroke)

    def retract(self) -> None:
        """Take back the newest stroke."""
        self._history.pop()
        self.strokes.pop()

    def extended(self, stroke: Stroke) -> list[Division]:
        """The divisions that there would be with one more stroke."""
        self._parts, self._joints = {}, {}
        found: list[tuple[Division, Part]] = []
        ceiling = math.inf
        for rest, strokes in self._beginnings(stroke):
            if rest.cost + PART.cost >= ceiling:
                continue
            for part in self._parts_of((*strokes, stroke)):
                if rest.cost + part.cost < ceiling:
                    extension = self._inserted(rest, part)
                    found.append((extension, part))
                    ceiling = min(ceiling, extension.cost + BEAM.cost)
        kept: dict[tuple[Part, ...], Division] = {}
        seen: Counter[Part] = Counter()
        for division, part in sorted(found, key=lambda each: each[0].cost):
            if division.cost < ceiling and seen[part] < BEAM.alike and division.parts not in kept:
                kept[division.parts] = division
                seen[part] += 1
        return [*kept.values()][: BEAM.divisions]

    def _beginnings(self, stroke: Stroke) -> Iterator[tuple[Division, tuple[Stroke, ...]]]:
        """The strokes that this one may be added to, none at first, with the division of the others."""
        pieces = {part.piece for division in self.divisions for part in division.parts}
        near = {piece for piece in pieces if self._may_join(piece, stroke)}
        for division in self.divisions:
            yield division, ()
            for place, part in enumerate(division.parts):
                if part.piece in near:
                    yield self._spliced(division, place, place + 1), part.piece.strokes

    def _may_join(self, piece: Piece, stroke: Stroke) -> bool:
        left, top, right, bottom = stroke.bbox
        across, down = max(left - piece.right, piece.left - right), max(top - piece.bottom, piece.top - bottom)
        size = max(piece.side, right - left, bottom - top)
        if piece.strokes == (self.strokes[-1],) and are_a_colon(self.strokes[-1], stroke):
            return True
        if piece.strokes[-1] is not self.strokes[-1]:
            reach = BEAM.late_reach
        elif across <= 0 or (len(piece.strokes) <= 2 and stroke.ink.straight and piece.strokes[-1].ink.straight):
            reach = BEAM.line_reach
        else:
            reach = BEAM.reach if len(piece.strokes) == 1 else BEAM.late_reach
        return max(across, down) <= reach * size and len(piece.strokes) < BEAM.most_strokes

    def _parts_of(self, strokes: tuple[Stroke, ...]) -> list[Part]:
        if strokes not in self._parts:
            self._parts[strokes] = Piece(strokes, self._recognise).parts(self.labels, self._taught)
        return self._parts[strokes]

    def _inserted(self, division: Division, part: Part) -> Division:
        place = len(division.parts)
        while place and not precedes(division.parts[place - 1].piece, part.piece):
            place -= 1
        return self._spliced(division, place, place, part)

    def _spliced(self, division: Division, start: int, end: int, *new: Part) -> Division:
        """With `new` in place of parts[start:end]."""
        cost, old, joints = division
        parts = (*old[:start], *new, *old[end:])
        changed = range(start, min(start + len(new) + 1, len(parts)))
        fresh = [self._joint(parts[i - 1], parts[i]) if i else 0.0 for i in changed]
        cost += sum(fresh) - sum(joints[start : end + 1])
        cost += sum(part.cost for part in new) - sum(part.cost for part in old[start:end])
        return Division(cost, parts, (*joints[:start], *fresh, *joints[end + 1 :]))

    def _joint(self, first: Part, second: Part) -> float:
        if (first, second) not in self._joints:
            self._joints[first, second] = neighbour_cost(first, second)
        return self._joints[first, second]
