"""Random symbols: shapes put together as people do, in families whose members differ by one change."""

from cmath import rect
from dataclasses import dataclass, replace
from random import Random

from training import shapes
from training.series import SERIES
from training.shapes import DETAILS, MAIN, OUTLINES, Path, Shape, heading, pick, polyline, sign


@dataclass(frozen=True)
class Part:
    shape: Shape
    anchor: complex
    """The point that stays put when a writer makes the part larger or turns it."""

    def moved(self, move):
        return Part([path.moved(move) for path in self.shape], move(self.anchor))


Symbol = list[Part]

# How many of each kind join a family, picked at random. They are what teaches the network to refuse a near miss.
RELATIVES = (0, 1, 2, 3)
DECORATED = (0, 1, 1)
# The share of families that come from a series.
FROM_SERIES = 0.16


def bounds(nodes) -> tuple[complex, complex]:
    """The centre, and the half width and half height."""
    xs, ys = [node.real for node in nodes], [node.imag for node in nodes]
    low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
    return (low + high) / 2, (high - low) / 2


def radius(half: complex) -> float:
    return max(half.real, half.imag)


def nodes_of(symbol: Symbol) -> list[complex]:
    return [node for part in symbol for node in part.shape[0].nodes]


def sized(shape: Shape, size: float, centre: complex = 0j) -> Part:
    middle, half = bounds(shape[0].nodes)
    scale = size / (radius(half) or 1)
    return Part(shape, middle).moved(lambda node: (node - middle) * scale + centre)


def normalised(symbol: Symbol) -> Symbol:
    middle, half = bounds(nodes_of(symbol))
    return [part.moved(lambda node: (node - middle) / (radius(half) or 1)) for part in symbol]


def landmark(rng: Random, path: Path) -> complex:
    """An end, a node or the middle of an edge."""
    nodes, choice = path.nodes, rng.random()
    if choice < 0.4 and not path.closed:
        return nodes[-rng.randrange(2)]
    i = rng.randrange(len(nodes))
    if choice < 0.7 or (i == 0 and not path.closed):
        return nodes[i]
    return nodes[i] + (nodes[i - 1] - nodes[i]) * rng.choice((0.5, 0.5, 0.3, 0.7))


def attached(rng: Random, symbol: Symbol) -> Symbol:
    part = sized(pick(rng, DETAILS), rng.choice((0.2, 0.3, 0.45, 0.6, 0.9)))
    target, own = landmark(rng, rng.choice(symbol).shape[0]), landmark(rng, part.shape[0])
    return [replace(part.moved(lambda node: node - own + target), anchor=target)]


def beside(rng: Random, symbol: Symbol) -> Symbol:
    middle, half = bounds(nodes_of(symbol))
    part = sized(pick(rng, DETAILS), rng.choice((0.16, 0.25, 0.4, 0.6, 0.9)))
    own, side = bounds(part.shape[0].nodes)[1], 1j ** rng.randrange(4)
    gap = 0.35 if not own else rng.choice((0, 0, 0.15, 0.3, 0.45))
    reach, own_reach = (half.real, own.real) if abs(side.real) > 0.5 else (half.imag, own.imag)
    touch = middle + side * (reach + gap) + 1j * side * rng.choice((0, 0, 0, rng.uniform(-0.7, 0.7)))
    return [replace(part.moved(lambda node: node + touch + side * own_reach), anchor=touch)]


def inside(rng: Random, symbol: Symbol) -> Symbol:
    nodes = symbol[0].shape[0].nodes
    half = bounds(nodes)[1]
    room = max(0.35, min(half.real, half.imag))
    centre = sum(nodes) / len(nodes) + room * rng.choice((0, 0, 0.45 * heading(rng)))
    size = room * rng.uniform(0.25, 0.65)
    content = compose(rng, rng.choice((1, 2, 2))) if rng.random() < 0.55 else [sized(pick(rng, DETAILS), 1)]
    return [part.moved(lambda node: centre + size * node) for part in content]


def across(rng: Random, symbol: Symbol) -> Symbol:
    centre = bounds(rng.choice(symbol).shape[0].nodes)[0] + rng.choice((0, 0, 0.45 * heading(rng)))
    return [
        sized(shapes.line(rng) if rng.random() < 0.75 else pick(rng, MAIN), rng.choice((0.5, 0.8, 1, 1, 1.2)), centre)
    ]


def repeated(rng: Random, symbol: Symbol) -> Symbol:
    part = rng.choice(symbol)
    half = bounds(part.shape[0].nodes)[1]
    way = 1j if (half.real > half.imag) ^ (rng.random() < 0.15) else 1
    thickness = half.imag if way == 1j else half.real
    step = sign(rng) * way * (thickness * rng.choice((0.5, 1, 2)) + rng.uniform(0.25, 0.6))
    return [part.moved(lambda node, i=i: node + i * step) for i in range(1, rng.choice((2, 2, 3)))]


def reflected(rng: Random, symbol: Symbol) -> Symbol:
    middle, flip = bounds(nodes_of(symbol[:1]))[0], rng.choice((-1, -1, 1))
    return [symbol[-1].moved(lambda node: middle + flip * (node - middle).conjugate())]


def tipped(rng: Random, symbol: Symbol) -> Symbol:
    """An arrowhead, a fork or a bar on the end of a line."""
    path = rng.choice(symbol).shape[0]
    if path.closed or len(path.nodes) < 2:
        return attached(rng, symbol)
    tip, before = path.nodes[:2] if rng.random() < 0.5 else path.nodes[:-3:-1]
    back = (before - tip) / (abs(before - tip) or 1) * rng.uniform(0.25, 0.9)
    spread = rect(1, rng.choice((0.55, 0.7, 0.7, 1.57, 2.5)))
    return [Part([polyline([tip + back * spread, tip, tip + back / spread], closed=rng.random() < 0.15)], tip)]


def addition(rng: Random, symbol: Symbol) -> Symbol:
    roomy = symbol[0].shape[0].closed
    ways = {attached: 5, beside: 4, inside: 6 if roomy else 0.5, across: 3, repeated: 1.5, reflected: 1.2, tipped: 1.5}
    return rng.choices(list(ways), list(ways.values()))[0](rng, symbol)


def compose(rng: Random, parts: int) -> Symbol:
    if parts > 1 and rng.random() < 0.22:
        columns, rows = rng.choice(((3, 3), (3, 3), (2, 3), (3, 5), (4, 4), (5, 5)))
        paths = [shapes.lattice_path(rng, columns, rows, rng.choice((1, 1, 1, 2, 2, 3, 4))) for _ in range(parts)]
        return normalised([Part([path], bounds(path.nodes)[0]) for path in paths])
    symbol = [sized(pick(rng, OUTLINES if parts > 1 and rng.random() < 0.15 else MAIN), 1)]
    while len(symbol) < parts:
        symbol = normalised(symbol + addition(rng, symbol))
    return symbol


def edited_path(rng: Random, path: Path) -> Path:
    count = len(path.nodes)
    i, choice = rng.randrange(count), rng.random()
    if count < 2:
        return polyline([path.nodes[0], path.nodes[0] + 0.6 * heading(rng)])
    if choice < 0.4 and count > 4 and not any(path.sharp):
        choice += 0.5  # a bend or a corner more in a long curve is only a shaky hand
    if choice < 0.25:
        return shapes.bowed(path, i if path.closed else i % (count - 1), sign(rng) * rng.uniform(0.2, 0.5))
    if choice < 0.4:
        return replace(path, sharp=[not any(path.sharp[1:-1])] * count)
    if choice < 0.5 and count > 2:
        return replace(path, closed=not path.closed)
    if choice < 0.65 and count > 2:
        kept = max(2, round(count * rng.uniform(0.5, 0.8)))
        return Path(path.nodes[:kept], path.sharp[:kept])
    step = heading(rng) * rng.uniform(0.5, 1.1)
    if choice < 0.85 and not path.closed:
        return Path([*path.nodes, path.nodes[-1] + step], [*path.sharp[:-1], rng.random() < 0.6, True])
    return replace(path, nodes=[*path.nodes[:i], path.nodes[i] + step, *path.nodes[i + 1 :]])


def relative(rng: Random, symbol: Symbol) -> Symbol:
    """Another symbol, one change away."""
    i, choice = rng.randrange(len(symbol)), rng.random()
    part, others = symbol[i], symbol[:i] + symbol[i + 1 :]
    middle, half = bounds(part.shape[0].nodes)
    if choice < 0.25:
        return normalised(symbol + addition(rng, symbol))
    if choice < 0.35 and radius(bounds(nodes_of(others) or [0j])[1]) > 0.2:
        return normalised(others)
    if choice < 0.5:
        turn, flip = rng.choice((1j, -1j, -1, rect(1, sign(rng) * 0.785))), rng.random() < 0.4
        return [each.moved(lambda node: (node.conjugate() if flip else node) * turn) for each in symbol]
    if choice < 0.75 and len(part.shape) == 1:
        changed = replace(part, shape=[edited_path(rng, part.shape[0])])
    else:
        similar = OUTLINES if part.shape[0].closed and rng.random() < 0.7 else DETAILS if i else MAIN
        changed = sized(pick(rng, similar), max(0.2, radius(half)), middle)
    return normalised([*symbol[:i], changed, *symbol[i + 1 :]])


def decorated(rng: Random, symbol: Symbol) -> Symbol:
    """The symbol with small details added: a sketch that only contains it."""
    for _ in range(rng.randint(1, 4)):
        if rng.random() < 0.6:
            middle, half = bounds(nodes_of(symbol))
            place = middle + complex(half.real * rng.uniform(-0.8, 0.8), half.imag * rng.uniform(-0.8, 0.8))
            symbol = [*symbol, sized(pick(rng, DETAILS), rng.uniform(0.1, 0.3), place)]
        else:
            symbol = normalised(symbol + addition(rng, symbol))
    return symbol


def knob(rng: Random, symbol: Symbol) -> Symbol:
    """A small ring or a stub, stuck on one side."""
    middle, half = bounds(nodes_of(symbol))
    side, size = 1j ** rng.randrange(4), rng.uniform(0.13, 0.33)
    touch = middle + complex(side.real * half.real, side.imag * half.imag)
    ring = shapes.curve([touch + size * (side + rect(1, shapes.TAU * i / 6)) for i in range(6)], closed=True)
    return [Part([ring if rng.random() < 0.7 else polyline([touch, touch + side * (0.2 + 2 * size)])], touch)]


def from_series(rng: Random) -> list[Symbol]:
    """A few of one series, perhaps with the same thing added to each."""
    figures, turn = pick(rng, SERIES), 1j ** rng.randrange(4) if rng.random() < 0.85 else heading(rng)
    members = [
        normalised([Part([path], bounds(path.nodes)[0]).moved(lambda node: node * turn) for path in figure])
        for figure in rng.sample(figures, min(len(figures), rng.randint(2, 4)))
    ]
    if rng.random() < 0.55:
        extra = rng.choice((knob, knob, addition))(rng, members[0])
        members = [*members[: rng.choice((0, 1, 2))], *(normalised(symbol + extra) for symbol in members)]
    return members


def family(rng: Random) -> list[Symbol]:
    if rng.random() < FROM_SERIES:
        return from_series(rng)
    first = compose(rng, rng.choices((1, 2, 3, 4, 5, 7), (28, 28, 21, 12, 7, 4))[0])
    members = [first, *(relative(rng, first) for _ in range(rng.choice(RELATIVES)))]
    members += [decorated(rng, rng.choice(members)) for _ in range(rng.choice(DECORATED))]
    return [symbol for symbol in members if radius(bounds(nodes_of(symbol))[1]) > 0.5]
