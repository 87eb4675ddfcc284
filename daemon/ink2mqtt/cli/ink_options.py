"""The arguments of the commands that take ink from files or change symbols, and what they mean."""

import gc
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ink2mqtt.cli.terminal import progress
from ink2mqtt.errors import UserError, quote

if TYPE_CHECKING:
    from ink2mqtt.formats import Drawing

Format = Literal["jsonl", "inkml", "svg"]
Rotation = Literal["upright", "any"]
Direction = Literal["auto", "always", "never"]

FILES_HELP = "JSON Lines, InkML, SVG, $-family XML, Quick, Draw! or evemu; files, folders, or - for standard input."

FilesArgument = Annotated[list[Path], typer.Argument(metavar="FILE...", help=FILES_HELP, show_default=False)]
OnlyOption = Annotated[
    list[str] | None, typer.Option("--only", metavar="LABEL", help="Take only drawings with this label. Repeatable.")
]
LabelOption = Annotated[str | None, typer.Option("--label", metavar="LABEL", help="Give every drawing this label.")]
FormatOption = Annotated[
    Format | None, typer.Option("--to", case_sensitive=False, help="Default: by the file's name, or else jsonl.")
]

NothingOption = Annotated[bool, typer.Option("--nothing", help="Counter-examples: ink that must fire no symbol.")]
ResultOption = Annotated[str | None, typer.Option(metavar="ID", help="Take a recent result's ink.")]
EagerOption = Annotated[
    bool | None, typer.Option("--eager/--no-eager", help="Answer at once, though the ink may begin a doodle.")
]
ModeOption = Annotated[
    Literal["gestures", "sketch"] | None,
    typer.Option(case_sensitive=False, help="In a sketch, symbols lie among other ink."),
]
ExpectOption = Annotated[
    str | None, typer.Option(metavar="MIN..MAX|WORD,...", help="The only text to accept, such as 5..30,off. '' is any.")
]


def expected(text: str | None) -> dict[str, Any]:
    """What --expect adds to a request."""
    if text is None:
        return {}
    # A comma inside a range is a decimal one.
    number = r"\s*([-+]?\d+(?:[.,]\d+)?)\s*"
    ends = re.search(rf"(?:^|,){number}\.\.{number}(?=,|$)", text)
    rest = text.replace(ends[0], "", 1) if ends else text
    if ".." in rest:
        raise typer.BadParameter("give at most one range, of two numbers, such as 5..30", param_hint="--expect")
    words = [word for word in map(str.strip, rest.split(",")) if word]
    if not ends:
        return {"expect": words or None}
    low, high = (float(end.replace(",", ".")) for end in ends.groups())
    return {"expect": {"min": low, "max": high} | ({"words": words} if words else {})}


def describe_tablet(options: Mapping[str, Any]) -> str:
    words, expect = [f"mode {options.get('mode') or 'gestures'}"], options.get("expect")
    if options.get("eager") is not None:
        words.append("eager" if options["eager"] else "not eager")
    if expect:
        from ink2mqtt.protocol.listening import describe_expected

        words.append(f"expects {describe_expected(expect)}")
    return ", ".join(words)


@dataclass
class Selection:
    only: OnlyOption = None
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Take only the first N drawings.")] = None

    def of(self, drawings: Iterable["Drawing"], label: str | None = None) -> Iterator["Drawing"]:
        from ink2mqtt.protocol.topics import check_label

        label = label if label is None else check_label(label)
        wanted = [check_label(each) for each in self.only or ()]
        found = False
        for drawing in islice((each for each in drawings if not wanted or each.label in wanted), self.limit):
            found = True
            yield replace(drawing, label=label) if label and drawing.strokes and not drawing.nothing else drawing
        if not found:
            named = " or ".join(map(quote, wanted))
            raise UserError(f"no drawing is labelled {named}" if wanted else "there is no ink")

    def read(self, drawings: Iterable["Drawing"], label: str | None = None) -> list["Drawing"]:
        """Read to the end before anything is used, so that a bad file has no effect."""
        # Points are small lists by the million, and looking for cycles among them would double the time.
        gc.disable()
        try:
            found = []
            with progress("reading") as advance:
                for drawing in self.of(drawings, label):
                    found.append(drawing)
                    advance()
            return found
        finally:
            gc.freeze()
            gc.enable()

    def read_ink(self, files: list[Path]) -> list["Drawing"]:
        """The drawings that have strokes."""
        from ink2mqtt.formats import read_drawings

        return self.read(drawing for drawing in read_drawings(*files) if drawing.strokes)


def check_examples(drawings: list["Drawing"]) -> None:
    """Name the place of the first drawing that a library would refuse."""
    from ink2mqtt.library.catalog import pack_example

    for drawing in drawings:
        with drawing.blamed():
            pack_example(drawing.strokes)


@dataclass
class SymbolFlags:
    rotation: Annotated[
        Rotation | None, typer.Option(case_sensitive=False, help="Whether the symbol may be drawn at any angle.")
    ] = None
    direction: Annotated[
        Direction | None, typer.Option(case_sensitive=False, help="Whether the way that the pen travels matters.")
    ] = None
    strictness: Annotated[
        str | None, typer.Option(metavar="0..1|default", help="The least score at which the symbol is accepted.")
    ] = None
    eager: EagerOption = None

    def given(self) -> dict[str, Any]:
        options = {name: value for name, value in vars(self).items() if value is not None}
        if self.strictness is not None:
            try:
                options["strictness"] = None if self.strictness.lower() == "default" else float(self.strictness)
                valid = 0 <= (options["strictness"] or 0) <= 1
            except ValueError:
                valid = False
            if not valid:
                raise typer.BadParameter("give a number from 0 to 1, or `default`", param_hint="--strictness")
        return options
