"""Which character each part is, in the light of its neighbours and of what is expected; and whether that is sure."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from inkmatch.results import Reason
from inkmatch.text.beam import Division
from inkmatch.text.expectation import Expectation
from inkmatch.text.layout import LAYOUT, Break, breaks
from inkmatch.text.parts import Part, Role, cost_of


@dataclass(frozen=True)
class SpellingParams:
    """Costs are negative log-likelihoods."""

    word_cost: float = 0.3
    """Of beginning with a letter, so that rings and lines alone are digits."""
    letter_to_digit_cost: float = 1.5
    digit_to_letter_cost: float = 3.0
    """Inside a word. L3 is more usual than 3L."""
    lead: float = 1.0
    """By which a reading must beat any other: odds of 3 to 1."""
    max_expect_penalty: float = 2.5
    """What is expected may cost this much more than what the ink says by itself, and no more: odds of 12 to 1."""
    mean_evidence: float = 2.2
    most_evidence: float = 5.0
    """Each character counts for at most this, less what its place costs, and together they need that mean. One
    doubtful digit among good ones is writing, but a few passable shapes that lie oddly are a doodle."""
    leading_point: float = 0.25
    """A point that begins a text is at most this share of the next character's height: nobody begins with a comma."""
    beam: int = 6


SPELLING = SpellingParams()

_TWINS = str.maketrans("OI", "01", " ")
# A dash leads to something, a point to a digit, and only a number begins with either.
_WELL_FORMED = re.compile(r"(-?\.?\d|[A-Z])(-?\w|(?<=\d)\.\d| (-?\.?\d|[A-Z]))*")


class Spelling(NamedTuple):
    cost: float
    labels: str
    """One for each part."""
    parts: tuple[Part, ...]
    text: str


class TextReading(NamedTuple):
    spelling: Spelling
    """The best, even if it is rejected."""
    reason: Reason | None

    @property
    def text(self) -> str | None:
        return None if self.reason else self.spelling.text

    @property
    def characters(self) -> int:
        """How many of its parts may be a digit or a letter."""
        return sum(part.role is Role.TALL and bool(part.labels) for part in self.spelling.parts)

    @property
    def evidence(self) -> float:
        """For its most doubtful character."""
        _, labels, parts, _ = self.spelling
        return min(part.labels.get(label, part.best) for label, part in zip(labels, parts, strict=True))

    @property
    def score(self) -> float:
        return math.exp(-cost_of(self.evidence))


def read(divisions: Sequence[Division], expect: Expectation | None) -> TextReading:
    """All or nothing."""
    # Anything could be a point or a dash, if there were nothing beside it to give the scale.
    divisions = [each for each in divisions if any(part.role is Role.TALL for part in each.parts)] or divisions
    plain = _spellings(divisions, None)
    best = plain[0]
    if not all(map(_written, (division for division in divisions if division.parts is best.parts))):
        return TextReading(best, "unknown")
    if expect is not None:
        expected = [
            each for each in _spellings(divisions, expect) if each.cost <= best.cost + SPELLING.max_expect_penalty
        ]
        if expected:
            return TextReading(expected[0], _doubt(expected, twins=False))
    if not all(part.legible for part in best.parts):
        return TextReading(best, "unknown")
    if not _WELL_FORMED.fullmatch(best.text):
        return TextReading(best, "incomplete" if _WELL_FORMED.fullmatch(best.text + "0") else "unknown")
    return TextReading(best, _doubt(plain, twins=True) or (None if expect is None else "unexpected"))


def _written(division: Division) -> bool:
    """Whether it looks like writing at all."""
    first, *others = division.parts
    if first.role is Role.POINT and others and first.piece.side > SPELLING.leading_point * others[0].piece.height:
        return False
    tall = [part for part in division.parts if part.role is Role.TALL]
    support = sum(min(part.best, SPELLING.most_evidence) - part.piece.looseness for part in tall) - sum(division.joints)
    return max(division.joints) <= LAYOUT.most_cost and support >= SPELLING.mean_evidence * len(tall)


def _doubt(spellings: list[Spelling], twins: bool) -> Reason | None:
    """With `twins`, context has settled O against 0 and I against 1."""
    best, *others = spellings
    table = _TWINS if twins else {}
    close = (other for other in others if other.cost < best.cost + SPELLING.lead)
    return (
        "ambiguous" if any(other.labels.translate(table) != best.labels.translate(table) for other in close) else None
    )


def _spellings(divisions: Sequence[Division], expect: Expectation | None) -> list[Spelling]:
    """Cheapest first. Only divisions that could be the best, or put it in doubt, are spelt."""
    found: list[Spelling] = []
    for division in divisions:
        ceiling = min((each.cost for each in found), default=math.inf) + SPELLING.lead
        if division.cost < ceiling and (expect is None or _written(division)):
            found += _spelt(division, expect)
    return sorted(found, key=lambda spelling: spelling.cost)


def _spelt(division: Division, expect: Expectation | None) -> list[Spelling]:
    spaces = breaks(division.parts)
    beam = [(division.cost, "")]
    for part, space in zip(division.parts, spaces, strict=True):
        # Between two labels, evidence moves both ways, so half the difference is the log of their odds.
        choices = [(label, (part.best - value) / 2 if value < part.best else 0) for label, value in part.labels.items()]
        if expect is None:
            choices = choices or [("?", 0)]
            longer = [
                (cost + own + _turn(so_far, label, space), so_far + label)
                for cost, so_far in beam
                for label, own in choices
            ]
        else:
            longer = [
                (cost + own, so_far + label)
                for cost, so_far in beam
                for label, own in choices
                if expect.begins(so_far + label)
            ]
        beam = sorted(longer)[: SPELLING.beam]
    texts = ((cost, labels, _spaced(labels, spaces)) for cost, labels in beam)
    matches = ((cost, labels, text if expect is None else expect.match(text)) for cost, labels, text in texts)
    return [Spelling(cost, labels, division.parts, text) for cost, labels, text in matches if text is not None]


def _turn(before: str, label: str, space: Break) -> float:
    if not before or space.in_words:
        return SPELLING.word_cost * label.isalpha()
    if before[-1].isalpha() == label.isalpha():
        return 0
    return SPELLING.digit_to_letter_cost if label.isalpha() else SPELLING.letter_to_digit_cost


def _spaced(labels: str, spaces: list[Break]) -> str:
    return "".join(
        " " * (space.in_words if label.isalpha() or before.isalpha() else space.in_numbers) + label
        for before, label, space in zip(" " + labels, labels, spaces, strict=False)
    )
