"""Writes a form as some person might, and records it as some tablet might."""

import math
from cmath import phase, rect
from itertools import pairwise
from random import Random

import numpy as np

from inkmatch.packs.handwriting.forms import Form, Node, curve

Strokes = list[np.ndarray]


def box(strokes: Strokes) -> tuple[float, float, float, float]:
    points = np.concatenate(strokes)
    return points.real.min(), points.imag.min(), points.real.max(), points.imag.max()


def evenly(stroke: np.ndarray, step: float = 0.035) -> np.ndarray:
    travelled = np.append(0, np.abs(stroke[1:] - stroke[:-1]).cumsum())
    count = min(400, 3 + int(travelled[-1] / step))
    return np.interp(np.arange(count) * (travelled[-1] / (count - 1)), travelled, stroke)


class Writer:
    """One person on one occasion. Lengths are in heights of a character."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.sloppiness = rng.uniform(0.45, 1.6)
        self.slant = rng.gauss(0.08, 0.17) if rng.random() < 0.85 else rng.uniform(0.2, 0.65)
        self.width = math.exp(rng.gauss(0, 0.27))
        self.hooks = rng.choice((0.03, 0.1, 0.45))
        self.lifts = rng.choice((0, 0, 0, 0.05, 0.4))
        """The chance of lifting the pen at a corner."""

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def error(self, spread: float) -> float:
        return self.rng.gauss(0, spread * self.sloppiness)

    def slip(self, spread: float) -> complex:
        return complex(self.error(spread), self.error(spread))

    def write(self, form: Form, *, in_order: bool = False) -> Strokes:
        """`in_order` keeps the form's order of strokes, their directions and its pen lifts."""
        warp = self.proportions()
        strokes = []
        for nodes in form.strokes:
            nodes = self.shaken([Node(warp(place), corner) for place, corner in nodes], len(form.strokes) > 1)
            nodes = self.looped(nodes)
            lifts = [i for i, node in enumerate(nodes) if node.corner and self.chance(self.lifts) and not in_order]
            for start, end in pairwise([0, *lifts, len(nodes) - 1]):
                strokes.append(curve(self.bowed(nodes[start : end + 1])) + (self.slip(0.025) if lifts else 0))
        return self.finish(strokes if in_order else self.reordered(strokes))

    def finish(self, strokes: Strokes) -> Strokes:
        """All that a hand adds to any shape."""
        strokes = [self.ended(self.ended(self.rounded(evenly(stroke))[::-1])[::-1]) for stroke in strokes]
        turn = rect(1, self.error(0.075))
        return [(stroke.real * self.width - self.slant * stroke.imag + 1j * stroke.imag) * turn for stroke in strokes]

    def proportions(self):
        """Moves nodes, and not the lines between them, so that straight stays straight and junctions hold."""
        waist, belly, taper, lean, bend = (self.error(spread) for spread in (0.075, 0.04, 0.3, 0.13, 0.035))
        ripple = self.error(0.025)

        def warp(place: complex) -> complex:
            x, y = place.real - 0.3, place.imag
            return complex(
                x * math.exp(taper * (y - 0.5)) + belly * math.sin(5 * x) + bend * math.sin(math.pi * y),
                y + waist * math.sin(math.pi * y) + ripple * math.sin(math.tau * y) + 2 * lean * x * (y - 0.5),
            )

        return warp

    def shaken(self, nodes: list[Node], among_others: bool) -> list[Node]:
        places = [node.place for node in nodes]
        if among_others:
            centre = sum(places) / len(places)
            scale, shift = rect(math.exp(self.error(0.1)), self.error(0.06)), self.slip(0.04)
            places = [centre + shift + scale * (place - centre) for place in places]
        shaken, drift = [], 0j
        for i, (place, node) in enumerate(zip(places, nodes, strict=True)):
            edge = place - places[i - 1 if i else 1]
            loose = node.corner or i in (0, len(nodes) - 1)
            # An edge drawn too long carries some of what follows with it.
            drift = 0.8 * drift + edge * complex(self.error(0.07), self.error(0.04))
            slip = self.slip(min(abs(edge), 0.5) * (0.075 if loose else 0.05))
            shaken.append(Node(place + drift + slip, node.corner and not self.chance(0.04)))
        return shaken

    def looped(self, nodes: list[Node]) -> list[Node]:
        """A flowing hand swings round a sharp corner in a small loop."""
        looped = nodes[:1]
        for before, node, after in zip(nodes, nodes[1:], nodes[2:], strict=False):
            if node.corner and self.chance(0.06):
                size = self.rng.uniform(0.05, 0.13)
                arrive, leave = (
                    rect(size, phase(move)) for move in (node.place - before.place, after.place - node.place)
                )
                turn = (-arrive, 0.8 * arrive - 0.2 * leave, 0.2 * arrive - 0.8 * leave, leave)
                looped += [Node(node.place + offset, False) for offset in turn]
            else:
                looped.append(node)
        return [*looped, nodes[-1]]

    def bowed(self, nodes: list[Node]) -> list[Node]:
        """No line is quite straight."""
        bowed = nodes[:1]
        for i, (start, end) in enumerate(pairwise(nodes)):
            if (start.corner or not i) and (end.corner or i == len(nodes) - 2):
                share = complex(self.rng.uniform(0.35, 0.65), self.error(0.035))
                bowed.append(Node(start.place + (end.place - start.place) * share, False))
            bowed.append(end)
        return bowed

    def reordered(self, strokes: Strokes) -> Strokes:
        if self.chance(0.3):
            strokes = self.rng.sample(strokes, len(strokes))
        written: Strokes = []
        for stroke in strokes:
            straight = abs(stroke[-1] - stroke[0]) > 0.9 * np.abs(stroke[1:] - stroke[:-1]).sum()
            if self.chance(0.14 if straight and len(strokes) > 1 else 0.025):
                stroke = stroke[::-1]
            if len(stroke) > 30 and abs(stroke[-1] - stroke[0]) < 0.2 and self.chance(0.25):
                start = self.rng.randrange(len(stroke))  # a ring may begin anywhere
                stroke = np.append(stroke[start:], stroke[: start + self.rng.randint(1, 9)] + self.slip(0.02))
            if written and self.chance(0.2 if abs(stroke[0] - written[-1][-1]) < 0.25 else 0.035):
                stroke = np.append(written.pop(), stroke)  # the pen wasn't lifted
            if self.chance(0.025):  # the pen skipped
                cut = self.rng.randrange(2, len(stroke) - 2)
                written.append(stroke[:cut])
                stroke = stroke[cut:]
            written.append(stroke)
        if self.chance(0.03):  # part of it is gone over again
            stroke = self.rng.choice(written)
            start = self.rng.randrange(len(stroke) - 1)
            written.append(stroke[start : start + self.rng.randint(3, 14)] + self.slip(0.025))
        return written

    def rounded(self, stroke: np.ndarray) -> np.ndarray:
        reach = self.rng.choice((0, 0, 0, 1, 1, 1, 2, 2, 3, 4))
        if not reach or len(stroke) < 12:
            return stroke
        padded = np.concatenate([stroke[:1].repeat(reach), stroke, stroke[-1:].repeat(reach)])
        return np.convolve(padded, np.full(2 * reach + 1, 1 / (2 * reach + 1)), "valid")

    def ended(self, stroke: np.ndarray) -> np.ndarray:
        """The last end of a stroke: cut short, overshot, hooked or gone back over."""
        if len(stroke) > 14 and self.chance(0.25):
            stroke = stroke[: -self.rng.randint(1, min(5, len(stroke) // 7))]
        way = stroke[-1] - stroke[-2]
        way /= abs(way) or 1
        if self.chance(0.25):
            stroke = np.append(stroke, stroke[-1] + way * abs(self.error(0.1)))
        if self.chance(self.hooks):
            hook = way * rect(0.02 + min(0.3, abs(self.error(0.09))), self.rng.uniform(-math.pi, math.pi))
            stroke = np.append(stroke, [stroke[-1] + 0.3 * abs(hook) * way + 0.3 * hook, stroke[-1] + hook])
        elif self.chance(0.025):
            steps = np.exp(1j * np.linspace(0, self.rng.choice((1, -1)) * self.rng.uniform(2, 5.5), 9))
            stroke = np.append(stroke, stroke[-1] + way * self.rng.uniform(0.015, 0.05) * steps.cumsum())  # a curl
        elif self.chance(0.03):
            back = stroke[: -self.rng.randint(3, 12) : -1]
            stroke = np.append(stroke, back + self.slip(0.04) * np.linspace(0, 1, len(back)))
        return stroke

    def recorded(self, strokes: Strokes, noise: np.random.Generator) -> Strokes:
        """With few points, tremor, coarse pixels or a stray touch."""
        if self.chance(0.35):
            step = self.rng.randint(2, 5)
            strokes = [np.append(stroke[:-1:step], stroke[-1]) for stroke in strokes]
        if self.chance(0.3):
            spread = self.rng.uniform(0.002, 0.012)
            strokes = [stroke + noise.normal(0, spread, 2 * len(stroke)).view(complex) for stroke in strokes]
        if self.chance(0.15):
            pixels = self.rng.uniform(12, 50)
            strokes = [(stroke * pixels).round() / pixels for stroke in strokes]
        if self.chance(0.05):
            place = self.rng.choice(strokes)[self.rng.choice((0, -1))] + self.slip(0.03)
            strokes = [*strokes]
            strokes.insert(self.rng.randint(0, len(strokes)), np.array([place, place + self.slip(0.03)]))
        return strokes
