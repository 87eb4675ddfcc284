"""The text of an InkML <trace>: points between commas, each with one value per channel.

A prefix says how a value is meant, and holds for that channel until the next prefix: ! is the value itself, ' the
difference from the last value, and " the difference from the last difference. * repeats what was last written and ?
is a missing sample. Spaces are needed only where two values would run together, so "3-5" is two values.
"""

import re
from collections.abc import Sequence

from ink2mqtt.formats.drawing import numbers

_VALUE = re.compile(
    r"""\s*+(?:([!'"]?)\s*+([-+]?)\s*+((?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|#[0-9A-Fa-f]++|[TF*?])|(\S))""",
    re.ASCII,
)

Row = list[tuple[str, str, str, str]]  # per value: prefix, sign, digits, and anything that is none of those


def decode(texts: Sequence[str], defaults: Sequence[float], regular: int) -> list[list[float]]:
    """One column of values per channel. `texts` are a trace and its continuations.

    The first `regular` channels are in every point. The others are intermittent: they keep their value when left out.
    """
    if len(texts) == 1 and (plain := _plain(texts[0], len(defaults))):
        return plain
    parts = [[_VALUE.findall(point) for point in map(str.strip, text.split(",")) if point] for text in texts]
    rows = [row for part in parts for row in part]
    if not rows:
        return []
    for index, row in enumerate(rows, 1):
        if stray := next((value[3] for value in row if value[3]), None):
            raise ValueError(f"point {index} of the trace has a stray {stray!r}")
    widths = set(map(len, rows))
    if len(widths) > 1 and not (regular <= min(widths) and max(widths) <= len(defaults)):
        raise ValueError(f"the trace's points have from {min(widths)} to {max(widths)} values: is a comma missing?")
    return [_column(parts, index, default) for index, default in enumerate(defaults[: max(widths)])]


def width(text: str) -> int:
    """How many values a trace's first point has."""
    return len(_VALUE.findall(text.partition(",")[0].strip()))


def count(text: str) -> int:
    """How many points a trace has."""
    return sum(1 for point in text.split(",") if point.strip())


def _plain(text: str, channels: int) -> list[list[float]] | None:
    """Most files have nothing but numbers and spaces, which split several times as fast as the grammar reads them."""
    rows = [point.split() for point in text.split(",")]
    if set(map(len, rows)) != {channels}:
        return None
    try:
        return list(map(numbers, zip(*rows, strict=True)))
    except ValueError:
        return None


def _column(parts: list[list[Row]], channel: int, default: float) -> list[float]:
    column: list[float] = []
    value, step, written = default, 0.0, default
    for part in parts:
        order = "!"
        for row in part:
            prefix, sign, digits, _ = row[channel] if channel < len(row) else ("", "", "?", "")
            if digits != "?":
                order = prefix or order
                if order != "!" and not column:
                    raise ValueError("a trace can't start with a difference")
                if digits != "*":
                    written = -_magnitude(digits) if sign == "-" else _magnitude(digits)
                if order == "!":
                    step, value = written - value if column else 0, written
                else:
                    step = written if order == "'" else step + written
                    value += step
            column.append(int(value) if float(value).is_integer() else value)
    return column


def _magnitude(digits: str) -> float:
    if digits in "TF":
        return float(digits == "T")
    return float.fromhex(digits[1:]) if digits[0] == "#" else float(digits)
