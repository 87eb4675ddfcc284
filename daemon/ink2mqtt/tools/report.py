"""Pictures of symbols and of an evaluation, as one HTML file that loads nothing else and runs no script."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ink2mqtt.errors import printable
from ink2mqtt.formats import Drawing, Stroke, svg_writer, write_file
from ink2mqtt.formats.svg_writer import fit

if TYPE_CHECKING:
    from ink2mqtt.tools.evaluation import Evaluation, Outcome

THUMBNAIL = 100
# Per kind of mistake: enough to see what they have in common, and a page of thousands still opens at once.
MOST_SHOWN = 8

_STYLE = """
:root { color-scheme: light dark; --ink: #1b2440; --soft: #5b6478; --card: #f1f3f7; --page: #fff;
  --right: #2e9e6b; --rejected: #b4bac6; --wrong: #d9483b }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e8ebf4; --soft: #9aa3b8; --card: #232835; --page: #15181f; --rejected: #5b6478 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--page);
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin: 2rem 0 .5rem } h3 { margin: 1.2rem 0 .4rem; font-size: 1rem } p, figcaption, th { color: var(--soft) }
table { border-collapse: collapse; width: 100% } th { font-weight: 500 }
td, th { padding: .25rem .6rem; text-align: left; border-bottom: 1px solid var(--card) }
.n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
svg { display: block; width: 88px; background: var(--card); border-radius: 8px; fill: none; stroke: var(--ink);
  stroke-width: 3; stroke-linecap: round; stroke-linejoin: round }
td svg { width: 44px; stroke-width: 5 } td:first-child { width: 44px }
.row { display: flex; flex-wrap: wrap; gap: .5rem }
figure { margin: 0; width: 88px; font-size: 12px; text-align: center }
.taught svg { background: none; outline: 1px dashed var(--soft); outline-offset: -1px }
.bar { display: flex; min-width: 5rem; height: .6rem; border-radius: .3rem; overflow: hidden }
.right { background: var(--right) } .rejected { background: var(--rejected) } .wrong { background: var(--wrong) }
"""


def gallery(symbols: dict[str, list[Drawing]]) -> Iterator[str]:
    """Each symbol's examples, captioned with their place."""
    sections = (
        f"<h2>{escape(label)}</h2>{_row(_figure(each.strokes, each.place) for each in examples)}"
        for label, examples in symbols.items()
    )
    return _page("Symbols", sections)


def write_evaluation(path: Path, evaluation: "Evaluation", examples: list[Drawing]) -> None:
    """As a page or, if the name ends in .svg, as a sheet of the mistakes."""
    if path.suffix.lower() == ".svg":
        mistakes = [
            replace(each.drawing, place=f"→ {each.got or _caption(each)}")
            for each in sorted(evaluation.outcomes, key=lambda each: each.label)
            if each.got != each.label
        ]
        write_file(path, svg_writer.write(mistakes, places=True))
        return
    from inkmatch import BUILTIN

    samples: dict[str, Any] = {label: shapes[0] for label, shapes in BUILTIN.items()}
    samples |= {example.label or "": example.strokes for example in reversed(examples)}
    write_file(path, _evaluation_page(evaluation, samples))


def _evaluation_page(evaluation: "Evaluation", samples: dict[str, list[Stroke]]) -> Iterator[str]:
    """`samples` has a drawing of each symbol."""
    summary = evaluation.summary()
    mistakes: dict[tuple[str, str | None], list[Outcome]] = defaultdict(list)
    for outcome in evaluation.outcomes:
        if outcome.got != outcome.label:
            mistakes[outcome.label, outcome.got].append(outcome)
    confused, rejected = [], []
    for (label, got), outcomes in sorted(mistakes.items(), key=lambda item: -len(item[1])):
        figures = [_figure(each.drawing.strokes, _caption(each), each.drawing.place) for each in outcomes[:MOST_SHOWN]]
        if got is None:
            rejected.append(f"<h3>{escape(label)} ({len(outcomes)})</h3>{_row(figures)}")
        else:
            figures.append(_figure(samples[got], got, kind="taught"))
            confused.append(f"<h3>{escape(label)} taken for {escape(got)} ({len(outcomes)})</h3>{_row(figures)}")
    symbols = sorted(summary["symbols"], key=lambda symbol: symbol["accuracy"])
    return _page(
        f"{summary['accuracy']:.1%} recognised",
        [
            f"<p>{escape(headline(summary))}</p>",
            "<h2>Symbols, weakest first</h2><table><tr><th><th>Symbol<th><th class=n>Right<th class=n>Rejected"
            "<th class=n>Wrong<th class=n>Tested",
            *(_symbol_row(symbol, samples[symbol["label"]]) for symbol in symbols),
            "</table><h2>Taken for another symbol</h2>",
            *(confused or ["<p>None.</p>"]),
            "<h2>Rejected</h2>",
            *(rejected or ["<p>None.</p>"]),
        ],
    )


def headline(summary: dict[str, Any]) -> str:
    split = "by writer" if summary["by_writer"] else "by example"
    return (
        f"Of {summary['tested']:,} drawings, {summary['right']:,} were right, {summary['rejected']:,} rejected and"
        f" {summary['wrong']:,} taken for another symbol ({summary['folds']} folds, split {split})."
    )


def _caption(outcome: "Outcome") -> str:
    return (outcome.reason or f"score {outcome.score:.2f}").replace("_", " ")


def _symbol_row(symbol: dict[str, Any], sample: list[Stroke]) -> str:
    bar = "".join(f'<i class={kind} style="flex:{symbol[kind]}"></i>' for kind in ("right", "rejected", "wrong"))
    numbers = [f"{symbol['accuracy']:.1%}", symbol["rejected"], symbol["wrong"], symbol["tested"]]
    cells = "".join(f"<td class=n>{number}" for number in numbers)
    return f"<tr><td>{_thumbnail(sample)}<td>{escape(symbol['label'])}<td><div class=bar>{bar}</div>{cells}\n"


def _page(title: str, body: Iterable[str]) -> Iterator[str]:
    yield (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>\n<h1>{escape(title)}</h1>\n"
    )
    yield from body
    yield "</html>\n"


def _row(figures: Iterable[str]) -> str:
    return f"<div class=row>{''.join(figures)}</div>\n"


def _figure(strokes: list[Stroke], caption: str, hint: str = "", kind: str = "drawn") -> str:
    title = f' title="{escape(printable(hint))}"' if hint else ""
    return f"<figure class={kind}{title}>{_thumbnail(strokes)}<figcaption>{escape(caption)}</figcaption></figure>\n"


def _thumbnail(strokes: list[Stroke]) -> str:
    scale, dx, dy = fit(strokes, THUMBNAIL)
    # "h0" makes a lone point show as a dot.
    path = "".join(
        "M" + " ".join(f"{point[0] * scale + dx:.0f} {point[1] * scale + dy:.0f}" for point in stroke) + "h0"
        for stroke in strokes
    )
    return f'<svg viewBox="-12 -12 {THUMBNAIL + 24} {THUMBNAIL + 24}"><path d="{path}"/></svg>'
