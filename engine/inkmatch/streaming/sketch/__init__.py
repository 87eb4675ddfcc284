"""The grouping for a whiteboard: symbols lie among wires, writing and other ink, and later strokes may change them.

`page` measures how strokes lie, `figures` finds sets of them that hang together (`cohesion`) and resemble a symbol
(`classifying`), `context` weighs each in its surroundings (`connections`), and `search` chooses among them
(`packing`). This module reports the reading, and then each change to it.
"""

from dataclasses import replace
from typing import NamedTuple

from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.matching.classifier import rejected
from inkmatch.results import Symbol
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.outcomes import indices_of, symbol_of
from inkmatch.streaming.sketch.figures import Figure
from inkmatch.streaming.sketch.page import Mark
from inkmatch.streaming.sketch.search import PageSearch

# Longer than most pauses within a symbol. Being early costs only a replacement.
WAIT_MS = 900
# A stroke is held back while the pen may come back to it: for this many more strokes.
HELD_STROKES = 4
# A board that has been left this long may have been wiped, so what follows is a new page.
NEW_PAGE_MS = 30 * 60_000


class Report(NamedTuple):
    marks: tuple[Mark, ...]
    figure: Figure | None


class Sketch:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._classifier = context.recognizer.classifier
        self.clear()

    def add(self, stroke: Stroke) -> list[Symbol]:
        symbols = []
        if stroke.absence > NEW_PAGE_MS:
            symbols = self.flush(timed_out=True)
            self.clear()
        search = self._current()
        newest = search.add(stroke)
        symbols += self._publish(self._held(newest))
        while search.page.overfull:
            symbols += self._forget(next(iter(search.page.marks.values())))
        return symbols

    def retract(self, stroke: Stroke) -> None:
        search = self._current()
        search.remove(next(mark for mark in reversed(search.page.marks.values()) if mark.stroke is stroke))
        search.revise()

    def wait_ms(self) -> float:
        fixed = self._context.params.wait_ms
        return WAIT_MS if fixed is None else fixed

    def conclusive(self) -> bool:
        return False

    def guess(self, stroke: Stroke | None) -> list[Symbol]:
        search = self._current()
        figure = search.best_with(stroke) if stroke else search.chosen.get(next(reversed(search.page.marks), -1))
        return [symbol_of([mark.stroke for mark in figure.marks], figure.result)] if figure else []

    def flush(self, timed_out: bool) -> list[Symbol]:
        self._current().revise()
        return self._publish(set())

    def clear(self) -> None:
        """Begin a new page. What has been reported stands."""
        self._search = PageSearch(self._context)
        self._reports: dict[int, Report] = {}

    def _current(self) -> PageSearch:
        """After a change to the library, what has been reported stands and the pending strokes are judged again."""
        search, classifier = self._search, self._context.recognizer.classifier
        if classifier is not self._classifier:
            self._classifier = classifier
            search.keep_only(report.figure for report in self._reports.values() if report.figure)
            for number in sorted(search.changed - self._reports.keys()):
                search.propose(search.page.marks[number])
        return search

    def _held(self, newest: Mark) -> set[int]:
        """The newest stroke, and the lines and unknown ones just before it, which may yet make a symbol with it."""
        held = {newest.number}
        for mark in self._search.page.before(newest, HELD_STROKES):
            figure = self._search.chosen.get(mark.number)
            if mark.number in self._reports or (figure and not figure.line and newest.number not in figure.numbers):
                break
            held.add(mark.number)
        return held

    def _publish(self, held: set[int]) -> list[Symbol]:
        search = self._search
        symbols = []
        waiting: set[int] = set()
        for number in sorted(search.changed):
            if number in search.changed and number not in waiting:
                numbers = self._reported_together(number)
                if numbers & held:
                    waiting |= numbers
                else:
                    symbols += self._report(numbers)
        return symbols

    def _reported_together(self, number: int) -> set[int]:
        """The marks that must be reported together, so that no stroke is ever in two results or in none."""
        numbers, queue = {number}, [number]
        for each in queue:  # which grows
            for group in (self._search.chosen.get(each), self._reports.get(each)):
                more = {mark.number for mark in group.marks} - numbers if group else set()
                numbers |= more
                queue += more
        return numbers

    def _report(self, numbers: set[int]) -> list[Symbol]:
        symbols = []
        before = {number: self._reports.get(number) for number in numbers}
        for number in sorted(numbers):
            figure = self._search.chosen.get(number)
            report = Report(tuple(figure.marks) if figure else (self._search.page.marks[number],), figure)
            earlier = dict.fromkeys(filter(None, (before[mark.number] for mark in report.marks)))
            if report.marks[0].number == number and report not in earlier:
                self._reports.update((mark.number, report) for mark in report.marks)
                replaces = tuple(indices_of([mark.stroke for mark in each.marks]) for each in earlier)
                symbols.append(replace(self._symbol(report), replaces=replaces))
        self._search.changed -= numbers
        return symbols

    def _symbol(self, report: Report) -> Symbol:
        strokes = [mark.stroke for mark in report.marks]
        if report.figure:
            return symbol_of(strokes, report.figure.result)
        return symbol_of(strokes, rejected(ink_of(strokes, self._context.recognizer.segmenting), "unknown").result)

    def _forget(self, oldest: Mark) -> list[Symbol]:
        """Its result becomes final."""
        symbols = [] if oldest.number in self._reports else self._report(self._reported_together(oldest.number))
        self._search.seal(self._reports.pop(oldest.number).marks)
        self._search.remove(oldest)
        return symbols
