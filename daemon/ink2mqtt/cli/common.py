"""The options that commands share, and how they get their settings and an event loop."""

import functools
import inspect
import sys
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    from ink2mqtt.settings.model import Settings

T = TypeVar("T")
Command = Callable[..., Any]

BrokerOption = Annotated[
    str | None, typer.Option(metavar="URL", help="mqtt://HOST:PORT, or mqtts, ws or wss. Default: the embedded broker.")
]
ConfigOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Settings in TOML. Default: $INK2MQTT_CONFIG.")]
StateDirOption = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that holds a daemon's library.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")]


def output_option(purpose: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=purpose)


@dataclass
class Broker:
    broker: BrokerOption = None
    config: ConfigOption = None

    def settings(self, **flags: Any) -> "Settings":
        from ink2mqtt.settings.sources import load_settings

        return load_settings(self.config, broker={"url": self.broker}, **flags)


def _is_group(parameter: inspect.Parameter) -> bool:
    return is_dataclass(parameter.annotation)


def with_groups(command: Command) -> Command:
    """For typer, which has no groups of options: a parameter whose type is a dataclass stands for all its fields."""
    declared = inspect.signature(command).parameters
    groups = {name: with_groups(each.annotation) for name, each in declared.items() if _is_group(each)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command, assigned=("__name__", "__doc__"), updated=())
    def call(**given: Any) -> Any:
        built = {name: group(**{field: given.pop(field) for field in fields[name]}) for name, group in groups.items()}
        return command(**given, **built)

    flat = [field for name, each in declared.items() for field in fields.get(name, {name: each}).values()]
    call.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])  # type: ignore[attr-defined]
    return call


def run_async(main: Coroutine[Any, Any, T]) -> T:
    if sys.platform == "win32":
        import asyncio

        # paho needs add_reader, which the default loop on Windows lacks.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(main)
    import uvloop

    return uvloop.run(main)
