"""The best reading of a page, kept up to date with a bounded amount of work for each stroke."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median

from inkmatch.ink.spacing import side
from inkmatch.ink.strokes import Stroke
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.sketch.context import Surroundings
from inkmatch.streaming.sketch.figures import Figure, figures_with
from inkmatch.streaming.sketch.packing import best_packing
from inkmatch.streaming.sketch.page import Mark, Page

# The figures that are weighed again at one time, and those among which one choice is made.
MOST_REVISED, MOST_RIVALS = 50, 80
# The whole page is weighed again once its scale has changed by this factor.
RESCALE = 1.15


class PageSearch:
    def __init__(self, context: Context) -> None:
        self.page = Page()
        self.chosen: dict[int, Figure] = {}
        """By the number of each of its marks."""
        self.changed: set[int] = set()
        """The marks that are new, or read anew, since the caller took them out of this."""
        self._context = context
        self._figures: defaultdict[int, list[Figure]] = defaultdict(list)
        self._containers: set[Figure] = set()
        self._stale: dict[int, None] = {}  # the marks whose figures are to be weighed again, the most urgent last
        sizes = [side(shape.bbox) for shape in context.board.shapes.values() if not shape.connects]
        self._surroundings = Surroundings(self.page, self.chosen, self._figures, median(sizes or [0]))

    def add(self, stroke: Stroke) -> Mark:
        mark = self.page.add(stroke)
        self.changed.add(mark.number)
        self.propose(mark)
        return mark

    def propose(self, mark: Mark) -> None:
        known = {figure.numbers for figure in self._figures[mark.number]}
        for figure in figures_with(mark, self.page, self.chosen, self._surroundings.scale, self._context):
            for number in () if figure.numbers in known else figure.numbers:
                self._figures[number].append(figure)
        self._mark_stale([*reversed(self.page.neighbours(mark)), mark])
        self.revise()

    def remove(self, mark: Mark) -> None:
        """Take a mark off the page, with every figure that has it."""
        self.seal([mark])
        self._figures.pop(mark.number, None)
        self._stale.pop(mark.number, None)
        self.page.remove(mark)

    def seal(self, marks: Sequence[Mark]) -> None:
        """Keep these marks out of every figure from now on."""
        for mark in marks:
            mark.sealed = True
            for figure in list(self._figures.get(mark.number, ())):
                self._drop(figure)
        self.changed -= {mark.number for mark in marks}

    def keep_scale(self) -> None:
        """For when the symbols that gave it are about to be removed."""
        self._surroundings.earlier_scale = self._surroundings.scale

    def keep_only(self, figures: Iterable[Figure]) -> None:
        kept = set(figures)
        for figure in dict.fromkeys(each for some in self._figures.values() for each in some if each not in kept):
            self._drop(figure)

    def best_with(self, stroke: Stroke) -> Figure | None:
        """The figure that this stroke would complete. The reading stays as it is."""
        mark = self.page.add(stroke)
        best, most = None, 0.0
        for figure in figures_with(mark, self.page, self.chosen, self._surroundings.scale, self._context):
            rivals = {self.chosen[number] for number in figure.numbers if number in self.chosen}
            gain = self._surroundings.context_score(figure, self._containers) - sum(
                rival.context_score for rival in rivals
            )
            if gain > most:
                best, most = figure, gain
        self.page.remove(mark)
        return best

    def revise(self) -> None:
        """Catch up with what has changed, as far as the limit on work allows."""
        room = MOST_REVISED
        while self._stale and room > 0:
            figures: dict[Figure, None] = {}
            while self._stale and len(figures) < room:
                figures |= dict.fromkeys(self._figures[self._stale.popitem()[0]])
            room -= max(len(figures), MOST_REVISED // 3)
            containers = _overlapping(self._containers, figures)
            for figure in figures:
                figure.context_score = self._surroundings.context_score(figure, containers)
            self._choose(list(figures))
            scale = self._surroundings.present_scale()
            if not self._surroundings.scale / RESCALE <= scale <= self._surroundings.scale * RESCALE:
                self._surroundings.scale = scale
                self._stale = dict.fromkeys(self.page.marks) | self._stale

    def _mark_stale(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            self._stale.pop(mark.number, None)
            self._stale[mark.number] = None

    def _is_chosen(self, figure: Figure) -> bool:
        return self.chosen.get(figure.marks[0].number) is figure

    def _drop(self, figure: Figure) -> None:
        for number in figure.numbers:
            self._figures[number].remove(figure)
        if self._is_chosen(figure):
            self._set(figure, chosen=False)
            self._mark_stale(figure.marks)

    def _set(self, figure: Figure, *, chosen: bool) -> None:
        self.changed |= figure.numbers
        for number in figure.numbers:
            if chosen:
                self.chosen[number] = figure
            else:
                del self.chosen[number]
        if figure.result.label and not figure.connector:
            self._containers ^= {figure}
            self._mark_stale(self.page.within(figure.box))

    def _choose(self, figures: list[Figure]) -> None:
        """Choose again among these and their rivals. Chosen figures beyond those stay."""
        held = (self.chosen.get(number) for figure in figures for number in figure.numbers)
        rivals = list(dict.fromkeys([*filter(None, held), *(figure for figure in figures if figure.context_score > 0)]))
        seen = set(rivals)
        for figure in rivals:  # which grows
            if len(rivals) >= MOST_RIVALS:
                break
            for number in figure.numbers:
                more = [other for other in self._figures[number] if other.context_score > 0 and other not in seen]
                seen.update(more)
                rivals += more
        best = best_packing(
            figure
            for figure in rivals
            if figure.context_score > 0 and all(self.chosen.get(number, figure) in seen for number in figure.numbers)
        )
        for figure in rivals:
            if self._is_chosen(figure) and figure not in best:
                self._set(figure, chosen=False)
        for figure in best:
            if not self._is_chosen(figure):
                self._set(figure, chosen=True)


def _overlapping(containers: Iterable[Figure], figures: Iterable[Figure]) -> list[Figure]:
    """Those that reach into the box around all the figures."""
    if not (boxes := [figure.box for figure in figures]):
        return []
    x0, y0, x1, y1 = (pick(sides) for pick, sides in zip((min, min, max, max), zip(*boxes, strict=True), strict=True))
    return [h for h in containers if h.box[0] < x1 and h.box[1] < y1 and h.box[2] > x0 and h.box[3] > y0]
