"""The heel of the hand, which smears off to one side before the pen lands."""

from inkmatch.ink.drawing import Ink, extent_of

# A palm is smaller than this share of the drawing, and this far beside it. The dot of an i or a ? is above or below.
PALM_SHARE, BESIDE_SHARE = 0.15, 0.6


def without_palm(ink: Ink) -> Ink:
    if len(ink.strokes) < 2:
        return ink
    # Most drawings are let off by their first points alone.
    start, middle, following = map(ink.positions.item, (0, ink.bounds[1] // 2, ink.bounds[1]))
    if abs(middle - start) > PALM_SHARE * ink.extent or abs((following - start).real) < PALM_SHARE * ink.extent:
        return ink
    if extent_of(ink.positions[: ink.bounds[1]]) > PALM_SHARE * ink.extent:
        return ink
    palm, rest = ink.with_strokes(ink.strokes[:1]), ink.with_strokes(ink.strokes[1:])
    gap = max(palm.bbox[0] - rest.bbox[2], rest.bbox[0] - palm.bbox[2])
    if palm.extent < PALM_SHARE * rest.extent and gap > BESIDE_SHARE * rest.extent:
        return ink.mended(rest.strokes, ink.origins[1:])
    return ink
