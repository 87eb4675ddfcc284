"""The geometry of each built-in symbol that has one.

A taught example can give any ink one of these labels, so each fit ends in a finite figure whatever it is given.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from inkmatch.geometry import tidy
from inkmatch.geometry.arrows import find_arrow
from inkmatch.geometry.figures import Ellipse, Geometry, Path, Polygon
from inkmatch.geometry.frame import Frame
from inkmatch.geometry.rings import Ring, sides_of
from inkmatch.geometry.samples import Samples, scaled, unit
from inkmatch.geometry.settling import Placing, settled
from inkmatch.ink.drawing import Ink
from inkmatch.limits import Size

# Radii this near to each other are made equal. A true circle would leave the ink of a longer oval.
NEARLY_ROUND = 1.15
# Corners are round if their radius is this share of half the box's shorter side, and from the second it is a stadium.
ROUNDED, STADIUM = 0.3, 0.8
_CIRCLE = np.exp(2j * np.pi * np.arange(64) / 64)


def _placed(corners: list[complex], axis: complex, ink: Ink, frame: Frame, *, regular: bool = False) -> Geometry:
    centre, axis = sum(corners) / len(corners), unit(axis)
    figure = (np.array(corners) - centre) / axis
    placing = settled(figure, Placing(centre, axis, 1, 1), ink, regular=regular)
    return frame.polygon(list(map(placing.put, figure.tolist())), placing.axis)


def _ring(ink: Ink) -> Ring:
    return Ring(ink, Samples.of(ink).frame())


def _ellipse(ink: Ink, frame: Frame) -> Geometry:
    ring = _ring(ink)
    centre, (long, short), axis, _ = ring.oval()
    if regular := long <= NEARLY_ROUND * short:
        long, short, axis = (long + short) / 2, (long + short) / 2, 1
    # The rounder it is, the less its tilt shows.
    axis = tidy.levelled(axis, tidy.NEARLY_LEVEL * (1 + short / (long or 1)))
    centre, axis, long, short = settled(_CIRCLE, Placing(centre, axis, long, short), ink, regular=regular)
    spokes = ring.frame.inward(scaled(ink) - centre + ring.frame.centre)
    steps = np.angle(spokes[1:] * spokes[:-1].conj()) / (2 * np.pi)
    swept = [float(steps[start : end - 1].sum()) for start, end in pairwise(ink.bounds)]
    # Two halves may both be drawn downwards: they make one turn, in the direction of the longer.
    turns = sum(map(abs, swept)) * (1 if sum(swept) >= 0 else -1)
    return frame.ellipse(centre, (long, short), axis, turns)


def _rectangle(ink: Ink, frame: Frame) -> Geometry:
    ring = _ring(ink)
    corners = ring.polygon(4).corners
    # A corner of radius r stays 0.41 r from the ink. One or two may be cut by haste, or left open.
    points = Samples(scaled(ink), ink.bounds, 600).points
    cut = sorted(np.abs(points - np.array(corners)[:, None]).min(1).tolist())[1] / 0.414
    if cut <= ROUNDED * min(map(abs, tidy.spans(corners))) / 2:
        corners = tidy.rectangle(corners)
        return _placed(corners, corners[1] - corners[0], ink, frame)
    centre, half, axis, rounding, _ = ring.round_box()
    axis, room = tidy.levelled(axis), min(half.real, half.imag)
    corners = [centre + axis * corner for corner in (-half, half.conjugate(), half, -half.conjugate())]
    return frame.polygon(corners, axis, room if rounding > STADIUM * room else rounding * (rounding > ROUNDED * room))


def _diamond(ink: Ink, frame: Frame) -> Geometry:
    corners = tidy.diamond(_ring(ink).polygon(4).corners)
    return _placed(corners, corners[2] - corners[0], ink, frame)


def _polygon(count: int, ink: Ink, frame: Frame) -> Geometry:
    corners = (tidy.parallelogram if count == 4 else tidy.polygon)(_ring(ink).polygon(count).corners)
    axis = min((side.way for side in sides_of(corners)), key=lambda way: abs(tidy.tilt(way)))
    # A stretch would spoil equal sides, and right angles that are not along the axis.
    return _placed(corners, axis, ink, frame, regular=count != 4)


def _line(ink: Ink, frame: Frame) -> Geometry:
    return frame.path(tidy.line(Samples.of(ink)))


def _arrow(ink: Ink, frame: Frame) -> Geometry:
    samples = Samples.of(ink)
    arrow = find_arrow(samples)
    if arrow:
        return frame.path(tidy.path(arrow.shaft), arrow.head, arrow.barb, both_ends=arrow.both_ends)
    # It was taken for an arrow on other grounds. The head is at the end with more ink.
    tail, tip = tidy.line(samples)
    mean = complex(samples.points.mean())
    return frame.path(sorted((tail, tip), key=lambda end: -abs(end - mean)), "open", abs(tip - tail) / 4)


def _angle(down: int, ink: Ink, frame: Frame) -> Geometry:
    """A check or a caret: its two ends, and between them the corner, which points down or up."""
    points = scaled(ink)
    corner = complex(points[(down * points.imag).argmax()])
    ends = [
        complex(
            points[(side * points.real - 0.5 * down * points.imag * (side * (points.real - corner.real) > 0)).argmax()]
        )
        for side in (-1, 1)
    ]
    start, end = sorted(ends, key=abs)
    return frame.path([start, corner, end])


_FITS: dict[str, Callable[[Ink, Frame], Geometry]] = {
    "circle": _ellipse,
    "ellipse": _ellipse,
    "rectangle": _rectangle,
    "diamond": _diamond,
    "triangle": partial(_polygon, 3),
    "parallelogram": partial(_polygon, 4),
    "pentagon": partial(_polygon, 5),
    "hexagon": partial(_polygon, 6),
    "arrow": _arrow,
    "arrow_right": _arrow,
    "check": partial(_angle, 1),
    "caret": partial(_angle, -1),
    **dict.fromkeys(("line", "swipe_left", "swipe_right", "swipe_up", "swipe_down"), _line),
}


def fit(figure: str, ink: Ink, size: Size | None) -> Geometry | None:
    """For ink that was accepted as this built-in symbol. None if it has no geometry."""
    return _FITS[figure](ink, Frame(ink, size)) if figure in _FITS else None


def payload(geometry: Geometry) -> dict[str, Any]:
    """As JSON would give it back."""
    return {key: _listed(value) for key, value in vars(geometry).items()}


def from_payload(fields: dict[str, Any]) -> Geometry:
    kinds: dict[str, Any] = {"ellipse": Ellipse, "polygon": Polygon, "line": Path, "arrow": Path}
    geometry: Geometry = kinds[fields["kind"]](**{key: _tupled(value) for key, value in fields.items()})
    return geometry


def _tupled(value: Any) -> Any:
    return tuple(map(_tupled, value)) if isinstance(value, list) else value


def _listed(value: Any) -> Any:
    return list(map(_listed, value)) if isinstance(value, tuple) else value
