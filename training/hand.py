"""Draws a symbol as some person might: other proportions, misplaced parts, gaps, overshoots, hooks and drags.

What is the same everywhere on the page (slant, stretch, waviness, noise) is added later, on the GPU, afresh each time.
"""

import math
from cmath import phase, rect
from random import Random

import numpy as np

from training.shapes import Path, heading, rounded
from training.symbols import Part, Symbol, bounds, radius

_T = np.linspace(0, 1, 6, endpoint=False)
HERMITE = np.stack([2 * _T**3 - 3 * _T**2 + 1, _T**3 - 2 * _T**2 + _T, 3 * _T**2 - 2 * _T**3, _T**3 - _T**2]).astype(
    complex
)


def boxy(path: Path) -> bool:
    """An outline with a straight side is drawn in whatever proportions are needed; a ring is not."""
    return path.closed and len(path.nodes) < 9 and (any(path.sharp) or abs(abs(path.nodes[0]) - 1) > 0.02)


class Hand:
    """One writer on one occasion. With a sloppiness of 0 it draws the ideal."""

    def __init__(self, rng: Random, sloppiness: float) -> None:
        self.rng, self.sloppiness = rng, sloppiness
        self.lifts = rng.choice((0, 0, 0.35, 1))  # the chance of lifting the pen at a corner
        self.rounding = self.chance(0.3) * rng.uniform(0.05, 0.22)
        self.habit = rng.randrange(12)  # picks among a shape's paths, alike for its copies
        self.hooks = rng.choice((0, 0.1, 0.4))
        self.loops = self.chance(0.15)  # turns sharp corners with a small loop

    def chance(self, share: float) -> bool:
        return self.rng.random() < share * self.sloppiness

    def error(self, spread: float) -> float:
        return self.rng.gauss(0, spread * self.sloppiness)

    def lapse(self, spread: float) -> float:
        """An error that is now and then a large one."""
        return self.error(spread * (2.2 if self.rng.random() < 0.2 else 1))

    def slip(self, spread: float) -> complex:
        return complex(self.error(spread), self.error(spread))

    def draw(self, symbol: Symbol) -> list[np.ndarray]:
        warp = self.proportions(boxy(symbol[0].shape[0]))
        parts = self.rng.sample(symbol, len(symbol)) if self.rng.random() < 0.35 else symbol
        strokes: list[np.ndarray] = []
        for part in parts:
            for stroke in self.strokes(self.placed(part, len(symbol) > 1).moved(warp)):
                gap = abs(stroke[0] - strokes[-1][-1]) if strokes and len(stroke) > 2 else math.inf
                if self.chance(0.3 if gap < 0.2 else 0.1 if gap < 0.7 else 0.012 if gap < 3 else 0):
                    stroke = np.concatenate([strokes.pop(), stroke])  # the pen wasn't lifted
                strokes.append(stroke)
        return strokes

    def proportions(self, elastic: bool):
        """Moves nodes, and not the lines between them, so that straight stays straight and junctions hold."""
        wide, tall, middle_x, middle_y = (self.error(0.11) for _ in range(4))
        taper, stretch = self.slip(0.05), math.exp(self.error(0.13) * elastic)

        def warp(node: complex) -> complex:
            x, y = node.real, node.imag
            x += wide * math.cos(1.6 * x) + 0.4 * middle_x * math.sin(3 * x)
            y += tall * math.cos(1.6 * y) + 0.4 * middle_y * math.sin(3 * y)
            return complex(x * stretch, y / stretch) + taper * x * y

        return warp

    def placed(self, part: Part, among_others: bool) -> Path:
        path = part.shape[self.habit % len(part.shape) if self.sloppiness else 0]
        nodes, count = path.nodes, len(path.nodes)
        size = radius(bounds(nodes)[1])
        if among_others:
            care = 1.2 * math.exp(self.rng.gauss(0, 0.4))
            small = care * (1.5 - min(1, size))  # small parts vary most
            scale = rect(math.exp(self.error(0.17 * small)), self.error(0.1 * small))
            skew, shift = self.slip(0.055 * small), self.slip(0.05 * care)
            nodes = [
                part.anchor + shift + scale * (n - part.anchor) + skew * (n - part.anchor).conjugate() for n in nodes
            ]
        shaken, drift = [], 0j
        for i, node in enumerate(nodes):
            edge = min(abs(node - nodes[i - 1]), abs(node - nodes[(i + 1) % count]), 1.2)
            if i and not path.closed:  # an edge drawn too long carries all that follows with it
                drift += (node - nodes[i - 1]) * complex(self.error(0.08), self.error(0.025))
            shaken.append(node + drift + self.slip(edge * (0.05 if path.sharp[i] else 0.04)))
        path = Path(shaken, path.sharp, path.closed)
        if self.rounding and count > 2:
            path = rounded(path, [i for i in range(count) if self.rng.random() < 0.7], self.rounding)
        return self.looped(path) if self.loops and 2 < count < 12 else path

    def looped(self, path: Path) -> Path:
        nodes, sharp = [], []
        for i, node in enumerate(path.nodes):
            arrive, leave = node - path.nodes[i - 1], path.nodes[(i + 1) % len(path.nodes)] - node
            inner = path.sharp[i] and 0 < i < len(path.nodes) - 1 and arrive and leave
            if inner and abs(phase(leave / arrive)) > 2 and self.rng.random() < 0.6:
                size = self.rng.uniform(0.04, 0.16)
                out = size * (arrive / abs(arrive) - leave / abs(leave)) / 2
                aside = 0.6j * out * math.copysign(1, phase(leave / arrive))
                nodes += [node + aside, node + out, node - aside]
                sharp += [False] * 3
            else:
                nodes.append(node)
                sharp.append(path.sharp[i])
        return Path(nodes, sharp, path.closed)

    def strokes(self, path: Path) -> list[np.ndarray]:
        if len(path.nodes) == 1:
            return [self.dot(path.nodes[0])]
        edges, count = self.edges(path), len(path.nodes)
        first = 0
        if path.closed:
            first = self.rng.choice([i for i in range(count) if path.sharp[i]] or range(count))
            edges = edges[first:] + edges[:first]
        runs = [[edges[0]]]
        for i, edge in enumerate(edges[1:], first + 1):
            at_corner = path.sharp[i % count] and count < 13 and self.rng.random() < self.lifts
            if at_corner or self.chance(0.06 / count):
                runs.append([])
            runs[-1].append(edge)
        strokes = [np.append(np.array(run) @ HERMITE, run[-1][2]) for run in runs]
        if path.closed and len(runs) == 1:
            strokes = [self.loosely_closed(strokes[0], path.sharp[first])]
        elif len(runs) > 1:
            strokes = [stroke + self.slip(0.025) for stroke in strokes]
        if self.rng.random() < 0.5:
            strokes = [stroke[::-1] for stroke in reversed(strokes)]
        return [self.finished(self.finished(stroke[::-1])[::-1]) for stroke in strokes]

    def edges(self, path: Path) -> list[tuple[complex, complex, complex, complex]]:
        """Each as a Hermite curve: start, tangent, end, tangent."""
        nodes, count = path.nodes, len(path.nodes)
        chords = [(nodes[(i + 1) % count] - nodes[i]) or 1e-6 for i in range(count - (not path.closed))]
        ways: list[complex] = []  # 0 at a corner
        for i in range(count):
            smooth = not path.sharp[i] and (path.closed or 0 < i < count - 1)
            way = (
                chords[i - 1] + chords[i] if smooth else 0
            )  # the longer edge leads, so a line into an arc stays straight
            ways.append(way / (abs(way) or 1))
        edges = []
        for i, chord in enumerate(chords):
            start, end = ways[i], ways[(i + 1) % count]
            leave, arrive = phase(start / chord) if start else 0, phase(end / chord) if end else 0
            leave, arrive = leave if start else -arrive, arrive if end else -leave  # from a corner: a circular arc
            length = chord / math.cos(min(abs(leave) + abs(arrive), 3) / 4) ** 2
            bow = self.lapse(0.09) if not (start and end) else 0
            leave += 0 if start else bow + self.error(0.06)
            arrive += 0 if end else self.error(0.06) - bow
            edges.append((nodes[i], length * rect(1, leave), nodes[(i + 1) % count], length * rect(1, arrive)))
        return edges

    def loosely_closed(self, stroke: np.ndarray, at_corner: bool) -> np.ndarray:
        """The end misses the start: it stops short, or runs on."""
        size = abs(stroke - stroke[0]).max()
        extra = round(len(stroke) * (self.error(0.025) if at_corner else self.error(0.07) + 0.04 * self.sloppiness))
        if not at_corner and self.chance(0.08):  # well past the start, or twice round
            extra = round(len(stroke) * self.rng.uniform(0.15, 1))
        extra = max(extra, -len(stroke) // 10)
        stroke = np.concatenate([stroke, stroke[1 : extra + 1]]) if extra >= 0 else stroke[:extra]
        along = np.linspace(0, 1, len(stroke))
        curl = 0 if at_corner else abs(self.lapse(0.1)) * (stroke.mean() - stroke[-1])
        return stroke + self.slip(0.055 * size) * along**3 + curl * along**10

    def finished(self, stroke: np.ndarray) -> np.ndarray:
        """The last end of a stroke: overshot, hooked or gone over again."""
        way = stroke[-1] - stroke[-2]
        way /= abs(way) or 1
        if self.chance(0.3):
            stroke = np.append(stroke, stroke[-1] + way * abs(self.lapse(0.09)))
        if self.chance(self.hooks):
            hook = way * rect(0.02 + min(0.3, abs(self.lapse(0.09))), self.rng.uniform(-math.pi, math.pi))
            stroke = np.append(stroke, [stroke[-1] + 0.3 * abs(hook) * way + 0.3 * hook, stroke[-1] + hook])
        elif len(stroke) < 10 and self.chance(0.012):  # made bold
            passes = [stroke[:: (-1) ** i] + self.slip(0.03) for i in range(self.rng.randint(3, 6))]
            stroke = np.concatenate(passes)
        elif self.chance(0.03):
            back = stroke[: -self.rng.randint(3, 8) : -1]
            stroke = np.append(stroke, back + self.slip(0.05) * np.linspace(0, 1, len(back)))
        return stroke

    def dot(self, place: complex) -> np.ndarray:
        if self.chance(0.2):
            return place + self.rng.uniform(0.02, 0.09) * np.exp(1j * np.linspace(0, self.rng.uniform(5, 12), 12))
        return np.array([place, place + self.chance(0.4) * heading(self.rng) * self.rng.uniform(0, 0.16)])
