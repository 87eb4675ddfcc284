"""The options that commands share, and how they get their settings and an event loop."""

import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    from ink2mqtt.settings.model import Settings

T = TypeVar("T")

BrokerOption = Annotated[
    str | None,
    typer.Option(
        "--broker", metavar="URL", help="mqtt://HOST:PORT, or mqtts, ws or wss. Default: the embedded broker."
    ),
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Settings in TOML. Default: $INK2MQTT_CONFIG.")
]
StateDirOption = Annotated[
    Path | None, typer.Option("--state-dir", metavar="DIR", help="The folder that holds a daemon's library.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def load(
    config: Path | None = None, broker: str | None = None, state_dir: Path | None = None, **flags: Any
) -> "Settings":
    from ink2mqtt.settings.sources import load_settings

    return load_settings(config, broker={"url": broker}, state_dir=state_dir, **flags)


def run_async(main: Coroutine[Any, Any, T]) -> T:
    if sys.platform == "win32":
        import asyncio

        # paho needs add_reader, which the default loop on Windows lacks.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(main)
    import uvloop

    return uvloop.run(main)
