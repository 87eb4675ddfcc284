"""Pen messages, written and read. Reading checks the envelope; the engine checks the points as it takes them."""

import math
import secrets
from typing import Any, NamedTuple

from ink2mqtt.errors import UserError, quote
from ink2mqtt.protocol.limits import MAX_PEN_BYTES, MAX_TOKEN_LENGTH
from ink2mqtt.protocol.topics import check_label
from ink2mqtt.protocol.wire import Format, decode, encode
from inkmatch.errors import InkError
from inkmatch.limits import MAX_NUMBER, Size, check_size

PAGE_TYPES = frozenset({"stroke", "erase", "undo", "redo", "reshape", "new_page"})
_TYPES = PAGE_TYPES | {"down", "move", "up", "cancel", "commit", "pulse", "probe"}
_MAX_SEQ = 2**64


class PenWriter:
    """Writes one run of messages: numbered from 0, under a `boot` of their own."""

    def __init__(self, output: Format = "msgpack") -> None:
        self._output, self._boot, self._seq = output, secrets.token_hex(4), -1

    def write(
        self,
        kind: str,
        points: object = None,
        size: Size | None = None,
        preview: bool = False,
        clock_ms: float | None = None,
        pulse: bool = False,
        lost_ms: float | None = None,
    ) -> bytes:
        """What is empty is left out, and so is what the kind has no use for. `pulse` promises another pulse."""
        self._seq += kind != "pulse"
        message: dict[str, object] = {"type": kind, "seq": self._seq, "points": points or None}
        if kind != "move":
            message |= {"boot": self._boot, "clock_ms": None if clock_ms is None else round(clock_ms)}
        if kind == "down":
            message |= {
                "size": size,
                "preview": preview or None,
                "lost_ms": None if lost_ms is None else round(lost_ms),
            }
        elif kind in ("up", "pulse"):
            message["pulse"] = pulse or None
        return encode({key: value for key, value in message.items() if value is not None}, self._output)


class PenEvent(NamedTuple):
    type: str
    points: list[Any]
    seq: int | None = None
    boot: str | float | None = None
    size: tuple[float, float] | None = None
    preview: bool = False
    clock_ms: float | None = None
    pulse: bool = False
    lost_ms: float | None = None


class PageDetails(NamedTuple):
    """What a message for a sketch's page may say besides."""

    id: str | None
    strokes: list[int]
    label: str | None


def page_details(message: dict[str, Any]) -> PageDetails:
    name, strokes, label = message.get("id"), message.get("strokes", []), message.get("label")
    if name is not None and not (type(name) is str and len(name) <= MAX_TOKEN_LENGTH):
        raise UserError(f"id must be a short text, not {quote(name)}")
    if type(strokes) is not list or any(type(each) is not int for each in strokes):
        raise UserError(f"strokes must be a list of their numbers, not {quote(strokes)}")
    return PageDetails(name, strokes, None if label is None else check_label(label))


def page_message(kind: str, output: Format = "msgpack", **details: object) -> bytes:
    """It takes no seq, for it may be sent late, or twice: its `id` tells a repeat."""
    message = {"type": kind, "id": secrets.token_hex(6), **details}
    return encode({key: value for key, value in message.items() if value is not None}, output)


def decode_event(payload: bytes) -> PenEvent:
    return as_event(decode(payload, MAX_PEN_BYTES))


def plain_move(message: dict[str, Any], seq: int | None) -> list[Any] | None:
    """The points of a move that has this seq and says nothing else, as nearly every message does. Otherwise None."""
    kind, points, given = message.get("type"), message.get("points"), message.get("seq")
    if given != seq or (kind != "move" and kind is not None):
        return None
    if kind and type(points) is list and len(message) == (3 if type(given) is int else 2):
        return points
    event = as_event(message)
    says_more = event.boot is not None or event.size or event.preview
    return event.points if event.type == "move" and not says_more else None


def as_event(message: dict[str, Any]) -> PenEvent:
    kind, points = message.get("type"), message.get("points")
    if kind is None and "pressed" in message:
        # Touch controllers report a release at (0, 0), or wherever their last reading was.
        kind, points = ("move", points) if _flag(message, "pressed") else ("up", [])
    elif type(kind) is not str or kind not in _TYPES:
        if kind is None:
            raise UserError("a message needs a type, or else x, y and pressed")
        raise UserError(
            f"type must be down, move, up, cancel, commit or pulse, not {quote(kind)}; "
            f"a sketch also takes {', '.join(sorted(PAGE_TYPES))}"
        )
    if points is None:
        points = _single_point(message)
    elif type(points) is not list:
        raise UserError(f"points must be a list of [x, y, t], not {quote(points)}")
    seq = message.get("seq")
    if seq is not None and not (type(seq) is int and 0 <= seq < _MAX_SEQ):
        # Some encoders write every number as a float.
        if not (type(seq) is float and seq.is_integer() and 0 <= seq < _MAX_SEQ):
            raise UserError(f"seq must be a whole number from 0 to 2^64 - 1, not {quote(seq)}")
        seq = int(seq)
    if kind == "move" and "boot" not in message and "size" not in message and "preview" not in message:
        # Simple firmware sends one of these for each point, and a named tuple's own constructor takes twice as long.
        return tuple.__new__(PenEvent, (kind, points, seq, None, None, False, None, False, None))
    boot, size, clock_ms, pulse = _boot(message.get("boot")), message.get("size"), _ms(message, "clock_ms"), False
    try:
        check_size(size)
    except InkError as error:
        raise UserError(str(error)) from None
    if kind in ("up", "pulse") and (pulse := _flag(message, "pulse")) and clock_ms is None:
        raise UserError("a message that promises a pulse needs clock_ms")
    size = (float(size[0]), float(size[1])) if size else None
    return PenEvent(kind, points, seq, boot, size, _flag(message, "preview"), clock_ms, pulse, _ms(message, "lost_ms"))


def _ms(message: dict[str, Any], key: str) -> float | None:
    value: float | None = message.get(key)
    if value is not None and not (type(value) in (int, float) and abs(value) <= MAX_NUMBER):
        raise UserError(f"{key} must be a number of milliseconds, not {quote(value)}")
    return value


def _flag(message: dict[str, Any], key: str) -> bool:
    """Firmware in C often writes 1 and 0."""
    if (value := message.get(key)) not in (None, True, False):
        raise UserError(f"{key} must be true or false, not {quote(value)}")
    return bool(value)


def _single_point(message: dict[str, Any]) -> list[Any]:
    x, y, t, pressure = message.get("x"), message.get("y"), message.get("t"), message.get("pressure")
    if x is None and y is None:
        return []
    if x is None or y is None:
        raise UserError("a single point needs both x and y")
    return [[x, y] if t is None else [x, y, t] if pressure is None else [x, y, t, pressure]]


def _boot(boot: object) -> str | float | None:
    if boot is None or isinstance(boot, int) or (isinstance(boot, float) and math.isfinite(boot)):
        return boot
    if isinstance(boot, str | bytes) and len(boot) <= MAX_TOKEN_LENGTH:
        return boot.hex() if isinstance(boot, bytes) else boot
    raise UserError(f"boot must be a number or a short text, not {quote(boot)}")
