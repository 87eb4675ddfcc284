"""SVG and PNG, of the same lines and texts."""

import io
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import NamedTuple

import numpy as np

from ink2mqtt.formats.diagrams.sheet import FOUND, INK, LINE_HEIGHT, Sheet, pairs
from ink2mqtt.formats.svg.values import Line

BARB, DASH = 12, 8
# Pillow smooths no lines, so a PNG is drawn at twice its size. This bounds the memory for that.
MOST_PIXELS = 8_000_000


class Figure(NamedTuple):
    lines: list[Line]
    title: str | None
    """None for ink."""
    dashed: bool = False


def svg(sheet: Sheet) -> str:
    width, height = round(sheet.width), round(sheet.height)
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" text-anchor="middle"'
        ' stroke-linecap="round" stroke-linejoin="round" style="background:#fff">',
    ]
    for lines, title, dashed in _figures(sheet):
        data = " ".join("M" + " ".join(f"{x},{y}" for x, y in pairs(line)) for line in lines)
        look = f'stroke="{FOUND}" stroke-width="2"' if title else f'stroke="{INK}" stroke-width="1.3"'
        look += f' stroke-dasharray="{DASH}"' * dashed
        parts.append(f'<path d="{data}" fill="none" {look}>{f"<title>{escape(title)}</title>" if title else ""}</path>')
    for words, place, font in _lines_of_text(sheet):
        at = f'x="{place.real:.1f}" y="{place.imag:.1f}" font-size="{font:g}"'
        parts.append(f'<text {at} fill="{INK}">{escape(words)}</text>')
    return "\n".join([*parts, "</svg>\n"])


def png(sheet: Sheet) -> bytes:
    from PIL import Image, ImageColor, ImageDraw, ImageFont

    zoom = 2 * min(1.5, (MOST_PIXELS / (sheet.width * sheet.height)) ** 0.5)
    image = Image.new("L", (2 + int(sheet.width * zoom), 2 + int(sheet.height * zoom)))
    draw, font = ImageDraw.Draw(image), cache(ImageFont.load_default)
    for lines, title, dashed in _figures(sheet):
        for line in (dash for each in lines for dash in _dashes(each)) if dashed else lines:
            places = (zoom * (line if np.ptp(line.real) + np.ptp(line.imag) > 1 else line[0] + np.array([-1, 1]))).view(
                float
            )
            draw.line(places.tolist(), 255, max(2, round(zoom * (2 if title else 1.3))))
    for words, place, size in _lines_of_text(sheet):
        draw.text((zoom * place.real, zoom * place.imag), words, 255, font(zoom * size), anchor="ms")
    image, file = image.reduce(2), io.BytesIO()
    image.putpalette(np.linspace([255] * 3, ImageColor.getrgb(INK), 256).astype(np.uint8).tobytes())
    image.save(file, "png", compress_level=3)
    return file.getvalue()


def _figures(sheet: Sheet) -> Iterator[Figure]:
    if sheet.ink:
        yield Figure(sheet.ink, None)
    for node in sheet.nodes:
        yield Figure(node.lines, node.label, node.dashed and node.form != "ink")
    for edge in sheet.edges:
        yield Figure([edge.line], "arrow" if edge.heads else "line", edge.dashed)
        if edge.heads:
            yield Figure([_head(line) for line in (edge.line, edge.line[::-1])[: edge.heads]], "head")


def _head(line: Line) -> Line:
    back = next((each for each in line[::-1] - line[-1] if abs(each) > BARB), line[0] - line[-1])
    return np.asarray(line[-1] + BARB * np.exp(1j * (np.angle(back) + np.array([-0.45, 0, 0.45]))) * [1, 0, 1])


def _dashes(line: Line) -> Iterator[Line]:
    travelled = np.concatenate([[0], np.abs(np.diff(line)).cumsum()])
    return (
        np.interp(start + np.linspace(0, DASH, 3), travelled, line) for start in np.arange(0, travelled[-1], 2 * DASH)
    )


def _lines_of_text(sheet: Sheet) -> Iterator[tuple[str, complex, float]]:
    """With the middle of its baseline, and its size."""
    for text in filter(
        None, [*(n.text for n in sheet.nodes), *(e.text for e in sheet.edges), *sheet.notes, *sheet.names]
    ):
        lines = text.words.split("\n")
        for number, words in enumerate(lines):
            yield (
                words,
                text.centre + 1j * text.size * (0.35 + LINE_HEIGHT * (number - (len(lines) - 1) / 2)),
                text.size,
            )
