"""W3C InkML.

One pass in document order decodes every trace in its context. A second finds the drawings: each innermost labelled
<traceGroup> is one, whether it holds its traces or points at them with <traceView>. Whatever ink is left over makes one
more, so that no stroke is lost.
"""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any
from xml.etree.ElementTree import Element

from ink2mqtt.formats.drawing import Drawing, Stroke, parse_details
from ink2mqtt.formats.inkml_context import Context, Contexts
from ink2mqtt.formats.xml_tree import MAX_DEPTH, Document

# A view can point at a group of views, so a small file could unfold into any amount of ink. Real ones show a trace
# once, or twice where symbols share a stroke.
MAX_UNFOLDING = 10

_INK = ("trace", "traceGroup", "traceView")


@dataclass(frozen=True)
class _Piece:
    trace: Element  # the first of its path
    points: range


_Tree = _Piece | list["_Tree"]


def read(document: Document) -> Iterator[Drawing]:
    return _Reader(document).drawings()


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.contexts = Contexts(document)
        self.chains: dict[Element, tuple[list[Element], Context]] = {}  # a stroke's first trace -> all of them
        self.first_of: dict[Element, Element] = {}
        self.visible: list[Element] = []
        self._collect(document.root, Context(), hidden=False)
        self.paths = {first: self.contexts.path(*chain) for first, chain in self.chains.items()}
        self.pieces = {
            trace: _Piece(first, range(*span))
            for first, (traces, _) in self.chains.items()
            for trace, span in zip(traces, pairwise(accumulate(self.paths[first].counts, initial=0)), strict=True)
        }
        self.unused = {trace: bytearray(path.touching) for trace, path in self.paths.items()}
        self.budget: float = MAX_UNFOLDING * (sum(map(len, self.unused.values())) + len(list(document.root.iter())))

    def drawings(self) -> Iterator[Drawing]:
        root = self.document.root
        notes = _annotations(root)
        groups = _labelled(root)
        for group in groups:
            yield self._drawing(group, self._take(_flatten(self._tree(group, 0))), notes)
        rest = [stroke for trace in self.visible for stroke in _runs(self.paths[trace].points, self.unused[trace])]
        if groups:
            yield Drawing.from_record({"writer": notes.get("writer"), "strokes": rest}, self.document.place(root))
        else:
            shown = [piece for view in root if view.tag in _INK for piece in _flatten(self._tree(view, 0))]
            visible = set(self.visible)
            defined = self._take(piece for piece in shown if piece.trace not in visible)
            yield self._drawing(root, rest + defined, notes)

    def _drawing(self, element: Element, strokes: list[Stroke], shared: dict[str, str]) -> Drawing:
        notes, place = _annotations(element), self.document.place(element)
        record: dict[str, Any] = parse_details(notes.get("ink2mqtt", "{}"), place)
        record.update(label=_label(notes), writer=notes.get("writer", shared.get("writer")), strokes=strokes)
        return Drawing.from_record(record, place)

    def _collect(self, parent: Element, current: Context, hidden: bool) -> None:
        for element in parent:
            if element.tag == "trace":
                self._add_trace(element, self.contexts.of(element, current), hidden)
            elif element.tag == "traceGroup":
                self._collect(element, self.contexts.of(element, current), hidden)
            elif element.tag == "definitions":
                self._collect(element, Context(), hidden=True)
            elif element.tag == "context" and not hidden:
                current = self.contexts.define(element, current)
            elif element.tag == "traceFormat" and not hidden:
                current = replace(current, trace_format=element)

    def _add_trace(self, trace: Element, context: Context, hidden: bool) -> None:
        if trace.get("type") == "penUp":
            return
        continues = trace.get("continuation") in ("middle", "end")
        prior = self.contexts.target(trace, "priorRef") if continues else None
        if prior is not None and prior in self.first_of:
            self.first_of[trace] = self.first_of[prior]
            self.chains[self.first_of[trace]][0].append(trace)
            return
        self.first_of[trace] = trace
        self.chains[trace] = [trace], context
        if not hidden:
            self.visible.append(trace)

    def _tree(self, element: Element, depth: int) -> _Tree:
        self._spend(element, 1 + len(element) if depth <= MAX_DEPTH else math.inf)
        if element.tag == "trace":
            return self.pieces.get(element, [])
        target = self.contexts.target(element, "traceDataRef")
        if target is None:
            return [self._tree(child, depth + 1) for child in element if child.tag in _INK]
        tree = self._tree(target, depth + 1)
        try:
            return _select(tree, _indices(element.get("from")), _indices(element.get("to")))
        except ValueError:
            raise self.document.error(element, '"from" and "to" must be counts from 1, such as 3 or 2:15') from None

    def _spend(self, element: Element, amount: float) -> None:
        self.budget -= amount
        if self.budget < 0:
            raise self.document.error(element, "trace views refer to each other in a circle, or repeat too much ink")

    def _take(self, pieces: Iterable[_Piece]) -> list[Stroke]:
        joined: list[_Piece] = []
        ends: dict[tuple[Element, int], int] = {}  # where a trace's continuation would start -> its place in `joined`
        for piece in filter(lambda piece: piece.points, dict.fromkeys(pieces)):
            self._spend(piece.trace, len(piece.points))
            index = ends.pop((piece.trace, piece.points.start), len(joined))
            start = joined[index].points.start if index < len(joined) else piece.points.start
            joined[index : index + 1] = [_Piece(piece.trace, range(start, piece.points.stop))]
            ends[piece.trace, piece.points.stop] = index
        strokes = []
        for piece in joined:
            path, span = self.paths[piece.trace], slice(piece.points.start, piece.points.stop)
            self.unused[piece.trace][span] = bytes(len(piece.points))
            strokes += _runs(path.points[span], path.touching[span])
        return strokes


def _runs(points: Stroke, wanted: bytes | bytearray) -> list[Stroke]:
    return [points[slice(*run.span())] for run in re.finditer(b"\1+", wanted)]


def _annotations(element: Element) -> dict[str, str]:
    return {note.get("type", "").strip().lower(): note.text or "" for note in reversed(element.findall("annotation"))}


def _label(notes: dict[str, str]) -> str | None:
    return next((notes[kind] for kind in ("truth", "label", "transcription") if kind in notes), None)


def _labelled(parent: Element) -> list[Element]:
    """The labelled groups that hold no labelled group. The outer ones name a formula, a page or a segmentation."""
    found = []
    for element in parent:
        if element.tag in _INK:
            found += _labelled(element) or ([] if _label(_annotations(element)) is None else [element])
    return found


def _indices(text: str | None) -> list[int]:
    indices = [int(part) for part in text.split(":")] if text else []
    if any(index < 1 for index in indices):
        raise ValueError
    return indices


def _select(tree: _Tree, first: list[int], last: list[int]) -> _Tree:
    """From one position to another, both included. A position has one index per level, down to a point."""
    span = slice(first[0] - 1 if first else None, last[0] if last else None)
    if isinstance(tree, _Piece):
        return _Piece(tree.trace, tree.points[span])
    children = tree[span]
    return [
        _select(child, first[1:] if index == 0 else [], last[1:] if index == len(children) - 1 else [])
        for index, child in enumerate(children)
    ]


def _flatten(tree: _Tree) -> Iterator[_Piece]:
    if isinstance(tree, _Piece):
        yield tree
    else:
        for child in tree:
            yield from _flatten(child)
