"""A figure's score in its context, in log-odds against its strokes being wires, writing or other ink."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median

from inkmatch.ink.spacing import clearance
from inkmatch.matching.classifier import score_of
from inkmatch.streaming.sketch.cohesion import strays
from inkmatch.streaming.sketch.connections import connections
from inkmatch.streaming.sketch.figures import Figure
from inkmatch.streaming.sketch.page import LETTER_STROKES, Mark, Page
from inkmatch.streaming.sketch.words import letters_beside


@dataclass(frozen=True)
class ContextParams:
    """Doubt is the evidence that a figure is only a letter or a detail. Shares are of the page's scale."""

    line: float = 0.4
    """The most that a straight line is worth: every side, shaft and wire is one."""
    extended: float = 2.0
    """Against a figure that more strokes turn into another symbol, with evidence `clear`: that is seldom by chance."""
    clear: float = 1.5
    small_share: float = 0.6
    """Doubt begins below this size..."""
    smallness: float = 4.0
    """...and grows by this much each time the size falls by a factor of e..."""
    most_smallness: float = 3.0
    """...up to this, but for a line. One wire that ends on the smallest shape makes up for that."""
    most_taught_smallness: float = 1.9
    """Size alone never rules out a taught symbol: a plan has sockets as well as beds, and no wires."""
    line_doubt: float = 1.5
    """A line begins with this, as so many letters have one."""
    word_neighbour: float = 0.7
    """More doubt of a small figure for each stroke that it would make a word with, up to four."""
    inside: float = 2.0
    """More for lying in another symbol, as its caption does."""
    label: float = 3.4
    """The least doubt of a figure below `label_share` among letters of its size. One wire can't clear that."""
    label_share: float = 0.9
    same_size: float = 1.5
    """Things of much the same size differ by less than this factor."""
    connection: float = 1.3
    """Less for each of two wires that end on it, or each end of a connector that lands on something."""
    refused: float = 2.0
    """With more doubt than this, or than evidence, a figure is no symbol: a written o is a perfect circle."""
    scale_strokes: int = 100
    """The scale comes from this many of the newest strokes, so that it follows the part being drawn."""
    letter_ink: float = 2.0
    """A stroke that is sure to be a letter is this many times as long as it is large. An elbow is at most twice."""
    letter_heights: float = 3.0
    """The scale is at least this many times the height of the page's writing."""
    resemblance: float = 0.5
    """With this much evidence, hanging together counts half: words and tangles of wire hang together too."""


CONTEXT = ContextParams()


class Surroundings:
    """A view of a reading, which owns what is passed in."""

    def __init__(
        self, page: Page, chosen: Mapping[int, Figure], figures: Mapping[int, Sequence[Figure]], scale: float
    ) -> None:
        """`scale` is that of what was on the page before."""
        self._page, self._chosen, self._figures = page, chosen, figures
        self.scale = self.earlier_scale = scale
        """The size of a typical symbol, or 0 while there is no telling."""

    def present_scale(self) -> float:
        marks = list(islice(reversed(self._page.marks.values()), CONTEXT.scale_strokes))
        symbols = {self._chosen[mark.number] for mark in marks if mark.number in self._chosen}
        sizes = [symbol.size for symbol in symbols if symbol.result.label and not symbol.line]
        heights = [mark.height for mark in marks if len(mark.word_neighbours) > 1 and self._letter(mark)]
        sizes += [self.earlier_scale] * 2 if self.earlier_scale and len(marks) < CONTEXT.scale_strokes else []
        return max(median(sizes) if sizes else 0, CONTEXT.letter_heights * median(heights) if len(heights) > 3 else 0)

    def context_score(self, figure: Figure, containers: Iterable[Figure]) -> float:
        """`containers` are the symbols that it might lie in."""
        counted = score_of(figure.evidence - CONTEXT.resemblance) if figure.cohesion > 0 else 1
        value = figure.evidence + counted * figure.cohesion - strays(figure.marks, figure.size)
        if value <= 0:
            return value
        if any(_extends(rival, figure) for rival in self._figures.get(figure.marks[0].number, ())):
            value = _lessened(value, CONTEXT.extended)
        doubt = self._doubt(figure, containers) if self.scale else 0
        if doubt > min(CONTEXT.refused, max(0, figure.evidence)) or (
            figure.result._figure and self._is_written(figure)
        ):
            return 0
        return min(value, CONTEXT.line) * (1 - doubt / CONTEXT.refused) if figure.line else _lessened(value, doubt)

    def _is_written(self, figure: Figure) -> bool:
        """Whether it is a letter of a word or, as the end of an underlined word can be, its head is."""
        letters = letters_beside(figure.marks, self._page, self._figures)
        if letters > 1 or (letters and not (self.scale and connections(figure, self._page, self.scale))):
            return True
        parts = [
            mark for mark in figure.marks if mark.size < figure.size / 2 and mark.word_neighbours and figure.connector
        ]
        if figure.line:  # which may be the bar of a t, or one stroke of a slanted letter
            near = [other for other in self._page.neighbours(figure.marks[0]) if other.height > 0.6 * figure.size]
            parts += [other for other in near if other.curled and figure.marks[0].to(other).gap < figure.size / 2]
            parts += [other for other in near if not other.curled and figure.marks[0].to(other).gap < figure.size / 8]
        return any(letters_beside([mark], self._page, self._figures) > 1 for mark in parts)

    def _letter(self, mark: Mark) -> bool:
        looped = mark.length > CONTEXT.letter_ink * mark.size
        return looped and all(figure.evidence < CONTEXT.clear for figure in self._figures.get(mark.number, ()))

    def _doubt(self, figure: Figure, containers: Iterable[Figure]) -> float:
        most = CONTEXT.most_smallness if figure.result._figure else CONTEXT.most_taught_smallness
        doubt = CONTEXT.smallness * math.log(CONTEXT.small_share * self.scale / figure.size)
        doubt = doubt + CONTEXT.line_doubt if figure.line else min(doubt, most)
        if doubt + CONTEXT.inside > 0 and any(_contains(container, figure) for container in containers):
            doubt += CONTEXT.inside
        doubt += max(0, min(1, doubt)) * CONTEXT.word_neighbour * min(len(figure.word_neighbours), 4)
        if figure.size < CONTEXT.label_share * self.scale and not figure.connector and self._among_letters(figure):
            doubt = max(doubt, CONTEXT.label)
        if doubt <= 0:
            return 0
        if doubt >= CONTEXT.refused + 2 * CONTEXT.connection:
            return doubt
        return max(0, doubt - CONTEXT.connection * connections(figure, self._page, self.scale))

    def _among_letters(self, figure: Figure) -> bool:
        """Whether a letter of its size was written just before or after it, as labels are, one by one."""
        first, last = figure.marks[0].number, figure.marks[-1].number
        numbers = (*range(first - LETTER_STROKES, first), *range(last + 1, last + 1 + LETTER_STROKES))
        marks = (self._page.marks[number] for number in numbers if number in self._page.marks)
        outside = (mark for mark in marks if clearance(mark.box, figure.box) > 0)
        alike = (mark for mark in outside if 1 / CONTEXT.same_size < mark.height / figure.size < CONTEXT.same_size)
        return any(map(self._letter, alike))


def _lessened(value: float, by: float) -> float:
    """It loses to its rivals by this, but never to nothing."""
    return max(value - by, value / 4)


def _extends(whole: Figure, part: Figure) -> bool:
    # From afar, almost anything passes for a detail of a larger figure, such as an arrow's head.
    if not part.connector and (whole.connector or whole.size > CONTEXT.same_size * part.size):
        return False
    if whole.evidence < CONTEXT.clear or whole.cohesion < part.cohesion + CONTEXT.clear / 2:
        return False
    return whole.result.candidates[0].label != part.result.candidates[0].label and whole.numbers > part.numbers


def _contains(outer: Figure, inner: Figure) -> bool:
    """A letter's tail may cross the outline, so only the middle half of its height counts."""
    (x0, y0, x1, y1), (left, top, right, bottom) = outer.box, inner.box
    within = x0 < left and right < x1 and y0 < (3 * top + bottom) / 4 and (top + 3 * bottom) / 4 < y1
    return within and outer.numbers.isdisjoint(inner.numbers)
