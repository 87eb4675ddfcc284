"""What each request may hold."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.limits import MAX_ASSIGNMENTS, MAX_SETS, MAX_SYMBOLS, MAX_TOKEN_LENGTH
from ink2mqtt.protocol.validation import Label, TabletName, explain
from inkmatch import Direction, Rotation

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
        raise UserError("; ".join(explain(error, schema))) from None


class Options(Request):
    rotation: Rotation | None = None
    direction: Direction | None = None
    strictness: float | None = Field(None, ge=0, le=1)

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


class Teach(Configure):
    strokes: list[Any] | None = None
    tablet: TabletName | None = None
    result: Token | None = None
    timeout_s: float = Field(60, gt=0, le=3600)

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if sum(source is not None for source in (self.strokes, self.tablet, self.result)) != 1:
            raise ValueError("give exactly one of strokes, tablet (its next drawing) and result (a recent id)")
        return self


class Show(OfSymbol):
    after: int | None = None


class Rename(OfSymbol):
    to: Label
    merge: bool = False


class Delete(Request):
    label: Label | None = None
    example: int | None = None

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if self.label is None and self.example is None:
            raise ValueError("give label (the whole symbol) or example (an id)")
        # A script whose id turned out to be null must not lose the symbol.
        if self.example is None and "example" in self.model_fields_set:
            raise ValueError("example must be an id; leave it out to delete the whole symbol")
        return self


class Builtin(Request):
    enabled: bool
    labels: Labels | None = None


class DefineSet(Request):
    name: Label
    labels: Labels | None


class Assign(OfTablet):
    set: Label | None


class Info(Request):
    tablet: TabletName | None = None


class Recognize(Info):
    strokes: list[Any]
    size: Any = None


class Export(Request):
    labels: Labels | None = None
    after: int | None = None


class ImportedExample(OfSymbol):
    # An export has ids, and a file may have writers.
    model_config = ConfigDict(extra="ignore")
    strokes: list[Any]


class Import(Request):
    examples: list[Any] = []
    options: dict[Label, Options] = Field({}, max_length=MAX_SYMBOLS)
    builtin_off: Labels = []
    sets: dict[Label, Labels] = Field({}, max_length=MAX_SETS)
    tablets: dict[TabletName, Label] = Field({}, max_length=MAX_ASSIGNMENTS)
    replace: bool = False
    upload: Token | None = None
    part: int = 0
    more: bool = False
    # An export's own keys, so that one can be sent back as it is.
    revision: int | None = None
    next: None = None
