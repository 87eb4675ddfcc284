"""Pages in pixels, one below the other. A place is a complex number, and a line an array of them."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from ink2mqtt.formats.svg.budget import Budget
from ink2mqtt.formats.svg.outlines import outline
from ink2mqtt.formats.svg.values import Line
from ink2mqtt.protocol.pages import DiagramMessage
from inkmatch.ink.drawing import Floats, positions_of

PageWithDiagram = tuple[Mapping[int, Floats], DiagramMessage]
Fields = Mapping[str, Any]

# A usual node gets this size, but a page's longer side stays within the two others.
NODE, LEAST_SIDE, MOST_SIDE = 160, 600, 12_000
MARGIN = 24
FONT = 9, 20, 40
"""The least size, the most in a node or on an edge, and the most for a note."""
# Of the font's size.
LETTER_WIDTH, LINE_HEIGHT = 0.58, 1.25
FOUND, INK = "#1d5fd1", "#2b3245"


class Text(NamedTuple):
    words: str
    centre: complex
    size: float

    @property
    def extent(self) -> complex:
        lines = self.words.split("\n")
        return self.size * complex(LETTER_WIDTH * max(map(len, lines)), LINE_HEIGHT * len(lines))


class Node(NamedTuple):
    label: str
    form: str
    """The label, if that is a shape's own. For a renamed shape, `ellipse` or `polygon`. Otherwise `ink`."""
    centre: complex
    extent: complex
    angle: float
    """In degrees. The extent is from before this turn."""
    rounded: bool
    dashed: bool
    lines: list[Line]
    text: Text | None


class Edge(NamedTuple):
    source: int | None
    target: int | None
    line: Line
    heads: int
    dashed: bool
    text: Text | None


_FORMS = {"circle", "ellipse", "rectangle", "diamond", "parallelogram", "triangle", "pentagon", "hexagon", "cloud"}


class Sheet:
    def __init__(self, pages: Sequence[PageWithDiagram], typeset: Callable[[str], bool] = bool) -> None:
        self.nodes: list[Node] = []
        self.edges: list[Edge] = []
        self.notes: list[Text] = []
        self.names: list[Text] = []
        """Above each taught symbol."""
        self.ink: list[Line] = []
        """Writing that was not read, and whatever else was drawn."""
        self.width = self.height = 2.0 * MARGIN
        self._typeset, top = typeset, 0.0
        for strokes, diagram in pages:
            if strokes:
                self._add(strokes, diagram, top)
                top = self.height

    def _add(self, strokes: Mapping[int, Floats], diagram: DiagramMessage, top: float) -> None:
        lines = {index: np.asarray(positions_of(points), complex) for index, points in strokes.items()}
        least, most = corners(list(lines.values()))
        side = max((most - least).real, (most - least).imag) or 1
        sizes = [max(right - left, bottom - up) for left, up, right, bottom in (n["bbox"] for n in diagram["nodes"])]
        self._scale = min(max(NODE / (median(sizes or [side / 6]) or side), LEAST_SIDE / side), MOST_SIDE / side)
        self._shift = complex(MARGIN, top + MARGIN) - least * self._scale
        self._lines = {index: line * self._scale + self._shift for index, line in lines.items()}
        far, first = most * self._scale + self._shift, len(self.nodes)
        self.width, self.height = max(self.width, far.real + MARGIN), far.imag + MARGIN
        self.nodes += map(self._node, diagram["nodes"])
        self.names += [
            Text(n.label, n.centre - 1j * (n.extent.imag / 2 + 10), 12) for n in self.nodes[first:] if is_taught(n)
        ]
        for edge in diagram["edges"]:
            source, target = (None if edge[end] is None else first + edge[end] for end in ("source", "target"))
            line = np.array(edge["points"]) @ [1, 1j] * self._scale + self._shift
            self.edges.append(Edge(source, target, line, edge["heads"], edge["dashed"], self._text(edge, FONT[1])))
        self.notes += filter(None, (self._text(note, FONT[2]) for note in diagram["notes"]))
        parts = [*diagram["nodes"], *diagram["edges"]]
        used = {index for part in parts for index in part["strokes"]}
        used |= {index for part in (*parts, *diagram["notes"]) if self._reads(part) for index in part["writing"]}
        self.ink += [line for index, line in self._lines.items() if index not in used]

    def _reads(self, part: Fields) -> bool:
        return bool(part["text"]) and self._typeset(part["text"])

    def _text(self, part: Fields, largest: float, centre: complex | None = None) -> Text | None:
        """As large as fits where it was written."""
        if not self._reads(part):
            return None
        least, most = corners([self._lines[index] for index in part["writing"]])
        needed, room = Text(part["text"], 0, 1).extent, most - least
        size = max(FONT[0], min(largest, room.real / needed.real, 1.4 * room.imag / needed.imag))
        return Text(part["text"], (least + most) / 2 if centre is None else centre, round(size))

    def _node(self, node: Fields) -> Node:
        label, geometry = node["label"], node["geometry"] or {}
        lines = [self._lines[index] for index in node["strokes"]]
        if geometry:
            subpaths = outline("path", {"d": geometry["outline"]}, float, Budget())
            lines = [each.line() * self._scale + self._shift for each in subpaths]
        least, most = corners(lines)
        centre, extent, angle = (least + most) / 2, most - least, 0
        form = label if label in _FORMS and (geometry or label == "cloud") else geometry.get("kind", "ink")
        if form in ("circle", "ellipse", "rectangle", "diamond"):
            sides = [2 * radius for radius in geometry["radii"]] if "radii" in geometry else geometry["size"]
            extent, angle = complex(*sides) * self._scale, geometry["angle"]
        text = self._text(node, FONT[1], centre)
        return Node(
            label,
            form,
            centre,
            extent,
            angle,
            bool(geometry.get("rounding")),
            bool(geometry.get("dashed")),
            lines,
            text,
        )


def corners(lines: Sequence[Line]) -> tuple[complex, complex]:
    """The top left and the bottom right."""
    places = np.concatenate(lines)
    return complex(places.real.min(), places.imag.min()), complex(places.real.max(), places.imag.max())


def pairs(line: Line) -> list[list[float]]:
    """To a tenth of a pixel. A dot comes twice, so that it shows."""
    rounded: list[list[float]] = np.stack([line.real, line.imag], 1).round(1).tolist()
    return rounded * 2 if len(rounded) == 1 else rounded


def is_taught(node: Node) -> bool:
    """Its name says what it is, where a tidy shape speaks for itself."""
    return node.form == "ink" and node.label != "outline"
