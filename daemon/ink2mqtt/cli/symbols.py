"""`symbols`: look at and change the library of a running daemon or, with --state-dir, of a stopped one."""

from typing import Annotated, Any, Literal

import typer

from ink2mqtt.cli.common import Command, JsonOption, YesOption
from ink2mqtt.cli.daemon import Daemon, Editor
from ink2mqtt.cli.ink_options import NothingOption, SymbolFlags, describe_tablet
from ink2mqtt.cli.symbol_files import export, import_, show
from ink2mqtt.cli.teach import confusions
from ink2mqtt.cli.terminal import confirm, counted, print_json, print_table, say

Label = Annotated[str, typer.Argument(metavar="LABEL", show_default=False)]


def list_(as_json: JsonOption = False, *, daemon: Daemon) -> None:
    """List the symbols, packs and sets, and what tablets have been told."""
    listing = daemon.use(lambda library: library.request("list", {}))
    if as_json:
        print_json(listing)
        return
    rows = [
        (
            symbol["label"],
            "on" if symbol["enabled"] else "off",
            ("off" if symbol["label"] in listing["builtin_off"] else "on") if symbol["builtin"] else "-",
            symbol["examples"],
            symbol["rotation"],
            symbol["direction"],
            "default" if symbol["strictness"] is None else symbol["strictness"],
            "yes" if symbol["eager"] else "no",
        )
        for symbol in listing["symbols"]
    ]
    print_table(
        ("symbol", "state", "built-in", "taught", "rotation", "direction", "strictness", "eager"), rows, right=[3]
    )
    print()
    say("packs: " + ", ".join(f"{pack['name']} {'on' if pack['enabled'] else 'off'}" for pack in listing["packs"]))
    if listing["counter_examples"]:
        say(f"{counted(listing['counter_examples'], 'counter-example')}: see `symbols show --nothing`")
    if sets := listing["sets"]:
        print()
        print_table(("set", "symbols"), [(name, ", ".join(labels)) for name, labels in sets.items()])
    given, options = listing["tablets"], listing["tablet_options"]
    if tablets := sorted(given.keys() | options):
        print()
        of_tablets = [(name, given.get(name, "-"), describe_tablet(options.get(name, {}))) for name in tablets]
        print_table(("tablet", "set", "options"), of_tablets)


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
    nothing: NothingOption = False,
    yes: YesOption = False,
    *,
    editor: Editor,
) -> None:
    """Delete a symbol with its examples, or one example. A built-in symbol is switched off."""
    if (label is not None) + (example is not None) + nothing != 1:
        raise typer.BadParameter("give either a LABEL or --example or --nothing")
    target: dict[str, Any] = (
        {"nothing": True} if nothing else {"example": example} if label is None else {"label": label}
    )
    what = "all counter-examples" if nothing else f"example {example}" if label is None else label
    if example is None:
        confirm(f"Delete {what}?" if nothing else f"Delete {label} and all its examples?", yes)
    editor.change(
        "delete",
        target,
        lambda done: (
            f"deleted {what}"
            + (f", also from the set {', '.join(done['sets'])}" if done["sets"] else "")
            + ("; `symbols undo` takes that back" if done["undo"] else "")
        ),
    )


def undo(editor: Editor) -> None:
    """Take back the last deletion or merge. The last twenty are kept for a day."""
    editor.change(
        "undo",
        {},
        lambda done: f"restored {done['label'] or 'counter-examples'}: {counted(done['restored'], 'example')}",
    )


def configure(label: Label, flags: SymbolFlags, editor: Editor) -> None:
    """Set a symbol's rotation, direction, strictness or eagerness."""
    options = flags.given()
    if not options:
        raise typer.BadParameter("give --rotation, --direction, --strictness or --eager")
    done = ", ".join(f"{name} {'default' if value is None else str(value).lower()}" for name, value in options.items())
    editor.change("configure", {"label": label, **options}, f"{label}: {done}")


def _switch(enabled: bool) -> Command:
    state = "on" if enabled else "off"

    def command(
        labels: Annotated[
            list[str] | None, typer.Argument(metavar="[LABEL...]", help="Default: all built-in shapes.")
        ] = None,
        builtin: Annotated[
            bool, typer.Option("--builtin", help="Only their built-in shapes, not what you taught.")
        ] = False,
        *,
        editor: Editor,
    ) -> None:
        if labels and not builtin:
            editor.change("enable", {"enabled": enabled, "labels": labels}, f"switched {state} {', '.join(labels)}")
        else:
            done = f"switched {state} the built-in shapes of {', '.join(labels or ['all symbols'])}"
            editor.change("builtin", {"enabled": enabled, "labels": labels or None}, done)

    command.__doc__ = f"Switch symbols {state}. One that is off never fires."
    return command


def pack(
    name: Annotated[Literal["gestures", "digits", "letters", "words", "shapes"], typer.Argument(case_sensitive=False)],
    state: Annotated[Literal["on", "off"], typer.Argument(case_sensitive=False)],
    editor: Editor,
) -> None:
    """Switch a pack of built-in symbols on or off, for all tablets that have no set."""
    editor.change("pack", {"name": name, "enabled": state == "on"}, f"the pack {name} is {state}")


def words(
    given: Annotated[list[str] | None, typer.Argument(metavar="[WORD...]", show_default=False)] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Favour these no longer.")] = False,
    *,
    editor: Editor,
) -> None:
    """List or add the words and names that the pack `words` favours. A correction adds its own."""
    editor.change(
        "words",
        {"remove" if remove else "add": given or []},
        lambda done: f"favoured: {', '.join(done['words']) or 'none'}",
    )


def set_(
    name: Annotated[str, typer.Argument(metavar="SET", show_default=False)],
    labels: Annotated[list[str] | None, typer.Argument(metavar="[LABEL...]", show_default=False)] = None,
    add: Annotated[bool, typer.Option("--add", help="Add these to the set.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take these out of the set.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Delete the set.")] = False,
    *,
    editor: Editor,
) -> None:
    """Define a named set of symbols, which `assign` gives to tablets. pack:digits stands for that whole pack."""
    if delete == bool(labels) or add + remove + delete > 1:
        raise typer.BadParameter("give either the set's symbols, perhaps with --add or --remove, or --delete")
    editor.change(
        "set",
        {"name": name, "add" if add else "remove" if remove else "labels": labels or None},
        lambda done: f"deleted the set {name}" if delete else f"set {name}: {', '.join(done['labels'])}",
    )


def assign(
    tablet: Annotated[str, typer.Argument(metavar="TABLET", show_default=False)],
    name: Annotated[
        str | None, typer.Argument(metavar="[SET]", help="'no symbols' locks it. Default: all symbols.")
    ] = None,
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
    "undo": undo,
    "configure": configure,
    "confusions": confusions,
    "enable": _switch(True),
    "disable": _switch(False),
    "pack": pack,
    "words": words,
    "set": set_,
    "assign": assign,
    "import": import_,
    "export": export,
}
