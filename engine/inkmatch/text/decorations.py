"""What people draw under or around a finished text, and is no part of it."""

from collections.abc import Sequence

import numpy as np

from inkmatch.ink.spacing import box_of
from inkmatch.ink.strokes import Stroke

# Lengths are in heights of the text. An underline is flatter than this, and spans this share of the text's width.
FLAT, SPAN = 0.22, 0.75
# It lies between these two below the text, and from the third on it is clearly apart.
HIGHEST, LOWEST, APART = -0.12, 0.9, 0.08
# Descenders may cross it, so the text's lowest tenth doesn't count.
DESCENDERS = 92
# A text that is this wide has several characters.
WIDE = 1.1
# A ring goes at least this many turns round this share of the ink, and is at most this many times its size.
TURNS, ENCLOSED, LARGEST = 0.8, 0.95, 3.2
# A double underline, or a ring that was gone over again.
MOST = 2


def without_decorations(strokes: Sequence[Stroke]) -> Sequence[Stroke]:
    """Only the last strokes can be that. A line with more ink after it may be a fraction's."""
    for count in range(max(1, len(strokes) - MOST), len(strokes)):
        if all(_underlines(each, strokes[:count]) or _rings(each, strokes[:count]) for each in strokes[count:]):
            return strokes[:count]
    return strokes


def _underlines(line: Stroke, text: Sequence[Stroke]) -> bool:
    x0, y0, x1, y1 = line.bbox
    if y1 - y0 > FLAT * (x1 - x0):
        return False
    left, top, right, bottom = box_of(text)
    width, height = right - left, bottom - top
    if min(x1, right) - max(x0, left) < SPAN * width or not 0.4 * height < x1 - x0 < LARGEST * max(width, height):
        return False
    base = (
        np.percentile(np.concatenate([each.outline.imag for each in text]), DESCENDERS)
        if width > WIDE * height
        else bottom
    )
    if not base + HIGHEST * height < (y0 + y1) / 2 < bottom + LOWEST * height:
        return False
    # The foot of an E or an L begins where its stem ends.
    joins = any(abs(line.outline[0] - each.outline[end]) < 1.5 * APART * height for each in text for end in (0, -1))
    return y0 > bottom + APART * height or (width > WIDE * height and not joins)


def _rings(ring: Stroke, text: Sequence[Stroke]) -> bool:
    (x0, y0, x1, y1), (left, top, right, bottom) = ring.bbox, box_of(text)
    if x0 > left or x1 < right or y1 - y0 < bottom - top or ring.ink.extent > LARGEST * max(right - left, bottom - top):
        return False
    rays = ring.outline - np.concatenate([each.outline[::4] for each in text])[:, None]
    turns = np.abs(np.angle(rays[:, 1:] * rays[:, :-1].conj()).sum(1)) / (2 * np.pi)
    return bool(np.mean(turns > TURNS) >= ENCLOSED)
