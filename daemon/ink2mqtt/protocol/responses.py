"""The answer to a request, and each operation's `data`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from ink2mqtt.errors import Code
from ink2mqtt.protocol.results import Scored

if TYPE_CHECKING:
    from inkmatch import Direction, Rotation, Strokes


class Response(TypedDict):
    status: Literal["ok", "error"]
    data: Mapping[str, Any]
    error: str | None
    code: Code | None
    transaction: str | float | None


class OptionValues(TypedDict):
    rotation: "Rotation"
    direction: "Direction"
    strictness: float | None


class Entry(OptionValues):
    label: str
    builtin: bool
    enabled: bool
    examples: int


class Renamed(Entry):
    warning: str | None


class SwitchedOff(TypedDict):
    builtin_off: list[str]


class Listing(SwitchedOff):
    revision: int
    symbols: list[Entry]
    sets: dict[str, list[str]]
    tablets: dict[str, str]


class Confusions(TypedDict):
    label: str
    confused_with: list[Scored]


class Taught(Confusions):
    example: int
    added: bool
    examples: int
    warning: str | None


class StoredExample(TypedDict):
    id: int
    label: str
    strokes: "Strokes"


class Page(TypedDict):
    revision: int
    examples: list[StoredExample]
    next: int | None


class Shown(Page, OptionValues):
    label: str
    builtin: bool
    enabled: bool
    builtin_examples: "Sequence[Strokes]"


class SetupDocument(TypedDict, total=False):
    options: dict[str, OptionValues]
    builtin_off: list[str]
    sets: dict[str, list[str]]
    tablets: dict[str, str]


class Exported(Page, SetupDocument):
    """Only the first page has the set-up."""


class Staged(TypedDict):
    received: int


class Imported(TypedDict):
    added: int
    skipped: int
    removed: int
    symbols: int


class Deleted(TypedDict):
    label: str
    deleted: int


class DefinedSet(TypedDict):
    name: str
    labels: list[str] | None
    warning: str | None


class ForTablet(TypedDict):
    tablet: str


class Assigned(ForTablet):
    set: str | None


class Cancelled(ForTablet):
    cancelled: bool


class Description(SwitchedOff):
    version: str
    recognition: dict[str, Any]
    tablet: dict[str, Any]
    labels: list[str]
