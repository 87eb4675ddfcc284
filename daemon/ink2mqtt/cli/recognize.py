"""`recognize`: what a library makes of the drawings in a file."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import JsonOption, output_option
from ink2mqtt.cli.daemon import Daemon, fetch
from ink2mqtt.cli.ink_options import ExpectOption, FilesArgument, ModeOption, Selection, expected
from ink2mqtt.cli.page import EXPORTS, export_name, save
from ink2mqtt.cli.terminal import counted, print_json, print_table, progress, remark

if TYPE_CHECKING:
    from ink2mqtt.formats import Drawing
    from ink2mqtt.tools.client import LibraryClient

Result = dict[str, Any]

# A request costs a few times what recognising does, and the daemon's time at that. With more drawings than this, or
# more strokes in sketches, it pays to fetch the library once.
MOST_REQUESTS = 200


def recognize(
    files: FilesArgument,
    tablet: Annotated[str | None, typer.Option(metavar="NAME", help="Use this tablet's set, size and options.")] = None,
    mode: ModeOption = None,
    expect: ExpectOption = None,
    one_page: Annotated[bool, typer.Option("--one-page", help="Join all the drawings, as they lie.")] = False,
    output: Annotated[Path | None, output_option(f"Export the sketch as {EXPORTS}.")] = None,
    *,
    selection: Selection,
    as_json: JsonOption = False,
    daemon: Daemon,
) -> None:
    """Recognise each drawing of a file, as a symbol, a text or a sketch. It triggers no automation."""
    name = output and export_name(output)
    asked: Result = {"tablet": tablet, **({"mode": mode} if mode else {}), **expected(expect)}
    drawings = selection.read_ink(files)
    if one_page and drawings:
        drawings = [_joined(drawings)]

    async def answer_all(library: "LibraryClient") -> tuple[bool, list[Result]]:
        info = await library.request("info", asked)
        sketching = info["tablet"]["mode"] == "sketch"
        if output and not sketching:
            raise typer.BadParameter("it draws a sketch, so give --mode sketch", param_hint="--output")
        if asked.get("expect") and not info["characters"]:
            raise typer.BadParameter(
                "no text is read until `symbols pack digits on`, letters or words", param_hint="--expect"
            )
        work = sum(len(drawing.strokes) for drawing in drawings) if sketching else len(drawings)
        # The daemon has the model for words.
        words = "handwriting" in info["characters"] or (output and "words" in info["packs"])
        if work > MOST_REQUESTS and not daemon.state_dir and not words:
            answer = _here(await fetch(library), info, diagram=bool(output))
        else:
            asked.update({"diagram": True} if output else {})
            answer = lambda ink: library.request("recognize", {**asked, "strokes": ink.strokes, "size": ink.size})  # noqa: E731
        results = []
        with progress("recognising", len(drawings)) as advance:
            for drawing in drawings:
                with drawing.blamed():
                    results.append({"place": drawing.place, "expected": drawing.label, **await answer(drawing)})
                advance()
        return sketching, results

    sketching, results = daemon.use(answer_all, or_stopped=True)
    if as_json:
        for result in results:
            print_json(result)
    elif str(output) != "-":
        (_print_sketches if sketching else _print_drawings)(results)
    if output and name:
        import numpy as np

        from ink2mqtt.formats.diagrams import export

        pages: list[Any] = []
        for ink, result in zip(drawings, results, strict=True):
            kept = [index for symbol in result["symbols"] for index in symbol["strokes"]]  # and not scribbled out
            pages.append(({index: np.array(ink.strokes[index], float) for index in kept}, result))
        save(output, export(pages, name))


def _joined(drawings: list["Drawing"]) -> "Drawing":
    strokes = [stroke for drawing in drawings for stroke in drawing.strokes]
    if all(len(stroke[0]) > 2 for stroke in strokes):
        strokes.sort(key=lambda stroke: stroke[0][2])
    return replace(drawings[0], label=None, strokes=strokes)


def _here(document: Result, info: Result, diagram: bool) -> Callable[["Drawing"], Awaitable[Mapping[str, Any]]]:
    import asyncio

    from ink2mqtt.library.offline import stream_from
    from ink2mqtt.library.reading import read

    new_stream = stream_from(document, info)

    async def answer(ink: "Drawing") -> Mapping[str, Any]:
        # The connection needs its turn, and so does Ctrl-C.
        await asyncio.sleep(0)
        return await read(new_stream(), ink.strokes, ink.size, lambda unread: asyncio.to_thread(unread.read), diagram)

    return answer


def _print_drawings(results: list[Result]) -> None:
    print_table(("drawing", "labelled", "recognised", "score", "next best"), map(_row, results), right=[3])
    labelled = [result for result in results if result["expected"]]
    if len(labelled) > 1:
        right = sum(result["expected"] in (result["label"], result["text"]) for result in labelled)
        remark(f"{right:,} of {len(labelled):,} were recognised as they are labelled ({right / len(labelled):.1%})")


def _row(result: Result) -> tuple[str, ...]:
    others = [each for each in result["candidates"] if each["label"] != result["label"]]
    text = result["text"] and f'text "{result["text"]}"'
    guess = f'"{result["guess"]}"' if result.get("guess") and not text else "-"
    return (
        result["place"],
        result["expected"] or "-",
        result["label"] or text or f"rejected: {result['reason'].replace('_', ' ')}",
        f"{result['score']:.2f}",
        f"{others[0]['label']} {others[0]['score']:.2f}" if others else guess,
    )


def _print_sketches(pages: list[Result]) -> None:
    rows = [
        (
            page["place"],
            symbol["label"],
            f"{symbol['score']:.2f}",
            ",".join(map(str, symbol["strokes"])),
            " ".join(f"{edge:g}" for edge in symbol["bbox"]),
        )
        for page in pages
        for symbol in page["symbols"]
        if symbol["label"]
    ]
    print_table(("page", "symbol", "score", "strokes", "left top right bottom"), rows, right=[2])
    other = sum(len(symbol["strokes"]) for page in pages for symbol in page["symbols"] if not symbol["label"])
    remark(f"{counted(len(rows), 'symbol')}, and {counted(other, 'stroke')} of other ink")
