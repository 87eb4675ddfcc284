"""`record`: a tablet's live ink to a file."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from ink2mqtt.cli.common import Broker, run_async
from ink2mqtt.cli.ink_options import LabelOption
from ink2mqtt.cli.terminal import counted, remark
from inkmatch.limits import LONGEST_PAUSE_MS

# A little under the pause that ends any symbol, so that drawings which are that far apart are told apart.
PAUSE_S = 0.9 * LONGEST_PAUSE_MS / 1000


def record(
    tablet: Annotated[str, typer.Option(metavar="NAME", help="The tablet to listen to.", show_default=False)],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="JSON Lines, which is added to. Default: standard output.")
    ] = None,
    label: LabelOption = None,
    count: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after N drawings.")] = None,
    pause: Annotated[
        float, typer.Option(min=0.05, max=3600, metavar="SECONDS", help="A rest that ends a drawing.")
    ] = PAUSE_S,
    *,
    broker: Broker,
) -> None:
    """Save what is drawn on a tablet, until Ctrl-C, for `replay`, `eval` or `symbols import`."""
    from ink2mqtt.formats import appending
    from ink2mqtt.protocol.topics import check_label, check_tablet
    from ink2mqtt.tools.record import Recorder, listen

    settings = broker.settings()
    recorder = Recorder(label if label is None else check_label(label), pause * 1000)
    check_tablet(tablet)

    async def main() -> None:
        saved = 0
        started = listen(settings, tablet, recorder, lambda: remark(f"recording {tablet}; Ctrl-C ends it"))
        with appending(file) as append:
            async with contextlib.aclosing(started) as drawings:
                async for drawing in drawings:
                    append(drawing)
                    saved += 1
                    remark(f"drawing {saved}: {counted(len(drawing.strokes), 'stroke')}")
                    if saved == count:
                        break

    run_async(main())
