"""The vocabulary of generated symbols: random lines, curves, outlines, patterns and fills, each about two units across.

A shape is a list of paths, any one of which counts as a drawing of it: nobody counts the bumps of a wave.
"""

import math
from cmath import rect
from dataclasses import dataclass, replace
from random import Random

TAU = math.tau


@dataclass(frozen=True)
class Path:
    """A curve through its nodes, with a corner at those that are sharp. One node makes a dot."""

    nodes: list[complex]
    sharp: list[bool]
    closed: bool = False

    def moved(self, move):
        return replace(self, nodes=[move(node) for node in self.nodes])


Shape = list[Path]


def polyline(nodes, closed=False) -> Path:
    return Path(list(nodes), [True] * len(nodes), closed)


def curve(nodes, closed=False) -> Path:
    return Path(list(nodes), [False] * len(nodes), closed)


def sign(rng: Random) -> int:
    return rng.choice((-1, 1))


def heading(rng: Random) -> complex:
    """People's symbols favour the axes, then the diagonals."""
    degrees = rng.choices((0, 45, rng.uniform(20, 70)), (7, 2, 1))[0] + 90 * rng.randrange(4)
    return rect(1, math.radians(degrees))


def turned(shape: Shape, turn: complex) -> Shape:
    return [path.moved(lambda node: node * turn) for path in shape]


def square_turned(rng: Random, shape: Shape) -> Shape:
    return turned(shape, heading(rng) if rng.random() < 0.25 else 1j ** rng.randrange(4))


def dot(rng: Random) -> Shape:
    return [polyline([0j])]


def line(rng: Random) -> Shape:
    return turned([polyline([-1 + 0j, 1 + 0j])], heading(rng))


def angle(rng: Random) -> Shape:
    arm = rng.choice((1, 1, rng.uniform(0.3, 0.7)))
    half = math.radians(rng.choice((18, 25, 32, 45, 45, 60))) * sign(rng)
    return turned([polyline([rect(2, half), 0j, rect(2 * arm, -half)])], heading(rng))


def arc(rng: Random) -> Shape:
    sweep = math.radians(rng.choice((70, 110, 180, 180, 230, 280)))
    return turned([curve([rect(1, sweep * (i / 4 - 0.5)) for i in range(5)])], heading(rng))


def ellipse(rng: Random) -> Shape:
    height = rng.choice((1, 1, 1, rng.uniform(0.3, 0.6)))
    nodes = [complex(math.cos(TAU * i / 8), height * math.sin(TAU * i / 8)) for i in range(8)]
    return square_turned(rng, [curve(nodes, closed=True)])


def polygon(rng: Random) -> Shape:
    corners = rng.choice((3, 3, 3, 3, 4, 4, 4, 5, 6))
    width = rng.choice((1, 1, rng.uniform(0.6, 1.6)))
    nodes = [complex(width * math.sin(TAU * i / corners), math.cos(TAU * i / corners)) for i in range(corners)]
    return square_turned(rng, [polyline(nodes, closed=True)])


def box(rng: Random) -> Shape:
    height = rng.choice((1, rng.uniform(0.5, 0.8), rng.uniform(0.2, 0.6)))
    lean = height * rng.uniform(0.35, 0.8)
    left, right = rng.choices(((0, 0), (lean, lean), (-lean, -lean), (lean, -lean), (0, lean)), (10, 1.5, 1.5, 2, 1))[0]
    top, bottom = -1j * height, 1j * height
    corners = [-1 + bottom - left / 2, -1 + top + left / 2, 1 + top + right / 2, 1 + bottom - right / 2]
    path = polyline(corners, closed=rng.random() < 0.8)
    if rng.random() < 0.25:
        path = rounded(path, rng.choice((range(4), range(4), (1, 2), (2, 3))), 0.45)
    return square_turned(rng, [path])


def rounded(path: Path, corners, share: float) -> Path:
    """Cut off these corners, by a share of the shorter edge at each."""
    nodes, sharp, count = [], [], len(path.nodes)
    for i, node in enumerate(path.nodes):
        before, after = path.nodes[i - 1] - node, path.nodes[(i + 1) % count] - node
        if i in corners and path.sharp[i] and before and after and (path.closed or 0 < i < count - 1):
            cut = share * min(abs(before), abs(after))
            nodes += [node + cut * before / abs(before), node + cut * after / abs(after)]
            sharp += [False, False]
        else:
            nodes.append(node)
            sharp.append(path.sharp[i])
    return Path(nodes, sharp, path.closed)


def bowed(path: Path, edge: int, depth: float) -> Path:
    """Bend the edge that starts at this node."""
    start, end = path.nodes[edge], path.nodes[(edge + 1) % len(path.nodes)]
    middle, at = (start + end) / 2 + 1j * depth * (end - start), edge + 1
    return Path([*path.nodes[:at], middle, *path.nodes[at:]], [*path.sharp[:at], False, *path.sharp[at:]], path.closed)


def bowed_outline(rng: Random) -> Shape:
    """Lenses, crescents, half discs, shields and sectors."""
    if rng.random() < 0.5:
        path = polyline([-1 + 0j, 1 + 0j], closed=True)
        outer = rng.uniform(0.3, 1.1)
        depths = [outer, rng.choice((0, 0, outer / 2, -outer * rng.uniform(0.2, 0.5)))]
    else:
        path = rng.choice((polygon, box))(rng)[0]
        usual = rng.uniform(-0.25, 0.25)
        depths = [rng.choice((0, usual, usual, -usual, rng.uniform(-0.5, 0.5))) for _ in path.nodes[not path.closed :]]
    for edge, depth in reversed(list(enumerate(depths))):
        if abs(depth) > 0.08:
            path = bowed(path, edge, depth)
    return square_turned(rng, [path])


def star(rng: Random) -> Shape:
    tips = rng.choice((4, 5, 5, 5, 6, 7))
    if tips % 2 and rng.random() < 0.6:
        nodes = [rect(1, TAU * i * (tips // 2) / tips) for i in range(tips)]
    else:
        inner = rng.uniform(0.3, 0.55)
        nodes = [rect(inner if i % 2 else 1, math.pi * i / tips) for i in range(2 * tips)]
    return square_turned(rng, [polyline(nodes, closed=True)])


def ragged_outline(rng: Random) -> Shape:
    """Spikes or lobes along part or all of an outline, in no fixed number."""
    teeth, depth, usual_share = rng.uniform(3, 9), rng.uniform(0.25, 0.55), rng.choice((1, 1, 0.65, 0.5, 0.4))
    styles = ((True, True), (True, False), (False, True), (False, False))
    usual_style = rng.choice(styles)

    def variant():
        count = max(3, round(teeth * rng.uniform(0.6, 1.5)))
        tips_sharp, dips_sharp = usual_style if rng.random() < 0.7 else rng.choice(styles)
        deep, share = depth * rng.uniform(0.6, 1.4), 1 if usual_share == 1 else usual_share * rng.uniform(0.65, 1.35)
        nodes, sharp = [], []
        phase = rng.random() * TAU if share == 1 else 0
        for i in range(2 * count - (share < 1)):
            radius = 1 - deep * rng.uniform(0.5, 1.2) if i % 2 else rng.uniform(0.88, 1.12)
            place = (i + rng.uniform(-0.3, 0.3)) / (2 * count - 2 * (share < 1)) - 0.5
            nodes.append(rect(radius, phase + TAU * share * place))
            sharp.append(dips_sharp if i % 2 else tips_sharp)
        rest = [rect(0.9, TAU * (share / 2 + (1 - share) * i / 4)) for i in (1, 2, 3)] if share < 1 else []
        return Path(nodes + rest, sharp + [False] * len(rest), closed=True)

    return square_turned(rng, [variant() for _ in range(6)])


def pattern(rng: Random) -> Shape:
    """Waves, zigzags, arches, loops and battlements. Past a few repeats, their number doesn't matter."""
    kind = rng.choices(("wave", "zigzag", "arches", "loops", "steps"), (5, 4, 2, 2, 1))[0]
    usual, height = rng.choice((2, 3, 3, 4, 4, 5, 5, 6, 8, 10)), rng.uniform(0.12, 0.55)
    first = rng.randrange(2)

    def variant():
        loose = usual > 4 or (kind == "wave" and usual > 2)
        halves = max(3, round(usual * rng.uniform(0.7, 1.4))) if loose else usual
        phase = first ^ (loose and rng.random() < 0.25)
        swing = height * (math.exp(rng.gauss(0, 0.4)) if loose else 1)
        style = rng.choice((kind, kind, "wave", "zigzag")) if loose and kind in ("wave", "zigzag") else kind
        nodes, sharp = [], []
        for i in range(halves + 1):
            up, step = (i + phase) % 2, 2 / halves
            node = complex(step * i - 1, swing if up else -swing)
            node += loose * complex(rng.gauss(0, 0.15 * step), rng.gauss(0, 0.2 * swing))
            if kind == "steps":
                nodes += [node - step / 2, node + step / 2]
            elif kind == "loops" and up:
                nodes += [node.real + step * 0.45 + 0.2j * swing, node, node.real - step * 0.45 + 0.2j * swing]
            else:
                nodes.append(node)
            corner = style in ("zigzag", "steps") or (kind == "arches" and not up)
            sharp += [corner] * (len(nodes) - len(sharp))
        return Path(nodes, sharp)

    return square_turned(rng, [variant() for _ in range(6)])


def spiral(rng: Random) -> Shape:
    usual, sense, start = rng.uniform(1.3, 4), sign(rng), rng.random() * TAU

    def variant():
        turns = usual * rng.uniform(0.75, 1.3) if usual > 2 else usual
        phase, count = rng.random() * TAU if usual > 2 else start, round(5 * turns)
        inner = rng.uniform(0.05, 0.25)
        return curve(
            [rect(1 - (1 - inner) * i / count, phase + sense * TAU * turns * i / count) for i in range(count + 1)]
        )

    return [variant() for _ in range(6)]


def fill(rng: Random) -> Shape:
    """A disc, box or triangle, scribbled in."""
    half_width = rng.choice((lambda y: math.sqrt(1 - y * y), lambda y: 1, lambda y: (1 + y) / 2))

    def variant():
        count, lean = rng.randint(7, 16), rng.uniform(0, 0.5)
        rows = [max(-0.95, min(0.95, 2 * i / count - 1 + lean * (i % 2 - 0.5))) for i in range(count + 1)]
        return polyline([complex(half_width(y) * (-1) ** i, y) for i, y in enumerate(rows)])

    return square_turned(rng, [variant() for _ in range(4)])


def glyph(rng: Random) -> Shape:
    """What a pen does in handwriting: lines and arcs, joined smoothly or at corners and cusps."""
    position, way = 0j, heading(rng)
    nodes, sharp, was_line = [position], [True], False
    for piece in range(rng.choice((2, 2, 2, 3, 3, 3, 4, 4, 5, 6))):
        is_line = rng.random() < 0.48
        if piece and ((is_line and was_line) or rng.random() < 0.4):
            turns = (45, 60, 90, 90, 90, 120, 135, 135, 150) + (() if is_line and was_line else (175, 175, 175))
            way *= rect(1, sign(rng) * math.radians(rng.choice(turns)))
            sharp[-1] = True
        if is_line:
            position += way * rng.choice((0.5, 1, 1, 1.5, 2, 2))
            nodes.append(position)
            sharp.append(False)
        else:
            radius, sense = rng.choice((0.2, 0.35, 0.5, 0.5, 0.7, 1.2)), sign(rng)
            sweep = math.radians(rng.choice((50, 90, 90) if radius > 1 else (90, 135, 180, 180, 180, 225, 270, 340)))
            centre, count = position + 1j * sense * radius * way, math.ceil(sweep / 1.2) + (sweep < 1.2)
            nodes += [centre + (position - centre) * rect(1, sense * sweep * (i + 1) / count) for i in range(count)]
            sharp += [False] * count
            position, way = nodes[-1], way * rect(1, sense * sweep)
        was_line = is_line
    return [Path(nodes, sharp)]


def lattice_path(rng: Random, columns: int, rows: int, edges: int) -> Path:
    """Paths on one lattice meet at its points, as the strokes of letters do."""
    cells = [(rng.randrange(columns), rng.randrange(rows))]
    while len(cells) <= edges:
        x, y = cells[-1]
        cell = rng.choice(
            ((rng.randrange(columns), y), (x, rng.randrange(rows)), (rng.randrange(columns), rng.randrange(rows)))
        )
        if cell not in cells[-2:]:
            cells.append(cell)
    cornered = rng.choice((0, 0.5, 1, 1))
    nodes = [complex(2 * x / (columns - 1) - 1, 2 * y / (rows - 1) - 1) for x, y in cells]
    closed = edges > 1 and cells[0] != cells[-1] and rng.random() < 0.15
    return Path(nodes, [rng.random() < cornered for _ in nodes], closed)


def wander(rng: Random) -> Shape:
    return [lattice_path(rng, rng.randint(2, 4), rng.randint(3, 5), rng.randint(2, 6))]


def mirrored(rng: Random) -> Shape:
    """Half a path and its reflection: hearts, bells, braces, cups."""
    half = rng.choice((glyph, wander))(rng)[0]
    axis = half.nodes[0].real
    closed = rng.random() < 0.45
    nodes, sharp = half.nodes[:6], [rng.random() < 0.5, *half.sharp[1:6]]
    if closed:
        nodes, sharp = [*nodes, complex(axis, nodes[-1].imag + rng.uniform(-1, 1))], [*sharp, rng.random() < 0.6]
    back = slice(-2 if closed else -1, 0, -1)
    path = Path([2 * axis - node.conjugate() for node in nodes[back]] + nodes, sharp[back] + sharp, closed)
    return square_turned(rng, [path])


OUTLINES = {ellipse: 6, box: 5, polygon: 4, bowed_outline: 3, ragged_outline: 1.2}
MAIN = {**OUTLINES, line: 4, angle: 2, arc: 1.5, glyph: 12, wander: 5, mirrored: 3, pattern: 4, star: 0.7, spiral: 0.4}
DETAILS = {
    line: 12,
    ellipse: 5,
    angle: 2.5,
    arc: 2.5,
    glyph: 3,
    dot: 2,
    pattern: 1.5,
    box: 1.2,
    polygon: 1,
    wander: 1,
    fill: 0.6,
}


def pick(rng: Random, weights) -> Shape:
    return rng.choices(list(weights), list(weights.values()))[0](rng)
