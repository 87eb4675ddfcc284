"""What counts besides likeness: counter-examples, who taught a symbol, and the head of an arrow."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from inkmatch.ink.drawing import Floats
from inkmatch.matching.library import Entry
from inkmatch.matching.sight import Contender, Sight


@dataclass(frozen=True)
class ContestParams:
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


CONTEST = ContestParams()


def check_lines(sight: Sight, contenders: Sequence[Contender]) -> None:
    """A small arrowhead hardly shows in the methods' view of a long line, but it does in the amount of ink."""
    built_in = [each for each in contenders if each.entry.pack and each.entry.examples]
    if any(each.entry.swipe for each in built_in):
        bare = sight.length < (CONTEST.bare_stroke if len(sight.ink.strokes) == 1 else CONTEST.bare_strokes)
        for each in built_in:
            if not each.entry.swipe if bare else each.entry.swipe and len(sight.ink.strokes) > 1:
                each.evidence = min(each.evidence, CONTEST.refused)


def without_counter_examples(contenders: Sequence[Contender]) -> list[Contender]:
    """The symbols, each weighed against the counter-examples: the user's, and its own pack's."""
    shapes = {each: each.evidence for each in contenders if each.entry.label is not None}
    for against in contenders:
        if against.entry.label is None and against.evidence > CONTEST.refused:
            for each, shape in shapes.items():
                if (pack := against.entry.pack) in (None, each.entry.pack):
                    lead = shape - against.evidence + (CONTEST.over_built_in if pack else CONTEST.over_taught)
                    each.most = min(each.most, max(CONTEST.refused, CONTEST.per_lead_over_counter_example * lead))
                    each.evidence = min(each.evidence, each.most)
    return list(shapes)


def give_precedence(
    contenders: Sequence[Contender], written: Container[str | None], usual: Callable[[Entry], Floats]
) -> None:
    """`written` are the characters, and `usual` gives the evidence that each entry has for a taught one's examples."""
    accepting = [each for each in contenders if each.evidence > 0 and not each.objection]
    for first in accepting:
        pack, label = first.entry.pack, first.entry.label
        for other in contenders:
            if other.entry.label == label:
                continue
            if pack is None and other.entry.pack:
                resemblance = max(0, float(usual(first.entry)[other.place]) - CONTEST.resembling)
                other.favour = min(other.favour, -CONTEST.taught_first - resemblance)
            elif pack and pack is not other.entry.pack and _comes_first(first.entry, other.entry, written):
                other.evidence = min(other.evidence, first.evidence - CONTEST.gesture_first)


def _comes_first(first: Entry, other: Entry, written: Container[str | None]) -> bool:
    if first.pack and other.label in written:
        return first.label in first.pack.before_characters
    return other.pack is not None and first.label in other.pack.gives_way.get(other.label or "", ())
