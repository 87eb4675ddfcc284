"""Puts a fitted figure back on the page, in the ink's own units, and draws its outline."""

import cmath
import math

from inkmatch.geometry.figures import Ellipse, Head, Path, Point, Polygon
from inkmatch.geometry.samples import length_of, unit
from inkmatch.geometry.tidy import tilt
from inkmatch.ink.drawing import Ink
from inkmatch.limits import Size

# Numbers keep this many digits of the ink's extent, whatever its units: far finer than a hand, and short in a message.
DIGITS = 5
# Each side of an arrow's head leaves the shaft at this angle.
_BARB = cmath.rect(1, math.radians(30))


class Frame:
    def __init__(self, ink: Ink, size: Size | None) -> None:
        self._origin, self._scale, self._size = complex(ink.positions[0]), ink.extent, size
        self._digits = DIGITS - 1 - math.floor(math.log10(ink.extent or 1))

    def ellipse(self, centre: complex, radii: tuple[float, float], axis: complex, turns: float) -> Ellipse:
        """`turns` is above 0 clockwise."""
        if abs(axis.imag) > abs(axis.real):
            radii = radii[1], radii[0]
        angle, along, across = _degrees(tilt(axis)), self._length(radii[0]), self._length(radii[1])
        reach = cmath.rect(radii[0], tilt(axis))
        arc = f"A{along} {across} {angle} 0 1 "
        start, half = self._text(centre - reach), self._text(centre + reach)
        return Ellipse(
            "ellipse",
            self._point(centre),
            (along, across),
            angle,
            "clockwise" if turns >= 0 else "counterclockwise",
            round(abs(turns), 2),
            f"M{start}{arc}{half}{arc}{start}Z",
        )

    def polygon(self, corners: list[complex], axis: complex, rounding: float = 0) -> Polygon:
        centre, level = sum(corners) / len(corners), cmath.rect(1, tilt(axis))
        places = [(corner - centre) / level for corner in corners]
        xs, ys = [place.real for place in places], [place.imag for place in places]
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        first = min((i for i, y in enumerate(ys) if y <= min(ys) + 0.1 * height), key=xs.__getitem__)
        corners = corners[first:] + corners[:first]
        radius = self._length(rounding)
        if rounding:
            arc = f"A{radius} {radius} 0 0 1 "
            outline = "M" + "L".join(
                self._text(b + rounding * unit(a - b)) + arc + self._text(b + rounding * unit(c - b))
                for a, b, c in zip(corners[-1:] + corners, corners, corners[1:] + corners, strict=False)
            )
        else:
            outline = self._through(corners)
        points, size = tuple(map(self._point, corners)), (self._length(width), self._length(height))
        return Polygon("polygon", self._point(centre), points, size, _degrees(tilt(axis)), radius, outline + "Z")

    def path(
        self, points: list[complex], head: Head | None = None, barb: float = 0, *, both_ends: bool = False
    ) -> Path:
        xs, ys = [point.real for point in points], [point.imag for point in points]
        low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
        share = None
        if self._size is not None:
            across = (high - low) * self._scale
            share = round(min(1.0, max(across.real / self._size[0], across.imag / self._size[1])), 3)
        outline = self._through(points)
        for run in (points[::-1], points)[: bool(head) + both_ends]:
            tip = run[0]
            behind = next((point for point in run if abs(point - tip) > barb / 2), run[-1])
            back = barb * unit(behind - tip)
            outline += self._through([tip + back * _BARB, tip, tip + back / _BARB]) + ("" if head == "open" else "Z")
        return Path(
            "arrow" if head else "line",
            self._point((low + high) / 2),
            tuple(map(self._point, points)),
            self._length(length_of(points)),
            _degrees(cmath.phase(points[-1] - points[0]) % math.tau) % 360,
            share,
            head,
            both_ends,
            outline,
        )

    def _length(self, length: float) -> float:
        return round(float(length) * self._scale, self._digits)

    def _point(self, place: complex) -> Point:
        place = self._origin + complex(place) * self._scale
        return round(place.real, self._digits) + 0.0, round(place.imag, self._digits) + 0.0

    def _text(self, place: complex) -> str:
        return "{} {}".format(*self._point(place))

    def _through(self, places: list[complex]) -> str:
        return "M" + "L".join(map(self._text, places))


def _degrees(radians: float) -> float:
    return round(math.degrees(radians), 2) + 0.0  # never -0.0
