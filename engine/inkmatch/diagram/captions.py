"""The writing on a page, in blocks, and whose each block is."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from inkmatch.diagram.edges import Wire
from inkmatch.diagram.ink import SAMPLES, PageInk
from inkmatch.diagram.nodes import Nodes
from inkmatch.ink.drawing import evenly

# In heights of the page's writing. Strokes of one block lie within these, across and down, and an edge's caption
# within the third of it.
ACROSS, DOWN, BESIDE_EDGE = 1.6, 0.5, 3.0


def captions(
    ink: PageInk, nodes: Nodes, wires: Sequence[Wire]
) -> tuple[dict[int, list[int]], dict[int, list[int]], list[list[int]]]:
    """The rows of each node's, of each wire's, and of the blocks that stand alone."""
    free = nodes.own < 0
    free[[row for wire in wires for row in wire.rows]] = False
    of_nodes, of_wires, alone = defaultdict[int, list[int]](list), dict[int, list[int]](), []
    for row in np.flatnonzero(free & (nodes.inside >= 0)).tolist():
        of_nodes[int(nodes.inside[row])].append(row)
    if not free.any():
        return of_nodes, of_wires, []
    height = float(np.percentile((ink.boxes[:, 3] - ink.boxes[:, 1])[free], 70))
    paths = np.array([evenly(wire.path, SAMPLES)[0] for wire in wires])
    for block in _blocks(ink, np.flatnonzero(free & (nodes.inside < 0)).tolist(), height):
        left, top, right, bottom = ink.box_of(block)
        if len(paths):
            gaps = np.abs(paths - paths.real.clip(left, right) - 1j * paths.imag.clip(top, bottom)).min(1)
            if gaps[nearest := int(gaps.argmin())] < BESIDE_EDGE * height and nearest not in of_wires:
                of_wires[nearest] = block
                continue
        alone.append(block)
    return of_nodes, of_wires, alone


def _blocks(ink: PageInk, rows: list[int], height: float) -> list[list[int]]:
    boxes, margin = ink.boxes[rows], np.array([ACROSS, DOWN]) * height
    unseen, blocks = np.ones(len(rows), bool), []
    for first in range(len(rows)):
        block = [first] if unseen[first] else []
        unseen[first] = False
        for place in block:  # which grows
            near = unseen & (
                (boxes[:, :2] < boxes[place, 2:] + margin) & (boxes[:, 2:] > boxes[place, :2] - margin)
            ).all(1)
            block += np.flatnonzero(near).tolist()
            unseen &= ~near
        blocks += [[rows[place] for place in block]] if block else []
    return blocks
