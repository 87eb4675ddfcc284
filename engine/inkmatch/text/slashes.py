"""A slash and a plain 1 are the same line. A slash leans more than the writing around it, and is mostly taller."""

import math
from collections.abc import Sequence
from statistics import median

from inkmatch.text.parts import Part, Piece, Role

# A line is as likely either if it leans this many degrees more than the text's other lines, or than its curved
# characters, which say less. The second figure of each changes the log-odds by 1.
BESIDE_LINES, BESIDE_CURVES = (7, 1.6), (14, 2.5)
# So does a height that is this share more than its neighbours'.
TALLER = 0.07


def slash_odds(parts: Sequence[Part], place: int) -> float:
    """The logarithm. Only a line between two characters can be one."""
    piece, neighbours = parts[place].piece, parts[place - 1 : place + 2 : 2]
    if piece.lean is None or not 0 < place < len(parts) - 1 or any(each.role is not Role.TALL for each in neighbours):
        return -math.inf
    others = [part.piece for part in parts if part.role is Role.TALL and part.piece is not piece]
    if leans := [each.lean for each in others if each.lean is not None]:
        usual, (even, step) = min(leans), BESIDE_LINES
    else:
        usual, (even, step) = median(map(_slant, others)), BESIDE_CURVES
    height = median(each.piece.height for each in neighbours) or piece.height
    return (piece.lean - max(usual, 0) - even) / step + min(piece.height / height - 1.04, 0.2) / TALLER


def _slant(piece: Piece) -> float:
    """Of all its ink, in degrees."""
    offsets = piece.outline - piece.outline.mean()
    return math.degrees(math.atan2(-offsets.real @ offsets.imag, offsets.imag @ offsets.imag))
