"""Which character each part is, in the light of its neighbours and of what is expected; and whether that is sure."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from inkmatch.packs.characters import DEGREE, SLASH
from inkmatch.results import Reason
from inkmatch.text.beam import Division
from inkmatch.text.expectation import Expectation
from inkmatch.text.layout import LAYOUT, Break, breaks, has_a_speck
from inkmatch.text.parts import Part, Role, cost_of
from inkmatch.text.slashes import slash_odds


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
    letter_lead: float = 1.6
    letter_evidence: float = 0.8
    """A word that is not on a list needs that lead, and each letter this evidence: there are 26 to confuse."""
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
# A dash leads to something, and the other signs stand before a number, between two digits, or after a number.
_BEGINNING = r"([-+]?\.?\d|[A-Z])"
_WELL_FORMED = re.compile(rf"{_BEGINNING}(-?\w|(?<=\d)([./:]\d|[%°](?!\d))| {_BEGINNING})*")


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


def read(divisions: Sequence[Division], expect: Expectation | None, slashes: bool) -> TextReading:
    """All or nothing. Without `slashes`, a text that has one is refused."""
    text = _read(divisions, expect)
    return text._replace(reason="unknown") if SLASH in text.spelling.labels and not slashes else text


def _read(divisions: Sequence[Division], expect: Expectation | None) -> TextReading:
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
    letters = [part.labels[label] for label, part in zip(best.labels, best.parts, strict=True) if label.isalpha()]
    if not all(part.legible for part in best.parts) or min(letters, default=math.inf) < SPELLING.letter_evidence:
        return TextReading(best, "unknown")
    if not _WELL_FORMED.fullmatch(best.text):
        return TextReading(best, "incomplete" if _WELL_FORMED.fullmatch(best.text + "0") else "unknown")
    return TextReading(best, _doubt(plain, twins=True) or (None if expect is None else "unexpected"))


def _written(division: Division) -> bool:
    """Whether it looks like writing at all."""
    first, *others = division.parts
    if first.role is Role.POINT and others and first.piece.side > SPELLING.leading_point * others[0].piece.height:
        return False
    if has_a_speck(division.parts):
        return False
    tall = [part for part in division.parts if part.role is Role.TALL]
    support = sum(min(part.best, SPELLING.most_evidence) - part.piece.looseness for part in tall) - sum(division.joints)
    return max(division.joints) <= LAYOUT.most_cost and support >= SPELLING.mean_evidence * len(tall)


def _doubt(spellings: list[Spelling], twins: bool) -> Reason | None:
    """With `twins`, context has settled O against 0 and I against 1."""
    best, *others = spellings
    table = _TWINS if twins else {}
    lead = SPELLING.letter_lead if twins and sum(map(str.isalpha, best.labels)) > 1 else SPELLING.lead
    close = (other for other in others if other.cost < best.cost + lead)
    return (
        "ambiguous" if any(other.labels.translate(table) != best.labels.translate(table) for other in close) else None
    )


def _spellings(divisions: Sequence[Division], expect: Expectation | None) -> list[Spelling]:
    """Cheapest first. Only divisions that could be the best, or put it in doubt, are spelt."""
    found: list[Spelling] = []
    for division in divisions:
        ceiling = min((each.cost for each in found), default=math.inf) + SPELLING.letter_lead
        if division.cost < ceiling and (expect is None or _written(division)):
            found += _spelt(division, expect)
    return sorted(found, key=lambda spelling: spelling.cost)


def _spelt(division: Division, expect: Expectation | None) -> list[Spelling]:
    spaces = breaks(division.parts)
    beam = [(division.cost, "")]
    for place, space in enumerate(spaces):
        choices = _choices(division.parts, place)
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


def _choices(parts: Sequence[Part], place: int) -> list[tuple[str, float]]:
    """The labels that a part may have, with their costs."""
    part = parts[place]
    # Between two labels, evidence moves both ways, so half the difference is the log of their odds.
    costs = {label: (part.best - value) / 2 if value < part.best else 0 for label, value in part.labels.items()}
    costs.pop(SLASH, None)
    if part.role is Role.TALL and (odds := slash_odds(parts, place)) > -SPELLING.most_evidence:
        return [(SLASH, max(0, -odds)), *((label, cost + max(0, odds)) for label, cost in costs.items())]
    return list(costs.items())


def _turn(before: str, label: str, space: Break) -> float:
    if not before or space.in_words:
        return SPELLING.word_cost * label.isalpha()
    if before[-1].isalpha() == label.isalpha() or before[-1] == DEGREE:
        return 0
    return SPELLING.digit_to_letter_cost if label.isalpha() else SPELLING.letter_to_digit_cost


def _spaced(labels: str, spaces: list[Break]) -> str:
    return "".join(
        " " * (space.in_words if label.isalpha() or before.isalpha() else space.in_numbers) + label
        for before, label, space in zip(" " + labels, labels, spaces, strict=False)
    )
