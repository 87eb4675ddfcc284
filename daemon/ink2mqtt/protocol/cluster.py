"""What the main daemon and its workers send each other, in MessagePack. A note says one thing."""

from typing import TypedDict

from ink2mqtt.protocol.responses import SetupDocument


class Index(SetupDocument):
    symbols: dict[str, list[str]]
    """Each label's examples, by their digests."""


class ToWorkers(TypedDict, total=False):
    capture: str  # a tablet, with `seconds`
    seconds: float
    release: str
    recall: str  # a result's id
    forget: str


class ToOwner(TypedDict, total=False):
    seen: str
    kind: str  # "tablet" or "result", with its `name` and `ink`
    name: str
    ink: bytes
    missing: list[str]  # digests
