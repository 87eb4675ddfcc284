"""The arguments of the commands that take ink from files or change symbols, and what they mean."""

import contextlib
import gc
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import load
from ink2mqtt.cli.terminal import progress, remark
from ink2mqtt.errors import UserError, quote

if TYPE_CHECKING:
    from ink2mqtt.formats import Drawing
    from ink2mqtt.settings.model import Settings
    from ink2mqtt.tools.client import LibraryClient


class Format(StrEnum):
    jsonl = "jsonl"
    inkml = "inkml"
    svg = "svg"


class Rotation(StrEnum):
    upright = "upright"
    any = "any"


class Direction(StrEnum):
    auto = "auto"
    always = "always"
    never = "never"


FILES_HELP = "JSON Lines, InkML, SVG, $-family XML, Quick, Draw! or evemu; files, folders, or - for standard input."

FilesArgument = Annotated[list[Path], typer.Argument(metavar="FILE...", help=FILES_HELP, show_default=False)]
OnlyOption = Annotated[
    list[str] | None, typer.Option("--only", metavar="LABEL", help="Take only drawings with this label. Repeatable.")
]
LimitOption = Annotated[int | None, typer.Option("--limit", min=1, metavar="N", help="Take only the first N drawings.")]
LabelOption = Annotated[str | None, typer.Option("--label", metavar="LABEL", help="Give every drawing this label.")]
FormatOption = Annotated[
    Format | None, typer.Option("--to", case_sensitive=False, help="Default: by the file's name, or else jsonl.")
]
RotationOption = Annotated[
    Rotation | None, typer.Option(case_sensitive=False, help="Whether the symbol may be drawn at any angle.")
]
DirectionOption = Annotated[
    Direction | None, typer.Option(case_sensitive=False, help="Whether the way that the pen travels matters.")
]
StrictnessOption = Annotated[
    str | None, typer.Option(metavar="0..1|default", help="The least score at which the symbol is accepted.")
]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")]


def selected(
    drawings: Iterable["Drawing"], only: list[str] | None = None, limit: int | None = None, label: str | None = None
) -> Iterator["Drawing"]:
    from ink2mqtt.protocol.topics import check_label

    label = label if label is None else check_label(label)
    wanted = [check_label(each) for each in only or ()]
    found = False
    for drawing in islice((each for each in drawings if not wanted or each.label in wanted), limit):
        found = True
        yield replace(drawing, label=label) if label and drawing.strokes else drawing
    if not found:
        raise UserError(f"no drawing is labelled {' or '.join(map(quote, wanted))}" if wanted else "there is no ink")


def read_all(drawings: Iterable["Drawing"]) -> list["Drawing"]:
    """Read to the end before anything is used, so that a bad file has no effect."""
    # Points are small lists by the million, and looking for cycles among them would double the time.
    gc.disable()
    try:
        found = []
        with progress("reading") as advance:
            for drawing in drawings:
                found.append(drawing)
                advance()
        return found
    finally:
        gc.freeze()
        gc.enable()


def read_ink(files: list[Path], only: list[str] | None = None, limit: int | None = None) -> list["Drawing"]:
    """The drawings that have strokes."""
    from ink2mqtt.formats import read_drawings

    return read_all(selected((drawing for drawing in read_drawings(*files) if drawing.strokes), only, limit))


def symbol_options(rotation: Rotation | None, direction: Direction | None, strictness: str | None) -> dict[str, Any]:
    """Those that were given."""
    options: dict[str, Any] = {
        name: str(value) for name, value in (("rotation", rotation), ("direction", direction)) if value
    }
    if strictness is not None:
        try:
            options["strictness"] = None if strictness.lower() == "default" else float(strictness)
            valid = 0 <= (options["strictness"] or 0) <= 1
        except ValueError:
            valid = False
        if not valid:
            raise typer.BadParameter("give a number from 0 to 1, or `default`", param_hint="--strictness")
    return options


def library_at(
    config: Path | None, broker: str | None, state_dir: Path | None
) -> contextlib.AbstractAsyncContextManager["LibraryClient"]:
    """The running daemon's library or, with --state-dir, a stopped one's."""
    if broker and state_dir:
        raise typer.BadParameter("give --broker for a running daemon or --state-dir for a stopped one, not both")
    if state_dir and not state_dir.exists():
        remark(f"{state_dir} doesn't exist, so this starts a new library there")
    return opened(load(config, broker, state_dir), direct=state_dir is not None)


@contextlib.asynccontextmanager
async def opened(settings: "Settings", direct: bool) -> AsyncIterator["LibraryClient"]:
    from ink2mqtt.tools.client import open_library

    try:
        async with open_library(settings, direct) as library:
            yield library
    except UnicodeEncodeError:
        raise UserError("an argument is not valid text in this terminal's encoding") from None
    except UserError as error:
        if settings.uses_embedded and str(error).startswith("can't connect"):
            error.args = (f"{error}. Is `ink2mqtt run` running? If it uses another broker, give --broker",)
        raise
