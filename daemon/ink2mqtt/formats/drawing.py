"""What every reader yields and every writer takes: a drawing, checked once, that knows where it came from."""

import contextlib
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from ink2mqtt.errors import UserError, quote
from inkmatch.errors import InkError
from inkmatch.limits import MAX_NUMBER, check_size

Point = list[float]
Stroke = list[Point]

# In place of a file's name.
STANDARD_INPUT = "standard input"

# What a drawing can say about its symbol, so that an exported library comes back whole.
OPTION_NAMES = ("rotation", "direction", "strictness", "eager")

# A page's transcription fits. The library has its own, lower limit for a symbol's label.
MAX_TEXT_LENGTH = 5000

# XML can't hold these, and a terminal would obey some of them.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class FileError(UserError):
    """A file that can't be read or written. The message names the file, the place in it and the cause."""


@dataclass(frozen=True)
class Drawing:
    """One symbol's ink, or a page of it. With no strokes, it only carries options."""

    label: str | None
    strokes: list[Stroke]
    writer: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    library: Mapping[str, Any] = field(default_factory=dict)  # what an export says besides its examples, such as sets
    size: tuple[float, float] | None = None  # of the surface that it was drawn on
    eraser: bool = False  # made with a pen's other end: kept by a conversion, never recognised
    nothing: bool = False  # a counter-example: ink like this is no symbol
    place: str = field(default="", compare=False)
    caption: tuple[str, ...] = field(default=(), compare=False)  # the lines under its picture, if not its label

    @classmethod
    def from_record(cls, record: Mapping[str, Any], place: str) -> "Drawing":
        """Check a JSON Lines record, or what another reader made in its shape."""
        try:
            return cls(
                label=_text(record.get("label"), "label"),
                strokes=_strokes(record.get("strokes")),
                writer=_text(record.get("writer"), "writer"),
                options={name: _option(name, record[name]) for name in OPTION_NAMES if name in record},
                library=_library(record.get("library", {})),
                size=_size(record.get("size")),
                eraser=record.get("eraser") is True,
                nothing=record.get("nothing") is True,
                place=place,
            )
        except ValueError as error:
            raise FileError(f"{place}: {error}") from None

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """What goes wrong with this drawing is reported at its place."""
        try:
            yield
        except (UserError, InkError) as error:
            raise FileError(f"{self.place}: {error}") from None

    def details(self) -> dict[str, Any]:
        """What the record holds besides its label, writer and strokes."""
        details = dict(self.options)
        if self.library:
            details["library"] = self.library
        if self.size:
            details["size"] = list(self.size)
        if self.eraser:
            details["eraser"] = True
        if self.nothing:
            details["nothing"] = True
        return details

    def record(self) -> dict[str, Any]:
        return {"label": self.label, "writer": self.writer, **self.details(), "strokes": self.strokes}


def parse_details(text: str, place: str) -> dict[str, Any]:
    """Read back `Drawing.details`, which the XML formats carry as a JSON object."""
    try:
        details = json.loads(text)
    except (ValueError, RecursionError):
        details = None
    if not isinstance(details, dict):
        raise FileError(f"{place}: the drawing's options are not a JSON object")
    return details


def number(text: str) -> float:
    """A number as it was written: whole ones stay whole."""
    value = float(text)
    return int(value) if value.is_integer() else value


def numbers(texts: Sequence[str]) -> list[float]:
    """Most ink has whole numbers only, which read several times as fast."""
    try:
        return list(map(int, texts))
    except ValueError:
        return list(map(number, texts))


def _text(value: object, name: str) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise ValueError(f"the {name} must be text")
    if len(str(value)) > MAX_TEXT_LENGTH:
        raise ValueError(f"the {name} is over {MAX_TEXT_LENGTH:,} characters long")
    text = " ".join(line.strip() for line in str(value).strip().expandtabs(1).splitlines())
    if found := _NOT_TEXT.search(text):
        raise ValueError(f"the {name} holds U+{ord(found[0]):04X}, which is not text")
    return unicodedata.normalize("NFC", text) or None


def _option(name: str, value: object) -> object:
    # Which values make sense is for the library to say.
    word = isinstance(value, str) and not _NOT_TEXT.search(value)
    if not (word or isinstance(value, bool | None) or _in_range([value])):
        raise ValueError(f"{name} must be a word, a number, true or false")
    return value


def _library(value: Any, depth: int = 0) -> Any:
    """Objects and lists of plain values, no deeper than an export makes them."""
    if depth > 4 or (depth == 0 and not isinstance(value, dict)):
        raise ValueError('"library" must be an object as `ink2mqtt symbols export` writes it')
    if isinstance(value, dict):
        return {_option("a name in library", name): _library(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list):
        return [_library(item, depth + 1) for item in value]
    return _option("a value in library", value)


def _size(value: Any) -> tuple[float, float] | None:
    check_size(value)
    return value and (value[0], value[1])


def _strokes(strokes: object) -> list[Stroke]:
    if not isinstance(strokes, list):
        raise ValueError('"strokes" must be a list of strokes, each a list of points')
    for index, stroke in enumerate(strokes, 1):
        if not isinstance(stroke, list) or not set(map(type, stroke)) <= {list}:
            raise ValueError(f"stroke {index} must be a list of points, each [x, y], [x, y, t] or [x, y, t, pressure]")
        widths = set(map(len, stroke))
        if len(widths) > 1 or not widths <= {2, 3, 4}:
            raise ValueError(f"the points of stroke {index} must all have 2, all 3 or all 4 numbers")
        if not _in_range(list(chain.from_iterable(stroke))):
            count, value = next(
                (count, value) for count, point in enumerate(stroke, 1) for value in point if not _in_range([value])
            )
            raise ValueError(f"stroke {index}, point {count}: {quote(value)} is not a number within ±{MAX_NUMBER:g}")
    return [stroke for stroke in strokes if stroke]


def _in_range(values: list[Any]) -> bool:
    if not values:
        return True
    if not set(map(type, values)) <= {int, float}:
        return False
    if not (min(values) >= -MAX_NUMBER and max(values) <= MAX_NUMBER):
        return False
    # min and max can pass over a NaN, but a sum can't.
    total: float = sum(values)
    return total == total
