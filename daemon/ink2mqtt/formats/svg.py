"""SVG line drawings, through svgelements: every subpath of every visible shape is a stroke.

A file is one drawing, named by its <title> or else by the file. A sheet that we exported is many, and reads back
exactly where nobody has edited it.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import svgelements

from ink2mqtt.formats.drawing import STANDARD_INPUT, Drawing, Stroke, number, parse_details
from ink2mqtt.formats.xml_tree import MAX_DEPTH, Document

# With every <use> unfolded. A symbol has dozens of elements, and svgelements takes a second or two at these limits.
# Its time is quadratic in the last two, and in the length of a transform or a number.
LIMITS = {
    "elements": 2_000,
    "characters of attributes": 200_000,
    "characters of style sheets": 10_000,
    "closed subpaths": 2_000,
}
MAX_TRANSFORM_LENGTH = 2_000
_ENDLESS_NUMBER = re.compile(r"\d{100}")
# Ten times what the engine takes as one drawing.
MAX_POINTS = 200_000
# Curves are followed in steps of this share of the drawing's size, which no recogniser can tell from a smooth line.
CURVE_STEP = 0.01

# Drawn only where something refers to them.
_TEMPLATES = {"symbol", "marker", "mask", "pattern", "clipPath"}
_NO_LINES = {"metadata", "namedview", "text", "image", "foreignObject", "title", "desc", "script"}


def read(document: Document) -> Iterator[Drawing]:
    root = document.root
    cells = [group for group in root.iter("g") if "data-ink2mqtt" in group.attrib]
    exported = {cell: _exported_strokes(cell) for cell in cells}
    # The limits are for the file, so edited cells are counted together.
    edited = Element("svg")
    edited.extend([cell for cell, strokes in exported.items() if strokes is None] if cells else [root])
    title = root.findtext("title", "").strip()
    _keep_what_is_drawn(edited)
    _check_size(document, edited)
    room = MAX_POINTS
    for cell, strokes in exported.items():
        place = document.place(cell)
        if strokes is None:
            alone = Element("svg")
            alone.append(cell)
            strokes = _strokes(document, alone, room)
            room -= sum(map(len, strokes))
        yield Drawing.from_record({**parse_details(cell.attrib["data-ink2mqtt"], place), "strokes": strokes}, place)
    if not cells:
        named = None if document.name == STANDARD_INPUT else Path(document.name.removesuffix(".gz")).stem
        strokes = _strokes(document, root, room)
        if not strokes:
            raise document.error(root, "there are no lines or shapes in it; text and images don't count")
        yield Drawing.from_record({"label": title or named, "strokes": strokes}, document.place(root))


def _exported_strokes(cell: Element) -> list[Stroke] | None:
    """The strokes as they were written, or None if an editor has changed them."""
    strokes = []
    for line in cell:
        if line.tag != "polyline" or "transform" in line.attrib:
            return None
        values = line.get("points", "").replace(",", " ").split()[: 2 if "data-dot" in line.attrib else None]
        extras = [line.attrib[name].split() for name in ("data-t", "data-pressure") if name in line.attrib]
        try:
            strokes.append([list(map(number, point)) for point in zip(values[::2], values[1::2], *extras, strict=True)])
        except ValueError:
            return None
    return strokes


def _strokes(document: Document, root: Element, room: int) -> list[Stroke]:
    try:
        with np.errstate(all="ignore"):
            picture = svgelements.SVG.parse(io.BytesIO(tostring(root)), reify=False, on_error="raise")
            paths = [path for shape in _without_backgrounds(picture) if len(path := abs(svgelements.Path(shape)))]
            ends = np.array([[*end] for path in paths for end in _control_points(path)]).reshape(-1, 2)
            size = float(np.ptp(ends, axis=0).max()) if len(ends) else 0.0
            strokes: list[Stroke] = []
            for starts_stroke, points in (piece for path in paths for piece in _follow(path, size or 1.0)):
                if starts_stroke or not strokes:
                    strokes.append([])
                strokes[-1] += points
                if (room := room - len(points)) < 0:
                    break
    except Exception as error:  # svgelements has no exception of its own, and lets any through on a bad value
        cause = f" ({str(error)[:80]})" if isinstance(error, ValueError) and str(error) else ""
        raise document.error(root, f"a path, length or transform in it is not valid SVG{cause}") from None
    if room < 0:
        raise document.error(root, f"too intricate for a symbol: its lines take more than {MAX_POINTS:,} points")
    return [stroke for stroke in strokes if len(stroke) > 1]


def _keep_what_is_drawn(parent: Element) -> None:
    """svgelements would draw a <symbol> or <marker> where it is defined."""
    children = [child for child in parent if child.tag not in _NO_LINES]
    parent[:] = [child for child in children if child.tag not in _TEMPLATES]
    if templates := [child for child in children if child.tag in _TEMPLATES]:
        SubElement(parent, "defs").extend(templates)
    for child in children:
        _keep_what_is_drawn(child)


def _check_size(document: Document, root: Element) -> None:
    """Unfold <use> as svgelements will, and stop early: ten lines of them can stand for a billion shapes."""
    by_id = {f"#{element.get('id')}": element for element in root.iter() if "id" in element.attrib}
    totals = dict.fromkeys(LIMITS, 0)
    waiting = [(root, 0, 0)]
    while waiting:
        element, depth, transforms = waiting.pop()
        transforms += len(element.get("transform", ""))
        totals["elements"] += 1
        totals["characters of attributes"] += transforms + sum(map(len, element.attrib.values()))
        totals["characters of style sheets"] += len(element.text or "") if element.tag == "style" else 0
        totals["closed subpaths"] += element.get("d", "").lower().count("z")
        if depth > MAX_DEPTH:
            raise document.error(element, f"<use> elements refer to each other in a circle, or over {MAX_DEPTH} deep")
        for what, limit in LIMITS.items():
            if totals[what] > limit:
                raise document.error(element, f"too intricate for a symbol: more than {limit:,} {what}")
        if transforms > MAX_TRANSFORM_LENGTH or any(map(_ENDLESS_NUMBER.search, element.attrib.values())):
            raise document.error(element, "a transform or a number in it is too long")
        used = by_id.get(element.get("href", "")) if element.tag == "use" else None
        waiting += [(child, depth + 1, transforms) for child in (*element, used) if child is not None]


def _without_backgrounds(picture: Any) -> list[Any]:
    """Beside real lines, a shape with no outline counts only if it is filled and not behind them all, like a dot."""
    shapes = [
        shape
        for shape in picture.elements()
        if isinstance(shape, svgelements.Shape) and shape.values.get("visibility") not in ("hidden", "collapse")
    ]
    boxes = [box for shape in shapes if _paints(shape.stroke) and (box := shape.bbox())]
    if not boxes:
        return shapes
    low, high = np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]

    def is_ink(shape: Any) -> bool:
        if _paints(shape.stroke):
            return True
        box = shape.bbox()
        return _paints(shape.fill) and box is not None and not ((box[:2] <= low).all() and (box[2:] >= high).all())

    return list(filter(is_ink, shapes))


def _paints(colour: Any) -> bool:
    return colour is not None and colour.value is not None


def _control_points(path: Any) -> Iterator[Any]:
    for segment in path:
        yield segment.end
        if isinstance(segment, svgelements.Curve):
            yield segment.point(0.5)


def _follow(path: Any, size: float) -> Iterator[tuple[bool, Stroke]]:
    """For each segment, whether the pen was lifted before it, and its points."""
    # Four digits finer than the drawing, whatever its units.
    digits = 4 - int(np.floor(np.log10(size)))
    for segment in path:
        points = [[*segment.end]]
        if isinstance(segment, svgelements.Curve):
            rough = np.array(segment.npoint(np.linspace(0, 1, 5)))
            steps = int(np.linalg.norm(np.diff(rough, axis=0), axis=1).sum() / (size * CURVE_STEP)) + 2
            points = np.array(segment.npoint(np.linspace(0, 1, min(steps, 100) + 1)[1:])).tolist()
        yield isinstance(segment, svgelements.Move), [[round(float(value), digits) for value in xy] for xy in points]
