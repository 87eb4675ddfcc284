"""`bench`: many simulated tablets against a running daemon."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ink2mqtt.cli.common import Broker, JsonOption, run_async
from ink2mqtt.cli.daemon import Daemon, fetch_with_info
from ink2mqtt.cli.ink_options import (
    OnlyOption,
    Selection,
)
from ink2mqtt.cli.terminal import counted, print_json, progress, say

if TYPE_CHECKING:
    from ink2mqtt.formats import Drawing
    from ink2mqtt.tools.load.driver import Tablet
    from inkmatch import InkStream

# Of distinct ink, which the engine works through offline before the run. Past it, tablets share their scripts.
SCRIPTED_SECONDS = 3000


def bench(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help="The ink to draw. Default: generated symbols.")
    ] = None,
    tablets: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="How many draw at once.")] = 20,
    duration: Annotated[float, typer.Option(min=0.1, max=3600, metavar="SECONDS", help="How long each draws.")] = 20,
    gap: Annotated[float, typer.Option(min=0.1, max=60, metavar="SECONDS", help="The pause between symbols.")] = 2,
    within: Annotated[float, typer.Option(min=0, metavar="MS", help="The lateness that counts as on time.")] = 25,
    seed: Annotated[int, typer.Option(metavar="N", help="Another number draws other ink.")] = 0,
    only: OnlyOption = None,
    as_json: JsonOption = False,
    *,
    broker: Broker,
) -> None:
    """Load a running daemon with simulated tablets, and check every result. It triggers no automation."""
    import gc
    import secrets

    from ink2mqtt.protocol.topics import TRIAL_PREFIX
    from ink2mqtt.settings.engine import stream_from
    from ink2mqtt.tools.load.driver import drive
    from ink2mqtt.tools.load.verdict import judge

    settings = broker.settings()
    drawings = Selection(only).read_ink(files) if files else []
    # New names each time: the daemon remembers a tablet's pace and counts its strokes.
    run = f"{TRIAL_PREFIX}-{secrets.token_hex(2)}"
    library = Daemon(**vars(broker)).use(lambda library: fetch_with_info(library, f"{run}-0"))
    fleet = _plan(run, stream_from(*library), drawings, tablets, duration, gap, seed)
    # A collection among so many objects would stall the sending, and count as the daemon's lateness.
    gc.collect()
    gc.freeze()
    with progress("messages", sum(len(tablet.script.times) for tablet in fleet)) as advance:
        report = judge(fleet, run_async(drive(settings, fleet, advance)), within)
    (print_json if as_json else _print)(report)
    raise typer.Exit(0 if report["all_same"] else 1)


def _plan(
    run: str,
    new_stream: Callable[[], "InkStream"],
    drawings: list["Drawing"],
    count: int,
    duration: float,
    gap: float,
    seed: int,
) -> list["Tablet"]:
    import random

    from ink2mqtt.tools.load.driver import Tablet
    from ink2mqtt.tools.load.scripts import generated, shuffled, write_script

    chance = random.Random(seed)
    ink = shuffled(drawings, chance) if drawings else generated(chance)
    distinct = min(count, max(1, round(SCRIPTED_SECONDS / max(duration, gap))))
    scripts = []
    with progress("recognising offline", distinct) as advance:
        for _ in range(distinct):
            scripts.append(write_script(ink, duration * 1000, gap * 1000, new_stream()))
            advance()
    # Over about one symbol and its pause, so that the tablets don't draw in step.
    spread_ms = (gap + 1) * 1000
    return [Tablet(f"{run}-{n}", scripts[n % distinct], spread_ms * n / count) for n in range(count)]


def _print(report: dict[str, Any]) -> None:
    results, generator = report["results"], report["generator"]
    say(
        f"{counted(report['tablets'], 'tablet')} sent {report['messages']:,} messages in {report['seconds']:g} s"
        f" ({report['messages_per_second']:,} a second, {report['messages_in_busiest_second']:,} in the busiest)"
    )
    faults = "".join(f", {results[kind]:,} {kind}" for kind in ("different", "missing", "unexpected") if results[kind])
    say(f"results    {results['same']:,} of {results['expected']:,} as the engine gives them offline{faults}")
    say(f"on time    {report['on_time']:.1%} came within {report['within_ms']:g} ms of their deadline")
    if report["late_ms"]:
        say(f"lateness   {_spread(report['late_ms'])}, there and back")
        say(f"           {_spread(report['late_in_daemon_ms'])}, inside the daemon")
    say(f"generator  {generator['cpu']:.0%} of a core; behind its schedule by {_spread(generator['lag_ms'])}")
    for error, count in report["errors"].items():
        say(f"error      {error} ({count:,} times)")
    if not report["late_in_daemon_ms"]:
        say("No result came. This login must be allowed any tablet's topics, and the daemon must serve any tablet.")
        return
    for difference in report["differences"]:
        say(f"{difference['tablet']}: expected {difference['expected']}, got {difference['got']}")


def _spread(spread: dict[str, float]) -> str:
    return f"median {spread['median']:g} ms, 99% {spread['p99']:g} ms, worst {spread['max']:g} ms"
