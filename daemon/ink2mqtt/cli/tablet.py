"""`tablet` and `forget`: what the daemon knows of one tablet."""

from typing import Annotated, Any

import typer

from ink2mqtt.cli.common import Broker, JsonOption
from ink2mqtt.cli.daemon import Daemon, Editor
from ink2mqtt.cli.ink_options import EagerOption, ExpectOption, ModeOption, describe_tablet, expected
from ink2mqtt.cli.terminal import print_json, say

Name = Annotated[str, typer.Argument(metavar="TABLET", show_default=False)]


def tablet(
    name: Name,
    mode: ModeOption = None,
    eager: EagerOption = None,
    expect: ExpectOption = None,
    reset: Annotated[bool, typer.Option("--reset", help="Undo what was set before.")] = False,
    *,
    editor: Editor,
) -> None:
    """Show what a tablet listens for, or set its mode, eagerness or expected text."""
    given = {key: value for key, value in (("mode", mode), ("eager", eager)) if value is not None}
    options: dict[str, Any] = given | expected(expect)
    if options or reset:
        options = dict.fromkeys(("mode", "eager", "expect") if reset else ()) | options
        editor.change("configure_tablet", {"tablet": name, **options}, lambda now: f"{name}: {describe_tablet(now)}")
        return
    info = editor.daemon.use(lambda library: library.request("info", {"tablet": name}))
    if editor.as_json:
        print_json(info)
    else:
        say(f"{name}: {describe_tablet(info['tablet'])}" + (f", set {info['set']}" if info["set"] else ""))
        say(f"listens for: {', '.join(info['labels']) or 'nothing'}")


def forget(name: Name, as_json: JsonOption = False, *, broker: Broker) -> None:
    """Erase a tablet's history, set and options, what was learnt of it, and its Home Assistant device."""
    editor = Editor(as_json=as_json, daemon=Daemon(broker.broker, None, broker.config))
    editor.change("forget", {"tablet": name}, f"forgot {name}")
