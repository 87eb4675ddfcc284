"""What each request may hold."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.limits import MAX_ASSIGNMENTS, MAX_SET_MEMBERS, MAX_SETS, MAX_SYMBOLS, MAX_TOKEN_LENGTH
from ink2mqtt.protocol.listening import TABLET_OPTIONS, Expect, ModeName, PackName
from ink2mqtt.protocol.pages import ExportName
from ink2mqtt.protocol.pieces import LEAST_MAX_BYTES
from ink2mqtt.protocol.validation import Label, TabletName, explain
from inkmatch import Direction, Rotation
from inkmatch.limits import check_size

# A person draws three or so of a symbol. More at once is an import.
MAX_DRAWINGS = 100
# What a mistake under each key is a mistake in.
_BLAME = {"label": "name", "to": "name", "strokes": "drawing", "drawings": "drawing"}


def _check_size(size: Any) -> Any:
    check_size(size)
    return size


Size = Annotated[Any, AfterValidator(_check_size)]
Labels = Annotated[list[Label], Field(max_length=MAX_SYMBOLS, fail_fast=True)]
Token = Annotated[str, Field(max_length=MAX_TOKEN_LENGTH)]


class Request(BaseModel):
    # Built when first used, which keeps every start short.
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


R = TypeVar("R", bound=Request)


def parse(schema: type[R], payload: object) -> R:
    try:
        return schema.model_validate(payload)
    except ValidationError as error:
        refusal = UserError("; ".join(explain(error, schema)))
        if blamed := [_BLAME[key] for problem in error.errors() for key in problem["loc"][:1] if key in _BLAME]:
            refusal.data["blame"] = blamed[0]
        raise refusal from None


class Options(Request):
    rotation: Rotation | None = None
    direction: Direction | None = None
    strictness: float | None = Field(None, ge=0, le=1)
    eager: bool | None = None

    def given(self) -> dict[str, Any]:
        """The options that the request sets. A null strictness goes back to the daemon's own."""
        values = {name: getattr(self, name) for name in Options.model_fields if name in self.model_fields_set}
        return {name: value for name, value in values.items() if value is not None or name == "strictness"}


class OfSymbol(Request):
    label: Label


class OfTablet(Request):
    tablet: TabletName


class Configure(OfSymbol, Options):
    pass


class InkSource(Request):
    strokes: list[Any] | None = None
    drawings: list[list[Any]] | None = Field(None, min_length=1, max_length=MAX_DRAWINGS)
    size: Size | None = None
    tablet: TabletName | None = None
    result: Token | None = None
    timeout_s: float = Field(60, gt=0, le=3600)

    @property
    def sources(self) -> int:
        return sum(source is not None for source in (self.strokes, self.drawings, self.tablet, self.result))


class SymbolOrNothing(Request):
    label: Label | None = None
    nothing: bool = False

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if self.nothing == (self.label is not None):
            raise ValueError("give either label, or nothing: true for counter-examples")
        return self


class Teach(SymbolOrNothing, InkSource, Options):
    set: Label | None = None

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if self.sources != 1:
            raise ValueError(
                "give exactly one of strokes, tablet (its next drawing), result (a recent id) and drawings"
            )
        if self.nothing and (self.given() or self.set):
            raise ValueError("a counter-example has no options and is in no set")
        return self


class Confusions(InkSource, Options):
    label: Label | None = None

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if self.tablet or self.sources > 1 or not (self.sources or self.label):
            raise ValueError("give label, or one of strokes, drawings and result, or both")
        return self


class Show(SymbolOrNothing):
    after: int | None = None


class Rename(OfSymbol):
    to: Label
    merge: bool = False


class Delete(Request):
    label: Label | None = None
    nothing: bool = False
    example: int | None = None
    examples: list[int] = Field([], min_length=1, max_length=MAX_SET_MEMBERS, fail_fast=True)

    @property
    def ids(self) -> list[int]:
        return self.examples if self.example is None else [self.example, *self.examples]

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if not (self.label or self.nothing or self.ids) or (self.label and self.nothing):
            raise ValueError("give label (the whole symbol), example (an id), or nothing: true (all counter-examples)")
        # A script whose id turned out to be null must not lose the symbol.
        if self.example is None and "example" in self.model_fields_set:
            raise ValueError("example must be an id; leave it out to delete the whole symbol")
        return self


class Undo(Request):
    id: int | None = None


class Builtin(Request):
    enabled: bool
    labels: Labels | None = None


class Enable(Request):
    enabled: bool
    labels: Labels


class Pack(Request):
    name: PackName
    enabled: bool


class DefineSet(Request):
    name: Label
    labels: Labels | None = None
    add: Labels = []
    remove: Labels = []

    @model_validator(mode="after")
    def _check_members(self) -> Self:
        if ("labels" in self.model_fields_set) == bool(self.model_fields_set & {"add", "remove"}):
            raise ValueError("give either labels (null deletes the set), or add and remove")
        return self


class Favour(Request):
    add: Labels = []
    remove: Labels = []


class Correct(Request):
    result: Token
    text: Label


class Assign(OfTablet):
    set: Label | None


class TabletOptions(Request):
    mode: ModeName | None = None
    eager: bool | None = None
    expect: Expect | None = None

    def given(self) -> dict[str, Any]:
        """Null stands for the default."""
        return {name: getattr(self, name) for name in TABLET_OPTIONS if name in self.model_fields_set}


class ConfigureTablet(OfTablet, TabletOptions):
    pass


class Info(TabletOptions):
    tablet: TabletName | None = None


class Recognize(Info):
    strokes: list[Any]
    size: Size | None = None
    diagram: bool = False


class OfPage(OfTablet):
    page: int


class Page(OfTablet):
    page: int | None = None
    format: ExportName | None = None


class Status(Request):
    search: Token = ""
    tablets: list[TabletName] = Field([], max_length=MAX_ASSIGNMENTS, fail_fast=True)
    """To be listed although nothing is known of them."""


class HistoryCounts(Request):
    tablet: TabletName | None = None
    label: Label | None = None


class History(HistoryCounts):
    near_misses: bool = False
    before: int | None = Field(None, ge=0, lt=2**63)
    until: float | None = None
    limit: int = Field(50, ge=1, le=200)


class Envelope(Request):
    """What any request may hold."""

    model_config = ConfigDict(extra="ignore")
    max_bytes: int | None = Field(None, ge=LEAST_MAX_BYTES)
    pieces: Token | None = None


class ReadPiece(Request):
    rest: str = Field(pattern=r"^[0-9a-f]{32}:[0-9]{1,9}$")


class WritePiece(Request):
    pieces: Token
    offset: int = Field(ge=0)
    piece: str


class Export(Request):
    labels: Labels | None = None
    after: int | None = None


class ImportedInk(Request):
    # An export has ids, and a file may have writers.
    model_config = ConfigDict(extra="ignore")
    strokes: list[Any]


class ImportedExample(ImportedInk):
    label: Label


class Import(Request):
    examples: list[Any] = []
    counter_examples: list[Any] = []
    off: Labels = []
    packs: list[PackName] | None = None
    tablet_options: dict[TabletName, TabletOptions] = Field({}, max_length=MAX_ASSIGNMENTS)
    options: dict[Label, Options] = Field({}, max_length=MAX_SYMBOLS)
    builtin_off: Labels = []
    shape_names: dict[Label, Label] = Field({}, max_length=MAX_SYMBOLS)
    sets: dict[Label, Labels] = Field({}, max_length=MAX_SETS)
    tablets: dict[TabletName, Label] = Field({}, max_length=MAX_ASSIGNMENTS)
    words: Labels = []
    replace: bool = False
    upload: Token | None = None
    part: int = 0
    more: bool = False
    # An export's own keys, so that one can be sent back as it is.
    revision: int | None = None
    next: None = None
