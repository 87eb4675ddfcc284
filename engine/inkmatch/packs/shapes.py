"""The shapes of diagrams. They come at any proportions, so they are read by fitting, and not matched to examples."""

import cmath
import math

from inkmatch.packs.pack import Pack
from inkmatch.packs.shape_reader import LABELS, read


def _around(count: int, height: float = 50) -> list[complex]:
    """Evenly around an ellipse, clockwise from the top."""
    spokes = (cmath.rect(1, math.tau * (i / count - 0.25)) for i in range(count + 1))
    return [complex(50 + 50 * spoke.real, height + height * spoke.imag) for spoke in spokes]


_THUMBNAILS: dict[str, list[list[complex]]] = {
    "circle": [_around(40)],
    "ellipse": [_around(40, 28)],
    "rectangle": [[0, 100, 100 + 65j, 65j, 0]],
    "diamond": [_around(4, 36)],
    "parallelogram": [[25, 100, 75 + 50j, 50j, 25]],
    "triangle": [_around(3)],
    "pentagon": [_around(5)],
    "hexagon": [_around(6)],
    "line": [[60j, 100]],
    "arrow": [[60j, 100], [74 + 2j, 100, 86 + 22j]],
}

SHAPES = Pack(
    "shapes",
    {
        label: [[[[round(p.real, 2), round(p.imag, 2)] for p in path] for path in _THUMBNAILS[label]]]
        for label in LABELS
    },
    reader=read,
    gives_way={
        "line": frozenset({"swipe_left", "swipe_right", "swipe_up", "swipe_down"}),
        "arrow": frozenset({"arrow_right"}),
        "ellipse": frozenset({"circle"}),
    },
)
