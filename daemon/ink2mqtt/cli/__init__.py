"""The command line. Each module here that has a `register(app)` adds its commands.

All of them are imported at every start, so they import what is heavy inside their functions.
"""

import importlib
import os
import pkgutil
import sys
from typing import Annotated

import typer

from ink2mqtt.errors import UserError, printable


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
    # `run` is what a newcomer is looking for, so it comes first in the help.
    for name in sorted((module.name for module in pkgutil.iter_modules(__path__)), key=lambda name: name != "run"):
        if register := getattr(importlib.import_module(f"{__name__}.{name}"), "register", None):
            register(app)
    return app


def main() -> None:
    # The matrices are small: more threads would only spin. numpy reads these when it is first imported.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    try:
        build_app()(prog_name="ink2mqtt")
    except (UserError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        print("error:", "\n".join(map(printable, (named or str(error)).split("\n"))), file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, UserError) else 1)
