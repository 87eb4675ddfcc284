"""InkML contexts: which channels a trace has, in what order and in what units.

A context gives a trace format itself, by reference or through its ink source, and inherits whatever it leaves out.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from xml.etree.ElementTree import Element

from ink2mqtt.formats import inkml_mapping, inkml_trace
from ink2mqtt.formats.drawing import Stroke, number
from ink2mqtt.formats.xml_tree import MAX_DEPTH, Document

# The specification reserves 20 names.
MAX_CHANNELS = 64
# In one trace format or ink source, which every context that shares it looks through again.
MAX_DEFINITION_ELEMENTS = 300

_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "himetric": 0.01}
_MILLISECONDS = {"s": 1000, "ms": 1, "us": 0.001, "µs": 0.001, "ns": 1e-6}
_DEFAULT_NAMES = {"DefaultContext", "DefaultTraceFormat", "DefaultCanvasTransform"}


@dataclass(frozen=True)
class Context:
    trace_format: Element | None = None
    source: Element | None = None
    transform: Element | None = None
    timestamp: Element | None = None


@dataclass(frozen=True)
class Path:
    """A trace and its continuations."""

    points: Stroke
    touching: bytes  # for each point, 1 if the pen was down
    counts: list[int]  # of each trace's points


class Contexts:
    """Resolves a document's references, and turns its traces into strokes."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_id = {name: element for element in document.root.iter() if (name := element.get("id"))}
        for definition in (
            *document.root.iter("traceFormat"),
            *document.root.iter("inkSource"),
            *document.root.iter("canvasTransform"),
        ):
            if next(islice(definition.iter(), MAX_DEFINITION_ELEMENTS, None), None) is not None:
                raise document.error(definition, f"<{definition.tag}> has over {MAX_DEFINITION_ELEMENTS} elements")
        self._resolved: dict[Element, Context] = {}
        self._layouts: dict[Context, _Layout] = {}
        self._first_ms: float | None = None  # of the first timestamp in use; all times count from it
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
        transform, timestamp = self._part(element, "canvasTransform"), self._part(element, "timestamp")
        self._resolved[element] = Context(
            trace_format,
            inherited.source if source is None else source,
            inherited.transform if transform is None and not element.get("canvasTransformRef") else transform,
            inherited.timestamp if timestamp is None else timestamp,
        )
        return self._resolved[element]

    def path(self, traces: list[Element], context: Context) -> Path:
        with self._document.blaming(traces[0]):
            if context not in self._layouts:
                self._layouts[context] = _Layout(context)
            layout = self._layouts[context]
            self._unit_mm = self._unit_mm or layout.millimetres["X"]
            time = layout.channels.get("T")
            # Times count from the timestamp that their channel names, or else from their trace's start.
            if time is not None and (origin := time.get("respectTo")):
                starts = [self._since_first(self._by_id.get(origin.removeprefix("#")))] * len(traces)
            else:
                starts, offset = [], "0"
                for trace in traces:
                    offset = trace.get("timeOffset", offset)
                    starts.append(0 if time is None else self._since_first(context.timestamp) + number(offset))
            return layout.path(traces, starts, self._unit_mm)

    def _since_first(self, timestamp: Element | None) -> float:
        if timestamp is None:
            return 0
        ms = self._moment(timestamp, 0)
        self._first_ms = ms if self._first_ms is None else self._first_ms
        return ms - self._first_ms

    def _moment(self, timestamp: Element, depth: int) -> float:
        offset = number(timestamp.get("timeOffset", "0"))
        if "time" in timestamp.attrib:
            return number(timestamp.attrib["time"]) + offset
        if "timeString" in timestamp.attrib:
            moment = datetime.fromisoformat(timestamp.attrib["timeString"].strip())
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000 + offset
        if depth > MAX_DEPTH:
            raise ValueError("timestamps refer to each other in a circle")
        earlier = self.target(timestamp, "timestampRef")
        return offset + (0 if earlier is None else self._moment(earlier, depth + 1))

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
            number(channel.get("default", "0"))
            if name in ("X", "Y", "T", "F")
            else channel.get("default") in ("T", "true", "1")
            for name, channel in zip(self.names, channels, strict=True)
        ]
        self.millimetres = {name: self._unit(name, context.source) for name in "XY"}
        self.matrix = inkml_mapping.matrix(context.transform)

    def path(self, traces: list[Element], starts: list[float], unit_mm: float | None) -> Path:
        texts = ["".join(trace.itertext()) for trace in traces]
        # Files with no trace format often have a third value, which nothing explains: it is left out.
        most = len(self.names) if self.declared else 4
        if (width := inkml_trace.width(texts[0])) > most:
            raise ValueError(f"a point has {width} values, but the trace format has {len(self.names)} channels")
        columns = dict(zip(self.names, inkml_trace.decode(texts, self.defaults, self.regular), strict=False))
        if not columns:
            return Path([], b"", [0] * len(traces))
        if not {"X", "Y"} <= set(columns):
            raise ValueError("the trace's points have no X and Y values")
        counts = list(map(inkml_trace.count, texts)) if len(texts) > 1 else [len(columns["X"])]
        kept = self._placed(columns["X"], columns["Y"], unit_mm)
        if "T" in columns:
            times = _scaled(columns["T"], _MILLISECONDS.get(self.channels["T"].get("units", "ms"), 1))
            if any(starts):
                offsets = (start for start, count in zip(starts, counts, strict=True) for _ in range(count))
                times = [round(time + offset, 6) for time, offset in zip(times, offsets, strict=True)]
            kept += [times, *self._pressure(columns.get("F"))]
        # The tip switch says where the pen was down. A trace that admits to not knowing has its force to go by.
        unsure = traces[0].get("type") == "indeterminate"
        switch = columns.get("S", columns.get("F") if unsure else None)
        touching = bytes(map(bool, switch)) if switch and (unsure or any(switch)) else b"\1" * len(kept[0])
        return Path(list(map(list, zip(*kept, strict=True))), touching, counts)

    def _placed(self, xs: list[float], ys: list[float], unit_mm: float | None) -> list[list[float]]:
        if self.matrix == inkml_mapping.IDENTITY:
            return [_scaled(xs, self._scale("X", unit_mm)), _scaled(ys, self._scale("Y", unit_mm))]
        rows = self.matrix[:3], self.matrix[3:]
        return [[round(a * x + b * y + c, 6) for x, y in zip(xs, ys, strict=True)] for a, b, c in rows]

    def _pressure(self, forces: list[float] | None) -> list[list[float]]:
        """One column from 0 to 1, or none where the channel doesn't say what full force is."""
        if forces is None:
            return []
        channel = self.channels["F"]
        low, high = number(channel.get("min", "0")), number(channel.get("max", "0"))
        if high > low:
            return [_scaled(forces, 1 / (high - low), -low / (high - low))]
        return [forces] if channel.get("type") != "integer" and 0 <= min(forces) <= max(forces) <= 1 else []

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
