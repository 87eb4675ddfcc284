"""A figure is a set of strokes that might be one symbol. This finds those that a new stroke completes."""

from collections.abc import Iterator, Mapping, Sequence

from inkmatch.ink.spacing import box_of, side
from inkmatch.limits import MAX_POINTS
from inkmatch.results import Verdict
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.sketch.page import RECENT, Mark, Page, widest_gap

# The recognitions that one stroke may cost.
MOST_TRIES = 16
# Strokes in a symbol, with its touch-ups.
MOST_PARTS = 14
# No part of a symbol lies further from the rest than this share of its size.
WIDEST_GAP = 0.4
# Strokes meet if they come within this share of the larger one's size.
MEETING = 0.2
# A touch-up stays within this share of the symbol's size of the ink that it mends.
TOUCH_UP = 0.07
# With less evidence than this, strokes resemble nothing.
HOPELESS = -3.0


class Figure:
    def __init__(self, marks: Sequence[Mark], verdict: Verdict) -> None:
        self.marks = marks
        """Oldest first."""
        self.numbers = frozenset(mark.number for mark in marks)
        self.result, self.evidence = verdict.result, verdict.evidence
        self.box = box_of([mark.stroke for mark in marks])
        self.size = side(self.box)
        self.worth = 0.0
        """What the page gains by reading these strokes as one symbol, when that was last weighed."""


def figures_with(mark: Mark, page: Page, chosen: Mapping[int, Figure], context: Context) -> list[Figure]:
    """The figures whose newest stroke this is. `chosen` has those of the present reading, by stroke."""
    figures: list[Figure] = []
    tried: set[frozenset[Mark]] = set()
    for group in _groups(mark, page, chosen):
        if len(tried) == MOST_TRIES:
            break
        marks = sorted(set(group), key=lambda each: each.number)
        if frozenset(marks) in tried or not _compact(marks):
            continue
        tried.add(frozenset(marks))
        verdict = context.judge([each.stroke for each in marks])
        if verdict.evidence > HOPELESS:
            figures.append(Figure(marks, verdict))
    return figures


def _compact(marks: Sequence[Mark]) -> bool:
    if len(marks) > MOST_PARTS or any(mark.sealed for mark in marks):
        return False
    if sum(len(mark.stroke.points) for mark in marks) > MAX_POINTS:
        return False
    return widest_gap(marks) <= WIDEST_GAP * side(box_of([mark.stroke for mark in marks]))


def _groups(mark: Mark, page: Page, chosen: Mapping[int, Figure]) -> Iterator[Sequence[Mark]]:
    """The likeliest first."""
    recent = [mark, *page.before(mark, RECENT)]
    yield from (recent[:count] for count in range(1, 6))
    met = sorted((other for other in page.neighbours(mark) if _meet(mark, other)), key=lambda m: mark.to(m).gap)
    owners = list(dict.fromkeys(chosen[other.number] for other in met if other.number in chosen))[:3]
    yield from ([*owner.marks, mark] for owner in owners)
    yield from _chains(mark, page)
    if len(recent) > 1 and recent[1] in met:
        yield from ([*owner.marks, *recent[:2]] for owner in owners)
    yield from (recent[:count] for count in range(6, RECENT + 2))
    yield from ([other, mark] for other in met[:2])


def _meet(a: Mark, b: Mark) -> bool:
    return a.to(b).gap <= MEETING * max(a.size, b.size)


def _chains(mark: Mark, page: Page) -> Iterator[Sequence[Mark]]:
    """Strokes that follow on from each other, end to end, whenever they were drawn."""
    chain = [mark]
    links: dict[Mark, float] = {}
    while len(chain) < 6:
        last = chain[-1]
        for other in page.neighbours(last):
            link = last.to(other).tips / (max(last.size, other.size) or 1)
            if link < links.get(other, MEETING) and other not in chain:
                links[other] = link
        if not links:
            return
        chain.append(min(links, key=links.__getitem__))
        del links[chain[-1]]
        yield chain
