"""JSON Lines, ours and Quick, Draw!'s.

Records are decoded one after another rather than line by line, so an indented file or an array of records reads too.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ink2mqtt.formats.drawing import Drawing, FileError

_NEXT_RECORD = re.compile(r"[^\s\ufeff]")  # files joined with cat have a byte-order mark at each seam


def read(text: str, name: str) -> Iterator[Drawing]:
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while found := _NEXT_RECORD.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        place = f"{name}:{line}"
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise FileError(
                f"{place}: not valid JSON ({error.msg}: line {error.lineno}, column {error.colno})"
            ) from None
        except RecursionError:
            raise FileError(f"{place}: nested too deeply") from None
        except ValueError:
            raise FileError(f"{place}: a number has too many digits") from None
        if isinstance(value, list):
            for index, record in enumerate(value, 1):
                yield _drawing(record, f"{place}, record {index}")
        else:
            yield _drawing(value, place)


def write(drawings: Iterable[Drawing]) -> Iterator[str]:
    for drawing in drawings:
        yield json.dumps(drawing.record(), ensure_ascii=False, separators=(",", ":")) + "\n"


def _drawing(value: object, place: str) -> Drawing:
    record = {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
    if "strokes" in record:
        return Drawing.from_record(record, place)
    if "drawing" in record:
        return Drawing.from_record({"label": record.get("word"), "strokes": _rows(record["drawing"], place)}, place)
    raise FileError(f'{place}: expected an object with "strokes", or with "drawing" as in Quick, Draw!')


def _rows(strokes: Any, place: str) -> list[Any]:
    """Quick, Draw! keeps a stroke as columns: [xs, ys] or [xs, ys, times]."""
    try:
        return [list(map(list, zip(*columns, strict=True))) for columns in strokes]
    except (TypeError, ValueError):
        raise FileError(
            f'{place}: each stroke of "drawing" must be [xs, ys] or [xs, ys, times], equally long'
        ) from None
