"""The nodes, edges and notes of a page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from inkmatch.diagram.captions import captions
from inkmatch.diagram.edges import Wire, wires_of
from inkmatch.diagram.ink import PageInk
from inkmatch.diagram.joins import sure_ones
from inkmatch.diagram.nodes import Nodes, Outline
from inkmatch.geometry import Geometry, Path
from inkmatch.geometry.figures import Point
from inkmatch.ink.drawing import Box, Floats, Ink, Strokes
from inkmatch.ink.segments import SegmentParams
from inkmatch.limits import MAX_POINTS, MAX_STROKES, Size
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.streaming.board import Shape
from inkmatch.streaming.replay import sketched
from inkmatch.words.reader import WordReader

# The label of an outline that is none of the shapes.
OUTLINE, CLOUD = "outline", "cloud"

Texts = dict[tuple[int, ...], str | None]


@dataclass(frozen=True, kw_only=True)
class _Captioned:
    writing: tuple[int, ...] = ()
    """The strokes of its text."""
    text: str | None = None
    """None if it has none, or that can't be read."""


@dataclass(frozen=True)
class Node(_Captioned):
    label: str
    strokes: tuple[int, ...]
    bbox: Box
    geometry: Geometry | None


@dataclass(frozen=True)
class Edge(_Captioned):
    source: int | None
    target: int | None
    """Places among the nodes. None where that end is loose."""
    strokes: tuple[int, ...]
    points: tuple[Point, ...]
    heads: int
    """0 for a plain line, 1 for a head at the target, and 2 for one at both ends."""
    dashed: bool


@dataclass(frozen=True)
class Note(_Captioned):
    """Other ink, such as a heading."""

    bbox: Box


@dataclass(frozen=True)
class Diagram:
    nodes: list[Node]
    edges: list[Edge]
    notes: list[Note]


def read_page(symbols: SymbolSet, strokes: Strokes, *, size: Size | None = None) -> Diagram:
    """The strokes may be timed or not. Text is read if the symbols include the `words` pack."""
    board = sketched(symbols, strokes, size)
    return diagram_of(board.strokes, board.shapes.values(), symbols.classifier.words)


def diagram_of(
    strokes: Mapping[int, Floats], shapes: Iterable[Shape], words: WordReader | None = None, texts: Texts | None = None
) -> Diagram:
    """Of a page whose shapes are known. Any thread may call this. `texts` keeps what was read, for the next time."""
    if not strokes:
        return Diagram([], [], [])
    ink, known = PageInk(strokes), sorted(shapes, key=lambda shape: shape.strokes)
    nodes = Nodes(ink, known)
    wires = sure_ones(ink, nodes, wires_of(ink, nodes, known))
    of_nodes, of_wires, alone = captions(ink, nodes, wires)
    caption = partial(_caption, strokes, ink, words, {} if texts is None else texts)
    return Diagram(
        [_node(each, ink, caption(of_nodes.get(place, []))) for place, each in enumerate(nodes.outlines)],
        [_edge(each, ink, caption(of_wires.get(place, []))) for place, each in enumerate(wires)],
        [Note(ink.box_of(rows), **vars(caption(rows))) for rows in alone],
    )


def _caption(
    strokes: Mapping[int, Floats], ink: PageInk, words: WordReader | None, texts: Texts, rows: list[int]
) -> _Captioned:
    writing = ink.strokes_of(rows)
    own = [strokes[index] for index in writing]
    if words and writing not in texts and 0 < len(own) <= MAX_STROKES and sum(map(len, own)) <= MAX_POINTS:
        guess, _, reason = words.read(Ink(own, SegmentParams()))
        texts[writing] = None if reason else guess
    return _Captioned(writing=writing, text=texts.get(writing))


def _node(outline: Outline, ink: PageInk, caption: _Captioned) -> Node:
    label, geometry = (
        (outline.shape.label, outline.shape.geometry) if outline.shape else (CLOUD if outline.cloud else OUTLINE, None)
    )
    return Node(label, ink.strokes_of(outline.rows), outline.box, geometry, **vars(caption))


def _edge(wire: Wire, ink: PageInk, caption: _Captioned) -> Edge:
    geometry = wire.shape and wire.shape.geometry
    points = tuple((point.real, point.imag) for point in wire.path.tolist())
    # Other ink near the tail of an arrow that was not recognised is seldom a second head.
    heads = min(sum(wire.heads), 2 if wire.shape else 1)
    dashed = isinstance(geometry, Path) and geometry.dashed
    return Edge(wire.source, wire.target, ink.strokes_of(wire.rows), points, heads, dashed, **vars(caption))
