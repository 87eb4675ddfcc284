"""Cross-validation: teach some of the examples, recognise the others, and count what became of each. No I/O.

Each symbol's examples are dealt into folds, and every fold is tested once against a library made of the rest. Where
the examples name their writers, a writer's ink stays in one fold, so the figures are for people who taught nothing.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ink2mqtt.formats import Drawing
from inkmatch import InkError, Recognizer, SymbolOptions


@dataclass(frozen=True)
class Outcome:
    drawing: Drawing
    label: str  # what it is
    got: str | None  # what it was taken for; None if it was rejected
    reason: str | None
    score: float


@dataclass(frozen=True)
class Evaluation:
    outcomes: list[Outcome]
    folds: int
    by_writer: bool
    untested: list[str]  # symbols with one example, which can't be both taught and tested

    def summary(self) -> dict[str, Any]:
        by_label: dict[str, list[Outcome]] = defaultdict(list)
        for outcome in self.outcomes:
            by_label[outcome.label].append(outcome)
        mistakes = Counter((each.label, each.got) for each in self.outcomes if each.got not in (each.label, None))
        return {
            **_counts(self.outcomes),
            "folds": self.folds,
            "by_writer": self.by_writer,
            "symbols": [{"label": label, **_counts(outcomes)} for label, outcomes in sorted(by_label.items())],
            "confusions": [{"label": label, "as": got, "count": n} for (label, got), n in mistakes.most_common()],
            "untested": self.untested,
        }


def cross_validate(
    recognizer: Recognizer,
    examples: Sequence[Drawing],
    options: dict[str, SymbolOptions],
    folds: int,
    most_taught: int | None = None,
    advance: Callable[[], object] = lambda: None,
) -> Evaluation:
    """`recognizer` holds what is always there, such as the built-in symbols. `advance` is called once per example."""
    by_label: dict[str, list[int]] = defaultdict(list)
    for index, example in enumerate(examples):
        by_label[example.label or ""].append(index)
    untested = sorted(label for label, found in by_label.items() if len(found) == 1 and label not in recognizer.labels)
    fold_of = _by_writer(examples, by_label, folds)
    by_writer = fold_of is not None
    if fold_of is None:
        fold_of = {index: turn % folds for found in by_label.values() for turn, index in enumerate(found)}
    for label in untested:
        fold_of[by_label[label][0]] = -1
        advance()

    outcomes: dict[int, Outcome] = {}
    handles: dict[int, int] = {}
    tested_folds = sorted(set(fold_of.values()) - {-1})
    for fold in tested_folds:
        # Only the difference from the last fold is taught and forgotten.
        taught = set(_taught(by_label, fold_of, fold, most_taught))
        for index in handles.keys() - taught:
            recognizer.remove(handles.pop(index))
        for index in sorted(taught - handles.keys()):
            label = examples[index].label or ""
            given = options.get(label, SymbolOptions())
            # What can't be an example, such as a dot, is still tested, and shows there.
            with contextlib.suppress(InkError):
                handles[index] = recognizer.add(label, examples[index].strokes, **vars(given))
        for index in (index for index, its_fold in fold_of.items() if its_fold == fold):
            outcomes[index] = _test(recognizer, examples[index])
            advance()
    return Evaluation([outcomes[index] for index in sorted(outcomes)], len(tested_folds), by_writer, untested)


def _by_writer(examples: Sequence[Drawing], by_label: dict[str, list[int]], folds: int) -> dict[int, int] | None:
    """None if that would leave some symbol with nothing to learn from."""
    if not all(example.writer for example in examples):
        return None
    writers = {writer: turn % folds for turn, writer in enumerate(dict.fromkeys(each.writer for each in examples))}
    fold_of = {index: writers[example.writer] for index, example in enumerate(examples)}
    spread = all(len(found) == 1 or len({fold_of[index] for index in found}) > 1 for found in by_label.values())
    return fold_of if spread else None


def _taught(by_label: dict[str, list[int]], fold_of: dict[int, int], fold: int, most: int | None) -> Iterator[int]:
    for found in by_label.values():
        others = [index for index in found if fold_of[index] != fold]
        if most is None or most >= len(others):
            yield from others
        else:
            # Spread over the file, and different for each fold.
            yield from (others[(fold + turn * len(others) // most) % len(others)] for turn in range(most))


def _test(recognizer: Recognizer, example: Drawing) -> Outcome:
    with example.blamed():
        result = recognizer.recognize(example.strokes, size=example.size)
    return Outcome(example, example.label or "", result.label, result.reason, result.score)


def _counts(outcomes: list[Outcome]) -> dict[str, Any]:
    right = sum(outcome.got == outcome.label for outcome in outcomes)
    rejected = sum(outcome.got is None for outcome in outcomes)
    return {
        "tested": len(outcomes),
        "right": right,
        "rejected": rejected,
        "wrong": len(outcomes) - right - rejected,
        "accuracy": round(right / len(outcomes), 4) if outcomes else None,
    }
