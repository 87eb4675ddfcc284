"""The walk through a document that a browser makes, giving marks in the order in which they are painted.

Each element gives its marks in its parent's coordinates. What a browser shows but this can't follow is refused.
"""

import cmath
import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from ink2mqtt.errors import quote
from ink2mqtt.formats.svg import values
from ink2mqtt.formats.svg.budget import Budget
from ink2mqtt.formats.svg.marks import Area, Mark, Region, box, rectangle
from ink2mqtt.formats.svg.outlines import SHAPES, Subpath, outline
from ink2mqtt.formats.svg.style import INITIAL, MARKERS, Cascade, Style
from ink2mqtt.formats.svg.values import Affine, Paint
from ink2mqtt.formats.xml_tree import MAX_DEPTH, Document

# What a page with no size of its own measures its percentages against. Its right and bottom are left open.
WINDOW = complex(1920, 1080)
_OPEN = complex(1e15, 1e15)
# Fainter than this can't be seen.
FAINTEST = 0.02

_NO_LINES = {"text": "text", "foreignObject": "HTML", "image": "a picture"}
_DRAWN = {"svg", "g", "a", "switch", "use", "text", "foreignObject", "image", *SHAPES}
_ANIMATIONS = {"set", "animate", "animateTransform", "animateMotion"}
_ACROSS = {"x", "cx", "rx", "x1", "x2", "width", "refX", "markerWidth"}
_DOWN = {"y", "cy", "ry", "y1", "y2", "height", "refY", "markerHeight"}
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_LUMINANCE = (0.2125, 0.7154, 0.0721)
_URL = re.compile(r"""url\(\s*+["']?([^"')]*+)["']?\s*+\)(.*)""", re.DOTALL)


@dataclass(frozen=True)
class _Frame:
    """An element's style, and what it has from the way by which it was reached."""

    style: Style
    root: Element  # of the document, or of what a <use> shows
    viewport: complex = WINDOW
    depth: int = 0
    context: Style | None = None  # of the shape or <use> whose paints it may borrow
    clipping: bool = False  # only shapes count, not paints

    def keyword(self, name: str) -> str:
        return self.style.get(name, "").lower()

    def length(self, name: str, default: str = "0") -> float:
        size, text = self.viewport, self.style.get(name, default)
        whole = size.real if name in _ACROSS else size.imag if name in _DOWN else abs(size) / 2**0.5
        return values.length(default if text == "auto" else text, whole, float(self.style["font-size"]))

    def point(self, x: str, y: str, default: str = "0") -> complex:
        return complex(self.length(x, default), self.length(y, default))


class Scene:
    def __init__(self, document: Document) -> None:
        self.document, self.budget = document, Budget()
        self._cascade = Cascade(document, self.budget)
        elements = list(document.root.iter())
        self._parents = {child: parent for parent in elements for child in parent}
        self._by_id = {f"#{each.attrib['id']}": each for each in reversed(elements) if "id" in each.attrib}
        self._styles: dict[Element, Style] = {}

    def marks(self, element: Element) -> list[Mark]:
        return self._draw(element, _Frame(self._in_place(self._parents.get(element)), self.document.root))

    def page_colour(self) -> Paint | None:
        style = self._in_place(self.document.root)
        try:
            paint = values.colour(style.get("background-color", style.get("background", "")))
        except ValueError:
            return None
        return paint if paint.alpha == 1 else None

    def _in_place(self, element: Element | None) -> Style:
        """Its style where it stands in the document."""
        if element is not None and element not in self._styles:
            parent = self._in_place(self._parents.get(element))
            self._styles[element] = self._cascade.style(element, parent, self.document.root)
        return INITIAL if element is None else self._styles[element]

    def _draw(self, element: Element, outer: _Frame, use: Style | None = None) -> list[Mark]:
        if (element.tag not in _DRAWN and not (use and element.tag == "symbol")) or not _is_wanted(element):
            return []
        with self.document.blaming(element):
            self.budget.spend(1 + len(element) // 100, "elements")
            attributes = [value for value in element.attrib.values() if not value.startswith("data:")]
            self.budget.spend(sum(map(len, attributes)), "characters of attributes")
            frame = self._enter(outer, self._cascade.style(element, outer.style, outer.root))
            opacity = 1 if frame.clipping else min(values.share(frame.style.get("opacity", "1")), 1)
            if (frame.keyword("display") == "none" and element.tag != "symbol") or opacity < FAINTEST:
                return []
            self._refuse_effects(element, frame)
            marks = self._content(element, frame, use or {})
            self.budget.spend(sum(len(line) + 10 for mark in marks for line in mark.lines) // 10, "points")
            if element.tag == "use":
                # Its x and y move its clip as well.
                marks = _moved(self._masked(marks, frame), Affine(origin=frame.point("x", "y")))
            else:
                marks = self._masked(marks, frame)
            return _moved([mark.faded(opacity) for mark in marks], self._transform(element, frame, marks))

    def _enter(self, outer: _Frame, style: Style) -> _Frame:
        if outer.depth > MAX_DEPTH:
            raise ValueError(f"elements refer to each other in a circle, or over {MAX_DEPTH} deep")
        return replace(outer, style=style, depth=outer.depth + 1)

    def _visit(self, definition: Element, frame: _Frame) -> _Frame:
        """A marker, clip or mask inherits from where it stands, not from what refers to it."""
        return replace(self._enter(frame, self._in_place(definition)), root=self.document.root)

    def _content(self, element: Element, frame: _Frame, use: Style) -> list[Mark]:
        tag = element.tag
        if tag in SHAPES or tag in _NO_LINES:
            if frame.keyword("visibility") != "visible":
                return []
            if tag in SHAPES:
                return self._shape(tag, frame)
            painted = tag != "text" or self._paint("fill", frame) or self._paint("stroke", frame)
            if painted and (tag == "image" or "".join(element.itertext()).strip()):
                raise ValueError(
                    f"it shows {_NO_LINES[tag]}, which has no lines to read; delete it, hide it or draw it"
                )
            return []
        if tag == "use":
            target = self._find(element.get("href", ""))
            if target is None:
                return []
            return self._draw(target, replace(frame, root=target, context=frame.style), frame.style)
        if frame.clipping:
            return []
        if tag == "switch":
            chosen = next((child for child in element if child.tag in _DRAWN and _is_wanted(child)), None)
            return [] if chosen is None else self._draw(chosen, frame)
        if element is self.document.root:
            size = _page(frame)
            return self._viewport(element, frame, size or WINDOW, size or _OPEN)
        if tag in ("svg", "symbol"):
            sized = replace(
                frame, style={**frame.style, **{key: use[key] for key in ("width", "height") if key in use}}
            )
            size = sized.point("width", "height", "100%")
            return _moved(self._viewport(element, frame, size, size), Affine(origin=frame.point("x", "y")))
        return self._children(element, frame)

    def _children(self, parent: Element, frame: _Frame) -> list[Mark]:
        return [mark for child in parent for mark in self._draw(child, frame)]

    def _viewport(self, element: Element, frame: _Frame, size: complex, extent: complex) -> list[Mark]:
        if min(size.real, size.imag) <= 0:
            return []
        view, fitted = _view(frame, size)
        marks = _moved(self._children(element, replace(frame, viewport=view)), fitted)
        spills = frame.keyword("overflow") in ("visible", "auto") and element is not self.document.root
        return marks if spills else [mark.clipped(rectangle(0, extent), self.budget) for mark in marks]

    def _shape(self, tag: str, frame: _Frame) -> list[Mark]:
        subpaths = outline(tag, frame.style, frame.length, self.budget)
        lines = [subpath.line() for subpath in subpaths if subpath.pieces]
        self.budget.spend(sum(map(len, lines)), "points")
        rings = [line if line[0] == line[-1] else np.append(line, line[0]) for line in lines]
        rule = frame.keyword("clip-rule" if frame.clipping else "fill-rule")
        width = frame.length("stroke-width")
        stroke = self._paint("stroke", frame) if width > 0 and not frame.clipping else None
        fill = None if frame.clipping else self._paint("fill", frame)
        if not stroke:
            lines = list(filter(_has_area, rings))
        elif frame.keyword("stroke-linecap") == "butt":  # the other caps show a line of no length as a dot
            lines = [line for line in lines if (line != line[0]).any()]
        reach = width if stroke and frame.keyword("vector-effect") != "non-scaling-stroke" else 0
        curved = any(len(piece) > 2 for subpath in subpaths for piece in subpath.pieces)
        mark = Mark(lines, stroke, fill, reach, [[Area(rings, rule == "evenodd")]], curved)
        has_markers = tag in ("path", "line", "polyline", "polygon") and not frame.clipping
        return [mark, *(self._markers(subpaths, frame, width) if has_markers else [])]

    def _paint(self, name: str, frame: _Frame) -> Paint | None:
        text = frame.style[name]
        if text.startswith("context-"):
            text = (frame.context or {}).get(text.removeprefix("context-"), "none")
        if found := _URL.match(text):
            # A gradient or pattern is taken to show, and to hide nothing.
            text = "lab(0 0 0 / 0.9)" if found[1] in self._by_id else found[2].strip() or "none"
        if text.lower() == "none" or text.startswith("context-"):
            return None
        paint = values.colour(frame.style["color"] if text.lower() == "currentcolor" else text)
        alpha = paint.alpha * min(values.share(frame.style[f"{name}-opacity"]), 1)
        return paint._replace(alpha=alpha) if alpha >= FAINTEST else None

    def _markers(self, subpaths: list[Subpath], frame: _Frame, width: float) -> list[Mark]:
        marks = []
        for name, places in zip(MARKERS, (slice(1), slice(1, -1), slice(-1, None)), strict=True):
            if (marker := self._referred(frame, name, "marker")) is None:
                continue
            own = replace(self._visit(marker, frame), context=frame.style)
            size, orient = own.point("markerWidth", "markerHeight", "3"), marker.get("orient", "0")
            for point, angle in [vertex for subpath in subpaths for vertex in subpath.vertices()][places]:
                self.budget.spend(1, "elements")
                turn = cmath.rect(1, angle if orient.startswith("auto") else values.angle(orient))
                turn *= -1 if (name, orient) == ("marker-start", "auto-start-reverse") else 1
                turn *= 1 if marker.get("markerUnits") == "userSpaceOnUse" else width
                anchor = _view(own, size)[1].apply(own.point("refX", "refY"))
                placed = Affine(turn, turn * 1j, point - anchor * turn)
                marks += _moved(self._viewport(marker, own, size, size), placed)
        return marks

    def _masked(self, marks: list[Mark], frame: _Frame) -> list[Mark]:
        for name, tag in (("clip-path", "clipPath"), ("mask", "mask")):
            if marks and (source := self._referred(frame, name, tag)) is not None:
                own = replace(self._visit(source, frame), clipping=tag == "clipPath")
                for region in self._regions(source, own, _bounds(marks)):
                    marks = [mark.clipped(region, self.budget) for mark in marks]
                marks = self._masked(marks, own)
        return marks

    def _regions(self, source: Element, frame: _Frame, bounds: Affine) -> list[Region]:
        """What a clip path or a mask lets through is within all of these."""
        marks = self._children(source, frame)
        if source.get("clipPathUnits" if frame.clipping else "maskContentUnits") == "objectBoundingBox":
            marks = _moved(marks, bounds)
        if any(len(mark.zone) > 1 for mark in marks):
            raise ValueError("its clip or mask is itself clipped; apply that in an editor")
        if frame.clipping:
            return [[mark.zone[0][0] for mark in _moved(marks, self._transform(source, frame, marks))]]
        region = []
        for mark in filter(lambda mark: mark.stroke or mark.fill, marks):
            if mark.stroke or not mark.fill or not mark.fill.rgb:
                raise ValueError("its mask has lines or gradients, not plain shapes; apply that in an editor")
            light = 1 if frame.keyword("mask-type") == "alpha" else np.dot(mark.fill.rgb, _LUMINANCE)
            if light >= FAINTEST or mark.fill.alpha == 1:
                region.append(mark.zone[0][0]._replace(shows=bool(light >= FAINTEST)))
        if source.get("maskUnits") != "userSpaceOnUse":
            frame = replace(frame, viewport=1 + 1j)
        else:
            bounds = Affine()
        (window,) = rectangle(frame.point("x", "y", "-10%"), frame.point("width", "height", "120%"))
        return [region, [Area(list(map(bounds.apply, window.rings)))] if bounds.scale else []]

    def _transform(self, element: Element, frame: _Frame, marks: list[Mark]) -> Affine:
        if "transform" not in frame.style:
            return Affine()
        corner, size, is_page = 0j, frame.viewport, element is self.document.root
        if is_page:
            size = _page(frame) or WINDOW
        elif frame.keyword("transform-box") not in ("", "view-box"):
            bounds = _bounds(marks)
            corner, size = bounds.origin, bounds.across + bounds.down
        x, y, *_ = [*(frame.keyword("transform-origin") or ("center" if is_page else "0 0")).split(), "center"]
        x, y = (y, x) if x in ("top", "bottom") or y in ("left", "right") else (x, y)
        origin = corner + complex(
            values.length(_SIDES.get(x, x), size.real), values.length(_SIDES.get(y, y), size.imag)
        )
        own = values.transform(frame.style["transform"], size, float(frame.style["font-size"]))
        return Affine(origin=-origin).then(own).then(Affine(origin=origin))

    def _refuse_effects(self, element: Element, frame: _Frame) -> None:
        for child in element:
            if child.tag in _ANIMATIONS and not child.get("attributeName", "").startswith("stroke-dash"):
                raise ValueError("it is animated; save one frame of it")
        # A blur or a shadow leaves the lines where they are.
        effect = self._referred(frame, "filter", "filter") if frame.keyword("filter").startswith("url") else None
        steps = [step.tag for step in ([] if effect is None else effect)]
        if {"feImage", "feTile", "feDisplacementMap"} & {*steps} or steps[-1:] in (["feOffset"], ["feFlood"]):
            raise ValueError("a filter moves or replaces its lines; take the filter off")

    def _referred(self, frame: _Frame, name: str, tag: str) -> Element | None:
        if frame.keyword(name) in ("", "none"):
            return None
        if not (found := _URL.match(frame.style[name])):
            raise ValueError(f"the {name} {quote(frame.style[name])} can't be read; use a <{tag}>")
        target = self._find(found[1])
        return target if target is not None and target.tag == tag else None

    def _find(self, reference: str) -> Element | None:
        if reference.strip()[:1] not in ("#", ""):
            raise ValueError(f"it shows part of another file, {quote(reference)}; copy that in")
        return self._by_id.get(reference.strip())


def _is_wanted(element: Element) -> bool:
    """By a browser in English."""
    languages = {each.strip().partition("-")[0] for each in element.get("systemLanguage", "en").split(",")}
    return "en" in languages and element.get("requiredExtensions", "/xhtml").endswith(("/xhtml", "/MathML"))


def _page(frame: _Frame) -> complex | None:
    """A side that is left to the window follows the viewBox."""
    width, height = (
        None
        if frame.keyword(name) in ("", "auto") or frame.keyword(name).endswith(("%", "vw", "vh"))
        else frame.length(name)
        for name in ("width", "height")
    )
    if width is not None and height is not None:
        return complex(width, height)
    if not (view := values.view_box(frame.style.get("viewBox"))):
        return None
    return view[1] * (width / view[1].real if width else height / view[1].imag if height else 1)


def _view(frame: _Frame, size: complex) -> tuple[complex, Affine]:
    """A viewport's size as its content measures it, and where that content goes."""
    view = values.view_box(frame.style.get("viewBox"))
    return (view[1], values.fit(view, size, frame.style.get("preserveAspectRatio", ""))) if view else (size, Affine())


def _bounds(marks: list[Mark]) -> Affine:
    """From the unit square to the box around the shapes, painted or not."""
    left, top, right, bottom = map(float, box(ring for mark in marks for ring in mark.zone[0][0].rings))
    return Affine(right - left, (bottom - top) * 1j, complex(left, top)) if left <= right else Affine(0, 0)


def _moved(marks: list[Mark], by: Affine) -> list[Mark]:
    return marks if by == Affine() else [mark.moved(by) for mark in marks if by.scale]


def _has_area(ring: values.Line) -> bool:
    offsets = ring - ring[0]
    farthest = offsets[np.abs(offsets).argmax()]
    return bool(np.abs((offsets / farthest).imag).max() > 1e-9)
