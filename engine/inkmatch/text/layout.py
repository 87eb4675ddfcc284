"""How the characters of a text lie to each other: their order, their spaces, and what each neighbourhood costs."""

from collections.abc import Sequence
from itertools import pairwise
from math import log
from statistics import median
from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import LEAST_LENGTH
from inkmatch.text.parts import Part, Piece, Role


class Usual(NamedTuple):
    """A measure is free between `low` and `high`, and beyond them falls off as a normal distribution does."""

    low: float
    high: float
    spread: float

    def cost(self, value: float) -> float:
        return min(max(self.low - value, value - self.high, 0) / self.spread, 9) ** 2 / 2


class LayoutParams(NamedTuple):
    """Lengths are in heights of the taller character, and places are measured down from its top."""

    log_height_ratio: Usual = Usual(-0.35, 0.35, 0.17)
    shared_rows: Usual = Usual(0.65, 1, 0.13)
    """Of the shorter one's height."""
    gap: Usual = Usual(-0.04, 4, 0.09)
    """Between the inks, row by row, so that slant doesn't count. Characters touch, but hardly cross."""
    touch: float = 0.03
    touch_cost: float = 0.6
    """Strokes that near are rather one character, as in a B, than two, as in 13."""
    advance: Usual = Usual(0.25, 5, 0.045)
    """From centre to centre. Two lines closer than this are rather one swipe and the next."""
    dash_place: Usual = Usual(0.27, 0.75, 0.07)
    dash_length: Usual = Usual(0.2, 1.2, 0.05)
    dash_outside: Usual = Usual(0.7, 1, 0.13)
    """The share of a dash that lies clear of its neighbour, which the bar of a 7 doesn't."""
    bar_gap: float = 0.1
    bar_cost: float = 3.0
    """Of a dash that comes after its neighbour and lies that near: it is rather that one's bar."""
    dot_size: Usual = Usual(0, 0.17, 0.04)
    dot_place: Usual = Usual(0.5, 1.2, 0.08)
    """Less its size, since only a small one may be raised."""
    comma_top: Usual = Usual(0.65, 1.1, 0.07)
    comma_height: Usual = Usual(0, 0.65, 0.1)
    comma_width: Usual = Usual(0, 0.3, 0.07)
    point_gap: Usual = Usual(-0.15, 0.7, 0.17)
    early_point_cost: float = 5.0
    """A dot that was there before the digit to its left is a slip of the pen."""
    point_room: float = 0.16
    late_point_room: float = 0.24
    point_height: float = 0.62
    """A writer leaves this much room for a point, or the second if it comes later, and puts it at least this far down.
    Any other dot may be a speck, so the text is refused."""
    two_marks_cost: float = 2.5
    new_line_cost: float = 2.5
    most_cost: float = 4.5
    """Neighbours that cost more are no text."""
    word_gap: float = 0.78
    word_gap_factor: float = 2.0
    """A space is at least that wide, and this many times the usual gap in its text."""
    sure_word_gap: float = 1.5
    number_gap: float = 2.5
    """A gap this wide is a space in any text; between digits it takes the second."""


LAYOUT = LayoutParams()
# For each of these signs, its size and the place of its middle.
SIGN_PLACES = {
    Role.PLUS: (Usual(0.3, 1.1, 0.08), Usual(0.28, 0.72, 0.08)),
    Role.COLON: (Usual(0.2, 0.8, 0.06), Usual(0.35, 0.75, 0.08)),
    Role.DEGREE: (Usual(0.12, 0.48, 0.04), Usual(-0.2, 0.28, 0.05)),
}


def below(upper: Piece, lower: Piece) -> bool:
    """Whether the second is on a later line. A comma hangs below its line, but not as far."""
    return lower.top > upper.y and lower.y - upper.y > 0.95 * max(upper.side, lower.side)


def precedes(first: Piece, second: Piece) -> bool:
    return below(first, second) or (first.x <= second.x and not below(second, first))


def neighbour_cost(first: Part, second: Part) -> float:
    """It is capped, because half a character lies oddly too."""
    return min(_misplacement(first, second), 1.5 * LAYOUT.most_cost)


def _misplacement(first: Part, second: Part) -> float:
    a, b = first.piece, second.piece
    if below(a, b):
        returned = b.right < a.x and Role.POINT not in (first.role, second.role)
        return (
            LAYOUT.new_line_cost
            + LAYOUT.log_height_ratio.cost(log(a.side / b.side))
            + LAYOUT.most_cost * (not returned)
        )
    if first.role is second.role is Role.TALL:
        return _side_by_side(a, b)
    if Role.TALL not in (first.role, second.role):
        signed_point = first.role in (Role.DASH, Role.PLUS) and second.role is Role.POINT
        return LAYOUT.two_marks_cost + LAYOUT.most_cost * (not signed_point)
    mark, tall = (second, a) if first.role is Role.TALL else (first, b)
    height = max(tall.height, LEAST_LENGTH)
    piece = mark.piece
    if mark.role in SIGN_PLACES:
        size, place = SIGN_PLACES[mark.role]
        return (
            size.cost(piece.side / height)
            + place.cost((piece.y - tall.top) / height)
            + LAYOUT.gap.cost(_gap(a, b) / height)
        )
    if mark.role is Role.DASH:
        bar = piece.strokes[0].index > tall.strokes[0].index and _gap(a, b) < LAYOUT.bar_gap * height
        return (
            LAYOUT.bar_cost * bar
            + LAYOUT.dash_place.cost((piece.y - tall.top) / height)
            + LAYOUT.dash_length.cost(piece.width / height)
            + LAYOUT.dash_outside.cost(1 + min(0, _gap(a, b)) / piece.side)
            + LAYOUT.gap.cost(max(0, b.left - a.right) / height)
        )
    dot = LAYOUT.dot_size.cost(piece.side / height) + LAYOUT.dot_place.cost((piece.y - piece.side - tall.top) / height)
    comma = (
        LAYOUT.comma_top.cost((piece.top - tall.top) / height)
        + LAYOUT.comma_height.cost(piece.height / height)
        + LAYOUT.comma_width.cost(piece.width / height)
    )
    early = mark is second and piece.strokes[0].index < tall.strokes[0].index
    return min(dot, comma) + LAYOUT.early_point_cost * early + LAYOUT.point_gap.cost(_gap(a, b) / height)


def _side_by_side(a: Piece, b: Piece) -> float:
    shorter, taller = sorted((max(a.height, LEAST_LENGTH), max(b.height, LEAST_LENGTH)))
    gap = _gap(a, b) / taller
    return (
        LAYOUT.log_height_ratio.cost(log(taller / shorter))
        + LAYOUT.shared_rows.cost((min(a.bottom, b.bottom) - max(a.top, b.top)) / shorter)
        + LAYOUT.gap.cost(gap)
        + LAYOUT.touch_cost * (gap < LAYOUT.touch)
        + LAYOUT.advance.cost((b.x - a.x) / taller)
    )


def _gap(a: Piece, b: Piece) -> float:
    if a.right <= b.left:
        return b.left - a.right
    apart = b.outline - a.outline[:, None]
    level = apart.real[np.abs(apart.imag) < 0.05 * max(a.side, b.side)]
    return float(level.min()) if len(level) else 0.0


def has_a_speck(parts: Sequence[Part]) -> bool:
    for before, part, after in zip(parts, parts[1:], parts[2:], strict=False):
        if part.role is Role.POINT and before.role is after.role is Role.TALL:
            a, dot, b = before.piece, part.piece, after.piece
            height = max(a.height, b.height, LEAST_LENGTH)
            least = LAYOUT.late_point_room if dot.strokes[0].index > b.strokes[0].index else LAYOUT.point_room
            if (
                max(b.left - a.right, _gap(a, b)) < least * height
                or dot.y < min(a.top, b.top) + LAYOUT.point_height * height
            ):
                return True
    return False


class Break(NamedTuple):
    """Whether a space stands between two neighbours."""

    in_words: bool
    in_numbers: bool


def breaks(parts: Sequence[Part]) -> list[Break]:
    """One before each part."""
    pieces = [part.piece for part in parts]
    height = max(median([part.piece.height for part in parts if part.role is Role.TALL] or [0]), LEAST_LENGTH)
    gaps = [np.inf if below(a, b) else (b.left - a.right) / height for a, b in pairwise(pieces)]
    usual = sorted(gaps)[(len(gaps) - 1) // 2] if gaps else 0
    least = min(max(LAYOUT.word_gap, LAYOUT.word_gap_factor * usual), LAYOUT.sure_word_gap)
    return [Break(False, False), *(Break(gap > least, gap > LAYOUT.number_gap) for gap in gaps)]
