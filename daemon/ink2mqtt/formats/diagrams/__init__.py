"""Diagrams for other programs. `sheet` lays pages out, and each other module writes one format from that."""

from collections.abc import Sequence

from ink2mqtt.formats.diagrams import drawio, excalidraw, mermaid, pictures
from ink2mqtt.formats.diagrams.sheet import PageWithDiagram, Sheet
from ink2mqtt.protocol.pages import ExportName

_WRITERS = {"mermaid": mermaid.write, "excalidraw": excalidraw.write, "drawio": drawio.write, "svg": pictures.svg}


def export(pages: Sequence[PageWithDiagram], name: ExportName) -> bytes:
    """Each page goes below the last."""
    if name == "png":
        # Pillow's own font has few other letters, and the handwriting is better than boxes.
        return pictures.png(Sheet(pages, typeset=str.isascii))
    return _WRITERS[name](Sheet(pages)).encode()
