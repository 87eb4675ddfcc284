"""What counts besides likeness: counter-examples, who taught a symbol, and the head of an arrow."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from inkmatch.ink.drawing import Floats
from inkmatch.matching.drawing_features import Contender, DrawingFeatures
from inkmatch.matching.library import Entry
from inkmatch.packs.characters import TWINS


@dataclass(frozen=True)
class PrecedenceParams:
    """Evidence is log-odds."""

    per_lead_over_counter_example: float = 3
    """A symbol has at most this much evidence for each unit by which it leads the nearest counter-example."""
    over_built_in: float = 0.5
    over_taught: float = -0.25
    """Added to that lead. People mean a symbol more often than its neighbour, but the user's own "no" wins a tie."""
    refused: float = -2
    """It falls no lower for that: the ink is a near miss, not a scribble."""
    bare_stroke: float = 1.15
    bare_strokes: float = 1.08
    """A line with less ink than this many times its extent has no head. One stroke has room for a bow or a hook."""
    taught_first: float = 1.5
    """What a built-in symbol gives away to a taught one that accepts the ink."""
    resembling: float = 1
    """It also gives away all the evidence above this that it has for that symbol's own examples."""
    gesture_first: float = 1.1
    """A character or a shape stays this far behind a gesture that it gives way to: enough at any strictness."""


PRECEDENCE = PrecedenceParams()


def check_lines(drawing: DrawingFeatures, contenders: Sequence[Contender]) -> None:
    """A small arrowhead hardly shows in the methods' view of a long line, but it does in the amount of ink."""
    built_in = [each for each in contenders if each.entry.pack and each.entry.examples]
    if any(each.entry.swipe for each in built_in):
        bare = drawing.length < (PRECEDENCE.bare_stroke if len(drawing.ink.strokes) == 1 else PRECEDENCE.bare_strokes)
        for each in built_in:
            if not each.entry.swipe if bare else each.entry.swipe and len(drawing.ink.strokes) > 1:
                each.evidence = min(each.evidence, PRECEDENCE.refused)


def without_counter_examples(contenders: Sequence[Contender]) -> list[Contender]:
    """The symbols, each weighed against the counter-examples: the user's, and its own pack's."""
    shapes = {each: each.evidence for each in contenders if each.entry.label is not None}
    for against in contenders:
        if against.entry.label is None and against.evidence > PRECEDENCE.refused:
            for each, shape in shapes.items():
                if (pack := against.entry.pack) in (None, each.entry.pack):
                    lead = shape - against.evidence + (PRECEDENCE.over_built_in if pack else PRECEDENCE.over_taught)
                    each.max_evidence = min(
                        each.max_evidence, max(PRECEDENCE.refused, PRECEDENCE.per_lead_over_counter_example * lead)
                    )
                    each.evidence = min(each.evidence, each.max_evidence)
    return list(shapes)


def give_precedence(
    contenders: Sequence[Contender], written: Container[str | None], usual: Callable[[Entry], Floats]
) -> None:
    """`written` are the characters, and `usual` gives the evidence that each entry has for a taught one's examples."""
    accepting = [each for each in contenders if each.evidence > 0 and not each.rejection]
    for first in accepting:
        pack, label = first.entry.pack, first.entry.label
        for other in contenders:
            if other.entry.label == label:
                continue
            if pack is None and other.entry.pack:
                if label in written and (
                    _comes_first(other.entry, first.entry, written) or _twins(label, other.entry.label)
                ):
                    continue  # one's own O is as much a 0 and a circle as the built-in one is
                resemblance = max(0, float(usual(first.entry)[other.place]) - PRECEDENCE.resembling)
                other.bonus = min(other.bonus, -PRECEDENCE.taught_first - resemblance)
            elif pack and pack is not other.entry.pack and _comes_first(first.entry, other.entry, written):
                other.evidence = min(other.evidence, first.evidence - PRECEDENCE.gesture_first)


def _twins(*labels: str | None) -> bool:
    return any(set(labels) == set(pair) for pair in TWINS)


def _comes_first(first: Entry, other: Entry, written: Container[str | None]) -> bool:
    if first.pack and other.label in written:
        return first.label in first.pack.before_characters
    return other.pack is not None and first.label in other.pack.gives_way.get(other.form or "", ())
