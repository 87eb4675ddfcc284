"""Clean ink with plausible times."""

import itertools
import math

from inkmatch import BUILTIN

# A house with a door: like none of the built-in symbols.
NEW_SYMBOL_OUTLINE = [
    [[0, 100], [0, 40], [50, 0], [100, 40], [100, 100], [0, 100]],
    [[0, 40], [100, 40]],
    [[35, 100], [35, 62], [65, 62], [65, 100]],
]


def timed(outline, scale=2.0, offset=(100, 100), start=0):
    """The outline as a pen would draw it: a point every 8 ms and 6 units, and 120 ms between strokes."""
    strokes, t = [], start
    for line in outline:
        corners = [(point[0] * scale + offset[0], point[1] * scale + offset[1]) for point in line]
        points = corners[:1]
        for (x0, y0), (x1, y1) in itertools.pairwise(corners):
            steps = max(1, round(math.hypot(x1 - x0, y1 - y0) / 6))
            points += [(x0 + (x1 - x0) * n / steps, y0 + (y1 - y0) * n / steps) for n in range(1, steps + 1)]
        strokes.append([[round(x, 2), round(y, 2), t + 8 * n] for n, (x, y) in enumerate(points)])
        t = strokes[-1][-1][2] + 120
    return strokes


def shape(label, **placing):
    return timed(BUILTIN[label][0], **placing)


NEW_SYMBOL = timed(NEW_SYMBOL_OUTLINE)
