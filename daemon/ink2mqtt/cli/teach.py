"""`teach`: one more example, from a tablet, a recent result or a file. `confusions` asks before it is saved."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import Broker, JsonOption
from ink2mqtt.cli.daemon import Daemon, Editor
from ink2mqtt.cli.ink_options import FILES_HELP, NothingOption, ResultOption, Selection, SymbolFlags
from ink2mqtt.cli.terminal import counted, print_json, print_table, remark, say
from ink2mqtt.errors import UserError

if TYPE_CHECKING:
    from ink2mqtt.formats import Drawing
    from ink2mqtt.tools.client import LibraryClient

# More than a person draws of one symbol: a file this long was probably meant for `symbols import`.
MOST_FROM_FILES = 100


def teach(
    label: Annotated[
        str | None, typer.Argument(metavar="LABEL", help="The symbol's name; none with --nothing.")
    ] = None,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]", help=FILES_HELP)] = None,
    tablet: Annotated[str | None, typer.Option(metavar="NAME", help="Take what is drawn next on this tablet.")] = None,
    count: Annotated[int, typer.Option(min=1, metavar="N", help="With --tablet: how many drawings.")] = 1,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=3600, metavar="SECONDS", help="With --tablet: the wait for each.")
    ] = 60,
    result: ResultOption = None,
    nothing: NothingOption = False,
    *,
    flags: SymbolFlags,
    selection: Selection,
    as_json: JsonOption = False,
    daemon: Daemon,
) -> None:
    """Teach a symbol from a tablet, a recent result or a file, or teach that some ink is nothing."""
    if nothing and label is not None:
        files = [Path(label), *(files or ())]
        label = None
    if not nothing and label is None:
        raise typer.BadParameter("give the symbol's LABEL, or --nothing")
    if sum(map(bool, (files, tablet, result))) != 1:
        raise typer.BadParameter("give one source of ink: a FILE, --tablet or --result")
    if daemon.state_dir and not files:
        raise typer.BadParameter("--tablet and --result need a running daemon, so leave out --state-dir")
    request = {**({"nothing": True} if nothing else {"label": label}), **flags.given()}
    drawings = _read(files, selection)

    def show(answer: dict[str, Any]) -> None:
        if as_json:
            print_json(answer)
            return
        did = "taught" if answer["added"] else "already had"
        noun = "counter-example" if nothing else "example"
        has = counted(answer["examples"], noun)
        say(f"{answer['label'] or 'nothing'}: {did} {noun} {answer['example']}, and has {has} now")
        if answer["warning"]:
            remark(f"warning: {answer['warning']}")

    async def teach_all(library: "LibraryClient") -> None:
        if result:
            show(await library.request("teach", {**request, "result": result}))
        if drawings:
            # So that a bad drawing late in a file doesn't leave the earlier ones taught.
            await _confusions(library, {"label": label}, drawings)
        for drawing in drawings:
            show(await library.request("teach", {**request, "strokes": drawing.strokes, "size": drawing.size}))
        for turn in range(1, count + 1) if tablet else ():
            remark(
                f"draw {label or 'what is to be ignored'} on {tablet}" + (f" ({turn} of {count})" if count > 1 else "")
            )
            show(await _from_tablet(library, {**request, "tablet": tablet, "timeout_s": timeout}))

    daemon.use(teach_all)


def correct(
    result: Annotated[str, typer.Argument(metavar="ID", help="From `watch` or `history`.", show_default=False)],
    text: Annotated[str, typer.Argument(metavar="TEXT", show_default=False)],
    as_json: JsonOption = False,
    *,
    broker: Broker,
) -> None:
    """Say what a number or a word was, so that it is read next time."""
    editor = Editor(as_json=as_json, daemon=Daemon(broker.broker, None, broker.config))
    editor.change("correct", {"result": result, "text": text}, f"learnt {text}")


def confusions(
    label: Annotated[str, typer.Argument(metavar="LABEL", help="With ink, it may be a new one.", show_default=False)],
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]", help="Default: its examples.")] = None,
    result: ResultOption = None,
    *,
    flags: SymbolFlags,
    selection: Selection,
    as_json: JsonOption = False,
    daemon: Daemon,
) -> None:
    """Say which symbols this one is confused with, or would be with this ink and these options. Nothing is saved."""
    request = {"label": label, **flags.given(), "result": result}
    drawings = _read(files, selection)
    answer = daemon.use(lambda library: _confusions(library, request, drawings))
    if as_json:
        print_json(answer)
    elif rows := [(each["label"], f"{each['score']:.2f}") for each in answer["confused_with"]]:
        print_table(("confused with", "score"), rows, right=[1])
    else:
        say(f"{answer['label']} is confused with no other symbol")


def _read(files: list[Path] | None, selection: Selection) -> list["Drawing"]:
    drawings = selection.read_ink(files) if files else []
    if len(drawings) > MOST_FROM_FILES:
        raise UserError(f"that is {len(drawings):,} drawings: choose with --only and --limit, or use `symbols import`")
    return drawings


async def _confusions(library: "LibraryClient", request: dict[str, Any], drawings: list["Drawing"]) -> dict[str, Any]:
    """A drawing that is refused is named by its place in its file."""
    if drawings:
        size = drawings[0].size if all(each.size == drawings[0].size for each in drawings) else None
        request = {**request, "drawings": [each.strokes for each in drawings], "size": size}
    try:
        return await library.request("confusions", request)
    except UserError as error:
        if drawings and isinstance(index := error.data.get("drawing"), int):
            raise UserError(f"{drawings[index].place}: {str(error).removeprefix(f'drawing {index + 1}: ')}") from None
        raise


async def _from_tablet(library: "LibraryClient", request: dict[str, Any]) -> dict[str, Any]:
    import asyncio

    try:
        return await library.request("teach", request)
    except asyncio.CancelledError:
        # After Ctrl-C, the next thing drawn on that tablet must not be swallowed as an example.
        with contextlib.suppress(UserError):
            await library.request("cancel_teach", {"tablet": request["tablet"]})
        raise
