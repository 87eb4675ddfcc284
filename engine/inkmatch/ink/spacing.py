"""How two runs of strokes lie to each other on the page, in units of their own size and in any direction."""

from collections.abc import Sequence

from inkmatch.ink.drawing import LEAST_LENGTH, Box
from inkmatch.ink.strokes import Stroke

# A line has no width, so overlap with one is measured against this share of the larger side.
LEAST_WIDTH = 0.25


def box_of(strokes: Sequence[Stroke]) -> Box:
    x0, y0, x1, y1 = zip(*(stroke.bbox for stroke in strokes), strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def clearance(a: Box, b: Box) -> float:
    """Above 0, the gap over the larger one's side. Below 0, the share of the narrower one that overlaps, down to -1."""
    scale = max(side(a), side(b))
    best = -1.0
    for low, high in ((0, 2), (1, 3)):
        gap = max(a[low] - b[high], b[low] - a[high])
        if scale < LEAST_LENGTH:
            best = max(best, 1.0 if gap else -1.0)
        elif gap >= 0:
            best = max(best, gap / scale)
        else:
            best = max(best, gap / max(min(a[high] - a[low], b[high] - b[low]), LEAST_WIDTH * scale))
    return best
