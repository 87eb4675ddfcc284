"""SVG, read as a browser shows it: `style` and `scene` find what is painted where, and `ink` which of that is lines.

A file is one drawing, named by its <title> or else by the file. A sheet that we exported is many, and reads back
exactly where nobody has edited it.
"""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ink2mqtt.formats.drawing import STANDARD_INPUT, Drawing, Stroke, numbers, parse_details
from ink2mqtt.formats.svg import ink, values
from ink2mqtt.formats.svg.scene import Scene
from ink2mqtt.formats.xml_tree import Document


def read(document: Document) -> Iterator[Drawing]:
    root, scene = document.root, Scene(document)
    cells = [group for group in root.iter("g") if "data-ink2mqtt" in group.attrib]
    for cell in cells:
        place, strokes = document.place(cell), _exported_strokes(cell)
        details = parse_details(cell.attrib["data-ink2mqtt"], place)
        yield Drawing.from_record({**details, "strokes": _shown(scene, cell) if strokes is None else strokes}, place)
    if not cells:
        named = None if document.name == STANDARD_INPUT else Path(document.name.removesuffix(".gz")).stem
        if not (strokes := _shown(scene, root)):
            raise document.error(root, "no lines or shapes show: they need a stroke or a fill, and to be on the page")
        label = root.findtext("title", "").strip() or named
        yield Drawing.from_record({"label": label, "strokes": strokes}, document.place(root))


def _shown(scene: Scene, element: Element) -> list[Stroke]:
    with np.errstate(all="ignore"), scene.document.blaming(element):
        return ink.strokes(scene.marks(element), scene.page_colour(), scene.budget)


def _exported_strokes(cell: Element) -> list[Stroke] | None:
    """The strokes as they were written, or None if an editor has done more than move or enlarge them."""
    strokes = []
    try:
        across, down, _ = values.transform(cell.get("transform", ""))
        if not (across.real > 0 and abs(across.imag) + abs(down - across * 1j) < across.real / 1000):
            return None
        for line in cell:
            if line.tag != "polyline" or line.attrib.keys() & {"transform", "style"}:
                return None
            xy = line.get("points", "").replace(",", " ").split()[: 2 if "data-dot" in line.attrib else None]
            extras = [line.attrib[name].split() for name in ("data-t", "data-pressure") if name in line.attrib]
            strokes.append(list(map(list, zip(*map(numbers, (xy[::2], xy[1::2], *extras)), strict=True))))
    except ValueError:
        return None
    return strokes
