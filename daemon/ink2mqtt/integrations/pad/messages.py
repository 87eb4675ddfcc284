"""What a page may send on its WebSocket, and the limits on it. docs/pad.md states them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

# Three drawings of a minute each, from a pen that reports 200 points a second.
MAX_MESSAGE_BYTES = 1024 * 1024
# A page sends a frame's points at a time, and some hundreds after it has hung for a while.
MAX_POINTS = 2_000
# A page sends up to 72 messages a second, each under a kilobyte.
MESSAGES_PER_S = 250
# A message counts once more for every so many bytes, which holds a page to 1 MiB a second.
BYTES_PER_MESSAGE = 4096
# Lets through what piles up behind a stalled network, until the page notices and starts again.
BURST_MESSAGES = 1_000
# The page says hello as soon as the socket is open.
HELLO_S = 5.0
# A house or a classroom of tablets, each with a few tabs left open.
MAX_PAGES = 200
# Sockets of every kind; well under the usual 1,024 descriptors, so that the daemon can always reach its broker.
MAX_CONNECTIONS = 500
# Ten seconds of previews: a page that is this far behind is dead.
MAX_UNSENT = 200


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Hello(_Message):
    type: Literal["hello"]
    token: str = Field(max_length=200)
    tablet: str = Field("pad", max_length=200)


class PenEvent(_Message):
    type: Literal["down", "move", "up", "cancel"]
    points: list[Annotated[list[float], Field(max_length=4)]] = Field([], max_length=MAX_POINTS, fail_fast=True)
    size: Annotated[list[float], Field(max_length=2)] | None = None


class Pen(_Message):
    type: Literal["pen"]
    event: PenEvent
    # Counts the runs of strokes that have no long pause in them.
    burst: int
    # When it was sent, by the daemon's clock as the page knows it.
    at: float


class Pulse(_Message):
    """While the pen is up and its ink has no result yet: the pause is the writer's, not the network's."""

    type: Literal["pulse"]
    burst: int
    # False in the last one.
    waiting: bool


class Request(_Message):
    type: Literal["request"]
    id: int
    op: str = Field(max_length=40)
    data: dict[str, Any] = {}


FromPage = Pen | Pulse | Request
FROM_PAGE: TypeAdapter[FromPage] = TypeAdapter(Annotated[FromPage, Field(discriminator="type")])
