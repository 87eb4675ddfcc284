"""Writes text from the packs' own forms, as timed strokes."""

from inkmatch import PACKS
from support.writing import in_turn, moved

FORMS = {**PACKS["digits"].forms, **PACKS["letters"].forms}
MARKS = {
    ".": [[[0, 96], [1, 97]]],
    ",": [[[9, 88], [8, 100], [5, 112], [0, 122]]],
    "-": [[[0, 50], [20, 50], [45, 50]]],
    "|": [[[0, y] for y in range(0, 101, 10)]],
}


def timed(strokes):
    """12 ms from point to point, and 200 ms between strokes."""
    return in_turn(*([[[x, y, 12 * i] for i, (x, y) in enumerate(stroke)]] for stroke in strokes), pause=200)


def characters(text, gap=25, left=100, top=100):
    """A drawing for each character, 100 high. | is a plain upright line."""
    drawings = []
    for label in text:
        if label == " ":
            left += 80
            continue
        form = MARKS.get(label) or FORMS[label][0]
        xs = [x for stroke in form for x, _ in stroke]
        drawings.append(timed(moved(form, dx=left - min(xs), dy=top)))
        left += max(xs) - min(xs) + gap
    return drawings


def written(text, pause=300, **placing):
    return in_turn(*characters(text, **placing), pause=pause)
