"""`ink2mqtt status`."""

from typing import TYPE_CHECKING

import typer

from ink2mqtt.cli.common import Broker, JsonOption, run_async
from ink2mqtt.cli.terminal import counted, print_json, print_table, say

if TYPE_CHECKING:
    from ink2mqtt.protocol.status import Status
    from ink2mqtt.tools.checkup import Checkup

# Older warnings are in the log, and are seldom what is wrong now.
RECENT_S = 3600
_UNITS = (("d", 86_400), ("h", 3600), ("min", 60))


def status(broker: Broker, as_json: JsonOption = False) -> None:
    """Say whether the daemon is online, which tablets it has heard, and what is wrong."""
    from ink2mqtt.tools.checkup import check_up

    found = run_async(check_up(broker.settings()))
    if as_json:
        print_json(vars(found))
    else:
        _print(found)
    raise typer.Exit(0 if found.online else 1)


def _print(found: "Checkup") -> None:
    say(f"{'online' if found.online else 'NOT online'} at {found.broker}")
    if health := found.health:
        drawings = f"{health['symbols'] + health['texts']:,} accepted and {sum(health['rejected'].values()):,} rejected"
        say(f"version {health['version']}, up for {_span(health['uptime_s'])}, with {drawings}")
    for name, state in found.workers.items():
        say(f"worker {name}: {state}")
    if found.status:
        _print_tablets(found.status)
    for problem in found.problems:
        say(f"problem: {problem}")
    for warning in found.status["warnings"] if found.status else ():
        if warning["age_s"] < RECENT_S and not any(problem in warning["text"] for problem in found.problems):
            say(f"logged {_span(warning['age_s'])} ago: {warning['text']}")


def _print_tablets(status: "Status") -> None:
    print()
    if not status["tablets"]:
        say("No tablet has been heard. `ink2mqtt pair` gives the link to a drawing pad.")
        return
    rows = [
        (
            tablet["name"],
            "never" if tablet["heard_s"] is None else f"{_span(tablet['heard_s'])} ago",
            counted(tablet["listens_for"], "symbol") + (f" ({tablet['set']})" if tablet["set"] else ""),
            tablet["result"]["text"] if tablet["result"] else "",
        )
        for tablet in status["tablets"]
    ]
    print_table(("tablet", "heard", "listens for", "last drawing"), rows)
    if status["more_tablets"]:
        say(f"and {status['more_tablets']:,} more")
    for tablet in status["tablets"]:
        if (error := tablet["error"]) and error["age_s"] < RECENT_S:
            say(f"error of {tablet['name']}, {_span(error['age_s'])} ago: {error['text']}")


def _span(seconds: float) -> str:
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1]), ("s", 1))
    return f"{seconds / size:.0f} {unit}"
