"""`bench`: many simulated tablets against a running daemon."""

import gc
from pathlib import Path
from typing import Annotated, Any

import typer

from ink2mqtt.cli.common import Broker, JsonOption, run_async
from ink2mqtt.cli.daemon import Daemon, fetch_with_info
from ink2mqtt.cli.ink_options import OnlyOption, Selection
from ink2mqtt.cli.terminal import counted, print_json, progress, say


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
    from ink2mqtt.library.offline import stream_from
    from ink2mqtt.tools.load.driver import drive
    from ink2mqtt.tools.load.plan import Plan
    from ink2mqtt.tools.load.verdict import judge

    settings = broker.settings()
    drawings = Selection(only).read_ink(files) if files else []
    plan = Plan(tablets, duration, gap)
    new_stream = stream_from(*Daemon(**vars(broker)).use(lambda library: fetch_with_info(library, plan.name(0))))
    with progress("recognising offline", plan.distinct) as advance:
        fleet = plan.fleet(drawings, seed, new_stream, advance)
    # A collection among so many objects would stall the sending, and count as the daemon's lateness.
    gc.collect()
    gc.freeze()
    with progress("messages", sum(len(tablet.script.times) for tablet in fleet)) as advance:
        report = judge(fleet, run_async(drive(settings, fleet, advance)), within)
    (print_json if as_json else _print)(report)
    raise typer.Exit(0 if report["all_same"] else 1)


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
