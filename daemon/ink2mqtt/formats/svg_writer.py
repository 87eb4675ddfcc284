"""Drawings as one SVG sheet: a captioned cell each, a symbol's examples side by side.

The sheet is both a picture and an export. Each drawing keeps its own coordinates under a transform that fits it to
its cell, and its label, options and times go in data attributes, so the sheet reads back exactly.
"""

import json
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

from ink2mqtt.formats.drawing import Drawing, Stroke

CELL = 140
MARGIN = 14
LINE = 15
COLUMNS = 8
# About what fits under a cell in 12 px type.
CAPTION_LENGTH = 20
PEN_WIDTH = 2.5


def write(drawings: Iterable[Drawing], places: bool = False) -> Iterator[str]:
    """With `places`, each caption has the drawing's place as a second line."""
    rows: list[list[Drawing]] = []
    drawings = list(drawings)
    row_height = CELL + LINE * max((len(_caption(drawing, places)) for drawing in drawings), default=1) + 6
    for _, same in groupby((drawing for drawing in drawings if drawing.strokes), lambda drawing: drawing.label):
        examples = list(same)
        if rows and len(rows[-1]) + len(examples) <= COLUMNS:
            rows[-1] += examples
        else:
            rows += [examples[start : start + COLUMNS] for start in range(0, len(examples), COLUMNS)]
    width, height = CELL * max(map(len, rows), default=1), row_height * max(len(rows), 1)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="12" text-anchor="middle"'
        ' stroke-linecap="round" stroke-linejoin="round">\n'
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n'
    )
    for row, cells in enumerate(rows):
        for column, drawing in enumerate(cells):
            yield _cell(drawing, column * CELL, row * row_height, places)
    yield from (f"<g {_about(drawing)}/>\n" for drawing in drawings if not drawing.strokes)
    yield "</svg>\n"


def fit(strokes: list[Stroke], side: float) -> tuple[float, float, float]:
    """The scale, and then the shift in x and y, that centre ink in a square."""
    xs = [point[0] for stroke in strokes for point in stroke] or [0]
    ys = [point[1] for stroke in strokes for point in stroke] or [0]
    left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
    extent = max(right - left, bottom - top)
    scale = side / extent if extent > 1e-9 else 1
    return scale, (side - scale * (left + right)) / 2, (side - scale * (top + bottom)) / 2


def _caption(drawing: Drawing, places: bool) -> tuple[str, ...]:
    return drawing.caption or (drawing.label or "(nothing)" * drawing.nothing, drawing.place)[: 1 + places]


def _cell(drawing: Drawing, x: int, y: int, places: bool) -> str:
    captions = "".join(
        f'<text x="{x + CELL // 2}" y="{y + CELL + 10 + row * LINE}" fill="#444b5a">{escape(_shortened(text))}</text>\n'
        for row, text in enumerate(_caption(drawing, places))
    )
    scale, dx, dy = fit(drawing.strokes, CELL - 2 * MARGIN)
    transform = f"translate({x + MARGIN + dx:.9g} {y + MARGIN + dy:.9g}) scale({scale:.9g})"
    return (
        f'<rect x="{x + 4}" y="{y + 4}" width="{CELL - 8}" height="{CELL - 8}" rx="8" fill="#f1f3f7"/>\n'
        f'{captions}<g {_about(drawing)} transform="{transform}" fill="none" stroke="#1b2440"'
        f' stroke-width="{PEN_WIDTH / scale:.4g}">\n{"".join(map(_polyline, drawing.strokes))}</g>\n'
    )


def _shortened(text: str) -> str:
    return text if len(text) <= CAPTION_LENGTH else text[: CAPTION_LENGTH - 1] + "…"


def _about(drawing: Drawing) -> str:
    about = json.dumps({"label": drawing.label, "writer": drawing.writer, **drawing.details()})
    return f'data-ink2mqtt="{escape(about)}"'


def _polyline(stroke: Stroke) -> str:
    # A line needs two points to show, even as a dot.
    dot = ' data-dot=""' if len(stroke) == 1 else ""
    points = " ".join(f"{point[0]},{point[1]}" for point in (stroke * 2 if dot else stroke))
    extras = "".join(
        f' data-{name}="{" ".join(str(point[index]) for point in stroke)}"'
        for index, name in enumerate(("t", "pressure")[: len(stroke[0]) - 2], 2)
    )
    return f'  <polyline points="{points}"{extras}{dot}/>\n'
