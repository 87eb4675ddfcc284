"""`eval`: how well a library, or a labelled file, would be recognised."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ink2mqtt.cli.common import JsonOption, output_option
from ink2mqtt.cli.daemon import Daemon, fetch_with_info
from ink2mqtt.cli.ink_options import Selection
from ink2mqtt.cli.terminal import counted, print_json, print_table, progress, remark, say
from ink2mqtt.errors import UserError

# The rest are in --json and in the report.
CONFUSIONS_PRINTED = 15


def evaluate(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help="Labelled ink. Default: the library.")
    ] = None,
    output: Annotated[Path | None, output_option("Draw the mistakes, as .html or .svg.")] = None,
    folds: Annotated[int, typer.Option(min=2, max=1000, metavar="N", help="How many parts are tested in turn.")] = 10,
    examples: Annotated[int | None, typer.Option(min=1, metavar="N", help="Teach at most N examples a symbol.")] = None,
    builtin: Annotated[bool, typer.Option("--builtin", help="With files: add the built-in symbols.")] = False,
    *,
    selection: Selection,
    as_json: JsonOption = False,
    daemon: Daemon,
) -> None:
    """Cross-validate the library or a labelled file: accuracy per symbol, and what is confused with what."""
    from ink2mqtt.formats import read_drawings
    from ink2mqtt.formats.library import to_document, to_drawings
    from ink2mqtt.library.offline import as_in_use, recognizer_from
    from ink2mqtt.settings.model import RecognitionSettings
    from ink2mqtt.tools.evaluation import cross_validate
    from ink2mqtt.tools.report import write_evaluation
    from inkmatch import SymbolOptions

    if output and output.suffix.lower() not in (".html", ".htm", ".svg"):
        raise typer.BadParameter("the name must end in .html or .svg", param_hint="--output")
    if files and (daemon.broker or daemon.state_dir):
        raise typer.BadParameter("files are evaluated by themselves; `recognize` tries them against a library")

    if files:
        drawings = selection.read(read_drawings(*files))
        if unlabelled := sum(1 for each in drawings if each.strokes and not each.label and not each.nothing):
            remark(f"left out {counted(unlabelled, 'drawing')} with no label")
        document, tested = to_document(each for each in drawings if each.label or each.library or each.nothing)
        tested = [each for each in tested if not each.nothing]
        if not builtin:
            document["packs"] = []
        recognition = daemon.settings().recognition
    else:
        document, info = daemon.use(fetch_with_info)
        tested = [each for each in to_drawings(document) if each.label and each.label not in document.get("off", ())]
        tested = list(selection.of(tested)) if tested else []
        document = as_in_use(document, info)
        recognition = RecognitionSettings(**info["recognition"])

    recognizer = recognizer_from({**document, "examples": []}, recognition)
    options = {label: SymbolOptions(**given) for label, given in document["options"].items()}
    with progress("testing", len(tested)) as advance:
        evaluation = cross_validate(recognizer, tested, options, folds, examples, advance)
    if not evaluation.outcomes:
        raise UserError("there is nothing to test: that takes a symbol with at least two labelled examples")
    if output:
        write_evaluation(output, evaluation, tested)
    (print_json if as_json else _print)(evaluation.summary())
    if output:
        remark(f"drew the mistakes in {output}")


def _print(summary: dict[str, Any]) -> None:
    from ink2mqtt.tools.report import headline

    rows = [
        (symbol["label"], f"{symbol['accuracy']:.1%}", symbol["rejected"], symbol["wrong"], symbol["tested"])
        for symbol in summary["symbols"]
    ]
    print_table(("symbol", "right", "rejected", "wrong", "tested"), rows, right=range(1, 5))
    if confusions := summary["confusions"][:CONFUSIONS_PRINTED]:
        print()
        print_table(("drawn", "taken for", "times"), [tuple(each.values()) for each in confusions], right=[2])
    print()
    say(f"{summary['accuracy']:.1%} recognised. {headline(summary)}")
    if summary["untested"]:
        say(f"Not tested, for want of a second example: {', '.join(summary['untested'])}")
