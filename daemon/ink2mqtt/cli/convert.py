"""`convert`: any supported file to JSON Lines, InkML or SVG."""

from pathlib import Path
from typing import Annotated

import typer

from ink2mqtt.cli.ink_options import (
    FilesArgument,
    FormatOption,
    LabelOption,
    LimitOption,
    OnlyOption,
    read_all,
    selected,
)


def register(app: typer.Typer) -> None:
    app.command()(convert)


def convert(
    files: FilesArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    to: FormatOption = None,
    only: OnlyOption = None,
    limit: LimitOption = None,
    label: LabelOption = None,
) -> None:
    """Convert ink to JSON Lines, InkML or SVG, keeping every stroke."""
    from ink2mqtt.formats import read_drawings, write_drawings

    drawings = selected(read_drawings(*files, erasers=True), only, limit, label)
    # Standard output gets each drawing as it is read; a bar would get in its way.
    write_drawings(output, read_all(drawings) if output else drawings, to)
