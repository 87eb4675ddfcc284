"""Diagrams in an unsteady hand, with the strokes of each symbol. Positions are complex numbers."""

import cmath
import math
from itertools import pairwise
from random import Random

from inkmatch import PACKS, Recognizer


def ring(centre, across, down=None):
    spokes = (cmath.rect(1, -1.9 - 6.45 * i / 40) for i in range(41))
    return [centre + across * spoke.real + 1j * (down or across) * spoke.imag for spoke in spokes]


# Symbols that have to be taught, 100 units long, with their leads along the real axis.
PARTS = {
    "resistor": [[-50, -36, -30 - 14j, -18 + 14j, -6 - 14j, 6 + 14j, 18 - 14j, 30 + 14j, 36, 50]],
    "capacitor": [[-50, -10], [-10 - 32j, -10 + 32j], [10 - 32j, 10 + 32j], [10, 50]],
    "diode": [[-35 - 32j, -35 + 32j, 35, -35 - 32j], [37 - 32j, 37 + 32j]],
    "lamp": [ring(0, 42), [-28 - 28j, 28 + 28j], [28 - 28j, -28 + 28j]],
    "amplifier": [[-40 - 45j, -40 + 45j, 45, -40 - 45j]],
    "inverter": [[-45 - 40j, -45 + 40j, 25, -45 - 40j], ring(38, 12)],
}


class Board:
    def __init__(self, seed=0, origin=0):
        self.rng, self.origin = Random(seed), origin
        self.strokes = []
        self.symbols = {}
        """The label of each tuple of strokes."""

    def draw(self, *paths, label=None, joining=()):
        """Returns the strokes' indices, with those that they join."""
        first = len(self.strokes)
        self.strokes += map(self._stroke, paths)
        for number in range(first, len(self.strokes)):
            start = self.strokes[number - 1][-1][2] + self.rng.uniform(200, 600) if number else 0
            self.strokes[number] = [[x, y, round(start + t)] for x, y, t in self.strokes[number]]
        indices = (*joining, *range(first, len(self.strokes)))
        self.symbols.pop(joining, None)
        if label:
            self.symbols[indices] = label
        return indices

    def _stroke(self, path):
        length = sum(abs(b - a) for a, b in pairwise(path))
        step, sway = min(5, length / 16), min(2.2, length / 90)
        points = []
        for a, b in pairwise(path):
            count = max(1, round(abs(b - a) / step))
            points += [a + (b - a) * i / count for i in range(count)]
        waves = [(cmath.rect(sway, self.rng.uniform(0, 7)), self.rng.uniform(0.01, 0.03) * n) for n in (1, 2)]
        phase = self.rng.uniform(0, 7)
        points = [
            self.origin + point + sum(way * math.sin(phase + rate * step * i) for way, rate in waves)
            for i, point in enumerate([*points, path[-1]])
        ]
        return [[round(point.real, 1), round(point.imag, 1), 10 * i] for i, point in enumerate(points)]

    def write(self, text, centre, height=22):
        forms = [None if c == " " else PACKS["letters" if c.isalpha() else "digits"].forms[c][0] for c in text]
        for place, form in enumerate(forms):
            if form:
                paths = [[complex(x, y) for x, y in stroke] for stroke in form]
                xs, ys = zip(*(point for stroke in form for point in stroke), strict=True)
                middle = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
                at = centre + (place - (len(text) - 1) / 2) * 0.9 * height
                self.draw(*([at + (point - middle) * height / 100 for point in path] for path in paths))

    def polygon(self, label, corners, lifts=()):
        """The pen is lifted at the corners in `lifts`."""
        ring = [*corners, corners[0]]
        return self.draw(*(ring[a : b + 1] for a, b in pairwise([0, *lifts, len(corners)])), label=label)

    def box(self, centre, width=190, height=76, lifts=()):
        half = complex(width, height) / 2
        return self.polygon(
            "rectangle", [centre + c for c in (-half, half.conjugate(), half, -half.conjugate())], lifts
        )

    def arrow(self, *path):
        return self.head(self.draw(path), *path[-2:])

    def head(self, shaft, start, tip):
        back = 17 * (start - tip) / abs(start - tip)
        return self.draw([tip + back * (1 + 0.6j), tip, tip + back * (1 - 0.6j)], label="arrow", joining=shaft)

    def part(self, name, centre, way=1):
        return self.draw(*([centre + way * point for point in path] for path in PARTS[name]), label=name)


def taught_parts():
    recognizer = Recognizer()
    for seed in range(3):
        for name in PARTS:
            board = Board(100 + seed)
            board.part(name, 200 + 200j)
            recognizer.add(name, board.strokes)
    return recognizer


def flowchart(board):
    board.draw(ring(140 + 60j, 92, 38), label="ellipse")
    board.write("DOOR", 140 + 60j)
    board.arrow(140 + 103j, 140 + 165j)
    board.polygon("diamond", [140 + 172j, 255 + 245j, 140 + 318j, 25 + 245j], [2])
    board.write("HOME", 140 + 245j)
    board.arrow(262 + 245j, 392 + 245j)
    board.write("NO", 320 + 218j, 18)
    board.write("PHOTO", 500 + 245j)
    board.box(500 + 245j, lifts=[1, 2, 3])
    board.arrow(140 + 325j, 140 + 392j)
    board.write("YES", 190 + 350j, 18)
    board.box(140 + 438j, lifts=[3])
    board.write("RING", 140 + 438j)
    shaft = board.draw([500 + 290j, 500 + 392j])
    board.polygon("parallelogram", [425 + 400j, 615 + 400j, 575 + 476j, 385 + 476j], [1, 3])
    board.write("LOG", 500 + 438j)
    board.head(shaft, 500 + 290j, 500 + 392j)
    board.arrow(243 + 438j, 392 + 438j)
    board.arrow(604 + 438j, 670 + 438j, 670 + 60j, 242 + 60j)
    return board


def state_machine(board):
    for place, name in enumerate(["S0", "S1", "S2"]):
        board.draw(ring(100 + 240 * place + 200j, 50), label="circle")
        board.write(name, 100 + 240 * place + 200j, 26)
    board.draw(ring(580 + 200j, 66), label="circle")
    for left, right in ((156, 284), (396, 508)):
        board.arrow(left + 200j, right + 200j)
        board.write("10", (left + right) / 2 + 172j, 20)
    board.arrow(*(340 + 400j + cmath.rect(290, -0.76 - 0.085 * i) - 60j for i in range(20)))
    return board


def family_tree(board):
    board.box(200 + 80j, 70, 70)
    board.draw(ring(420 + 80j, 36), label="circle")
    for path in ([238 + 80j, 381 + 80j], [310 + 82j, 310 + 190j], [90 + 192j, 530 + 192j]):
        board.draw(path, label="line")
    for place, name in enumerate(["TOM", "ZOE", "BOB", "IDA"]):
        x = 130 + 120 * place
        board.draw([x + 194j, x + 250j], label="line")
        board.draw(ring(x + 290j, 36), label="circle") if place % 2 else board.box(x + 290j, 70, 70, [2])
        board.write(name, x + 352j, 18)
    return board


def circuit(board):
    board.part("resistor", 220 + 80j)
    board.write("R1", 220 + 35j)
    board.draw([272 + 80j, 383 + 80j])
    board.part("diode", 420 + 80j)
    board.draw([460 + 80j, 620 + 80j, 620 + 195j])
    board.part("lamp", 620 + 240j)
    board.draw([620 + 285j, 620 + 400j, 458 + 400j])
    board.part("diode", 420 + 400j, -1)
    board.draw([380 + 400j, 80 + 400j, 80 + 292j])
    board.part("resistor", 80 + 240j, 1j)
    board.draw([80 + 188j, 80 + 80j, 168 + 80j])
    board.draw([320 + 82j, 320 + 188j])
    board.part("capacitor", 320 + 240j, 1j)
    board.draw([320 + 292j, 320 + 398j])
    board.write("100", 410 + 240j)
    return board
