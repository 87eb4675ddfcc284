"""`convert`: any supported file to JSON Lines, InkML or SVG."""

from pathlib import Path
from typing import Annotated

from ink2mqtt.cli.common import output_option
from ink2mqtt.cli.ink_options import FilesArgument, FormatOption, LabelOption, Selection


def convert(
    files: FilesArgument,
    output: Annotated[Path | None, output_option("Default: standard output.")] = None,
    to: FormatOption = None,
    *,
    selection: Selection,
    label: LabelOption = None,
) -> None:
    """Convert ink to JSON Lines, InkML or SVG, keeping every stroke."""
    from ink2mqtt.formats import read_drawings, write_drawings

    # Standard output gets each drawing as it is read; a bar would get in its way.
    select = selection.read if output else selection.of
    write_drawings(output, select(read_drawings(*files, erasers=True), label), to)
