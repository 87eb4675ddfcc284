"""The command line: arguments in, a call, words out.

Every command's module is imported at every start, so they import what is heavy inside their functions.
"""

import io
import os
import sys
from typing import Annotated

import typer

from ink2mqtt.cli import (
    backup,
    bench,
    bridge,
    convert,
    evaluate,
    history,
    page,
    pair,
    recognize,
    record,
    replay,
    run,
    status,
    symbols,
    tablet,
    teach,
    watch,
)
from ink2mqtt.cli.common import Command, with_groups
from ink2mqtt.errors import UserError, printable

# In the order of the help: `run` is what a newcomer is looking for.
COMMANDS: dict[str, Command] = {
    "run": run.run,
    "check": run.check,
    "status": status.status,
    "backup": backup.backup,
    "bench": bench.bench,
    "bridge": bridge.bridge,
    "convert": convert.convert,
    "eval": evaluate.evaluate,
    "forget": tablet.forget,
    "history": history.history,
    "page": page.page,
    "pair": pair.pair,
    "recognize": recognize.recognize,
    "record": record.record,
    "replay": replay.replay,
    "restore": backup.restore,
    "tablet": tablet.tablet,
    "teach": teach.teach,
    "correct": teach.correct,
    "watch": watch.watch,
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ink2mqtt {version('ink2mqtt')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Draw a symbol on any tablet, and something happens."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    library = typer.Typer(no_args_is_help=True, help="List, show, change, import and export symbols.")
    app.add_typer(library, name="symbols")
    for parent, commands in ((app, COMMANDS), (library, symbols.COMMANDS)):
        for name, command in commands.items():
            parent.command(name)(with_groups(command))
    return app


def main() -> None:
    # The matrices are small: more threads would only spin. numpy reads these when it is first imported.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # A label that the terminal's encoding lacks must not turn a change that was made into a failure.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app()(prog_name="ink2mqtt")
    except (UserError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        print("error:", "\n".join(map(printable, (named or str(error)).split("\n"))), file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, UserError) else 1)
