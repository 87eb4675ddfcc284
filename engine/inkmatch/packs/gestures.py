"""The built-in symbols, as ideal shapes about 100 units across: one for each usual way of drawing them."""

import cmath
import math
from collections.abc import Iterable, Mapping
from types import MappingProxyType

from inkmatch.packs.pack import Pack

Path = list[complex]


def _arc(centre: complex, radius: float, start: float, end: float) -> Path:
    """Angles are in degrees, clockwise from the right."""
    return [centre + cmath.rect(radius, math.radians(start + (end - start) * i / 32)) for i in range(33)]


def _stretched(paths: Iterable[Path], width: float) -> list[Path]:
    return [[complex(p.real * width, p.imag) for p in path] for path in paths]


def _spokes(*degrees: float) -> list[Path]:
    return [[50 + 50j + cmath.rect(reach, math.radians(angle)) for reach in (-50, 50)] for angle in degrees]


def _leaning(paths: Iterable[Path], lean: float) -> list[Path]:
    """Slanted to the right, as by a quick right hand."""
    return [[p + lean * (50 - p.imag) for p in path] for path in paths]


def _bowed(start: complex, end: complex, depth: float) -> Path:
    return [start + (end - start) * (i / 12 + 4j * depth * i / 12 * (1 - i / 12)) for i in range(13)]


def _swipe(start: complex, end: complex) -> list[list[Path]]:
    """A thumb swipes in an arc."""
    return [[[start, end]], [_bowed(start, end, 0.06)], [_bowed(start, end, -0.06)]]


def _loose_circle() -> list[Path]:
    """The end runs on inside the start."""
    return [
        [50 + 50j + (p - 50 - 50j) * (1 - 0.2 * (i / 32) ** 8) for i, p in enumerate(_arc(50 + 50j, 50, -70, -470))]
    ]


def _spiral(turns: float, sense: int, start: float) -> list[Path]:
    shares = [i / 120 for i in range(121)]
    return [[50 + 50j + cmath.rect(4 + 46 * s, sense * math.tau * (turns * (s - 1) + start)) for s in shares]]


def _heart() -> list[Path]:
    lobe = [*_arc(25 + 25j, 25, 0, -215), 50 + 95j]
    return [[*lobe, *(100 - p.conjugate() for p in reversed(lobe[:-1]))]]


def _arrow(head: complex) -> list[Path]:
    return [[50j, 100 + 50j], [100 + 50j - head, 100 + 50j, 100 + 50j - head.conjugate()]]


_CIRCLE = [_arc(50 + 50j, 50, -90, -450)]
_QUICK_BOX = [[*_bowed(0j, 100j, -0.04), *_bowed(100j, 130 + 96j, -0.04), *_bowed(130 + 96j, 126 + 4j, 0.04), -6 + 6j]]
_BOX = [[0j, 100j, 100 + 100j, 100 + 0j, 0j]]
_TRIANGLE = [[50 + 0j, 87j, 100 + 87j, 50 + 0j]]
_STAR = [[50 + 52j + cmath.rect(52, math.radians(126 + 144 * i)) for i in range(6)]]
_HOOK = [*_arc(50 + 24j, 24, 175, 400), *_arc(66 + 62j, 17, 235, 180), 49 + 76j]
_OPEN_HOOK = [*_arc(50 + 27j, 27, 165, 410), 52 + 58j, 48 + 68j, 48 + 100j]

_SHAPES: dict[str, list[list[Path]]] = {
    "circle": [_CIRCLE, _leaning(_stretched(_CIRCLE, 0.85), 0.25), _loose_circle()],
    "rectangle": [
        *(_stretched(_BOX, width) for width in (1.4, 1, 0.5, 3, 0.2, 6)),
        _QUICK_BOX,
        _leaning(_QUICK_BOX, 0.12),
    ],
    "triangle": [_stretched(_TRIANGLE, width) for width in (1, 0.7, 1.5)],
    "star": [_STAR],
    "check": [
        [[60j, 30 + 100j, 100 + 0j]],
        [[70j, 18 + 100j, 70 + 0j]],
        [[*_bowed(65j, 30 + 100j, -0.2), *_bowed(30 + 100j, 110 + 0j, -0.1)]],
    ],
    "cross": [_stretched(_spokes(45, 135), width) for width in (1, 0.7)],
    "plus": [_spokes(90, 0)],
    "asterisk": [_spokes(90, 35, 145), _spokes(90, 50, 130), _spokes(0, 60, 120), _spokes(90, 0, 45, 135)],
    "caret": [_stretched([[100j, 50 + 0j, 100 + 100j]], width) for width in (1, 0.7, 1.5)],
    "arrow_right": [_arrow(30 + 25j), _arrow(20 + 14j), _arrow(42 + 32j)],
    "question_mark": [[_HOOK, [49 + 100j]], [_OPEN_HOOK], [_HOOK], _stretched([_OPEN_HOOK], 0.65)],
    "heart": [_heart()],
    "spiral": [_spiral(turns, sense, start) for turns, start in ((3, 0), (2.25, 0.5), (4, 0.25)) for sense in (1, -1)],
    "swipe_left": _swipe(100, 0),
    "swipe_right": _swipe(0, 100),
    "swipe_up": _swipe(100j, 0),
    "swipe_down": _swipe(0, 100j),
}

BUILTIN: Mapping[str, list[list[list[list[float]]]]] = MappingProxyType(
    {
        label: [[[[round(p.real, 2), round(p.imag, 2)] for p in path] for path in shape] for shape in shapes]
        for label, shapes in _SHAPES.items()
    }
)

GESTURES = Pack(
    "gestures",
    BUILTIN,
    before_characters=frozenset({"circle", "cross", "swipe_left", "swipe_right", "swipe_up", "swipe_down"}),
    dials=frozenset({"circle", "spiral"}),
)
