"""One result with its ink, in the form in which it is held, stored and passed from a worker."""

from enum import IntEnum
from typing import Any, NamedTuple, Self

import msgpack

from ink2mqtt.library.catalog import pack_arrays, unpack_ink
from ink2mqtt.protocol.results import ResultMessage

# A rejection with this score nearly was its best candidate. Three in four rejected symbols have it, and few doodles.
NEAR_SCORE = 0.1


class Kind(IntEnum):
    """These numbers are stored."""

    OTHER = 0
    FIRED = 1
    NEAR_MISS = 2
    SKETCHED = 3


class Record(NamedTuple):
    id: str
    time: float
    tablet: str
    kind: int
    symbol: str | None
    """That fired, was nearly missed or was sketched."""
    teachable: bool
    message: bytes
    """As it was published but for its segments, in MessagePack."""
    ink: bytes
    replaces: list[str]

    @classmethod
    def of(cls, message: ResultMessage, arrays: list[Any], teachable: bool) -> Self:
        kind, symbol, best = Kind.FIRED, message["label"], next(iter(message["candidates"]), None)
        if "mode" in message:
            kind = Kind.SKETCHED
        elif message["reason"] in ("unknown", "ambiguous") and best and best["score"] >= NEAR_SCORE:
            kind, symbol = Kind.NEAR_MISS, best["label"]
        elif symbol is None:
            kind = Kind.OTHER
        packed = msgpack.packb({key: value for key, value in message.items() if key != "segments"})
        name, when, tablet, replaces = message["id"], message["time"], message["tablet"], message.get("replaces", ())
        replaces = replaces if kind == Kind.SKETCHED else ()  # a text that was replaced had been published all the same
        return cls(name, when, tablet, int(kind), symbol, teachable, packed, pack_arrays(arrays), list(replaces))

    @classmethod
    def unpacked(cls, packed: bytes) -> Self | None:
        """None if it is not what `packed` gives."""
        try:
            match msgpack.unpackb(packed):
                case [str(), float(), str(), int(), str() | None, bool(), bytes(), bytes(), list(replaces)] as fields:
                    record = cls(*fields)
                    sound = all(isinstance(each, str) for each in replaces) and 0 < record.time < 2**34
                    return (
                        record
                        if sound and record.kind in list(Kind) and "reason" in record.result and unpack_ink(record.ink)
                        else None
                    )
        except (ValueError, TypeError):
            pass
        return None

    def packed(self) -> bytes:
        packed: bytes = msgpack.packb(self)
        return packed

    @property
    def size(self) -> int:
        return len(self.message) + len(self.ink)

    @property
    def result(self) -> dict[str, Any]:
        result: dict[str, Any] = msgpack.unpackb(self.message)
        return result

    def ink_of(self, name: str) -> bytes | None:
        """What can be taught under its own id, or under that of one of its characters."""
        if not self.teachable or name == self.id:
            return self.ink if self.teachable else None
        result = self.result
        strokes = dict(zip(result["strokes"], unpack_ink(self.ink), strict=False))
        part = next((each for each in result.get("characters", ()) if each["id"] == name), None)
        return part and pack_arrays([strokes[number] for number in part["strokes"]])


def result_of(name: str) -> str:
    """A character's id is its result's, a point and its place."""
    return name.partition(".")[0]
