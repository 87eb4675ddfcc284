"""A sketch as a graph.

`ink` measures a page, `nodes` and `edges` find those, `joins` drops unsure edges, and `captions` gives each its text.
"""

from inkmatch.diagram.graph import Diagram, Edge, Node, Note, diagram_of, read_page

__all__ = ["Diagram", "Edge", "Node", "Note", "diagram_of", "read_page"]
