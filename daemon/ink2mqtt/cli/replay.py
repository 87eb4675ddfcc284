"""`replay`: send a file's ink as a tablet would."""

from functools import partial
from typing import Annotated

import typer

from ink2mqtt.cli.common import Broker, run_async
from ink2mqtt.cli.ink_options import FilesArgument, Selection
from ink2mqtt.cli.terminal import counted, progress, remark
from inkmatch.limits import LONGEST_PAUSE_MS

GAP_S = LONGEST_PAUSE_MS / 1000


def replay(
    files: FilesArgument,
    tablet: Annotated[str, typer.Option(metavar="NAME", help="The tablet to send as.")] = "replay",
    speed: Annotated[float, typer.Option(min=0.01, max=1000, metavar="TIMES", help="Draw this much faster.")] = 1,
    gap: Annotated[float, typer.Option(min=0, max=3600, metavar="SECONDS", help="The pause between drawings.")] = GAP_S,
    commit: Annotated[bool, typer.Option("--commit", help="Have each drawing recognised as soon as it ends.")] = False,
    *,
    selection: Selection,
    broker: Broker,
) -> None:
    """Send a file's ink as a tablet would, at its own pace. What it draws triggers automations."""
    from ink2mqtt.publisher import PenPublisher
    from ink2mqtt.tools.replay import Player

    settings = broker.settings()
    drawings = selection.read_ink(files)
    new_pen = partial(PenPublisher, settings.broker, tablet, base_topic=settings.base_topic)
    with progress("replaying", len(drawings)) as advance:
        run_async(Player(speed, gap * 1000, commit).play(drawings, new_pen, advance))
    remark(f"sent {counted(len(drawings), 'drawing')} as {tablet}")
