"""A diagram's edges. Ink that runs from one node to another is one, however poor its head."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkmatch.diagram.ink import SAMPLES, PageInk, depths_in, gaps_to
from inkmatch.diagram.nodes import Nodes
from inkmatch.geometry import Path
from inkmatch.geometry.samples import simplified, unit
from inkmatch.ink.drawing import Positions, evenly
from inkmatch.streaming.board import Shape


@dataclass(frozen=True)
class EdgeParams:
    """Lengths are shares of a usual node's size."""

    shortest: float = 0.11
    wiggle: float = 2.6
    """Ink that was not recognised is a wire if it is that large, and at most this many times as long."""
    reach: float = 0.42
    ink_reach: float = 0.22
    """An arrow or a line may stop that far from its node, and other ink this far."""
    touch: float = 0.07
    link: float = 0.2
    """An end that doesn't touch a node goes on in a wire that ends this near."""
    head: float = 0.16
    """The strokes of a head lie within this of the end."""
    most_gaps: float = 0.6
    """Ink that is no arrow is an edge only if the gaps at its ends come to less than this share of its length."""
    heading: float = 0.5
    """A gap counts this much less where the wire heads across it."""


EDGE = EdgeParams()


@dataclass(eq=False)
class Wire:
    rows: list[int]
    path: Positions
    heads: list[bool]
    """At its first point, and at its last."""
    shape: Shape | None = None
    recognised: bool = False
    source: int | None = None
    target: int | None = None

    def reverse(self) -> None:
        self.path, self.heads, self.source, self.target = self.path[::-1], self.heads[::-1], self.target, self.source


def wires_of(ink: PageInk, nodes: Nodes, shapes: Sequence[Shape]) -> list[Wire]:
    """The arrows and lines, and other ink that joins two nodes. Each runs from its source to its target."""
    finder = _Finder(ink, nodes)
    wires = [wire for shape in shapes if shape.connects and (wire := finder.recognised(shape))]
    for wire in wires:
        finder.find_rings(wire)
    wires = finder.linked(wires + finder.loose())
    found = []
    for wire in sorted(
        wires, key=lambda wire: (not (wire.recognised and any(wire.heads)), -np.abs(np.diff(wire.path)).sum())
    ):
        if finder.attach(wire):
            found.append(wire)
    finder.join_branches(found)
    return sorted(found, key=lambda wire: min(wire.rows))


class _Finder:
    def __init__(self, ink: PageInk, nodes: Nodes) -> None:
        self._ink, self._nodes, self._scale = ink, nodes, nodes.scale
        self._boxes = np.array([each.box for each in nodes.outlines]).reshape(-1, 4)
        self._free = (nodes.own < 0) & (nodes.inside < 0)
        self._landings: dict[tuple[bytes, bool, int], tuple[float, int | None]] = {}
        self._taken: set[int] = set()
        self._joined: set[frozenset[int | None]] = set()

    def recognised(self, shape: Shape) -> Wire | None:
        rows, geometry = self._ink.rows_of(shape.strokes), shape.geometry
        if not isinstance(geometry, Path) or (self._nodes.own[rows] >= 0).any():
            return None
        self._free[rows] = False
        path = np.array([complex(*point) for point in geometry.points])
        return Wire(rows, path, [geometry.both_ends, geometry.head is not None], shape, recognised=True)

    def find_rings(self, wire: Wire) -> None:
        for end in (0, 1):
            if (gap := self._landing(wire, end)[0]) > EDGE.touch * self._scale:
                self._nodes.add_ring_at(complex(wire.path[-end]), min(gap, EDGE.link * self._scale))
                self._boxes = np.array([each.box for each in self._nodes.outlines]).reshape(-1, 4)
        self._free &= self._nodes.own < 0

    def loose(self) -> list[Wire]:
        ink = self._ink
        rows = self._free & (ink.sizes > EDGE.shortest * self._scale) & (ink.lengths < EDGE.wiggle * ink.sizes)
        return [self._without_heads(row) for row in np.flatnonzero(rows).tolist()]

    def _without_heads(self, row: int) -> Wire:
        """Where the pen turns back near an end, it draws a head."""
        path, heads = self._ink.outlines[row], []
        for _ in range(2):
            path = path[::-1]
            steps = np.diff(path)
            back = np.flatnonzero((steps[2:] * steps[:-2].conj()).real < -0.3 * np.abs(steps[2:] * steps[:-2])) + 2
            turns = [
                each
                for each in back.tolist()
                if each > len(path) / 3 and np.abs(path[each:] - path[each]).max() < 1.5 * EDGE.head * self._scale
            ]
            heads.append(bool(turns))
            path = path[: turns[0] + 1] if turns else path
        return Wire([row], path, heads)

    def _landing(self, wire: Wire, end: int) -> tuple[float, int | None]:
        """The gap from this end to its node."""
        path = wire.path if end else wire.path[::-1]
        if (key := (path.tobytes(), wire.recognised, len(self._boxes))) not in self._landings:
            self._landings[key] = self._land(path, (EDGE.reach if wire.recognised else EDGE.ink_reach) * self._scale)
        return self._landings[key]

    def _land(self, path: Positions, reach: float) -> tuple[float, int | None]:
        tip = complex(path[-1])
        behind = next((each for each in path[::-1].tolist() if abs(each - tip) > EDGE.link * self._scale), path[0])
        ahead = np.linspace(0, reach, 6)
        best: tuple[float, int | None] = reach, None
        for place in np.flatnonzero(gaps_to(self._boxes, tip) < 2 * reach).tolist():
            node = self._nodes.outlines[place]
            depths = depths_in(node.hull, np.append(tip + ahead * unit(tip - behind), path[0]))
            if min(depths[0], depths[-1]) > 0:  # it lies in this one
                continue
            gap = (np.maximum(-depths[:-1], 0) + EDGE.heading * ahead).min() + max(0, depths[0] - reach)
            best = min(best, (gap, place), key=lambda each: each[0])
        return best

    def linked(self, wires: list[Wire]) -> list[Wire]:
        """The legs of an elbow as one wire, the nearest ends first."""
        open_ends = [
            (wire, end, gap)
            for wire in wires
            for end in (0, 1)
            if not (wire.heads[end] and wire.recognised)
            and (gap := self._landing(wire, end)[0]) > EDGE.touch * self._scale
        ]
        places = np.array([wire.path[-end] for wire, end, _ in open_ends], complex)
        pairs = []
        for first, (wire, _, gap) in enumerate(open_ends):
            distances = np.abs(places[:first] - places[first])
            for second in np.flatnonzero(distances < min(EDGE.link * self._scale, 1.5 * gap)).tolist():
                other = open_ends[second][0]
                lesser = min(np.abs(each.path[-1] - each.path[0]) for each in (wire, other))
                if other is not wire and distances[second] < 0.6 * lesser:
                    pairs.append((distances[second] / lesser, first, second))
        owners, used = {wire: wire for wire in wires}, set[int]()
        for _, first, second in sorted(pairs):
            a, b = (owners[open_ends[each][0]] for each in (first, second))
            if a is b or used & {first, second}:
                continue
            for wire, end, place in (a, -1, first), (b, 0, second):
                if wire.path[end] != places[place]:
                    wire.reverse()
            used |= {first, second}
            rows, path = a.rows + b.rows, np.concatenate([a.path, b.path])
            whole = Wire(rows, path, [a.heads[0], b.heads[1]], recognised=a.recognised or b.recognised)
            owners |= {wire: whole for wire, owner in owners.items() if owner in (a, b)}
        return list(dict.fromkeys(owners.values()))

    def attach(self, wire: Wire) -> bool:
        """Whether it is an edge."""
        if not self._taken.isdisjoint(wire.rows):
            return False
        ink, span = self._ink, evenly(wire.path, SAMPLES)[1]
        (first_gap, wire.source), (last_gap, wire.target) = (self._landing(wire, end) for end in (0, 1))
        arrow, pair = wire.recognised and any(wire.heads), frozenset((wire.source, wire.target))
        if wire.source == wire.target and not (arrow and span > self._scale / 2):
            wire.source = wire.target = None
        # A letter beside an edge reaches from the one node to the other too.
        if (
            not arrow
            and None not in pair
            and (
                first_gap + last_gap > EDGE.most_gaps * span
                or (pair in self._joined and first_gap + last_gap > EDGE.touch * self._scale)
            )
        ):
            return False
        if None in (wire.source, wire.target) and not wire.recognised:
            return False
        self._taken.update(wire.rows)
        self._joined.add(pair)
        if not (wire.shape and any(wire.heads)):
            for end in (0, 1):
                near = np.abs(ink.outlines[:, ::8] - wire.path[-end]).max(1) < 1.5 * EDGE.head * self._scale
                touching = np.flatnonzero(near & self._free & (ink.sizes > 0.02 * self._scale)).tolist()
                head = [
                    row
                    for row in touching
                    if row not in self._taken
                    and np.abs(ink.outlines[row] - wire.path[-end]).min() < EDGE.touch * self._scale
                ]
                self._taken.update(head)
                wire.rows += head
                wire.heads[end] |= bool(head)
        drawn_first = ink.outlines[min(wire.rows, key=lambda row: (ink.sizes[row] < span / 5, row)), 0]
        backwards = abs(drawn_first - wire.path[-1]) < abs(drawn_first - wire.path[0]) and wire.shape is None
        if wire.heads[0] > wire.heads[1] or (wire.heads[0] == wire.heads[1] and backwards):
            wire.reverse()
        if wire.shape is None:
            wire.path = np.array(simplified(wire.path.tolist(), 0.03 * min(self._scale, span)))
        return True

    def join_branches(self, wires: list[Wire]) -> None:
        """An edge that ends on another has that one's target, and one that begins on another has its source."""
        paths, joins = np.array([evenly(wire.path, SAMPLES)[0] for wire in wires]), []
        for place, wire in enumerate(wires):
            for end in (0, 1):
                if (gap := self._landing(wire, end)[0]) > EDGE.touch * self._scale:
                    distances = np.abs(paths - wire.path[-end]).min(1)
                    distances[place] = np.inf
                    joins += [
                        (wire, end, wires[n])
                        for n in np.argsort(distances)[:3]
                        if distances[n] < min(gap, EDGE.link * self._scale)
                    ][::-1]
        on_others = {(wire, end) for wire, end, _ in joins}
        for wire, end, trunk in joins:
            if (trunk, end) not in on_others or (not trunk.heads[1] and not end):
                if end:
                    wire.target = trunk.target
                else:
                    wire.source = trunk.source
