"""`teach`: one more example of a symbol, from a tablet, a recent result or a file."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import JsonOption
from ink2mqtt.cli.daemon import Daemon
from ink2mqtt.cli.ink_options import FILES_HELP, Selection, SymbolFlags, check_examples
from ink2mqtt.cli.terminal import counted, print_json, remark, say
from ink2mqtt.errors import UserError

if TYPE_CHECKING:
    from ink2mqtt.tools.client import LibraryClient

# More than a person draws of one symbol: a file this long was probably meant for `symbols import`.
MOST_FROM_FILES = 100


def teach(
    label: Annotated[str, typer.Argument(metavar="LABEL", help="The symbol's name.", show_default=False)],
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]", help=FILES_HELP)] = None,
    tablet: Annotated[str | None, typer.Option(metavar="NAME", help="Take what is drawn next on this tablet.")] = None,
    count: Annotated[int, typer.Option(min=1, metavar="N", help="With --tablet: how many drawings.")] = 1,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=3600, metavar="SECONDS", help="With --tablet: the wait for each.")
    ] = 60,
    result: Annotated[str | None, typer.Option(metavar="ID", help="Take a recent result's ink, to correct it.")] = None,
    *,
    flags: SymbolFlags,
    selection: Selection,
    as_json: JsonOption = False,
    daemon: Daemon,
) -> None:
    """Teach a symbol from a tablet, a recent result or a file."""
    if sum(map(bool, (files, tablet, result))) != 1:
        raise typer.BadParameter("give one source of ink: a FILE, --tablet or --result")
    if daemon.state_dir and not files:
        raise typer.BadParameter("--tablet and --result need a running daemon, so leave out --state-dir")
    request = {"label": label, **flags.given()}
    drawings = selection.read_ink(files) if files else []
    if len(drawings) > MOST_FROM_FILES:
        raise UserError(f"that is {len(drawings):,} drawings: choose with --only and --limit, or use `symbols import`")
    if drawings:
        # So that a bad drawing late in a file doesn't leave the earlier ones taught.
        check_examples(drawings)

    def show(answer: dict[str, Any]) -> None:
        if as_json:
            print_json(answer)
            return
        did = f"taught example {answer['example']}" if answer["added"] else f"already had example {answer['example']}"
        say(f"{answer['label']}: {did}, and has {counted(answer['examples'], 'example')} now")
        if answer["warning"]:
            remark(f"warning: {answer['warning']}")

    async def teach_all(library: "LibraryClient") -> None:
        if result:
            show(await library.request("teach", {**request, "result": result}))
        for drawing in drawings:
            show(await library.request("teach", {**request, "strokes": drawing.strokes}))
        for turn in range(1, count + 1) if tablet else ():
            remark(f"draw {label} on {tablet}" + (f" ({turn} of {count})" if count > 1 else ""))
            show(await _from_tablet(library, {**request, "tablet": tablet, "timeout_s": timeout}))

    daemon.use(teach_all)


async def _from_tablet(library: "LibraryClient", request: dict[str, Any]) -> dict[str, Any]:
    import asyncio

    try:
        return await library.request("teach", request)
    except asyncio.CancelledError:
        # After Ctrl-C, the next thing drawn on that tablet must not be swallowed as an example.
        with contextlib.suppress(UserError):
            await library.request("cancel_teach", {"tablet": request["tablet"]})
        raise
