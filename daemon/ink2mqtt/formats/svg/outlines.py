"""A shape's outline as points, in its own coordinates. svgelements reads the path data, and follows the curves."""

import cmath
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import svgelements

from ink2mqtt.formats.svg import values
from ink2mqtt.formats.svg.budget import Budget
from ink2mqtt.formats.svg.style import Style
from ink2mqtt.formats.svg.values import Line

SHAPES = {"path", "line", "polyline", "polygon", "rect", "circle", "ellipse"}
# For a curve, or each quarter of an arc. The chords then stray by 0.03% of the radius.
CURVE_POINTS = 32
# svgelements takes quadratic time over such a number.
_ENDLESS_NUMBER = re.compile(r"\d{100}")
# svgelements mirrors a quadratic's control point into a smooth cubic, and the reverse, unless something is between.
_MIXED_CURVES = re.compile(r"([QT][-+.,\s\dE]*+(?=S)|[CS][-+.,\s\dE]*+(?=T))", re.IGNORECASE)
_PATH_CHARACTERS = re.compile(r"\s*+(?:[Mm][-+.,\s\dEeMmZzLlHhVvCcSsQqTtAa]*+)?")
_NUMBER, _FLAG = r"[\s,]*+[-+]?(?>\d+\.?\d*|\.\d+)(?>[eE][-+]?\d+)?+", r"[\s,]*+[01]"
_COUNTS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2}
_ARGUMENTS = {command: re.compile(f"(?:{_NUMBER * count})++") for command, count in _COUNTS.items()}
_ARGUMENTS |= {"a": re.compile(f"(?:{_NUMBER * 3}{_FLAG * 2}{_NUMBER * 2})++"), "z": re.compile("")}
_COMMANDS = [case for command in _ARGUMENTS for case in (command, command.upper())]


@dataclass
class Subpath:
    start: complex
    pieces: list[Line]  # one for each segment, from its start to its end
    closed: bool = False

    def line(self) -> Line:
        return np.concatenate([[self.start], *(piece[1:] for piece in self.pieces)])

    def vertices(self) -> Iterator[tuple[complex, float]]:
        """Where markers go, and the angle of each: halfway between the way in and the way out."""
        ends = [self.pieces[-1], self.pieces[0]] if self.closed else [np.zeros(2, complex)] * 2
        points = [self.start, *(piece[-1] for piece in self.pieces)]
        for point, (before, after) in zip(points, pairwise([ends[0], *self.pieces, ends[1]]), strict=True):
            ways = [way / abs(way) for way in (before[-1] - before[-2], after[1] - after[0]) if way]
            yield point, cmath.phase(sum(ways))


def outline(tag: str, style: Style, length: Callable[[str], float], budget: Budget) -> list[Subpath]:
    """`length` gives one of the element's lengths by name."""
    data = _path_data(tag, style, length)
    budget.spend(max(map(data.lower().count, "mz")), "subpaths")
    if _ENDLESS_NUMBER.search(data):
        raise ValueError("a number in it is too long")
    subpaths: list[Subpath] = []
    try:
        if not _PATH_CHARACTERS.fullmatch(data):
            raise ValueError
        for segment in svgelements.Path(_MIXED_CURVES.sub(r"\1l0 0", _complete(data))):
            end = complex(*segment.end)
            if isinstance(segment, svgelements.Move):
                subpaths.append(Subpath(end, []))
                continue
            if subpaths[-1].closed:
                subpaths.append(Subpath(subpaths[-1].start, []))
            subpaths[-1].pieces.append(_follow(segment))
            subpaths[-1].closed = isinstance(segment, svgelements.Close)
    except Exception:  # svgelements has no exception of its own, and lets any through on a bad value
        raise ValueError("its path data is not valid SVG") from None
    return subpaths


def _complete(data: str) -> str:
    """Without a last command that lacks some of its numbers: browsers draw up to there."""
    start = max(map(data.rfind, _COMMANDS))
    if start < 0:
        return data
    whole = _ARGUMENTS[data[start].lower()].match(data, start + 1)
    return data[: whole.end() if whole else start]


def _follow(segment: svgelements.PathSegment) -> Line:
    line = np.array([complex(*segment.start), complex(*segment.end)])
    is_arc = isinstance(segment, svgelements.Arc)
    if isinstance(segment, svgelements.Curve) and not (is_arc and not segment.sweep):
        count = CURVE_POINTS * (math.ceil(abs(segment.sweep) / (math.pi / 2) - 1e-6) if is_arc else 1)
        inner = np.asarray(segment.npoint(np.arange(1, max(count, 2)) / max(count, 2))) @ [1, 1j]
        line = np.concatenate([line[:1], inner, line[1:]])
    if not np.isfinite(line).all():
        raise ValueError
    return line


def _path_data(tag: str, style: Style, length: Callable[[str], float]) -> str:
    """The path that SVG 2 gives as the equal of each shape."""
    if tag == "path":
        return style.get("d", "").removeprefix("none").removeprefix("path(").strip(")'\"")
    if tag == "line":
        return "M{} {}L{} {}".format(*map(length, ("x1", "y1", "x2", "y2")))
    if tag in ("polyline", "polygon"):
        numbers = values.split(style.get("points", ""))
        return f"M{' '.join(numbers[: len(numbers) // 2 * 2])}{'z' * (tag == 'polygon')}" if len(numbers) > 3 else ""
    radii = ["r"] if tag == "circle" else [name for name in ("rx", "ry") if style.get(name, "auto") != "auto"]
    rx, ry = (length(radii[0]), length(radii[-1])) if radii else (0, 0)
    if tag != "rect":
        x, y, arc = length("cx"), length("cy"), f"A{rx} {ry} 0 0 1 "
        return f"M{x + rx} {y}{arc}{x - rx} {y}{arc}{x + rx} {y}z" if min(rx, ry) > 0 else ""
    x, y, width, height = map(length, ("x", "y", "width", "height"))
    rx, ry = min(rx, width / 2), min(ry, height / 2)
    if min(width, height) <= 0:
        return ""
    if min(rx, ry) <= 0:
        return f"M{x} {y}h{width}v{height}H{x}z"
    arc, across, down = f"a{rx} {ry} 0 0 1 ", width - 2 * rx, height - 2 * ry
    return (
        f"M{x + rx} {y}h{across}{arc}{rx} {ry}v{down}{arc}{-rx} {ry}h{-across}{arc}{-rx} {-ry}v{-down}{arc}{rx} {-ry}z"
    )
