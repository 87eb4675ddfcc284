"""InkML contexts: which channels a trace has, in what order and in what units.

A context gives a trace format itself, by reference or through its ink source, and inherits whatever it leaves out.
"""

from dataclasses import dataclass
from itertools import islice
from xml.etree.ElementTree import Element

from ink2mqtt.formats import inkml_trace
from ink2mqtt.formats.drawing import Stroke, number
from ink2mqtt.formats.xml_tree import MAX_DEPTH, Document

# The specification reserves 20 names.
MAX_CHANNELS = 64
# In one trace format or ink source, which every context that shares it looks through again.
MAX_DEFINITION_ELEMENTS = 300

_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "himetric": 0.01}
_MILLISECONDS = {"s": 1000, "ms": 1, "us": 0.001, "µs": 0.001, "ns": 1e-6}
_DEFAULT_NAMES = {"DefaultContext", "DefaultTraceFormat"}


@dataclass(frozen=True)
class Context:
    trace_format: Element | None = None
    source: Element | None = None


class Contexts:
    """Resolves a document's references, and turns its traces into strokes."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_id = {name: element for element in document.root.iter() if (name := element.get("id"))}
        for definition in (*document.root.iter("traceFormat"), *document.root.iter("inkSource")):
            if next(islice(definition.iter(), MAX_DEFINITION_ELEMENTS, None), None) is not None:
                raise document.error(definition, f"<{definition.tag}> has over {MAX_DEFINITION_ELEMENTS} elements")
        self._resolved: dict[Element, Context] = {}
        self._layouts: dict[Context, _Layout] = {}
        self._unit_mm: float | None = None  # of the first X channel that has one; all ink is brought to it

    def target(self, element: Element, attribute: str) -> Element | None:
        """The element that an attribute refers to."""
        name = element.get(attribute, "").strip().removeprefix("#")
        if name and name not in self._by_id and name not in _DEFAULT_NAMES:
            raise self._document.error(element, f"{attribute} refers to {name[:80]!r}, which is not in this file")
        return self._by_id.get(name)

    def of(self, element: Element, current: Context, depth: int = 0) -> Context:
        """The context that an element names, or else the current one."""
        if not element.get("contextRef"):
            return current
        context = self.target(element, "contextRef")
        if context is None:
            return Context()
        if depth > MAX_DEPTH:
            raise self._document.error(element, "contexts refer to each other in a circle")
        return self._resolved.get(context) or self.define(context, Context(), depth + 1)

    def define(self, element: Element, current: Context, depth: int = 0) -> Context:
        inherited = self.of(element, current, depth)
        source, trace_format = self._part(element, "inkSource"), self._part(element, "traceFormat")
        if trace_format is None and source is not None:
            trace_format = source.find("traceFormat")
        if trace_format is None and not element.get("traceFormatRef"):
            trace_format = inherited.trace_format
        self._resolved[element] = Context(trace_format, inherited.source if source is None else source)
        return self._resolved[element]

    def stroke(self, traces: list[Element], context: Context) -> Stroke:
        """The points of a trace and its continuations."""
        try:
            if context not in self._layouts:
                self._layouts[context] = _Layout(context)
            layout = self._layouts[context]
            self._unit_mm = self._unit_mm or layout.millimetres["X"]
            return layout.stroke(traces, self._unit_mm)
        except (ValueError, ArithmeticError) as error:
            raise self._document.error(traces[0], error) from None

    def _part(self, context: Element, tag: str) -> Element | None:
        nested = context.find(tag)
        return self.target(context, f"{tag}Ref") if nested is None else nested


class _Layout:
    """A context's channels, looked up once."""

    def __init__(self, context: Context) -> None:
        trace_format = context.trace_format
        self.declared = trace_format is not None
        if trace_format is None:
            channels, intermittent = [Element("channel", name="X"), Element("channel", name="Y")], []
        else:
            intermittent = trace_format.findall("intermittentChannels/channel")
            channels = [*trace_format.findall("channel"), *intermittent]
        if len(channels) > MAX_CHANNELS:
            raise ValueError(f"the trace format has more than {MAX_CHANNELS} channels")
        self.regular = len(channels) - len(intermittent)
        self.names = [channel.get("name", "").strip().upper() for channel in channels]
        self.channels = dict(zip(self.names, channels, strict=True))
        if not {"X", "Y"} <= set(self.names):
            raise ValueError("the trace format has no X and Y channels")
        self.defaults = [
            number(channel.get("default", "0")) if name in ("X", "Y", "T", "F") else 0
            for name, channel in zip(self.names, channels, strict=True)
        ]
        self.millimetres = {name: self._unit(name, context.source) for name in "XY"}

    def stroke(self, traces: list[Element], unit_mm: float | None) -> Stroke:
        texts = ["".join(trace.itertext()) for trace in traces]
        # Files with no trace format often have a third value, which nothing explains: it is left out.
        most = len(self.names) if self.declared else 4
        if (width := inkml_trace.width(texts[0])) > most:
            raise ValueError(f"a point has {width} values, but the trace format has {len(self.names)} channels")
        columns = dict(zip(self.names, inkml_trace.decode(texts, self.defaults, self.regular), strict=False))
        if not columns:
            return []
        if not {"X", "Y"} <= set(columns):
            raise ValueError("the trace's points have no X and Y values")
        kept = [_scaled(columns[name], self._scale(name, unit_mm)) for name in "XY"]
        if "T" in columns:
            time = self.channels["T"]
            # Times count from their trace's start unless they name a timestamp.
            offset = 0 if time.get("respectTo") else number(traces[0].get("timeOffset", "0"))
            kept.append(_scaled(columns["T"], _MILLISECONDS.get(time.get("units", "ms"), 1), offset))
            if "F" in columns:
                kept.append(_scaled(columns["F"], 1 / (number(self.channels["F"].get("max", "1")) or 1)))
        return list(map(list, zip(*kept, strict=True)))

    def _scale(self, name: str, unit_mm: float | None) -> float:
        own = self.millimetres[name]
        scale = own / unit_mm if own and unit_mm and all(self.millimetres.values()) else 1
        return -scale if self.channels[name].get("orientation") == "-ve" else scale

    def _unit(self, name: str, source: Element | None) -> float | None:
        """How long one step of a channel is. Office tablets often have different resolutions in X and Y."""
        for entry in [] if source is None else source.iter("channelProperty"):
            if entry.get("channel") == name and entry.get("name") == "resolution":
                resolution = number(entry.get("value", "0"))
                length = _MILLIMETRES.get(entry.get("units", "").removeprefix("1/"), 1)
                return length / resolution if resolution > 0 else None
        return _MILLIMETRES.get(self.channels[name].get("units", ""))


def _scaled(values: list[float], factor: float, offset: float = 0) -> list[float]:
    if factor == 1 and not offset:
        return values
    return [round(value * factor + offset, 6) for value in values]
