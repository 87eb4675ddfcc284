"""`ink2mqtt run` and `ink2mqtt check`."""

import json
import shlex
import shutil
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ink2mqtt.cli.common import run_async
from ink2mqtt.cli.daemon import Daemon
from ink2mqtt.cli.terminal import remark

if TYPE_CHECKING:
    from ink2mqtt.settings.model import Settings

_CHECK_MARK = '{"type":"up","points":[[0,60],[30,100],[100,0]]}'


def run(
    daemon: Daemon,
    embedded_port: Annotated[int | None, typer.Option(metavar="PORT", help="Of the embedded broker: 1883.")] = None,
    pad: Annotated[bool | None, typer.Option("--pad/--no-pad", help="Serve the drawing pad. Default: yes.")] = None,
    pad_host: Annotated[str | None, typer.Option(metavar="HOST", help="0.0.0.0 lets phones reach the pad.")] = None,
    pad_port: Annotated[int | None, typer.Option(metavar="PORT", help="Of the pad: 8765.")] = None,
    log_level: Annotated[str | None, typer.Option(metavar="LEVEL", help="debug, info, warning or error.")] = None,
) -> None:
    """Recognise what tablets draw, and publish it."""
    # Until the event loop takes over, there is nothing to finish.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    from ink2mqtt import app
    from ink2mqtt.system import logs

    pad_flags = {"enabled": pad, "host": pad_host, "port": pad_port}
    settings = daemon.settings(embedded={"port": embedded_port}, pad=pad_flags, log_level=log_level)
    logs.configure(settings.log_level)
    run_async(app.run(settings, lambda: _greet(settings)))


def _greet(settings: "Settings") -> None:
    if not settings.uses_embedded:
        return
    port, base = settings.embedded.port, settings.base_topic
    broker, port_option = ("", "") if port == 1883 else (f" --broker {settings.broker.address}", f" -p {port}")
    # `make run` starts it from an environment that is not on the PATH.
    beside_python = Path(sys.executable).with_name("ink2mqtt")
    command = "ink2mqtt" if shutil.which("ink2mqtt") or not beside_python.exists() else shlex.quote(str(beside_python))
    print(
        f"\nNo broker was named, so one is running at {settings.broker.address}, for this machine only.\n"
        f"To see results, in another terminal:\n\n    {command} watch{broker}\n\n"
        "To draw a check mark without a tablet:\n\n"
        f"    mosquitto_pub -h 127.0.0.1{port_option} -t {shlex.quote(f'{base}/demo/pen')} -m '{_CHECK_MARK}'\n",
        flush=True,
    )


def check(
    daemon: Daemon,
    schema: Annotated[bool, typer.Option("--schema", help="Print the settings' JSON Schema instead.")] = False,
) -> None:
    """Check the settings, and the password and certificate files that they name."""
    from ink2mqtt import app
    from ink2mqtt.settings.model import Settings

    if schema:
        print(json.dumps(Settings.model_json_schema(), indent=2))
        return
    settings = daemon.settings()
    app.check(settings)
    print("The settings are valid.")
    for warning in app.warnings(settings):
        remark(f"warning: {warning}")
    print(f"broker: {settings.broker.address}{' (embedded)' if settings.uses_embedded else ''}")
    print(f"worker: {settings.cluster.worker}" if settings.cluster.worker else f"state:  {settings.state_dir}")
