"""`ink2mqtt watch`."""

import contextlib
import time
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ink2mqtt.cli.common import Broker, JsonOption, run_async
from ink2mqtt.cli.results import line
from ink2mqtt.cli.terminal import remark
from ink2mqtt.errors import UserError

if TYPE_CHECKING:
    from ink2mqtt.settings.model import Settings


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
                    typer.echo(
                        wire.encode(message).decode() if as_json else line(kind, message, time.strftime("%H:%M:%S"))
                    )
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
