"""`recognize`: what a library makes of the drawings in a file."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import JsonOption
from ink2mqtt.cli.daemon import Daemon, fetch_with_info
from ink2mqtt.cli.ink_options import FilesArgument, Selection
from ink2mqtt.cli.terminal import print_json, print_table, progress, remark

if TYPE_CHECKING:
    from ink2mqtt.formats import Drawing
    from ink2mqtt.tools.client import LibraryClient

# A request costs a few times what recognising does, and the daemon's time at that. With more drawings than this, it
# pays to fetch the library once.
MOST_REQUESTS = 200


def recognize(
    files: FilesArgument,
    tablet: Annotated[str | None, typer.Option(metavar="NAME", help="Use this tablet's set and size.")] = None,
    *,
    selection: Selection,
    as_json: JsonOption = False,
    daemon: Daemon,
) -> None:
    """Recognise each drawing of a file. It triggers no automation."""
    drawings = selection.read_ink(files)

    async def answer_all(library: "LibraryClient") -> list[dict[str, Any]]:
        answer = await _answerer(library, tablet, here=len(drawings) > MOST_REQUESTS and not daemon.state_dir)
        results = []
        with progress("recognising", len(drawings)) as advance:
            for drawing in drawings:
                with drawing.blamed():
                    results.append({"place": drawing.place, "expected": drawing.label, **await answer(drawing)})
                advance()
        return results

    results = daemon.use(answer_all, or_stopped=True)
    if as_json:
        for result in results:
            print_json(result)
        return
    print_table(("drawing", "labelled", "recognised", "score", "next best"), map(_row, results), right=[3])
    labelled = [result for result in results if result["expected"]]
    if len(labelled) > 1:
        right = sum(result["label"] == result["expected"] for result in labelled)
        remark(f"{right:,} of {len(labelled):,} were recognised as they are labelled ({right / len(labelled):.1%})")


async def _answerer(
    library: "LibraryClient", tablet: str | None, here: bool
) -> Callable[["Drawing"], Awaitable[dict[str, Any]]]:
    if not here:
        return lambda ink: library.request("recognize", {"strokes": ink.strokes, "size": ink.size, "tablet": tablet})
    import asyncio

    from ink2mqtt.protocol.results import as_recognition
    from ink2mqtt.settings.engine import stream_from

    stream = stream_from(*await fetch_with_info(library, tablet))()

    async def answer(ink: "Drawing") -> dict[str, Any]:
        # The connection needs its turn, and so does Ctrl-C.
        await asyncio.sleep(0)
        return dict(as_recognition(stream.recognizer.recognize(ink.strokes, size=stream.params.size or ink.size)))

    return answer


def _row(result: dict[str, Any]) -> tuple[str, ...]:
    others = [each for each in result["candidates"] if each["label"] != result["label"]]
    return (
        result["place"],
        result["expected"] or "-",
        result["label"] or f"rejected: {result['reason'].replace('_', ' ')}",
        f"{result['score']:.2f}",
        f"{others[0]['label']} {others[0]['score']:.2f}" if others else "-",
    )
