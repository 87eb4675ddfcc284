"""What is said of a sketch's page: each change to it, and its diagram."""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

if TYPE_CHECKING:
    from inkmatch import Diagram, Shape

ExportName: TypeAlias = Literal["mermaid", "excalidraw", "drawio", "svg", "png"]


class DiagramMessage(TypedDict):
    nodes: list[dict[str, Any]]
    edges: list[dict[str, Any]]
    notes: list[dict[str, Any]]


def as_shape(shape: "Shape") -> dict[str, Any]:
    return _plain(shape._asdict())


def as_diagram(diagram: "Diagram") -> DiagramMessage:
    nodes, edges, notes = (
        [_plain(vars(each)) for each in parts] for parts in (diagram.nodes, diagram.edges, diagram.notes)
    )
    return {"nodes": nodes, "edges": edges, "notes": notes}


def _plain(fields: dict[str, Any]) -> dict[str, Any]:
    from inkmatch.geometry import payload

    return {**fields, "geometry": payload(fields["geometry"])} if fields.get("geometry") else dict(fields)
