"""A sketch as SVG, with each shape that was found in its tidy form and the other ink as it was drawn."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from ink2mqtt.formats import Stroke

# Each page's longer side, and the space around it, in pixels.
SIDE = 1000
MARGIN = 24
FOUND = "#1d5fd1"
OTHER = "#5b6478"

Symbols = Sequence[Mapping[str, Any]]


def write(pages: Sequence[tuple[list[Stroke], Symbols]]) -> Iterator[str]:
    """The pages' strokes and symbols. Each page goes below the last."""
    parts, width, height = [], 0.0, 0.0
    for strokes, symbols in pages:
        xs, ys = ([point[axis] for stroke in strokes for point in stroke] for axis in (0, 1))
        left, top, across, down = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
        scale = SIDE / max(across, down, 1e-9)
        dx, dy = MARGIN - left * scale, height + MARGIN - top * scale
        parts.append(f'<g transform="translate({dx:.12g} {dy:.12g}) scale({scale:.12g})" fill="none">\n')
        parts += _shapes(strokes, symbols, 1 / scale)
        parts.append("</g>\n")
        # A tidy shape speaks for itself; any other symbol gets its name.
        for symbol in (symbol for symbol in symbols if symbol["label"] and not symbol["geometry"]):
            x, y = dx + symbol["bbox"][0] * scale, dy + symbol["bbox"][1] * scale - 5
            parts.append(f'<text x="{x:.1f}" y="{y:.1f}" fill="{FOUND}">{escape(symbol["label"])}</text>\n')
        width, height = max(width, across * scale + 2 * MARGIN), height + down * scale + 2 * MARGIN
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}"'
        f' viewBox="0 0 {width:.0f} {height:.0f}" font-family="sans-serif" font-size="12"'
        ' stroke-linecap="round" stroke-linejoin="round" style="background:#fff">\n'
    )
    yield from parts
    yield "</svg>\n"


def _shapes(strokes: list[Stroke], symbols: Symbols, pixel: float) -> Iterator[str]:
    found = [symbol for symbol in symbols if symbol["label"]]
    used = {index for symbol in found for index in symbol["strokes"]}
    if rest := [stroke for index, stroke in enumerate(strokes) if index not in used]:
        yield f'<path d="{_as_drawn(rest)}" stroke="{OTHER}" stroke-width="{1.3 * pixel:.4g}"/>\n'
    for symbol in found:
        geometry = symbol["geometry"]
        outline = geometry["outline"] if geometry else _as_drawn([strokes[index] for index in symbol["strokes"]])
        title = f"<title>{escape(symbol['label'])}</title>"
        yield f'<path d="{escape(outline)}" stroke="{FOUND}" stroke-width="{2 * pixel:.4g}">{title}</path>\n'


def _as_drawn(strokes: list[Stroke]) -> str:
    # The first point comes twice, so that a dot shows.
    return " ".join("M" + " ".join(f"{point[0]},{point[1]}" for point in (stroke[0], *stroke)) for stroke in strokes)
