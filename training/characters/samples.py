"""What the classifier is shown: characters, their beginnings, and ink that is neither."""

import math
from cmath import rect
from random import Random

import numpy as np

from inkmatch.packs.handwriting.classifier import BEGINNING, NONE, kinds
from inkmatch.packs.handwriting.features import SIZE, features
from inkmatch.packs.handwriting.forms import Form, Node, curve, forms, parse
from training.characters.writer import Strokes, Writer, box
from training.hand import Hand
from training.symbols import compose

# Digits matter most, and get this many times a letter's share.
DIGIT_SHARE = 2.2

# What else is drawn on a panel, in the notation of forms.txt.
MARKS = [
    parse(line)
    for line in """
    box 3       0,0 0,20! 24,20! 24,0! 0,0
    box 2       0,0 20,0! 20,20! 0,20! 0,0
    box 1       0,0 0,20 | 0,0 22,0! 22,20! 0,20
    box 1       0,0 0,20! 11,20! 11,0! 0,0
    triangle 2  11,0 0,20! 22,20! 11,0
    triangle 1  0,20 11,0! 22,20! 0,20
    star 1      4,20 10,0! 17,20! 0,7! 21,7! 4,20
    check 2     0,12 6,20! 20,0
    caret 1     0,20 13,0! 26,20
    asterisk 1  10,0 10,20 | 1,4 19,16 | 19,4 1,16
    arrow 1     0,10 26,10 | 19,4 26,10! 19,16
    question 2  0,5 3,1 8,0 11,4 8,8 5,11 5,15 | 5,20 5.3,20.3
    question 1  0,5 3,1 8,0 11,4 8,8 5,12 5,20
    heart 2     11,6 7,0 1,2 2,10 11,20! 20,10 21,2 15,0 11,6
    heart 1     11,20 2,10 1,2 7,0 11,6! 15,0 21,2 20,10 11,20
    spiral 2    10,10 12,12 9,14 6,10 11,6 16,11 10,17 3,11 10,2 19,9 15,19 6,20
    oval 1      20,0 5,3 0,10 6,18 24,20 46,17 52,9 44,2 19,0
    angle 1     0,0 16,10! 0,20
    angle 1     16,0 0,10! 16,20
    equals 1    0,6 20,6 | 0,14 20,14
    slope 1     0,0 18,20
    slope 1     0,20 26,0
    arch 1      0,20 3,5 12,0 21,5 24,20
    bowl 1      0,8 6,17 18,20 30,17 36,8
    bracket 1   0,0 7,4 9,10 7,16 0,20
    wave 1      0,14 6,6 13,13 20,6 27,13 34,6
    """.strip().splitlines()
]


def pick(rng: Random, among: list[Form]) -> Form:
    return rng.choices(among, [form.weight for form in among])[0]


class Samples:
    def __init__(self, seed: int) -> None:
        self.rng, self.noise = Random(seed), np.random.default_rng(seed)
        self.forms = {kind: [form for form in forms() if form.characters == kind] for kind in kinds()[:-2]}
        self.shares = [DIGIT_SHARE if kind[0].isdigit() else 1 for kind in self.forms]
        for rare in ("0", "-", "I", "+", "%"):
            self.shares[list(self.forms).index(rare)] = 0.5
        self.shares[list(self.forms).index("0O")] *= 1.4
        self.makers = {
            self.character: 62,
            self.beginning: 4,
            self.mark: 5,
            self.symbol: 9,
            self.scribble: 5,
            self.pair: 9,
            self.decorated: 4,
            self.outline: 2,
            self.punctuated: 3,
        }

    def draw(self) -> tuple[str, Strokes]:
        writer = Writer(self.rng)
        kind, strokes = self.rng.choices(list(self.makers), list(self.makers.values()))[0](writer)
        return kind, writer.recorded(strokes, self.noise)

    def form(self) -> Form:
        return pick(self.rng, self.rng.choices(list(self.forms.values()), self.shares)[0])

    def character(self, writer: Writer) -> tuple[str, Strokes]:
        form = self.form()
        return form.characters, writer.write(form)

    def beginning(self, writer: Writer) -> tuple[str, Strokes]:
        """Some of a character's strokes. A single line isn't among them, since it is a character itself."""
        while True:
            form = self.form()
            strokes = form.strokes[: self.rng.randrange(len(form.strokes))]
            if form.characters == "%":  # its first ring alone is a ring
                strokes = form.strokes[:2] if len(form.strokes) > 2 else []
            if sum(map(len, strokes)) > 2 and form.characters not in ("0", "1", "7", "8", "Z", "Q", "G", "J", "U"):
                return BEGINNING, writer.write(form._replace(strokes=strokes), in_order=True)

    def mark(self, writer: Writer) -> tuple[str, Strokes]:
        writer.slant, writer.width, writer.sloppiness = writer.slant / 3, writer.width**0.5, 0.7 * writer.sloppiness
        return NONE, writer.write(pick(self.rng, MARKS))

    def symbol(self, writer: Writer) -> tuple[str, Strokes]:
        strokes = Hand(self.rng, writer.sloppiness).draw(compose(self.rng, self.rng.choice((2, 2, 3, 3, 4))))
        if sum(map(len, strokes)) < 20:
            return self.scribble(writer)
        return NONE, [stroke / 2 for stroke in strokes]

    def scribble(self, writer: Writer) -> tuple[str, Strokes]:
        count = self.rng.choice((1, 1, 2, 3))
        return NONE, writer.finish([self.wander(self.rng.randint(6 // count, 12 // count)) for _ in range(count)])

    def wander(self, nodes: int) -> np.ndarray:
        corners = self.rng.choice((0, 0.3, 1))
        places = (complex(self.rng.random(), self.rng.random()) for _ in range(nodes))
        return curve([Node(place, self.rng.random() < corners) for place in places])

    def outline(self, writer: Writer) -> tuple[str, Strokes]:
        """A closed shape too lumpy for a ring."""
        count, start, sense = self.rng.randint(7, 16), self.rng.uniform(0, math.tau), self.rng.choice((1, -1))
        corners = self.rng.choice((0, 0.3, 1))
        places = [rect(self.rng.uniform(0.12, 0.6), start + sense * math.tau * i / count) for i in range(count)]
        return NONE, writer.finish([curve([Node(p, self.rng.random() < corners) for p in (*places, places[0])])])

    def pair(self, writer: Writer) -> tuple[str, Strokes]:
        """A character with all or some of its neighbour, apart or run together."""
        left, right = (writer.write(self.form()) for _ in range(2))
        shift = box(left)[2] - box(right)[0] + self.rng.uniform(-0.05, 0.4) + 1j * writer.error(0.08)
        right = [stroke + shift for stroke in right]
        if writer.chance(0.25):
            return NONE, [*left[:-1], np.append(left[-1], right[0]), *right[1:]]
        if writer.chance(0.4):
            return NONE, left + right[:1] if writer.chance(0.6) else left[-1:] + right
        return NONE, left + right

    def punctuated(self, writer: Writer) -> tuple[str, Strokes]:
        """A character with the minus or the comma that stands beside it."""
        strokes = writer.write(self.form())
        left, _, right, _ = box(strokes)
        gap = self.rng.uniform(0.02, 0.3)
        if writer.chance(0.5):
            dash = np.linspace(-self.rng.uniform(0.3, 0.8), writer.slip(0.03), 8)
            return NONE, [dash + complex(left - gap, self.rng.uniform(0.35, 0.65)), *strokes]
        comma = np.linspace(0, rect(self.rng.uniform(0.25, 0.55), self.rng.uniform(1.4, 2.3)), 8) + 0.9j
        return NONE, [*strokes, comma + right + gap] if writer.chance(0.5) else [comma + left - gap, *strokes]

    def decorated(self, writer: Writer) -> tuple[str, Strokes]:
        """A character with more ink on it, as in a face or a balloon."""
        strokes = writer.write(pick(self.rng, self.forms["0O"]) if writer.chance(0.4) else self.form())
        for _ in range(self.rng.randint(1, 3)):
            extra = self.wander(self.rng.randint(3, 5)) if writer.chance(0.6) else writer.write(self.form())[0]
            place = complex(self.rng.uniform(-0.4, 0.4), self.rng.uniform(-0.1, 1.1))
            strokes.append((extra - extra.mean()) * rect(self.rng.uniform(0.4, 1), self.rng.uniform(0, 7)) + place)
        return NONE, strokes


def batch(seed: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Features, and the place of each one's kind in `kinds()`."""
    samples, rows, answers = Samples(seed), np.empty((count, SIZE), np.float16), np.empty(count, np.int64)
    for i in range(count):
        kind, strokes = samples.draw()
        x0, y0, x1, y1 = box(strokes)
        bounds = np.cumsum([0, *map(len, strokes)]).tolist()
        rows[i] = features(np.concatenate(strokes), bounds, max(x1 - x0, y1 - y0, 1e-6))
        answers[i] = kinds().index(kind)
    return rows, answers
