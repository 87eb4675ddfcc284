"""The odds that an edge joins the right two nodes, the right way round. `make diagram-weights` fits them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from inkmatch.diagram.edges import Wire
from inkmatch.diagram.ink import PageInk, depths_in
from inkmatch.diagram.nodes import Nodes
from inkmatch.weights import Features, load, weigh

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS = load(WEIGHTS_FILE)
# Log-odds. A wrong join misleads, while a missing one shows.
SURE = 2.3


def sure_ones(ink: PageInk, nodes: Nodes, wires: list[Wire]) -> list[Wire]:
    """An unsure arrow or line joins nothing, and other unsure ink is no edge."""
    unsure = [wire for wire, features in measured(ink, nodes, wires) if weigh(WEIGHTS["join"], features) < SURE]
    for wire in unsure:
        wire.source = wire.target = None
    return [wire for wire in wires if wire.shape or wire not in unsure]


def measured(ink: PageInk, nodes: Nodes, wires: Sequence[Wire]) -> Iterator[tuple[Wire, Features]]:
    spans = {wire: float(np.abs(np.diff(wire.path)).sum()) / nodes.scale for wire in wires}
    longest: dict[frozenset[int | None], float] = {}
    for wire in wires:
        pair = frozenset((wire.source, wire.target))
        longest[pair] = max(longest.get(pair, 0), spans[wire])
    repeats, captioned = Counter((wire.source, wire.target) for wire in wires), set(nodes.inside.tolist())
    arrows = sum(wire.heads[1] for wire in wires) / (len(wires) or 1)
    for wire in wires:
        if wire.source is None or wire.target is None:
            continue
        places, span = (wire.source, wire.target), max(spans[wire], 0.02)
        ends = [nodes.outlines[place] for place in places]
        depths = [
            depths_in(node.hull, wire.path[[at]]).item() / nodes.scale for node, at in zip(ends, (0, -1), strict=True)
        ]
        body = max(wire.rows, key=ink.sizes.item)
        start, end = np.abs(ink.outlines[body, [0, -1]] - wire.path[0]).tolist()
        arrow, backwards = wire.shape is not None and any(wire.heads), start > end
        pair, letter_sized = frozenset(places), not arrow and ink.sizes.item(body) < nodes.scale / 2
        yield (
            wire,
            {
                "arrow": arrow,
                "line": wire.recognised and not arrow,
                "headed": wire.heads[1],
                "odd_one_out": arrows * (not wire.heads[1]),
                "two_heads": wire.heads[0] and not arrow,
                "backwards": backwards and not arrow,
                "backwards_arrow": backwards and arrow,
                "short": min(0, math.log(span / 0.3)),
                "curled": min(2, max(0, ink.lengths.item(body) / ink.sizes.item(body) - 1.5)) * letter_sized,
                "gaps": min(2, sum(max(0, -depth) for depth in depths) / span),
                "far_tail": min(1, max(0, -depths[0])),
                "far_head": min(1, max(0, -depths[1])),
                "deep": min(1, max(0, *depths)),
                "shorter_twin": longest[pair] > spans[wire] and not arrow,
                "repeated": repeats[places] > 1 and longest[pair] > spans[wire],
                "loop": len(pair) == 1,
                "empty_outline": any(
                    node.shape is None and place not in captioned for node, place in zip(ends, places, strict=True)
                ),
                "small_node": min(0, math.log(min(node.size for node in ends) / nodes.scale / 0.35)),
                "strokes": max(0, len(wire.rows) - 3),
            },
        )
