"""The best reading of a page: the figures, no two with a stroke in common, that are worth most together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import islice

from inkmatch.ink.strokes import Stroke
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.sketch.figures import Figure, figures_with
from inkmatch.streaming.sketch.page import Mark, Page
from inkmatch.streaming.sketch.worth import worth

# The strokes whose figures are weighed again at one time, and the figures among which one choice is made.
MOST_REVISED, MOST_RIVALS = 40, 80
# The partial readings kept while choosing. Real pages seldom have ten.
BEAM = 24
# The whole page is weighed again once its scale has changed by this factor.
RESCALE = 1.15


class Reading:
    def __init__(self, context: Context) -> None:
        self.page = Page()
        self.chosen: dict[int, Figure] = {}
        """By the number of each of its marks."""
        self.changed: set[int] = set()
        """The marks that have been read anew since the caller emptied this."""
        self._context = context
        self._figures: defaultdict[int, list[Figure]] = defaultdict(list)
        self._stale: dict[int, None] = {}  # the marks whose figures are to be weighed again, the most urgent last
        self._scale = 0.0

    def add(self, stroke: Stroke) -> Mark:
        mark = self.page.measure(stroke)
        self.page.add(mark)
        self.propose(mark)
        return mark

    def propose(self, mark: Mark) -> None:
        for figure in figures_with(mark, self.page, self.chosen, self._context):
            for number in figure.numbers:
                self._figures[number].append(figure)
        self._disturb([*self.page.neighbours(mark), mark])
        self.revise()

    def remove(self, mark: Mark) -> None:
        """Take a mark off the page, with every figure that has it."""
        for figure in list(self._figures[mark.number]):
            self._drop(figure)
        del self._figures[mark.number]
        self._stale.pop(mark.number, None)
        self.changed.discard(mark.number)
        self.page.remove(mark)

    def seal(self, marks: Sequence[Mark]) -> None:
        """Keep these marks out of every figure from now on."""
        for mark in marks:
            mark.sealed = True
            for figure in list(self._figures.get(mark.number, ())):
                self._drop(figure)
        self.changed -= {mark.number for mark in marks}

    def keep_only(self, figures: Iterable[Figure]) -> None:
        for figure in {each for some in self._figures.values() for each in some}.difference(figures):
            self._drop(figure)

    def best_with(self, stroke: Stroke) -> Figure | None:
        """The figure that this stroke would complete. Nothing changes."""
        best, most = None, 0.0
        for figure in figures_with(self.page.measure(stroke), self.page, self.chosen, self._context):
            rivals = {self.chosen[number] for number in figure.numbers if number in self.chosen}
            gain = worth(figure, self.page, self._scale) - sum(rival.worth for rival in rivals)
            if gain > most:
                best, most = figure, gain
        return best

    def revise(self) -> None:
        """Catch up with what has changed, as far as a bounded amount of work allows."""
        numbers = [self._stale.popitem()[0] for _ in range(min(len(self._stale), MOST_REVISED))]
        figures = list(dict.fromkeys(figure for number in numbers for figure in self._figures[number]))
        for figure in figures:
            figure.worth = worth(figure, self.page, self._scale)
        self._choose(figures)
        scale = self._typical_size()
        if not self._scale / RESCALE <= scale <= self._scale * RESCALE:
            self._scale = scale
            self._stale = dict.fromkeys(self.page.marks) | self._stale

    def _typical_size(self) -> float:
        newest = dict.fromkeys(islice(reversed(self.chosen.values()), 100))
        sizes = sorted(figure.size for figure in newest if not figure.result._drawing.straight)
        return sizes[len(sizes) * 2 // 3] if sizes else 0.0

    def _disturb(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            self._stale.pop(mark.number, None)
            self._stale[mark.number] = None

    def _drop(self, figure: Figure) -> None:
        for number in figure.numbers:
            self._figures[number].remove(figure)
        if self.chosen.get(figure.marks[0].number) is figure:
            self._unchoose(figure)
            self._disturb(figure.marks)

    def _unchoose(self, figure: Figure) -> None:
        self.changed |= figure.numbers
        for number in figure.numbers:
            del self.chosen[number]

    def _choose(self, figures: list[Figure]) -> None:
        """Choose again among these and their rivals. Chosen figures beyond those stay."""
        held = (self.chosen.get(number) for figure in figures for number in figure.numbers)
        rivals = list(dict.fromkeys([*filter(None, held), *(figure for figure in figures if figure.worth > 0)]))
        seen = set(rivals)
        for figure in rivals:  # which grows
            if len(rivals) >= MOST_RIVALS:
                break
            for number in figure.numbers:
                more = [other for other in self._figures[number] if other.worth > 0 and other not in seen]
                seen.update(more)
                rivals += more
        free = [
            figure
            for figure in rivals
            if figure.worth > 0 and all(self.chosen.get(number, figure) in seen for number in figure.numbers)
        ]
        best = _best_packing(free)
        before = [figure for figure in rivals if self.chosen.get(figure.marks[0].number) is figure]
        for figure in before:
            if figure not in best:
                self._unchoose(figure)
        for figure in best:
            if figure not in before:
                self.changed |= figure.numbers
                self.chosen.update(dict.fromkeys(figure.numbers, figure))


def _best_packing(figures: list[Figure]) -> tuple[Figure, ...]:
    """Goes through the strokes in order, and keeps the best reading for each set of later strokes that it has used."""
    beginning: defaultdict[int, list[Figure]] = defaultdict(list)
    for figure in figures:
        beginning[figure.marks[0].number].append(figure)
    origin = min(beginning, default=0)
    readings: dict[int, tuple[float, tuple[Figure, ...]]] = {0: (0.0, ())}
    for first in sorted(beginning):
        options = [(sum(1 << (n - first) for n in figure.numbers), figure) for figure in beginning[first]]
        following: dict[int, tuple[float, tuple[Figure, ...]]] = {}
        for used, (total, taken) in readings.items():
            ahead = used >> (first - origin)
            steps = [(ahead | bits, total + f.worth, (*taken, f)) for bits, f in options if not ahead & bits]
            for state, value, path in [(ahead, total, taken), *steps]:
                if state >> 1 not in following or value > following[state >> 1][0]:
                    following[state >> 1] = value, path
        readings = dict(nlargest(BEAM, following.items(), key=lambda item: item[1][0]))
        origin = first + 1
    return max(readings.values(), key=lambda reading: reading[0])[1]
