"""Tells a tap from a swipe: the one decision that depends on the tablet's units."""

from inkmatch.ink.drawing import Ink
from inkmatch.limits import Size

# Of the surface's shorter side: 10 px on a phone, 3 mm on a small pen tablet.
LEAST_SHARE = 0.025
# With no surface to go by, ink is in doubt below this many units: a fingertip's wobble, in pixels.
DOUBTFUL_EXTENT = 12
# A tap is over sooner than this.
TAP_MS = 150


def too_little(ink: Ink, size: Size | None) -> bool:
    if size is not None:
        return ink.extent < LEAST_SHARE * min(size)
    if ink.extent >= DOUBTFUL_EXTENT:
        return False
    if not ink.extent or (ink.timed and 0 < sum(s[-1, 2] - s[0, 2] for s in ink.strokes) < TAP_MS):
        return True
    # A long press, or a tablet with large units? The surface reaches at least as far as the ink lies from the
    # origin, and a resting pen drifts along a line or steps between whole pixels.
    tiny = ink.extent < 2 * LEAST_SHARE * max(map(abs, ink.bbox))
    return tiny and (ink.straight or bool((ink.positions == ink.positions.round()).all()))
