"""What a daemon says of itself: state, claim, status and health. A figure's note is its help text in the metrics."""

from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, TypedDict, get_args, get_origin

from ink2mqtt.protocol.listening import Expected


class StateMessage(TypedDict):
    state: Literal["online", "offline"]


class Claim(TypedDict):
    worker: str | None
    filters: list[str]
    rank: tuple[int, float, str]
    host: str


class Remark(TypedDict):
    text: str
    age_s: float


class TabletStatus(TypedDict):
    name: str
    heard_s: float | None
    set: str | None
    mode: str
    eager: bool
    expect: Expected | None
    listens_for: int
    result: Remark | None
    error: Remark | None


class HistoryStatus(TypedDict):
    enabled: bool
    trouble: str | None


class Status(TypedDict):
    online: bool
    trouble: str | None
    history: HistoryStatus
    pages_trouble: str | None
    warnings: list[Remark]
    tablets: list[TabletStatus]
    more_tablets: int


@dataclass
class Counts:
    messages: Annotated[int, "Pen messages received"] = 0
    bad_messages: Annotated[int, "Pen messages that were refused with an error"] = 0
    shed_messages: Annotated[int, "Pen messages dropped because a limit was passed"] = 0
    duplicates: Annotated[int, "Pen messages ignored because their seq had been seen"] = 0
    gaps: Annotated[int, "Holes in a tablet's seq"] = 0
    mended: Annotated[int, "Short holes inside a stroke that were bridged"] = 0
    texts: Annotated[int, "Drawings accepted as text"] = 0
    symbols: Annotated[int, "Drawings accepted as a symbol"] = 0
    expired_results: Annotated[int, "Results dropped because the broker was away for too long"] = 0
    requests: Annotated[int, "Requests answered"] = 0
    failed_requests: Annotated[int, "Requests answered with an error"] = 0
    connections: Annotated[int, "Connections made to the broker"] = 0


@dataclass
class Gauges:
    tablets: Annotated[int, "Tablets that the daemon remembers"]
    tablets_drawing: Annotated[int, "Tablets with ink pending"]
    examples: Annotated[int, "Taught examples in the library"]


@dataclass(kw_only=True)
class Health(Counts, Gauges):
    version: str
    time: float
    uptime_s: int
    cpu_s: float
    resident_mb: float
    rejected: dict[str, int]


def figures(group: Counts | Gauges) -> list[tuple[str, str, Any]]:
    """Each one's name, meaning and value."""
    noted = (each for each in fields(group) if get_origin(each.type) is Annotated)
    return [(each.name, get_args(each.type)[1], getattr(group, each.name)) for each in noted]
