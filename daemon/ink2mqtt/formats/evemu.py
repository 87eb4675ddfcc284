"""evemu recordings: a device's description, then the kernel's events, one a line.

They go through the decoder that `ink2mqtt bridge` uses. A recording is one drawing, and what the eraser did is another.
"""

import logging
import re
from collections.abc import Iterator

from ink2mqtt.formats.assembly import Capture
from ink2mqtt.formats.decoder import EV_KEY, Axis, Decoder, DeviceError, InputEvent, Surface
from ink2mqtt.formats.drawing import Drawing, FileError

log = logging.getLogger(__name__)

_LINE = re.compile(r"[^\n]*\n?")


def read(text: str, name: str) -> Iterator[Drawing]:
    surface, events = parse(text, name)
    try:
        decoder = Decoder(surface)
    except DeviceError as error:
        raise FileError(f"{name}: {error}") from None
    tools = {False: Capture(), True: Capture()}
    for event in events:
        for action in decoder.feed(event):
            tools[action.eraser].add(action.kind, action.points, event.time)
    for eraser, capture in tools.items():
        capture.finish()
        strokes = [stroke for drawing in capture.take() for stroke in drawing]
        if capture.discarded:
            log.warning("%s: left out %d drawing(s) that the recording holds only part of", name, capture.discarded)
        yield Drawing.from_record({"strokes": strokes, "size": decoder.size, "eraser": eraser}, name)


def parse(text: str, name: str) -> tuple[Surface, Iterator[InputEvent]]:
    """The device, and its events with times in ms from the first."""
    axes: dict[int, Axis] = {}
    key_bits = bytearray()
    for place, kind, fields in _lines(text, name):
        try:
            if kind == "A:":
                # Code, minimum, maximum, fuzz, flat and, since version 1.2, resolution.
                axes[int(fields[0], 16)] = Axis(_int32(fields[1]), _int32(fields[2]), _int32([*fields, "0"][5]))
            elif kind == "B:" and int(fields[0], 16) == EV_KEY:
                key_bits += bytes.fromhex("".join(fields[1:]))
            elif kind == "E:":
                break
        except (ValueError, IndexError):
            raise FileError(f"{place}: not a valid {kind} line of an evemu recording") from None
    keys = frozenset(code for code in range(min(len(key_bits) * 8, 0x300)) if key_bits[code // 8] >> code % 8 & 1)
    return Surface(axes, keys), _events(text, name)


def _events(text: str, name: str) -> Iterator[InputEvent]:
    start = None
    for place, kind, fields in _lines(text, name):
        if kind == "E:":
            try:
                time, event_type, code, value = fields
                start = float(time) if start is None else start
                yield InputEvent(
                    round((float(time) - start) * 1000, 3), int(event_type, 16), int(code, 16), _int32(value)
                )
            except ValueError:
                raise FileError(f"{place}: an event must be E: TIME TYPE CODE VALUE") from None
        elif kind not in ("N:", "I:", "P:", "B:", "A:", "L:", "S:"):
            raise FileError(f"{place}: not a line of an evemu recording")


def _lines(text: str, name: str) -> Iterator[tuple[str, str, list[str]]]:
    for count, line in enumerate(_LINE.finditer(text), 1):
        if fields := line[0].partition("#")[0].split():
            yield f"{name}:{count}", fields[0], fields[1:]


def _int32(text: str) -> int:
    if abs(value := int(text)) > 2**31:
        raise ValueError(text)
    return value
