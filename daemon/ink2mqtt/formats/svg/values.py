"""Lengths, transforms, view boxes and colours. A point is a complex number. A bad value raises ValueError."""

import cmath
import math
import re
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from tinycss2.color4 import parse_color

from ink2mqtt.errors import quote

Line = NDArray[np.complex128]
Points = TypeVar("Points", complex, Line)

# CSS's default, and the size of an em where no font size is given.
FONT_SIZE = 16.0
_PIXELS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6, "pt": 96 / 72, "pc": 16}
_RADIANS = {"": math.pi / 180, "deg": math.pi / 180, "rad": 1, "grad": math.pi / 200, "turn": math.tau}

_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_QUANTITY = re.compile(rf"({_NUMBER})([a-z%]*+)")
_FUNCTION = re.compile(r"[\s,]*+(\w++)\s*+\(([^()]*+)\)")


class Affine(NamedTuple):
    """Where the two unit steps and the origin go."""

    across: complex = 1
    down: complex = 1j
    origin: complex = 0

    def apply(self, points: Points) -> Points:
        return points.real * self.across + points.imag * self.down + self.origin

    def then(self, outer: "Affine") -> "Affine":
        linear = outer._replace(origin=0)
        return Affine(linear.apply(self.across), linear.apply(self.down), outer.apply(self.origin))

    @property
    def scale(self) -> float:
        return math.sqrt(abs((self.across.conjugate() * self.down).imag))


class Paint(NamedTuple):
    rgb: tuple[float, ...] | None  # None for a gradient, a pattern or another colour space
    alpha: float = 1


def quantity(text: str, units: dict[str, float], kind: str) -> float:
    found = _QUANTITY.fullmatch(text.strip().lower())
    if not found or found[2] not in units or not math.isfinite(value := float(found[1]) * units[found[2]]):
        raise ValueError(f"{quote(text)} can't be read as {kind}")
    return value


def length(text: str, whole: float, em: float = FONT_SIZE) -> float:
    return quantity(text, {**_PIXELS, "%": whole / 100, "em": em, "ex": em / 2, "rem": FONT_SIZE}, "a length")


def angle(text: str) -> float:
    return quantity(text, _RADIANS, "an angle")


def share(text: str) -> float:
    return quantity(text, {"": 1, "%": 0.01}, "a number")


def split(text: str) -> list[str]:
    """A list of numbers, which need nothing between them where a sign or a second point parts them."""
    if _QUANTITY.sub("", text.lower()).replace(",", "").strip():
        raise ValueError(f"{quote(text)} can't be read as numbers")
    return [found[0] for found in _QUANTITY.finditer(text.lower())]


def transform(text: str, box: complex = 0, em: float = FONT_SIZE) -> Affine:
    """Of the attribute or of CSS. Percentages are of `box`."""
    result, position, text = Affine(), 0, text.strip().lower().removeprefix("none").rstrip(",")
    while position < len(text):
        if not (found := _FUNCTION.match(text, position)):
            raise ValueError(f"{quote(text)} can't be read as a transform")
        result, position = _step(found[1], split(found[2]), box, em).then(result), found.end()
    return result


def _step(name: str, given: list[str], box: complex, em: float) -> Affine:
    match name, given:
        case "matrix", [_, _, _, _, _, _]:
            return Affine(*(complex(share(x), share(y)) for x, y in zip(given[::2], given[1::2], strict=True)))
        case ("translate" | "translatex", [x]):
            return Affine(origin=length(x, box.real, em))
        case "translatey", [y]:
            return Affine(origin=length(y, box.imag, em) * 1j)
        case ("translate", [x, y]) | ("translate3d", [x, y, _]):
            return Affine(origin=complex(length(x, box.real, em), length(y, box.imag, em)))
        case "scale", [_] | [_, _]:
            return Affine(share(given[0]), share(given[-1]) * 1j)
        case "scalex", [x]:
            return Affine(across=share(x))
        case "scaley", [y]:
            return Affine(down=share(y) * 1j)
        case "rotate", [_] | [_, _, _]:
            turn, centre = cmath.rect(1, angle(given[0])), complex(*map(share, given[1:]))
            return Affine(turn, turn * 1j, centre - centre * turn)
        case "skewx", [x]:
            return Affine(down=math.tan(angle(x)) + 1j)
        case "skewy", [y]:
            return Affine(across=1 + math.tan(angle(y)) * 1j)
    raise ValueError(f"the transform {quote(name)} can't be read with {len(given)} value(s)")


def view_box(text: str | None) -> tuple[complex, complex] | None:
    """Its corner and its size."""
    if not text:
        return None
    numbers = list(map(share, split(text)))
    if len(numbers) != 4 or min(numbers[2:]) <= 0:
        raise ValueError(f"the viewBox {quote(text)} is not x, y and a positive width and height")
    return complex(*numbers[:2]), complex(*numbers[2:])


def fit(box: tuple[complex, complex], size: complex, aspect: str) -> Affine:
    """A view box into a viewport, as `preserveAspectRatio` says."""
    corner, extent = box
    scales = size.real / extent.real, size.imag / extent.imag
    if "none" not in aspect:
        scales = ((max if "slice" in aspect else min)(scales),) * 2
    scaled = Affine(scales[0], scales[1] * 1j)
    x, y = (0 if f"{axis}Min" in aspect else 1 if f"{axis}Max" in aspect else 0.5 for axis in "xY")
    return scaled._replace(origin=Affine(x, y * 1j).apply(size - scaled.apply(extent)) - scaled.apply(corner))


@lru_cache(256)
def colour(text: str) -> Paint:
    parsed = parse_color(text.partition("icc-color")[0])
    if parsed is None or isinstance(parsed, str):
        raise ValueError(f"{quote(text)} can't be read as a colour")
    if parsed.space not in ("srgb", "hsl", "hwb"):
        return Paint(None, parsed.alpha)
    return Paint(tuple(round(part or 0, 2) for part in parsed.to("srgb").coordinates), parsed.alpha)
