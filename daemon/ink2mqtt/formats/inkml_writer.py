"""Drawings as W3C InkML: a labelled <traceGroup> each, with what InkML has no word for in an annotation of our own."""

import json
from collections.abc import Iterable, Iterator
from html import escape

from ink2mqtt.formats.drawing import Drawing, Stroke

# One context for each kind of point, named after its channels.
_CONTEXTS = {2: "XY", 3: "XYT", 4: "XYTF"}
# Without `respectTo`, a time would count from the start of its own trace.
_ATTRIBUTES = {"T": ' units="ms" respectTo="#origin"', "F": ' max="1"'}


def write(drawings: Iterable[Drawing]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<ink xmlns="http://www.w3.org/2003/InkML">\n  <definitions>\n'
    yield '    <timestamp xml:id="origin" time="0"/>\n'
    for names in _CONTEXTS.values():
        channels = "".join(map(_channel, names))
        yield f'    <context xml:id="{names}"><traceFormat>{channels}</traceFormat></context>\n'
    yield "  </definitions>\n"
    for drawing in drawings:
        yield "  <traceGroup>\n" + _annotation("truth", drawing.label or "")
        if drawing.writer:
            yield _annotation("writer", drawing.writer)
        if details := drawing.details():
            yield _annotation("ink2mqtt", json.dumps(details))
        yield from map(_trace, drawing.strokes)
        yield "  </traceGroup>\n"
    yield "</ink>\n"


def _channel(name: str) -> str:
    return f'<channel name="{name}" type="double"{_ATTRIBUTES.get(name, "")}/>'


def _annotation(kind: str, text: str) -> str:
    return f'    <annotation type="{kind}">{escape(text, quote=False)}</annotation>\n'


def _trace(stroke: Stroke) -> str:
    points = ", ".join(" ".join(map(str, point)) for point in stroke)
    return f'    <trace contextRef="#{_CONTEXTS[len(stroke[0])]}">{points}</trace>\n'
