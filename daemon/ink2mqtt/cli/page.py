"""`ink2mqtt page`."""

import base64
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from ink2mqtt.cli.common import JsonOption, YesOption, output_option
from ink2mqtt.cli.daemon import Daemon
from ink2mqtt.cli.terminal import confirm, counted, print_json, print_table, remark, say
from ink2mqtt.protocol.pages import ExportName

_BY_SUFFIX: dict[str, ExportName] = {
    ".mmd": "mermaid",
    ".mermaid": "mermaid",
    ".excalidraw": "excalidraw",
    ".drawio": "drawio",
    ".svg": "svg",
    ".png": "png",
}
EXPORTS = ".mmd (Mermaid), .excalidraw, .drawio, .svg or .png"


def page(
    tablet: Annotated[str, typer.Argument(metavar="TABLET", show_default=False)],
    number: Annotated[int | None, typer.Option("--page", metavar="N", help="Default: the one that it shows.")] = None,
    output: Annotated[Path | None, output_option(f"Export it as {EXPORTS}. With -, print it as Mermaid.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the tablet's pages.")] = False,
    new: Annotated[bool, typer.Option("--new", help="Begin a new page, and keep this one.")] = False,
    show: Annotated[bool, typer.Option("--open", help="Have the tablet show the --page again.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Delete the --page.")] = False,
    yes: YesOption = False,
    as_json: JsonOption = False,
    *,
    daemon: Daemon,
) -> None:
    """Show the diagram on a sketch's page, export it, or turn to another page."""
    if sum(map(bool, (output, listing, new, show, delete))) > 1:
        raise typer.BadParameter("give only one of --output, --list, --new, --open and --delete")
    if (show or delete) and number is None:
        raise typer.BadParameter("give --page, with a number from --list")
    if (new or listing) and number is not None:
        raise typer.BadParameter("--page goes with neither --new nor --list")
    if delete:
        confirm(f"Delete page {number} of {tablet}?", yes)
    op = "pages" if listing else "new_page" if new else "open_page" if show else "delete_page" if delete else "page"
    asked = {"tablet": tablet, "page": number, "format": output and export_name(output)}
    answer = daemon.use(lambda library: library.request(op, {key: v for key, v in asked.items() if v is not None}))
    if op == "page" and answer["page"] is None:
        raise typer.BadParameter(f"{tablet} has no page: nothing was drawn on it in sketch mode", param_hint="TABLET")
    if output:
        save(output, base64.b64decode(answer["data"]) if answer["format"] == "png" else answer["data"].encode())
    elif as_json:
        print_json(answer)
    elif listing:
        rows = [
            (e["page"], f"{datetime.fromtimestamp(e['changed']):%Y-%m-%d %H:%M}", e["strokes"]) for e in answer["pages"]
        ]
        print_table(("page", "changed", "strokes"), rows, right=[0, 2])
    elif op == "page":
        _print_diagram(answer)
    else:
        say(f"deleted page {number}" if delete else f"{tablet} shows page {answer['page']}")


def export_name(output: Path) -> ExportName:
    if (name := "mermaid" if str(output) == "-" else _BY_SUFFIX.get(output.suffix.lower())) is None:
        raise typer.BadParameter(f"the name must end in {EXPORTS}", param_hint="--output")
    return name


def save(output: Path, data: bytes) -> None:
    from ink2mqtt.formats.writing import write_bytes

    if str(output) == "-":
        sys.stdout.buffer.write(data)
    else:
        write_bytes(output, data)
        remark(f"wrote {output}")


def _print_diagram(diagram: dict[str, Any]) -> None:
    def text(part: dict[str, Any]) -> str:
        return (part["text"] or "").replace("\n", " ") or ("(unread)" if part["writing"] else "-")

    def leads(place: int) -> str:
        edges = [edge for edge in diagram["edges"] if edge["source"] == place and edge["target"] is not None]
        return ", ".join(f"{e['target']} ({text(e)})" if e["text"] else str(e["target"]) for e in edges) or "-"

    rows = [(place, node["label"], text(node), leads(place)) for place, node in enumerate(diagram["nodes"])]
    print_table(("node", "shape", "text", "leads to"), rows, right=[0])
    remark(f"page {diagram['page']} has {counted(len(rows), 'node')} and {counted(len(diagram['edges']), 'edge')}")
