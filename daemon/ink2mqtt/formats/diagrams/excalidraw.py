"""An Excalidraw scene. Its library fills in whatever is left out here."""

import json
import math
from typing import Any

from ink2mqtt.formats.diagrams.sheet import FOUND, INK, LINE_HEIGHT, Sheet, Text, corners, pairs
from ink2mqtt.formats.svg.values import Line

Element = dict[str, Any]

_TYPES = {"circle": "ellipse", "ellipse": "ellipse", "rectangle": "rectangle", "diamond": "diamond"}
_HELVETICA = 2


def write(sheet: Sheet) -> str:
    elements: list[Element] = []

    def add(kind: str, name: str, corner: complex, extent: complex, **more: Any) -> Element:
        place = {"x": corner.real, "y": corner.imag, "width": extent.real, "height": extent.imag}
        plain = {"strokeColor": FOUND, "backgroundColor": "transparent", "strokeWidth": 2, "roughness": 0}
        rounded = {key: round(float(value), 1) for key, value in place.items()}
        elements.append({"type": kind, "id": name, **rounded, **plain, "boundElements": [], **more})
        return elements[-1]

    def add_line(kind: str, name: str, line: Line, **more: Any) -> Element:
        least, most = corners([line])
        return add(kind, name, line[0], most - least, points=pairs(line - line[0]), **more)

    def add_text(name: str, text: Text | None, container: Element | None = None) -> None:
        if text:
            font = {"fontSize": text.size, "fontFamily": _HELVETICA, "lineHeight": LINE_HEIGHT, "strokeColor": INK}
            words = {"text": text.words, "originalText": text.words, "textAlign": "center", "verticalAlign": "middle"}
            add(
                "text",
                name,
                text.centre - text.extent / 2,
                text.extent,
                containerId=container and container["id"],
                **font,
                **words,
            )
            if container:
                container["boundElements"].append({"id": name, "type": "text"})

    shapes = []
    for place, node in enumerate(sheet.nodes):
        name, style = f"n{place}", _style(node.dashed)
        shape = add(
            _TYPES.get(node.form, "rectangle"), name, node.centre - node.extent / 2, node.extent, strokeStyle=style
        )
        shape |= {"angle": math.radians(node.angle) % math.tau, "roundness": {"type": 3} if node.rounded else None}
        shapes.append(shape)
        add_text(f"{name}-text", node.text, shape)
        if node.form not in _TYPES:
            # No arrow binds to a line, so an unseen box goes with it.
            shape |= {"strokeColor": "transparent", "groupIds": [f"{name}-group"]}
            if node.text:
                elements[-1]["groupIds"] = shape["groupIds"]
            for number, line in enumerate(node.lines):
                add_line("line", f"{name}-{number}", line, groupIds=shape["groupIds"], strokeStyle=style)
    for place, edge in enumerate(sheet.edges):
        heads = {"startArrowhead": "arrow" if edge.heads > 1 else None, "endArrowhead": "arrow" if edge.heads else None}
        arrow = add_line("arrow", f"e{place}", edge.line, strokeStyle=_style(edge.dashed), **heads)
        for end, node_place in ("startBinding", edge.source), ("endBinding", edge.target):
            arrow[end] = None if node_place is None else {"elementId": f"n{node_place}", "focus": 0, "gap": 4}
        for node_place in {edge.source, edge.target}:
            if node_place is not None:
                shapes[node_place]["boundElements"].append({"id": arrow["id"], "type": "arrow"})
        add_text(f"e{place}-text", edge.text, arrow)
    for place, note in enumerate(sheet.notes + sheet.names):
        add_text(f"t{place}", note)
    for place, line in enumerate(sheet.ink):
        add_line("freedraw", f"i{place}", line, strokeColor=INK, strokeWidth=0.4, pressures=[], simulatePressure=True)
    scene = {
        "type": "excalidraw",
        "version": 2,
        "source": "ink2mqtt",
        "elements": elements,
        "appState": {},
        "files": {},
    }
    return json.dumps(scene, ensure_ascii=False, separators=(",", ":")) + "\n"


def _style(dashed: bool) -> str:
    return "dashed" if dashed else "solid"
