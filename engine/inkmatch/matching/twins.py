"""Where the pen's direction matters: for a swipe, and between twins, which differ in nothing else."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from inkmatch.matching.drawing_features import Contender, DrawingFeatures
from inkmatch.matching.library import Entry
from inkmatch.matching.methods.base import highest
from inkmatch.matching.motion import REVERSED, SAME_WAY

# A symbol whose reverse has this much evidence as another symbol has a twin; with the second figure, it may have.
SAME_SHAPE, SIMILAR_SHAPE = 2.0, -1.0
# Ink drawn the wrong way loses this much evidence, and keeps at most the second figure: a score of 0.05.
WRONG_WAY_COST, WRONG_WAY = 8.0, -3.0
# A symbol this far behind the best is no rival, so the whole library need not be searched for its twin.
TWIN_RANGE = 2.0


class Twin(NamedTuple):
    entry: Entry | None
    evidence: float
    """That it has the symbol's shape."""


NO_TWIN, CERTAIN_TWIN = Twin(None, -math.inf), Twin(None, math.inf)


def twin_of(entry: Entry, drawing: DrawingFeatures, entries: Sequence[Entry]) -> Twin:
    """The nearest symbol that is drawn the other way in all its examples. `drawing` is of an example of `entry`."""
    for place in highest(drawing.evidence).tolist():
        other, evidence = entries[place], float(drawing.evidence[place])
        if evidence <= SIMILAR_SHAPE:
            break
        if other is not entry and other.examples and _opposed(entry, other, drawing, place):
            return Twin(other, evidence)
    return NO_TWIN


def _opposed(entry: Entry, other: Entry, drawing: DrawingFeatures, place: int) -> bool:
    if other.pack and not other.swipe:  # it is drawn either way, so it takes whichever way is left
        return other.label in other.pack.reversible_labels and drawing.evidence[place] > SAME_SHAPE
    # Which way each of several strokes goes is chance, unless there are as many in both.
    return (
        len(drawing.ink.strokes) in other.stroke_counts and other.flows.likeness(drawing.flow(other, place)) < REVERSED
    )


def check_direction(
    drawing: DrawingFeatures, contenders: Sequence[Contender], entries: Sequence[Entry], find: Callable[[Entry], Twin]
) -> None:
    """Ink drawn the wrong way is unknown where direction matters, and ambiguous where it may."""
    best = -math.inf
    for each in contenders:
        entry = each.entry
        if entry.options.direction == "never" or not entry.examples:
            twin = NO_TWIN
        elif entry.swipe or entry.options.direction == "always":
            twin = CERTAIN_TWIN
        else:
            twin = NO_TWIN if entry.pack or each.evidence < best - TWIN_RANGE else find(entry)
        if twin is not NO_TWIN and (likeness := entry.flows.likeness(drawing.flow(entry, each.place))) < SAME_WAY:
            if twin is CERTAIN_TWIN or (likeness < -SAME_WAY and _takes_it(twin, each, drawing, entries)):
                each.evidence, each.rejection = min(each.evidence - WRONG_WAY_COST, WRONG_WAY), "unknown"
            else:
                each.rejection = "ambiguous"
        if entry.label and each.evidence > best:
            best = each.evidence


def _takes_it(twin: Twin, rival: Contender, drawing: DrawingFeatures, entries: Sequence[Entry]) -> bool:
    """Two symbols may run opposite ways by chance. The less alike they are, the sooner shape overrules that."""
    if len(drawing.ink.strokes) not in rival.entry.stroke_counts:
        return False
    lead = rival.evidence - float(drawing.evidence[entries.index(twin.entry)]) if twin.entry in entries else 0
    return twin.evidence > SAME_SHAPE + max(0, lead)
