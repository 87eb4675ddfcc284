"""Writes text from the packs' own forms, as timed strokes."""

from inkmatch import PACKS
from inkmatch.packs.handwriting.forms import curve, parse
from support.writing import in_turn, moved

FORMS = {**PACKS["digits"].forms, **PACKS["letters"].forms}
MARKS = {
    ".": [[[0, 96], [1, 97]]],
    ",": [[[9, 88], [8, 100], [5, 112], [0, 122]]],
    "-": [[[0, 50], [20, 50], [45, 50]]],
    ":": [[[0, 35], [1, 36]], [[0, 80], [1, 81]]],
    "°": moved(FORMS["0"][0], 0.3, dy=-5),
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


# In the notation of the packs' forms, 20 units from the top of a tall letter to the baseline.
SMALL_LETTERS = {
    "a": "9,11 4,10 0,16 3,20 9,12! 9,18 11,20",
    "c": "8,11 4,10 0,15 3,20 9,19",
    "e": "0,16 8,13 5,10 0,14 3,20 9,19",
    "g": "9,11 4,10 0,15 3,19 9,12! 9,24 5,29 0,26",
    "h": "0,0 0,20! 2,13 6,10 9,13 9,20",
    "i": "0,10 0,20 | 0,5 0.3,5.3",
    "k": "0,0 0,20 | 8,9 1,15! 9,20",
    "l": "0,0 0,17 3,20",
    "m": "0,10 0,20! 1,13 4,10 7,13 7,20! 8,13 11,10 14,13 14,20",
    "n": "0,10 0,20! 2,13 6,10 9,13 9,20",
    "o": "5,10 0,14 4,20 9,15 4,10",
    "r": "0,10 0,20! 1,14 4,10 8,11",
    "s": "8,11 4,10 1,12 4,15 8,18 4,20 0,19",
    "t": "3,3 3,17 7,20 | 0,10 8,10",
    "v": "0,10 4,20! 9,10",
    "ü": "0,10 0,17 3,20 9,15 9,10! 9,20 | 2,5 2.3,5.3 | 7,5 7.3,5.3",
}
for letter, notation in SMALL_LETTERS.items():
    MARKS[letter] = [
        [[p.real, p.imag] for p in 100 * curve(nodes)] for nodes in parse(f"{letter} 1 {notation}").strokes
    ]


def joined(text, **placing):
    """Without lifting the pen between the letters. Dots and bars come last."""
    letters = characters(text, gap=14, **placing)
    body = [point[:2] for letter in letters for point in letter[0]]
    return timed([body, *([point[:2] for point in stroke] for letter in letters for stroke in letter[1:])])
