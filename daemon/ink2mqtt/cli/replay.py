"""`replay`: send a file's ink as a tablet would."""

from typing import TYPE_CHECKING, Annotated

import typer

from ink2mqtt.cli.common import BrokerOption, ConfigOption, load, run_async
from ink2mqtt.cli.ink_options import FilesArgument, LimitOption, OnlyOption, read_ink
from ink2mqtt.cli.terminal import counted, progress, remark
from ink2mqtt.errors import UserError

if TYPE_CHECKING:
    from ink2mqtt.formats import Drawing
    from ink2mqtt.publisher import PenPublisher


def register(app: typer.Typer) -> None:
    app.command()(replay)


def replay(
    files: FilesArgument,
    tablet: Annotated[str, typer.Option(metavar="NAME", help="The tablet to send as.")] = "replay",
    speed: Annotated[float, typer.Option(min=0.01, max=1000, metavar="TIMES", help="Draw this much faster.")] = 1,
    gap: Annotated[float, typer.Option(min=0, max=3600, metavar="SECONDS", help="The pause between drawings.")] = 2,
    commit: Annotated[bool, typer.Option("--commit", help="Have each drawing recognised as soon as it ends.")] = False,
    only: OnlyOption = None,
    limit: LimitOption = None,
    broker: BrokerOption = None,
    config: ConfigOption = None,
) -> None:
    """Send a file's ink as a tablet would, at its own pace. What it draws triggers automations."""
    from ink2mqtt.publisher import PenPublisher

    settings = load(config, broker)
    drawings = read_ink(files, only, limit)
    pen = PenPublisher(settings.broker, tablet, base_topic=settings.base_topic)
    run_async(_play(drawings, pen, speed, gap, commit))
    remark(f"sent {counted(len(drawings), 'drawing')} as {tablet}")


async def _play(drawings: list["Drawing"], pen: "PenPublisher", speed: float, gap: float, commit: bool) -> None:
    import asyncio

    from ink2mqtt import clock
    from ink2mqtt.pacing import pace

    with progress("replaying", len(drawings)) as advance:
        async with pen:
            tablet_ms = 0.0
            for index, drawing in enumerate(drawings):
                await asyncio.sleep(gap if index else 0)
                began = clock.now_ms()
                steps = pace(drawing.strokes, tablet_ms)
                for step in steps:
                    at, kind, points = step
                    await asyncio.sleep((began + (at - tablet_ms) / speed - clock.now_ms()) / 1000)
                    if kind == "down":
                        pen.down(points, drawing.size)
                    elif kind == "move":
                        pen.move(points)
                    else:
                        pen.up(points)
                        if commit and step is steps[-1]:
                            pen.commit()
                        # However high the speed, the file waits for the broker.
                        await pen.flush()
                    if pen.abandoned:
                        raise UserError(f"stopped at {drawing.place}: the broker didn't take its ink in time")
                tablet_ms = steps[-1].at + gap * 1000
                advance()
