"""Payloads to and from bytes. Every payload is a map, so its first byte tells MessagePack from JSON."""

from typing import Any, Literal

import msgpack
import pydantic_core

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.limits import MAX_MESSAGE_BYTES

Format = Literal["json", "msgpack"]

_MSGPACK_MAP = frozenset([*range(0x80, 0x90), 0xDE, 0xDF])


def encode(value: object, output: Format = "json") -> bytes:
    if output == "msgpack":
        packed: bytes = msgpack.packb(value)
        return packed
    return pydantic_core.to_json(value, inf_nan_mode="null")


def decode(payload: bytes, limit: int = MAX_MESSAGE_BYTES) -> dict[str, Any]:
    if len(payload) > limit:
        raise UserError(f"the message is larger than {limit // 1024} KiB")
    if not payload:
        raise UserError("the message is empty")
    if payload[0] in _MSGPACK_MAP:
        try:
            value: dict[str, Any] = msgpack.unpackb(payload)
        except (ValueError, TypeError, OverflowError) as error:
            cause = "nested too deeply" if isinstance(error, msgpack.StackError) else str(error) or "unknown type"
            raise UserError(f"the message is not valid MessagePack: {cause}") from None
        return value
    try:
        value = pydantic_core.from_json(payload.removeprefix(b"\xef\xbb\xbf"))
    except ValueError as error:
        raise UserError(f"the message is neither a MessagePack map nor valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise UserError('the message must be a map, such as {"type": "down"}')
    return value
