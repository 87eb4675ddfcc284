"""What passes on a page's WebSocket, each way, and the limits on it. docs/reference/limits.md states those."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from ink2mqtt.errors import Code
from ink2mqtt.integrations.pad.tokens import Role
from inkmatch.limits import MAX_NUMBER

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
# More than one screen asks at once. Beyond it, the page's socket is not read until some are answered.
MAX_REQUESTS = 40

# A journal's id, and how many of its results a page has been sent.
Heard = tuple[Annotated[str, Field(max_length=40)], int]
Outline = list[list[list[int]]]
Level = Literal["info", "success", "warning", "error"]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Hello(_Message):
    type: Literal["hello"]
    token: str = Field(max_length=200)
    tablet: str = Field("pad", max_length=200)
    # The same each time that one page connects, and unknown to any other.
    page: str | None = Field(None, max_length=40)
    heard: Heard | None = None


class PenEvent(_Message):
    type: Literal["down", "move", "up", "cancel", "commit"]
    points: list[Annotated[list[float], Field(max_length=4)]] = Field([], max_length=MAX_POINTS, fail_fast=True)
    size: Annotated[list[float], Field(max_length=2)] | None = None
    # In the first down after a burst that was lost: how long ago that ended.
    lost_ms: float | None = Field(None, ge=0, le=MAX_NUMBER)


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
    at: float
    # False in the last one.
    waiting: bool


class Mend(_Message):
    """A whole stroke of a sketch, or another change to its page. It is sent until its id comes back."""

    type: Literal["mend"]
    kind: Literal["stroke", "erase", "undo", "redo", "reshape", "new_page"]
    id: str = Field(max_length=40)
    points: list[Annotated[list[float], Field(max_length=4)]] | None = Field(
        None, max_length=MAX_POINTS, fail_fast=True
    )
    size: Annotated[list[float], Field(max_length=2)] | None = None
    strokes: list[int] | None = Field(None, max_length=MAX_POINTS, fail_fast=True)
    label: str | None = Field(None, max_length=200)


class Request(_Message):
    type: Literal["request"]
    id: int
    op: str = Field(max_length=40)
    data: dict[str, Any] = {}


class Ping(_Message):
    type: Literal["ping"]


FromPage = Pen | Pulse | Mend | Request | Ping
FROM_PAGE: TypeAdapter[FromPage] = TypeAdapter(Annotated[FromPage, Field(discriminator="type")])


class Refused(TypedDict):
    """The page must not try again. A close code can't say so: Home Assistant's ingress passes none on."""

    type: Literal["refused"]
    cause: Literal["token", "name"]
    message: str


class Welcome(TypedDict):
    type: Literal["welcome"]
    tablet: str
    role: Role
    topic: str
    max_bytes: int
    build: str
    """Differs when the page's files do."""
    heard: Heard
    resumed: bool
    """Every result that the page missed since its last connection follows."""


class Beat(TypedDict):
    type: Literal["beat"]
    clock: float
    broker: bool


class Gesture(TypedDict):
    label: str
    thumbnail: Outline


class Tablet(TypedDict):
    """After the welcome, and whenever it changes."""

    type: Literal["tablet"]
    mode: str
    listening: bool
    takes: NotRequired[str]
    """What may be written on it, in words."""
    samples: NotRequired[list[Outline]]
    guide: NotRequired[list[Gesture]]


class Result(TypedDict):
    type: Literal["result"]
    data: dict[str, Any]
    """As on the tablet's `symbol`, `text` or `rejected` topic."""
    heard: Heard


class Relayed(TypedDict):
    type: Literal["preview", "error"]
    data: dict[str, Any]
    """As on the tablet's topic of that name."""


class Notice(TypedDict):
    type: Literal["notice"]
    message: str
    level: Level


class Dropped(TypedDict):
    """The burst's pending ink was cancelled, and no more of it is published."""

    type: Literal["dropped"]
    burst: int
    reason: str


class Response(TypedDict):
    type: Literal["response"]
    id: int
    status: Literal["ok", "error"]
    data: object
    error: NotRequired[str]
    code: NotRequired[Code]


class Download(TypedDict):
    """Tells the owner how much of the model for words has come."""

    type: Literal["download"]
    share: float


class PageUpdate(TypedDict):
    """Part of a sketch's page, or what has changed on it. None stands for what has gone."""

    type: Literal["page"]
    page: int
    anew: bool
    """All that was shown is to go first."""
    more: bool
    """The rest follows at once."""
    strokes: list[tuple[int, list[list[float]] | None]]
    shapes: list[tuple[int, dict[str, Any] | None]]
    can_redo: bool
    can_undo: bool
    received: list[str]
    """Ids of the latest changes that the daemon has taken."""


class Nudge(TypedDict):
    """`pong` answers a ping. `library` tells the owner that it has changed."""

    type: Literal["pong", "library"]


class Activity(TypedDict):
    """Tells the owner that there is news of some tablet."""

    type: Literal["activity"]
    own: bool


ToPage = (
    PageUpdate
    | Activity
    | Download
    | Refused
    | Welcome
    | Beat
    | Tablet
    | Result
    | Relayed
    | Notice
    | Dropped
    | Response
    | Nudge
)
