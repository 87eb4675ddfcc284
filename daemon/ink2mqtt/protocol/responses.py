"""The answer to a request, and each operation's `data`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict

from ink2mqtt.errors import Code
from ink2mqtt.protocol.listening import Expected, ModeName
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
    eager: bool


class _Symbol(OptionValues):
    label: str
    builtin: bool
    enabled: bool
    packs: list[str]
    character: bool
    revision: int


class Entry(_Symbol):
    examples: int


class SwitchedOff(TypedDict):
    builtin_off: list[str]


class Switched(SwitchedOff):
    symbols: list[Entry]


class PackEntry(TypedDict):
    name: str
    enabled: bool
    labels: list[str]


class Packs(TypedDict):
    packs: list[PackEntry]
    warning: str | None


class Undoable(TypedDict):
    id: int
    label: str | None
    examples: int
    whole: bool
    time: float
    merged_into: NotRequired[str]


class Fixed(TypedDict):
    """What the settings say, and so no request can change."""

    packs: bool
    builtin_off: list[str]
    sets: list[str]
    tablets: list[str]
    tablet_options: dict[str, list[str]]


class Renamed(Entry):
    similar: list[str]
    warning: str | None


class Listing(SwitchedOff):
    revision: int
    symbols: list[Entry]
    sets: dict[str, list[str]]
    tablets: dict[str, str]
    tablet_options: dict[str, dict[str, Any]]
    packs: list[PackEntry]
    words: list[str]
    counter_examples: int
    deleted: list[Undoable]
    fixed: Fixed


class Name(TypedDict):
    label: str | None
    exists: bool
    similar: list[str]


class Confusions(Name):
    confused_with: list[Scored]
    by_drawing: list[list[str]]


class Taught(TypedDict):
    label: str | None
    confused_with: list[Scored]
    similar: list[str]
    example: int
    ids: list[int]
    added: bool
    examples: int
    blocked: bool
    warning: str | None


class StoredExample(TypedDict):
    id: int
    label: str | None
    strokes: "Strokes"


class Page(TypedDict):
    revision: int
    examples: list[StoredExample]
    next: int | None


class Shown(_Symbol):
    examples: list[StoredExample]
    next: int | None
    builtin_examples: "Sequence[Strokes]"


class SetupDocument(TypedDict, total=False):
    options: dict[str, OptionValues]
    builtin_off: list[str]
    sets: dict[str, list[str]]
    tablets: dict[str, str]
    off: list[str]
    packs: list[str]
    tablet_options: dict[str, dict[str, Any]]
    shape_names: dict[str, str]
    words: list[str]


class Exported(Page, SetupDocument):
    """Only the first page has the set-up."""

    counter_examples: list[StoredExample]


class Piece(TypedDict):
    piece: str
    rest: str | None


class Staged(TypedDict):
    received: int


class Imported(TypedDict):
    added: int
    skipped: int
    removed: int
    symbols: int


class Deleted(TypedDict):
    label: str | None
    deleted: int
    undo: int | None
    sets: list[str]


class Restored(TypedDict):
    label: str | None
    restored: int


class DefinedSet(TypedDict):
    name: str
    labels: list[str] | None
    warning: str | None


class Download(TypedDict):
    fetched: tuple[int, int] | None


class Favoured(TypedDict):
    words: list[str]


class Corrected(Favoured):
    """`words` are those that were not favoured before."""

    text: str
    ids: list[int]
    warning: str | None


class ForTablet(TypedDict):
    tablet: str


class Forgotten(ForTablet):
    warning: NotRequired[str]


class Assigned(ForTablet):
    set: str | None


class ConfiguredTablet(ForTablet):
    mode: ModeName | None
    eager: bool | None
    expect: Expected | None
    warning: str | None


class Cancelled(ForTablet):
    cancelled: bool


class Description(SwitchedOff):
    version: str
    recognition: dict[str, Any]
    tablet: dict[str, Any]
    set: str | None
    labels: list[str]
    characters: list[str]
    packs: list[str]
    shape_names: dict[str, str]
    words: dict[str, Any]
    choice: dict[str, Any] | None
    """The taught and the built-in symbols that it is limited to."""


class HistoryPage(TypedDict):
    results: list[dict[str, Any]]
    next: int | None


class Tally(TypedDict):
    """For each day."""

    fired: list[int]
    near_misses: list[int]


class PairTally(Tally):
    tablet: str
    label: str


class HistoryCounts(TypedDict):
    days: list[str]
    total: Tally
    counts: list[PairTally]
    more: int
