"""`ink2mqtt history`."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from ink2mqtt.cli.common import JsonOption, output_option
from ink2mqtt.cli.daemon import Daemon
from ink2mqtt.cli.results import line
from ink2mqtt.cli.terminal import counted, print_json, print_table, remark

_BARS = "·▁▂▃▄▅▆▇█"


def history(
    tablet: Annotated[str | None, typer.Option(metavar="NAME", help="Only this tablet.")] = None,
    label: Annotated[str | None, typer.Option("--label", metavar="LABEL", help="Only this symbol.")] = None,
    near_misses: Annotated[bool, typer.Option("--near-misses", help="With --label, also what nearly was it.")] = False,
    until: Annotated[
        str | None, typer.Option(metavar="TIME", help="Look back from 03:30, 2027-01-31 or '2027-01-31 03:30'.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many results.")] = 20,
    counts: Annotated[bool, typer.Option("--counts", help="Count each symbol's results, day by day.")] = False,
    output: Annotated[Path | None, output_option("Draw them as .svg, or save their ink as .jsonl or .inkml.")] = None,
    as_json: JsonOption = False,
    *,
    daemon: Daemon,
) -> None:
    """Show earlier results, the newest first. `teach --result ID` corrects one."""
    chosen = {"tablet": tablet, "label": label}
    if counts and (output or until):
        raise typer.BadParameter("--counts goes with neither --output nor --until")
    if counts:
        (print_json if as_json else _print_counts)(
            daemon.use(lambda library: library.request("history_counts", chosen))
        )
        return
    query = chosen | {"near_misses": near_misses, "until": None if until is None else _moment(until).timestamp()}
    results = daemon.use(lambda library: library.history(query, count))
    if not results:
        remark("the history has no such results")
    elif output:
        _draw(results, output)
    else:
        for result in results:
            print_json(result) if as_json else typer.echo(_line(result))


def _moment(text: str) -> datetime:
    """A time of day is its last occurrence, and a date is that day's end."""
    text, now = text.strip(), datetime.now()
    try:
        if ":" not in text:
            return datetime.fromisoformat(text) + timedelta(days=1)
        if "-" in text:
            return datetime.fromisoformat(text)
        today = datetime.fromisoformat(f"{now.date()} {'0' * (text.index(':') == 1)}{text}")
        return today if today <= now else today - timedelta(days=1)
    except (ValueError, TypeError):
        raise typer.BadParameter("--until takes a time like 03:30, 2027-01-31 or '2027-01-31 03:30'") from None


def _when(result: dict[str, Any]) -> str:
    return f"{datetime.fromtimestamp(result['time']):%Y-%m-%d %H:%M:%S}"


def _line(result: dict[str, Any]) -> str:
    kind = "rejected" if result["reason"] else "symbol" if result["label"] else "text"
    taught, suggestion = result["taught"], result["suggestion"]
    note = f"learnt as {taught['label'] or 'nothing'}" if taught else suggestion and f"then drawn again as {suggestion}"
    return line(kind, result, _when(result), note or "")


def _draw(results: list[dict[str, Any]], output: Path) -> None:
    from ink2mqtt.formats import Drawing, write_drawings

    def drawing(result: dict[str, Any]) -> Drawing:
        what = result["label"] or result.get("text") or f"({result['reason']})"
        caption = what, result["tablet"], _when(result)
        return Drawing(result["label"], result["ink"], writer=result["tablet"], caption=caption)

    write_drawings(output, map(drawing, results))
    remark(f"wrote {counted(len(results), 'result')} to {output}")


def _print_counts(answer: dict[str, Any]) -> None:
    def chart(counts: list[int], most: int) -> str:
        return "".join(_BARS[-(-count * (len(_BARS) - 1) // most)] for count in counts)

    rows = []
    for each in answer["counts"]:
        fired, missed = each["fired"], each["near_misses"]
        most = max(*fired, *missed)
        rows.append((each["label"], each["tablet"], sum(fired), chart(fired, most), sum(missed), chart(missed, most)))
    days = f"since {answer['days'][0][5:]}"
    print_table(("symbol", "tablet", "fired", days, "near misses", days), rows, right=[2, 4])
    if answer["more"]:
        remark(f"and {answer['more']:,} more; choose with --tablet or --label")
