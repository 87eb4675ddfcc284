"""`ink2mqtt watch`."""

import contextlib
import time
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import Broker, JsonOption, run_async
from ink2mqtt.cli.terminal import remark
from ink2mqtt.errors import UserError, printable

if TYPE_CHECKING:
    from ink2mqtt.settings.model import Settings

_COLOURS = {"symbol": "green", "text": "green", "rejected": "yellow", "error": "red"}


def watch(
    tablet: Annotated[str | None, typer.Option(metavar="NAME", help="Only this tablet.")] = None,
    count: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after this many results.")] = None,
    as_json: JsonOption = False,
    *,
    broker: Broker,
) -> None:
    """Print symbols, text, rejections and errors as they come."""
    from ink2mqtt.protocol.topics import check_tablet

    with contextlib.suppress(KeyboardInterrupt):
        run_async(_watch(broker.settings(), "+" if tablet is None else check_tablet(tablet), count, as_json))


async def _watch(settings: "Settings", tablet: str, count: int | None, as_json: bool) -> None:
    import asyncio

    from ink2mqtt.mqtt import Connection, connect, stay_connected
    from ink2mqtt.protocol import wire
    from ink2mqtt.protocol.topics import Topics

    topics, results, enough = Topics(settings.base_topic), 0, asyncio.Event()

    def hear(topic: str, payload: bytes, retained: bool) -> None:
        nonlocal results
        kind = topic.rpartition("/")[2]
        # Anyone may publish anything here.
        with contextlib.suppress(UserError, LookupError, TypeError, ValueError):
            message = wire.decode(payload)
            if topic == topics.state:
                remark(f"the daemon is {message['state']}")
            elif not retained and not enough.is_set():
                try:
                    typer.echo(wire.encode(message).decode() if as_json else _line(kind, message))
                except BrokenPipeError:
                    enough.set()
                results += kind != "error"
        if results == count:
            enough.set()

    async def session(connection: Connection) -> None:
        await connection.subscribe(*(of(tablet) for of in (topics.symbol, topics.text, topics.rejected, topics.error)))
        remark(f"watching {settings.base_topic}/{tablet} at {connection.address}")
        await connection.subscribe(topics.state)
        await connection.wait(enough.wait(), None)

    await stay_connected(partial(connect, settings.broker, hear, role="watch"), session, remark, (UserError,))


def _line(kind: str, message: dict[str, Any]) -> str:
    if kind == "error":
        what, details = "error:", [message["error"]]
    elif kind == "rejected":
        what, details = f"rejected: {message['reason']}", [_closest(message), *_identity(message)]
    else:
        what = message["label"] if kind == "symbol" else f'"{message["text"]}"'
        number = "" if message.get("number") is None else f"number {message['number']:.15g}"
        details = [f"{message['score']:.2f}", number, _geometry(message.get("geometry") or {}), *_identity(message)]
    detail = "  ".join(filter(None, details))
    what = typer.style(printable(f"{what:<16}"), fg=_COLOURS[kind], bold=kind in ("symbol", "text"))
    return f"{time.strftime('%H:%M:%S')}  {printable(str(message['tablet'])):<12}  {what}  {printable(detail)}"


def _closest(message: dict[str, Any]) -> str:
    if characters := message.get("characters"):
        return "read: " + "".join(each["label"] or "?" for each in characters)
    return "".join(f"closest: {each['label']} {each['score']:.2f}" for each in message["candidates"][:1])


def _geometry(geometry: dict[str, Any]) -> str:
    if "radii" in geometry:
        return "radii {:.0f} × {:.0f}, {turns:.1f} turns {direction}".format(*geometry["radii"], **geometry)
    if "length" in geometry:
        share = "" if geometry["share"] is None else f", {geometry['share']:.0%} of the surface"
        return f"length {geometry['length']:.0f} at {geometry['angle']:.0f}°{share}"
    return "{:.0f} × {:.0f} at {angle:.0f}°".format(*geometry["size"], **geometry) if "size" in geometry else ""


def _identity(message: dict[str, Any]) -> list[str]:
    replaces = " ".join(message.get("replaces", ()))
    return [message.get("mode", ""), f"id {message['id']}", replaces and f"replaces {replaces}"]
