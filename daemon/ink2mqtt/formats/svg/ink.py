"""From what is painted to what a pen would draw: no background, nothing that is covered, and each line once."""

import math
from dataclasses import replace
from itertools import compress

import numpy as np

from ink2mqtt.formats.drawing import Stroke
from ink2mqtt.formats.svg.budget import Budget
from ink2mqtt.formats.svg.marks import Mark, box, cut, distances, overlap, segments, size
from ink2mqtt.formats.svg.scene import FAINTEST
from ink2mqtt.formats.svg.values import Line, Paint
from inkmatch.limits import MAX_NUMBER, MAX_STROKES

# Curves are followed in steps of this share of the drawing's size, which no recogniser can tell from a smooth line.
CURVE_STEP = 0.01
# A curve's point stays, however near the last, if it turns by more than this many radians: it is a corner.
_CORNER = 0.2
# Sketchy styles, such as Excalidraw's, draw each line twice, and a fill under it. The copies lie within this share of
# the drawing's size, and this share of their own.
RETRACE_GAP = 0.03
_RETRACE_OWN_GAP = 0.12
_RETRACE_SAMPLES = 24

_WHITE = Paint((1, 1, 1))


def strokes(marks: list[Mark], page: Paint | None, budget: Budget) -> list[Stroke]:
    marks = [mark for mark in marks if mark.lines and any(map(_shows, (mark.stroke, mark.fill)))]
    if not marks:
        return []
    if not np.abs(box(line for mark in marks for line in mark.lines)).max() <= MAX_NUMBER:
        raise ValueError(f"a point in it is not a number within ±{MAX_NUMBER:g}")
    while len(marks) > 1 and _is_background(marks[0], marks[1:]):
        page = marks.pop(0).fill
    # With no background, an icon that is all white is meant for a dark one.
    marks = _uncovered(marks, page or _WHITE, budget) if page or not _all_white(marks) else marks
    if not (lines := [line for mark in marks for line in mark.lines]):
        return []
    extent = size(box(lines)) or 1
    marks = [
        replace(mark, lines=[_thinned(line, extent) for line in mark.lines]) if mark.curved else mark for mark in marks
    ]
    # Four digits finer than the drawing, whatever its units.
    digits = 4 - math.floor(math.log10(extent))
    found = []
    for line in _once(marks, extent, budget):
        points = line.round(digits) + 0
        points = points[np.append(True, np.diff(points) != 0)]
        found.append(np.stack([points.real, points.imag], 1).tolist())
    return found


def _shows(paint: Paint | None, on: Paint | None = None) -> bool:
    return paint is not None and paint.alpha >= FAINTEST and not (on and paint.rgb and paint.rgb == on.rgb)


def _all_white(marks: list[Mark]) -> bool:
    return not any(_shows(paint, _WHITE) for mark in marks for paint in (mark.stroke, mark.fill))


def _is_background(mark: Mark, others: list[Mark]) -> bool:
    """A fill behind everything. Where the rest is filled too, it has to look like a page, or it is part of the icon."""
    lined = [other for other in others if other.stroke]
    own, rest = box(mark.lines), box(line for other in lined or others for line in other.lines)
    slack = max(other.width for other in others) + size(rest) / 1000
    if mark.stroke or (own[:2] > rest[:2] + slack).any() or (own[2:] < rest[2:] - slack).any():
        return False
    if lined:
        # A fill that goes with an outline is no larger than it, and is left to `_once`.
        return size(own) > size(rest) or not mark.curved
    points = np.concatenate(mark.lines)
    upright = np.isin(points.real, own[::2]) | np.isin(points.imag, own[1::2])
    return bool(upright.all() and np.isin(own[[0, 2]] + 1j * own[[1, 3]], points).all()) or not _shows(
        mark.fill, _WHITE
    )


def _uncovered(marks: list[Mark], page: Paint, budget: Budget) -> list[Mark]:
    """Without what a later fill hides, or what has the colour that it lies on."""
    boxes = np.array([box(mark.lines) for mark in marks])
    shown = [list(mark.lines) for mark in marks]
    for index, mark in enumerate(marks):
        beneath = np.flatnonzero(overlap(boxes[:index], boxes[index], mark.width / 2)).tolist()
        for below in beneath if mark.fill and mark.fill.alpha == 1 else []:
            other = marks[below]
            merges = not (mark.stroke or other.stroke) and other.fill == mark.fill
            shown[below] = cut(shown[below], mark.zone, other.width / 2, budget, inside=False)
            shown[index] = cut(shown[index], other.zone, 0, budget, inside=False) if merges else shown[index]
        if not (_shows(mark.stroke, page) or _shows(mark.fill, page)):
            grounds = [marks[below] for below in beneath if _shows(marks[below].fill, page)]
            if mark.stroke and not grounds and any(shown[below] for below in beneath):
                raise ValueError("a line in the page's colour paints over others; delete it, and what it hides")
            shown[index] = [line for ground in grounds for line in cut(shown[index], ground.zone, 0, budget)]
    return [replace(mark, lines=lines) for mark, lines in zip(marks, shown, strict=True)]


def _thinned(line: Line, extent: float) -> Line:
    ways = np.diff(line)
    steps = np.cumsum(np.abs(ways)) // (extent * CURVE_STEP)
    stays = (np.diff(steps) > 0) | (np.abs(ways[:-1]) > extent * CURVE_STEP)
    stays |= ~(np.abs(np.angle(ways[1:] / ways[:-1])) < _CORNER)
    return line.compress(np.concatenate([[True], stays, [True]]))


def _once(marks: list[Mark], extent: float, budget: Budget) -> list[Line]:
    """Without a line that retraces an earlier one of its shape, or a fill's edge that runs along drawn lines."""
    drawn = [line for mark in marks if mark.stroke for line in mark.lines]
    if sum(len(mark.lines) for mark in marks) > 2 * MAX_STROKES:  # no symbol, even with half of them gone
        return [line for mark in marks for line in mark.lines]
    found: list[Line] = []
    for mark in marks:
        lines, boxes = mark.lines, np.array([box([line]) for line in mark.lines])
        kept = np.zeros(len(lines), bool)
        for index, line in enumerate(lines):
            gap = min(extent * RETRACE_GAP, size(boxes[index]) * _RETRACE_OWN_GAP)
            near = compress(lines, kept & (np.abs(boxes - boxes[index]).max(1) <= gap))
            twice = any(
                _runs_along(line, [each], gap, budget) and _runs_along(each, [line], gap, budget) for each in near
            )
            kept[index] = not (twice or (drawn and not mark.stroke and _runs_along(line, drawn, gap, budget)))
        found += compress(lines, kept)
    return found


def _runs_along(line: Line, others: list[Line], gap: float, budget: Budget) -> bool:
    travelled = np.append(0, np.cumsum(np.abs(np.diff(line))))
    samples = np.asarray(np.interp(np.linspace(0, travelled[-1], _RETRACE_SAMPLES), travelled, line))
    starts, ends = segments(others)
    return all((distances(part, starts, ends, budget) <= gap).all() for part in (samples[:1], samples))
