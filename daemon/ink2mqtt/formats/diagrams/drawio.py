"""A draw.io file. No style says `html=1`, so each text is shown as it is."""

from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from ink2mqtt.formats.diagrams.sheet import FOUND, INK, Sheet, Text, pairs
from ink2mqtt.formats.svg.values import Line

_SHAPES = {
    "circle": "ellipse;",
    "ellipse": "ellipse;",
    "rectangle": "",
    "diamond": "rhombus;",
    "parallelogram": "shape=parallelogram;perimeter=parallelogramPerimeter;",
    "hexagon": "shape=hexagon;perimeter=hexagonPerimeter2;",
    "cloud": "ellipse;shape=cloud;",
}
# Each is a handle in the editor.
MOST_WAYPOINTS = 30


def write(sheet: Sheet) -> str:
    file = Element("mxfile", host="ink2mqtt")
    root = SubElement(SubElement(SubElement(file, "diagram", id="sketch", name="Sketch"), "mxGraphModel"), "root")
    SubElement(root, "mxCell", id="0")
    SubElement(root, "mxCell", {"id": "1", "parent": "0"})

    def cell(name: str, style: str, text: Text | None, more: dict[str, str]) -> Element:
        style += f"fontSize={text.size:g};fontColor={INK};" if text else ""
        return SubElement(
            root, "mxCell", {"parent": "1", **more}, id=name, value=text.words if text else "", style=style
        )

    def box(name: str, style: str, text: Text | None, centre: complex, extent: complex) -> None:
        corner = centre - extent / 2
        place = {"x": corner.real, "y": corner.imag, "width": extent.real, "height": extent.imag}
        fields = {key: f"{value:.1f}" for key, value in place.items()}
        SubElement(cell(name, style, text, {"vertex": "1"}), "mxGeometry", {**fields, "as": "geometry"})

    def wire(name: str, style: str, text: Text | None, line: Line, **more: str) -> None:
        kept = line[np.linspace(0, len(line) - 1, min(len(line), MOST_WAYPOINTS)).round().astype(int)]
        first, *between, last = ({"x": str(x), "y": str(y)} for x, y in pairs(kept))
        geometry = SubElement(
            cell(name, style, text, {"edge": "1", **more}), "mxGeometry", {"relative": "1", "as": "geometry"}
        )
        SubElement(geometry, "mxPoint", {**first, "as": "sourcePoint"})
        SubElement(geometry, "mxPoint", {**last, "as": "targetPoint"})
        SubElement(geometry, "Array", {"as": "points"}).extend(Element("mxPoint", each) for each in between)

    for place, node in enumerate(sheet.nodes):
        name, look = f"n{place}", f"strokeColor={FOUND};strokeWidth=2;dashed={node.dashed:d};"
        style = _SHAPES[node.form] + look if node.form in _SHAPES else "strokeColor=none;"
        box(
            name,
            f"{style}fillColor=none;rounded={node.rounded:d};rotation={node.angle:.1f};",
            node.text,
            node.centre,
            node.extent,
        )
        # Any other outline is drawn in an unseen box, and moves with it.
        for number, line in enumerate(() if node.form in _SHAPES else node.lines):
            wire(
                f"{name}-{number}",
                f"endArrow=none;rounded=0;{look}",
                None,
                line - node.centre + node.extent / 2,
                parent=name,
            )
    for place, edge in enumerate(sheet.edges):
        start, end = ("open" if edge.heads > count else "none" for count in (1, 0))
        style = f"startArrow={start};endArrow={end};rounded=0;strokeColor={FOUND};strokeWidth=2;dashed={edge.dashed:d};"
        ends = {key: f"n{node}" for key, node in (("source", edge.source), ("target", edge.target)) if node is not None}
        wire(f"e{place}", style, edge.text, edge.line, **ends)
    for place, note in enumerate(sheet.notes + sheet.names):
        box(f"t{place}", "text;align=center;verticalAlign=middle;", note, note.centre, note.extent)
    for place, line in enumerate(sheet.ink):
        wire(f"i{place}", f"endArrow=none;rounded=0;strokeColor={INK};", None, line)
    return tostring(file, "unicode") + "\n"
