"""A phrase as the model likes to see it: level, black on white, and with letters of an ordinary width."""

from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import Floats
from inkmatch.words.layout import Phrase
from inkmatch.words.model import HEIGHT

# It is drawn this many times as large, and then reduced, which smooths its edges.
SUPERSAMPLING = 3
# About 35 letters. The model's memory grows with the width.
WIDEST = 800


class Style(NamedTuple):
    """Lengths are in pixels."""

    pen: float
    margin: float
    pitch: float
    """The usual advance for each time that the pen passes up or down through the writing."""
    side: float = 12


# The model errs differently on each.
STYLES = Style(pen=2, margin=3, pitch=12), Style(pen=2.4, margin=2, pitch=16)


class Picture(NamedTuple):
    pixels: Floats
    origin: float
    scale: float

    def column(self, x: float) -> float:
        return (x - self.origin) * self.scale


def drawn(phrase: Phrase, style: Style) -> Picture:
    from PIL import Image, ImageDraw

    points = np.concatenate(phrase.strokes)
    left, width, height = points.real.min(), np.ptp(points.real), max(np.ptp(points.imag), 3 * phrase.spread)
    xs, ys = points.real - points.real.mean(), points.imag - points.imag.mean()
    slope = 0.7 * xs @ ys / (xs @ xs + height**2 * len(xs))
    strokes = [stroke - 1j * slope * stroke.real for stroke in phrase.strokes]
    rows = np.concatenate(strokes).imag
    down = (HEIGHT - 2 * style.margin) / max(np.ptp(rows), 3 * phrase.spread)
    passes = (
        sum(np.abs(np.diff(stroke.imag)).sum() for stroke in strokes) / max(rows.std(), phrase.spread / 2) / 12**0.5
    )
    across = down * float(np.clip(style.pitch * passes / max(width * down, 1), 0.5, 2)) ** 0.6
    across = min(across, WIDEST / max(width, phrase.spread))
    origin, top = left - style.side / across, (rows.min() + rows.max() - HEIGHT / down) / 2

    size = max(HEIGHT, int(width * across + 2 * style.side)) * SUPERSAMPLING, HEIGHT * SUPERSAMPLING
    pen, image = style.pen * SUPERSAMPLING, Image.new("L", size, 255)
    draw = ImageDraw.Draw(image)
    for stroke in strokes:
        line = (np.column_stack([(stroke.real - origin) * across, (stroke.imag - top) * down]) * SUPERSAMPLING).tolist()
        draw.line(line, 0, round(pen))
        for place in line[::2]:
            draw.circle(place, pen / 2 + (len(line) < 5) - 0.5, 0)  # a dot is made a little bolder
    return Picture(np.asarray(image.reduce(SUPERSAMPLING), np.float32) / 127.5 - 1, origin, across)
