"""`recognize`: what a library makes of the drawings in a file."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import BrokerOption, ConfigOption, JsonOption, StateDirOption, load, run_async
from ink2mqtt.cli.ink_options import FilesArgument, LimitOption, OnlyOption, library_at, read_ink
from ink2mqtt.cli.symbol_files import fetch
from ink2mqtt.cli.terminal import print_json, print_table, progress, remark
from ink2mqtt.errors import UserError

if TYPE_CHECKING:
    from ink2mqtt.formats import Drawing
    from ink2mqtt.tools.client import LibraryClient

# A request costs a few times what recognising does, and the daemon's time at that. With more drawings than this, it
# pays to fetch the library once.
MOST_REQUESTS = 200


def register(app: typer.Typer) -> None:
    app.command()(recognize)


def recognize(
    files: FilesArgument,
    tablet: Annotated[str | None, typer.Option(metavar="NAME", help="Use this tablet's set and size.")] = None,
    only: OnlyOption = None,
    limit: LimitOption = None,
    as_json: JsonOption = False,
    broker: BrokerOption = None,
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
) -> None:
    """Recognise each drawing of a file. It triggers no automation."""
    drawings = read_ink(files, only, limit)

    async def main() -> list[dict[str, Any]]:
        async with _library(config, broker, state_dir) as library:
            answer = await _answerer(library, tablet, here=len(drawings) > MOST_REQUESTS and not state_dir)
            results = []
            with progress("recognising", len(drawings)) as advance:
                for drawing in drawings:
                    try:
                        results.append({"place": drawing.place, "expected": drawing.label, **await answer(drawing)})
                    except UserError as error:
                        raise UserError(f"{drawing.place}: {error}") from None
                    advance()
            return results

    results = run_async(main())
    if as_json:
        for result in results:
            print_json(result)
        return
    print_table(("drawing", "labelled", "recognised", "score", "next best"), map(_row, results), right=[3])
    labelled = [result for result in results if result["expected"]]
    if len(labelled) > 1:
        right = sum(result["label"] == result["expected"] for result in labelled)
        remark(f"{right:,} of {len(labelled):,} were recognised as they are labelled ({right / len(labelled):.1%})")


@contextlib.asynccontextmanager
async def _library(config: Path | None, broker: str | None, state_dir: Path | None) -> AsyncIterator["LibraryClient"]:
    """Someone who has named no broker and started no daemon gets the answers that `ink2mqtt run` would give."""
    from ink2mqtt.mqtt import BrokerError

    async with contextlib.AsyncExitStack() as stack:
        try:
            library = await stack.enter_async_context(library_at(config, broker, state_dir))
        except BrokerError:
            settings = load(config, broker)
            if not settings.uses_embedded:
                raise
            remark(f"no daemon is running, so this uses the library in {settings.state_dir}")
            library = await stack.enter_async_context(library_at(config, None, settings.state_dir))
        yield library


async def _answerer(
    library: "LibraryClient", tablet: str | None, here: bool
) -> Callable[["Drawing"], Awaitable[dict[str, Any]]]:
    if not here:
        return lambda ink: library.request("recognize", {"strokes": ink.strokes, "size": ink.size, "tablet": tablet})
    import asyncio

    from ink2mqtt.protocol.results import describe
    from ink2mqtt.settings.engine import stream_from
    from inkmatch import InkError

    stream = stream_from(await fetch(library), await library.request("info", {"tablet": tablet}))()

    async def answer(ink: "Drawing") -> dict[str, Any]:
        # The connection needs its turn, and so does Ctrl-C.
        await asyncio.sleep(0)
        try:
            return describe(stream.recognizer.recognize(ink.strokes, size=stream.params.size or ink.size))
        except InkError as error:
            raise UserError(str(error)) from None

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
