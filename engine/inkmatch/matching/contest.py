"""What counts besides likeness: counter-examples, who taught a symbol, and a second look at close calls."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from inkmatch.ink.drawing import Floats
from inkmatch.matching.library import Entry, Habit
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


@dataclass(frozen=True)
class LookParams:
    """Each cue is evidence for a cosine of 1, where the symbol's examples agree on it fully."""

    close: float = 2
    """Symbols this near to the best get a second look. The cues seldom add up to more."""
    order: float = 2
    flow: float = 2.5
    """Only for a single stroke: the sides of a sketch go any way."""
    usual_cosine: float = 0.7
    """A cue counts for a symbol above this, and against it below."""
    least_cosine: float = 0.3
    """All lower ones only say that the ink was drawn in some other way."""
    lone_example: float = 0.35
    """Stands for the agreement of a single example."""
    stroke_count: float = 0.5
    """Against a symbol, where all its examples have one count and the ink has another."""


CONTEST, LOOK = ContestParams(), LookParams()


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
                    most = max(CONTEST.refused, CONTEST.per_lead_over_counter_example * lead)
                    each.evidence = min(each.evidence, most)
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


def look_again(sight: Sight, contenders: Sequence[Contender]) -> None:
    """Let the way of drawing break a tie between taught symbols."""
    best = max(each.evidence for each in contenders)
    close = [each for each in contenders if each.entry.pack is None and each.evidence > best - LOOK.close]
    if len(close) > 1:
        for each in close:
            each.favour += _habits(sight, each)


def _habits(sight: Sight, contender: Contender) -> float:
    entry, strokes = contender.entry, len(sight.ink.strokes)
    motion, counts = sight.motion(entry, contender.place), entry.stroke_counts
    evidence = LOOK.order * _cue(entry.orders, motion.order)
    if strokes == 1:
        evidence += LOOK.flow * _cue(entry.flows, motion.flow) * counts[1] / len(entry.examples)
    return evidence - LOOK.stroke_count * (len(counts) == 1 and strokes not in counts)


def _cue(habit: Habit, vector: Floats) -> float:
    weight = LOOK.lone_example if habit.agreement is None else max(0, habit.agreement)
    return weight * (max(LOOK.least_cosine, habit.likeness(vector)) - LOOK.usual_cosine)
