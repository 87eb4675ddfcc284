"""The `symbols` commands that read or write files: `show`, `import` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import JsonOption, YesOption, output_option
from ink2mqtt.cli.daemon import Daemon, fetch
from ink2mqtt.cli.ink_options import (
    FilesArgument,
    FormatOption,
    LabelOption,
    NothingOption,
    OnlyOption,
    Selection,
    check_examples,
)
from ink2mqtt.cli.terminal import confirm, counted, print_json, print_table, progress, remark, say
from ink2mqtt.errors import UserError

if TYPE_CHECKING:
    from ink2mqtt.tools.client import LibraryClient


def show(
    labels: Annotated[list[str] | None, typer.Argument(metavar="[LABEL...]", help="Default: every symbol.")] = None,
    nothing: NothingOption = False,
    output: Annotated[Path | None, output_option("Draw the examples, as .svg or .html.")] = None,
    as_json: JsonOption = False,
    *,
    daemon: Daemon,
) -> None:
    """Show symbols' examples, or draw them."""

    async def show_all(library: "LibraryClient") -> list[dict[str, Any]]:
        wanted: list[str | None] = [*(labels or ()), *[None] * nothing]
        if not wanted:
            listing = await library.request("list", {})
            wanted = [symbol["label"] for symbol in listing["symbols"]] + [None] * bool(listing["counter_examples"])
        return [{"label": None, **await library.show(label)} for label in wanted]

    symbols = daemon.use(show_all)
    if output:
        _draw(symbols, output)
    if as_json:
        for symbol in symbols:
            print_json(symbol)
    elif not output:
        for symbol in symbols:
            _describe(symbol)
        remark("To see them, add: -o symbols.svg")


def import_(
    files: FilesArgument,
    label: LabelOption = None,
    *,
    selection: Selection,
    skip_unlabelled: Annotated[bool, typer.Option("--skip-unlabelled", help="Leave out ink with no label.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Delete the present library in the same step.")] = False,
    yes: YesOption = False,
    as_json: JsonOption = False,
    daemon: Daemon,
) -> None:
    """Add the labelled drawings of files to the library: all of them, or on any error none."""
    from ink2mqtt.formats import read_drawings
    from ink2mqtt.formats.library import to_document

    found = read_drawings(*files)
    if skip_unlabelled:
        found = (drawing for drawing in found if drawing.label or drawing.library or drawing.nothing)
    document, examples = to_document(selection.read(found, label))
    if replace:
        confirm("Delete every taught symbol, and replace them with these?", yes)

    try:
        with progress("importing", len(examples)) as advance:
            summary = daemon.use(lambda library: library.import_(document, replace=replace, progress=advance))
    except UserError as error:
        try:
            if error.code == "bad_example":
                check_examples(examples)
        except UserError as placed:
            raise UserError(f"{placed}; nothing was imported") from None
        raise
    if as_json:
        print_json(summary)
        return
    labels = list(dict.fromkeys(example["label"] for example in document["examples"]))
    of = labels[0] if len(labels) == 1 else counted(len(labels), "symbol")
    if "counter_examples" in document:
        of = f"{of}, counting counter-examples" if labels else "what is to be ignored"
    skipped = f"; {summary['skipped']:,} already there" if summary["skipped"] else ""
    removed = f"; {summary['removed']:,} deleted" if summary["removed"] else ""
    say(f"imported {counted(summary['added'], 'example')} of {of}{skipped}{removed}")


def export(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Default: standard output.")] = None,
    to: FormatOption = None,
    only: OnlyOption = None,
    *,
    daemon: Daemon,
) -> None:
    """Write the taught examples, with options and sets, as JSON Lines, InkML or SVG."""
    from ink2mqtt.formats import write_drawings
    from ink2mqtt.formats.library import to_drawings

    document = daemon.use(lambda library: fetch(library, only))
    if only:
        document = {key: document[key] for key in ("examples", "options", "off") if key in document}
    write_drawings(file, to_drawings(document), to)
    count = len(document["examples"]) + len(document.get("counter_examples", ()))
    if file or not count:
        remark(f"exported {counted(count, 'example')}" + (f" to {file}" if file else ""))


def _describe(symbol: dict[str, Any]) -> None:
    if symbol["label"] is None:
        say("counter-examples")
    else:
        strictness = "default" if symbol["strictness"] is None else symbol["strictness"]
        options = f"rotation {symbol['rotation']}, direction {symbol['direction']}, strictness {strictness}"
        say(f"{symbol['label']}: {options}{', eager' * symbol['eager']}{'' if symbol['enabled'] else ', switched off'}")
    rows = [(name, len(strokes), sum(map(len, strokes))) for name, strokes in _examples(symbol)]
    print_table(("example", "strokes", "points"), rows, right=[1, 2])
    print()


def _examples(symbol: dict[str, Any]) -> list[tuple[str, Any]]:
    builtin = [("built-in", strokes) for strokes in symbol.get("builtin_examples", ())]
    return builtin + [(str(example["id"]), example["strokes"]) for example in symbol["examples"]]


def _draw(symbols: list[dict[str, Any]], output: Path) -> None:
    from ink2mqtt.formats import Drawing, svg_writer, write_file
    from ink2mqtt.tools.report import gallery

    drawings = {
        symbol["label"] or "(nothing)": [
            Drawing(symbol["label"], strokes, nothing=not symbol["label"], place=name)
            for name, strokes in _examples(symbol)
        ]
        for symbol in symbols
    }
    if output.suffix.lower() in (".html", ".htm"):
        write_file(output, gallery(drawings))
    elif output.suffix.lower() == ".svg" or str(output) == "-":
        write_file(output, svg_writer.write((each for examples in drawings.values() for each in examples), places=True))
    else:
        raise typer.BadParameter("the name must end in .svg or .html", param_hint="--output")
    remark(f"drew {counted(sum(map(len, drawings.values())), 'example')} in {output}")
