"""What the main daemon and its workers send each other, in MessagePack. A note says one thing."""

from typing import TypedDict

from ink2mqtt.protocol.responses import SetupDocument


class Index(TypedDict):
    pieces: list[str]
    """The digests of the pieces that make up the contents."""


class Contents(SetupDocument):
    symbols: dict[str, list[str]]
    """Each label's examples, by their digests."""
    long: dict[str, list[str]]
    """The pieces of each example that has more than one."""


class ToWorkers(TypedDict, total=False):
    captures: dict[str, tuple[str, float]]  # for each tablet, a token for the request and the seconds that are left
    history: bool  # with the captures: whether the main daemon wants every result
    recall: str  # a result's id
    forget: str


class ToOwner(TypedDict, total=False):
    seen: str
    kind: str  # "tablet", "result" or "record" (for the history), with its `name`, and its `ink` in pieces
    name: str
    ink: bytes
    piece: tuple[int, int]  # its number from 0, and how many there are
    sketch: str  # a tablet in sketch mode, with one of its pen messages as `ink`
    missing: list[str]  # digests
