"""Which strokes make one character: a beam search that takes them as they are written.

A new stroke either begins a character or joins one, the newest or any that it touches, as a late bar does. For each
character that the stroke could be in, the cheapest few divisions of all the ink are kept.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from inkmatch.ink.spacing import side
from inkmatch.ink.strokes import Stroke
from inkmatch.results import Verdict
from inkmatch.text.layout import neighbour_cost, precedes
from inkmatch.text.parts import Part, Piece


@dataclass(frozen=True)
class BeamParams:
    """They bound the work of one pen-up. Lengths are shares of a character's longer side."""

    divisions: int = 10
    alike: int = 2
    """How many of them may have the newest stroke in the same character. The second shows if there is doubt."""
    cost: float = 14
    """Divisions this far behind are dropped. A character that is half written costs up to `PART.unread_cost`."""
    most_strokes: int = 6
    """In one character: an E with two slips."""
    reach: float = 1.1
    """The next stroke of a character lies at most this far away, like the second upright of an H."""
    late_reach: float = 0.1


BEAM = BeamParams()


class Division(NamedTuple):
    cost: float
    parts: tuple[Part, ...]
    """In reading order."""
    joints: tuple[float, ...]
    """The cost of each part's place after the one before it."""


class Manuscript:
    def __init__(self, recognise: Callable[[Sequence[Stroke]], Verdict], labels: frozenset[str]) -> None:
        self.strokes: list[Stroke] = []
        self._history = [[Division(0, (), ())]]
        self._recognise, self.labels = recognise, labels
        self._parts: dict[tuple[Stroke, ...], list[Part]] = {}
        self._joints: dict[tuple[Part, Part], float] = {}

    @property
    def divisions(self) -> list[Division]:
        """Cheapest first."""
        return self._history[-1]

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
        found = [each for division in self.divisions for each in self._extensions(division, stroke)]
        found.sort(key=itemgetter(0))
        kept: list[Division] = []
        seen: Counter[Part] = Counter()
        pieces = set()
        for cost, division, part in found:
            seen[part] += 1
            if cost < found[0][0] + BEAM.cost and seen[part] <= BEAM.alike and division.parts not in pieces:
                kept.append(division)
                pieces.add(division.parts)
        return kept[: BEAM.divisions]

    def _extensions(self, division: Division, stroke: Stroke) -> Iterator[tuple[float, Division, Part]]:
        starts: list[tuple[Division, tuple[Stroke, ...]]] = [(division, ())]
        left, top, right, bottom = stroke.bbox
        for place, part in enumerate(division.parts):
            piece = part.piece
            reach = BEAM.reach if piece.strokes[-1] is self.strokes[-1] else BEAM.late_reach
            apart = max(left - piece.right, piece.left - right, top - piece.bottom, piece.top - bottom)
            if apart <= reach * max(piece.side, side(stroke.bbox)) and len(piece.strokes) < BEAM.most_strokes:
                starts.append((self._spliced(division, place, place + 1), piece.strokes))
        for rest, strokes in starts:
            for part in self._parts_of((*strokes, stroke)):
                place = len(rest.parts)
                while place and not precedes(rest.parts[place - 1].piece, part.piece):
                    place -= 1
                extension = self._spliced(rest, place, place, part)
                yield extension.cost, extension, part

    def _parts_of(self, strokes: tuple[Stroke, ...]) -> list[Part]:
        if strokes not in self._parts:
            self._parts[strokes] = Piece(strokes, self._recognise).parts(self.labels)
        return self._parts[strokes]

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
