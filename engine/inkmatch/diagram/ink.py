"""A page's strokes as rows of evenly spaced points, and the measures that the graph is made from."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from inkmatch.ink.drawing import LEAST_LENGTH, Box, Floats, Positions, evenly, positions_of

SAMPLES = 32


class PageInk:
    def __init__(self, strokes: Mapping[int, Floats]) -> None:
        self.strokes = strokes
        self.indices = sorted(strokes)
        """Of each row's stroke."""
        self.rows = {index: row for row, index in enumerate(self.indices)}
        self.outlines: Positions = np.zeros((len(strokes), SAMPLES), complex)
        self.lengths: Floats = np.zeros(len(strokes))
        for row, index in enumerate(self.indices):
            self.outlines[row], self.lengths[row] = evenly(positions_of(strokes[index]), SAMPLES)
        xs, ys = self.outlines.real, self.outlines.imag
        self.boxes: Floats = np.stack([xs.min(1), ys.min(1), xs.max(1), ys.max(1)], 1)
        self.sizes: Floats = np.maximum((self.boxes[:, 2:] - self.boxes[:, :2]).max(1), LEAST_LENGTH)
        self.middles: Positions = self.outlines.mean(1)

    def rows_of(self, strokes: Iterable[int]) -> list[int]:
        return [self.rows[index] for index in strokes]

    def strokes_of(self, rows: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted(self.indices[row] for row in rows))

    def box_of(self, rows: Sequence[int]) -> Box:
        boxes = self.boxes[rows]
        (left, top), (right, bottom) = boxes[:, :2].min(0).tolist(), boxes[:, 2:].max(0).tolist()
        return left, top, right, bottom


def gaps_to(boxes: Floats, place: complex) -> Floats:
    """From a place to each box, and 0 inside it."""
    across = np.maximum(np.maximum(boxes[:, 0] - place.real, place.real - boxes[:, 2]), 0)
    down = np.maximum(np.maximum(boxes[:, 1] - place.imag, place.imag - boxes[:, 3]), 0)
    return np.asarray(np.hypot(across, down))


def hull_of(points: Positions) -> Positions:
    """Clockwise, the outermost points in each of many directions, and then the first again."""
    ways = np.exp(-2j * np.pi * np.arange(25) / 24)
    box = complex(np.ptp(points.real) or 1, np.ptp(points.imag) or 1)
    squared = points.real / box.real + 1j * points.imag / box.imag
    return np.asarray(points[(squared * ways[:, None]).real.argmax(1)])


def depths_in(hull: Positions, places: Positions) -> Floats:
    """How far inside each place is, and below 0 how far outside."""
    starts, sides = hull[:-1], np.diff(hull)
    starts, sides = starts[sides != 0], sides[sides != 0]
    if not len(sides):
        return np.asarray(-np.abs(places - hull[0]))
    offsets = (places[..., None] - starts) / sides
    distances = (np.abs(offsets - offsets.real.clip(0, 1)) * np.abs(sides)).min(-1)
    return np.asarray(np.where(offsets.imag.min(-1) >= 0, distances, -distances))
