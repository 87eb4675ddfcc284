"""A check after a text says that it is finished. Like an underline or a ring, it is no part of the text."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from inkmatch.ink.spacing import box_of
from inkmatch.ink.strokes import Stroke
from inkmatch.matching.recognizer import Recognizer
from inkmatch.text.decorations import without_decorations

# So that no V, r or N passes for one, a check is at least this share of the text's height, begins at least this share
# of its own height below its end, and has this much evidence.
HEIGHT, DROP, EVIDENCE = 0.7, 0.4, 1.5


class Writing(NamedTuple):
    strokes: Sequence[Stroke]
    finished: bool


_gestures = cache(Recognizer.starter)


def writing_in(strokes: Sequence[Stroke]) -> Writing:
    finished = len(strokes) > 1 and _is_check(strokes[-1], strokes[:-1])
    return Writing(without_decorations(strokes[:-1] if finished else strokes), finished)


def _is_check(stroke: Stroke, text: Sequence[Stroke]) -> bool:
    (x0, y0, _, y1), move = stroke.bbox, stroke.ink.positions.item(-1) - stroke.ink.positions.item(0)
    if move.real <= 0 or -move.imag < DROP * (y1 - y0):
        return False
    _, top, right, bottom = box_of(text)
    tallest = max(each.bbox[3] - each.bbox[1] for each in without_decorations(text))
    if y1 - y0 < HEIGHT * min(bottom - top, tallest) or not (x0 > right or y0 > bottom):
        return False
    result, evidence = _gestures().classifier.classify(stroke.ink, None)[:2]
    return result.label == "check" and evidence > EVIDENCE
