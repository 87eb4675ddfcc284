"""Pen messages, written and read. Reading checks the envelope; the engine checks the points as it takes them."""

import math
import secrets
from typing import Any, NamedTuple

from ink2mqtt.errors import UserError, quote
from ink2mqtt.protocol.limits import MAX_PEN_BYTES, MAX_TOKEN_LENGTH
from ink2mqtt.protocol.wire import Format, decode, encode
from inkmatch.errors import InkError
from inkmatch.limits import Size, check_size

_TYPES = frozenset({"down", "move", "up", "cancel", "commit", "probe"})
_MAX_SEQ = 2**64


class PenWriter:
    """Writes one run of messages: numbered from 0, under a `boot` of their own."""

    def __init__(self, output: Format = "msgpack") -> None:
        self._output, self._boot, self._seq = output, secrets.token_hex(4), 0

    def write(self, kind: str, points: object = None, size: Size | None = None, preview: bool = False) -> bytes:
        """What is empty is left out. `size` and `preview` go with a down only."""
        message = {"type": kind, "seq": self._seq, "points": points or None}
        if kind == "down":
            message |= {"boot": self._boot, "size": size, "preview": preview or None}
        self._seq += 1
        return encode({key: value for key, value in message.items() if value is not None}, self._output)


class PenEvent(NamedTuple):
    type: str
    points: list[Any]
    seq: int | None = None
    boot: str | float | None = None
    size: tuple[float, float] | None = None
    preview: bool = False


def decode_event(payload: bytes) -> PenEvent:
    message = decode(payload, MAX_PEN_BYTES)
    kind = message.get("type")
    if type(kind) is not str or kind not in _TYPES:
        raise UserError(f"type must be down, move, up, cancel or commit, not {quote(kind)}")
    points = message.get("points")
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
    if kind != "down":
        # Nearly every message is one of these, and a named tuple's own constructor takes twice as long.
        return tuple.__new__(PenEvent, (kind, points, seq, None, None, False))
    preview, boot, size = message.get("preview"), _boot(message.get("boot")), message.get("size")
    if not isinstance(preview, bool | None):
        raise UserError(f"preview must be true or false, not {quote(preview)}")
    try:
        check_size(size)
    except InkError as error:
        raise UserError(str(error)) from None
    return PenEvent(kind, points, seq, boot, (float(size[0]), float(size[1])) if size else None, bool(preview))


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
