"""`symbols`: look at and change the library of a running daemon or, with --state-dir, of a stopped one."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer

from ink2mqtt.cli.common import Command, JsonOption, YesOption
from ink2mqtt.cli.daemon import Daemon
from ink2mqtt.cli.ink_options import SymbolFlags
from ink2mqtt.cli.symbol_files import export, import_, show
from ink2mqtt.cli.terminal import confirm, print_json, print_table, remark, say

Label = Annotated[str, typer.Argument(metavar="LABEL", show_default=False)]
Builtins = Annotated[
    list[str] | None, typer.Argument(metavar="[LABEL...]", help="Built-in symbols. Default: all of them.")
]


@dataclass(kw_only=True)
class Editor:
    as_json: JsonOption = False
    daemon: Daemon

    def change(self, op: str, payload: dict[str, Any], done: str) -> None:
        answer = self.daemon.use(lambda library: library.request(op, payload))
        if self.as_json:
            print_json(answer)
        else:
            say(done)
            if answer.get("warning"):
                remark(f"warning: {answer['warning']}")


def list_(as_json: JsonOption = False, *, daemon: Daemon) -> None:
    """List the symbols, the sets, and the tablets that have a set."""
    listing = daemon.use(lambda library: library.request("list", {}))
    if as_json:
        print_json(listing)
        return
    rows = [
        (
            symbol["label"],
            ("off" if symbol["label"] in listing["builtin_off"] else "on") if symbol["builtin"] else "-",
            symbol["examples"],
            symbol["rotation"],
            symbol["direction"],
            "default" if symbol["strictness"] is None else symbol["strictness"],
        )
        for symbol in listing["symbols"]
    ]
    print_table(("symbol", "built-in", "taught", "rotation", "direction", "strictness"), rows, right=[2])
    if sets := listing["sets"]:
        users = {name: [tablet for tablet, its in listing["tablets"].items() if its == name] for name in sets}
        rows_of_sets = [(name, ", ".join(users[name]) or "-", ", ".join(labels)) for name, labels in sets.items()]
        print()
        print_table(("set", "tablets", "symbols"), rows_of_sets)


def rename(
    label: Label,
    to: Annotated[str, typer.Argument(metavar="NEW_LABEL", show_default=False)],
    merge: Annotated[bool, typer.Option("--merge", help="If that symbol exists, add the examples to it.")] = False,
    *,
    editor: Editor,
) -> None:
    """Rename a symbol. Automations see the new label from then on."""
    editor.change("rename", {"label": label, "to": to, "merge": merge}, f"{label} is now {to}")


def delete(
    label: Annotated[str | None, typer.Argument(metavar="[LABEL]", show_default=False)] = None,
    example: Annotated[
        int | None, typer.Option(min=0, max=2**63 - 1, metavar="ID", help="Delete one example; `show` gives the ids.")
    ] = None,
    yes: YesOption = False,
    *,
    editor: Editor,
) -> None:
    """Delete a symbol with its examples, or one example. A built-in symbol is switched off."""
    if (label is None) == (example is None):
        raise typer.BadParameter("give either a LABEL or --example")
    if label is None:
        editor.change("delete", {"example": example}, f"deleted example {example}")
    else:
        confirm(f"Delete {label} and all its examples?", yes)
        editor.change("delete", {"label": label}, f"deleted {label}")


def configure(label: Label, flags: SymbolFlags, editor: Editor) -> None:
    """Set a symbol's rotation, direction or strictness."""
    options = flags.given()
    if not options:
        raise typer.BadParameter("give --rotation, --direction or --strictness")
    done = ", ".join(f"{name} {'default' if value is None else value}" for name, value in options.items())
    editor.change("configure", {"label": label, **options}, f"{label}: {done}")


def _switch(enabled: bool) -> Command:
    state = "on" if enabled else "off"

    def command(labels: Builtins = None, *, editor: Editor) -> None:
        payload = {"enabled": enabled, **({"labels": labels} if labels else {})}
        done = f"switched {state} {', '.join(labels or ['all built-in symbols'])}"
        editor.change("builtin", payload, done)

    command.__doc__ = f"Switch built-in symbols {state}."
    return command


def set_(
    name: Annotated[str, typer.Argument(metavar="SET", show_default=False)],
    labels: Annotated[list[str] | None, typer.Argument(metavar="[LABEL...]", show_default=False)] = None,
    remove: Annotated[bool, typer.Option("--delete", help="Delete the set.")] = False,
    *,
    editor: Editor,
) -> None:
    """Define a named set of symbols, which `assign` gives to tablets."""
    if remove == bool(labels):
        raise typer.BadParameter("give either the set's symbols or --delete")
    done = f"set {name}: {', '.join(labels)}" if labels else f"deleted the set {name}"
    editor.change("set", {"name": name, "labels": labels or None}, done)


def assign(
    tablet: Annotated[str, typer.Argument(metavar="TABLET", show_default=False)],
    name: Annotated[str | None, typer.Argument(metavar="[SET]", help="Default: none, so all symbols.")] = None,
    *,
    editor: Editor,
) -> None:
    """Have a tablet listen for one set of symbols only."""
    done = f"{tablet} listens for the set {name}" if name else f"{tablet} has no set assigned"
    editor.change("assign", {"tablet": tablet, "set": name}, done)


COMMANDS: dict[str, Command] = {
    "list": list_,
    "show": show,
    "rename": rename,
    "delete": delete,
    "configure": configure,
    "enable": _switch(True),
    "disable": _switch(False),
    "set": set_,
    "assign": assign,
    "import": import_,
    "export": export,
}
