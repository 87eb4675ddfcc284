"""A figure is a set of strokes that might be one symbol. This finds those that a new stroke completes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from inkmatch.ink.spacing import box_of, side
from inkmatch.limits import MAX_POINTS
from inkmatch.results import Classification
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.sketch.classifying import classified
from inkmatch.streaming.sketch.cohesion import Cohesion, breaks, cohesion, leeway, retraces, strays, widest_gap
from inkmatch.streaming.sketch.page import RECENT, Mark, Page


@dataclass(frozen=True)
class FigureParams:
    """Recognition is most of the cost, so only the groups with the best prior are tried. A prior is in log-odds."""

    most_tries: int = 8
    """For one stroke."""
    most_strokes: int = 14
    """In a symbol, with its touch-ups."""
    widest_gap: float = 0.4
    """No part of a symbol lies further from the rest than this share of its size."""
    meeting: float = 0.2
    """Strokes meet if they come within this share of the larger one's size."""
    letter_share: float = 0.25
    """Of the page's scale: a row of smaller strokes is writing."""
    min_prior: float = -1.5
    each_stroke: float = 0.3
    """Against a group's prior: most symbols have few strokes."""
    each_break: float = 0.7
    """Likewise, as nine symbols in ten are drawn in one go."""
    each_shared: float = 1.5
    """Likewise, for taking some of the strokes of a figure that scores `firm`."""
    firm: float = 3.0
    min_evidence: float = -3.0
    """With less evidence, strokes resemble nothing and are no figure."""


FIGURES = FigureParams()


class Group:
    """Strokes, oldest first."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self.numbers = frozenset(mark.number for mark in marks)
        self.box = box_of([mark.stroke for mark in marks])
        self.size = side(self.box) or 1

    @property
    def word_neighbours(self) -> set[int]:
        """The strokes outside that it would make a word with."""
        return {number for mark in self.marks for number in mark.word_neighbours} - self.numbers


class Figure(Group):
    def __init__(self, marks: Sequence[Mark], classification: Classification, cohesion: Cohesion) -> None:
        super().__init__(marks)
        self.result, self.evidence = classification.result, classification.evidence
        name = self.result._form
        self.line = name == "line" or (name != "arrow" and self.result._drawing.straight)
        self.connector = self.line or name == "arrow"
        """Whether it is as long as the distance that it spans, whatever the page's scale."""
        self.cohesion = cohesion.connector if self.connector else cohesion.symbol
        self.context_score = 0.0
        """What the page gains by reading these strokes as one symbol, when that was last weighed."""


def figures_with(mark: Mark, page: Page, chosen: Mapping[int, Figure], scale: float, context: Context) -> list[Figure]:
    """The figures that have this stroke. `chosen` has those of the present reading, by stroke."""
    tries = []
    for marks in dict.fromkeys(
        tuple(sorted(set(each), key=attrgetter("number"))) for each in _groups(mark, page, chosen)
    ):
        if len(marks) > FIGURES.most_strokes or any(each.sealed for each in marks):
            continue
        group = Group(marks)
        if _within_a_word(group, scale):
            continue
        gap = widest_gap(marks)
        if gap <= FIGURES.widest_gap * group.size and sum(each.stroke.raw_points for each in marks) <= MAX_POINTS:
            held = cohesion(marks, group.box, gap)
            if (prior := _prior(group, max(held), chosen)) > FIGURES.min_prior:
                tries.append((prior, marks, held))
    tries.sort(key=lambda each: (len(each[1]) > 1, -each[0]))
    figures = []
    for _, marks, held in tries[: FIGURES.most_tries]:
        classification = classified([each.stroke for each in marks], context)
        classification = _touched_up(classification, marks, chosen.get(max(marks, key=attrgetter("length")).number))
        if classification.evidence > FIGURES.min_evidence:
            figures.append(Figure(marks, classification, held))
    return figures


def _within_a_word(group: Group, scale: float) -> bool:
    """Most strokes of a diagram are writing, and aren't worth recognising."""
    if any(mark.size > FIGURES.letter_share * scale for mark in group.marks):
        return False
    return len(group.word_neighbours) + sum(mark.curled for mark in group.marks[1:]) > 1 and bool(group.word_neighbours)


def _touched_up(classification: Classification, marks: Sequence[Mark], symbol: Figure | None) -> Classification:
    """Going over a symbol again leaves it what it was, however much it smudges."""
    if symbol is None or symbol.line or not symbol.result.label or symbol.evidence < classification.evidence:
        return classification
    added = [mark for mark in marks if mark.number not in symbol.numbers]
    if len(added) != len(marks) - len(symbol.marks) or classification.result.label not in (None, symbol.result.label):
        return classification
    if not all(retraces(mark, symbol.marks, leeway(symbol.box)) and not mark.curled for mark in added):
        return classification
    return Classification(replace(symbol.result, _drawing=classification.result._drawing), symbol.evidence)


def _prior(group: Group, held: float, chosen: Mapping[int, Figure]) -> float:
    marks = group.marks
    owners = {chosen[number] for number in group.numbers if number in chosen}
    shared_strokes = sum(owner.context_score > FIGURES.firm and not owner.numbers <= group.numbers for owner in owners)
    costs = (
        FIGURES.each_stroke * len(marks)
        + FIGURES.each_break * len(breaks(marks))
        + FIGURES.each_shared * shared_strokes
    )
    return (held - strays(marks, group.size)) / max(1, len(marks) - 1) - costs


def _groups(mark: Mark, page: Page, chosen: Mapping[int, Figure]) -> Iterator[Sequence[Mark]]:
    """The strokes just drawn; the newest with a figure or a stroke that it meets; and chains."""
    recent = [mark, *page.before(mark, RECENT)]
    yield from (recent[:count] for count in range(1, len(recent) + 1))
    met = sorted((other for other in page.neighbours(mark) if _meet(mark, other)), key=lambda m: mark.to(m).gap)
    owners = list(dict.fromkeys(chosen[other.number] for other in met if other.number in chosen))[:3]
    for bases in [owner.marks for owner in owners] + [[other] for other in met[:2]]:
        yield [*bases, mark]
        if len(recent) > 1 and recent[1] in met:
            yield [*bases, *recent[:2]]
    yield from _chains(mark, page, chosen)


def _meet(a: Mark, b: Mark) -> bool:
    return a.to(b).gap <= FIGURES.meeting * max(a.size, b.size)


def _chains(mark: Mark, page: Page, chosen: Mapping[int, Figure]) -> Iterator[Sequence[Mark]]:
    """Strokes that follow on from each other, end to end, whenever they were drawn."""
    chain = [mark]
    links: dict[Mark, float] = {}
    while len(chain) < 6:
        last = chain[-1]
        for other in page.neighbours(last):
            link = last.to(other).tips / (max(last.size, other.size) or 1)
            if link < FIGURES.meeting and other not in chain:
                taken = other.number in chosen and chosen[other.number].context_score > FIGURES.firm
                unlike = min(last.size, other.size) < FIGURES.meeting * max(last.size, other.size)
                links[other] = min(links.get(other, 1), link + FIGURES.meeting * (taken + unlike) / 2)
        if not links:
            return
        chain.append(min(links, key=links.__getitem__))
        del links[chain[-1]]
        yield chain
