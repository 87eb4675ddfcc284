"""The grouping for a whiteboard: symbols lie among wires, writing and other ink, and later strokes may change them.

`page` measures how strokes lie, `figures` finds sets of them that hang together (`cohesion`) and resemble a symbol
(`classifying`), `context` weighs each in its surroundings (`connections`), and `search` chooses among them
(`packing`). `dashes`, `words` and `erasing` know those kinds of ink. This module keeps the board up to date, and
reports the reading and then each change to it.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from inkmatch.ink.strokes import Stroke, ink_of, stroke_of
from inkmatch.limits import MAX_POINTS, MAX_STROKES
from inkmatch.matching.classifier import rejected
from inkmatch.results import Reason, Symbol
from inkmatch.streaming.board import Edit, Shape
from inkmatch.streaming.events import Change, PageChange
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.outcomes import indices_of, symbol_of
from inkmatch.streaming.sketch.dashes import dashed, dashes_before
from inkmatch.streaming.sketch.erasing import struck_out
from inkmatch.streaming.sketch.figures import Figure
from inkmatch.streaming.sketch.page import Mark
from inkmatch.streaming.sketch.search import PageSearch
from inkmatch.streaming.sketch.words import stands_beside

# Longer than most pauses within a symbol. Being early costs only a replacement.
WAIT_MS = 900
# A stroke is held back while the pen may come back to it: for this many more strokes.
HELD_STROKES = 4
KEPT_STROKES = 8


class Report(NamedTuple):
    marks: tuple[Mark, ...]
    figure: Figure | None


class Sketch:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._classifier = context.recognizer.classifier
        self.clear()

    def add(self, stroke: Stroke) -> list[Symbol | PageChange]:
        board = self._context.board
        if struck := struck_out(board, stroke):
            return [*self.flush(timed_out=True), *self.follow("erase", board.do(Edit(remove=struck)), stroke.indices)]
        if not board.has_room_for(stroke.raw_points):
            return [self._rejection([stroke], "too_much_ink")]
        board.do(Edit(dict(zip(stroke.indices, stroke.raw, strict=True))))
        self._read(stroke)
        page = self._search.page
        symbols = self._publish(self._held(next(reversed(page.marks.values()))))
        while page.overfull:
            symbols += self._forget(next(iter(page.marks.values())))
        return [*symbols]

    def retract(self, stroke: Stroke) -> None:
        board = self._context.board
        board.apply(board.undoable.pop())
        for other in self._take_out(stroke.indices):
            self._read(other)

    def follow(self, kind: Change, reverse: Edit, scribble: Collection[int] = ()) -> list[Symbol | PageChange]:
        """The board has been edited, with nothing pending. What is left of a broken shape is read again."""
        board, segmenting = self._context.board, self._context.recognizer.segmenting
        broken = {index for shape in reverse.shapes for index in shape.strokes}
        touched = {*reverse.add, *reverse.remove, *reverse.ink, *broken}
        if not touched:
            return []
        touched |= {index for stroke in self._take_out(touched) for index in stroke.indices}
        replaces = tuple(dict.fromkeys(filter(None, (self._standing.pop(index, None) for index in sorted(touched)))))
        shapes = tuple(board.shapes[index] for index in sorted(touched) if index in board.shapes)
        strokes, erased = (tuple(sorted({*each, *scribble})) for each in (touched, reverse.add))
        change = PageChange(kind, strokes, erased, shapes, replaces)
        for index in sorted(touched) if reverse.add else ():
            if index in board.strokes and not board.shape_of(index):
                self._read(stroke_of(index, board.strokes[index], segmenting))
        return [change, *self.flush(timed_out=True)]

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
        """What has been reported stands, and no later stroke changes it."""
        self._search = PageSearch(self._context)
        self._reports: dict[int, Report] = {}
        self._standing: dict[int, tuple[int, ...]] = {}  # for a stroke's index, those of the result that it is in

    def trim(self) -> None:
        """Make final all but the newest few results, which frees most of the memory."""
        marks = self._search.page.marks
        self._search.keep_scale()
        while len(marks) > KEPT_STROKES and next(iter(marks)) in self._reports:
            self._forget(next(iter(marks.values())))

    def _read(self, stroke: Stroke) -> None:
        search = self._current()
        marks = search.page.marks
        earlier = [marks[number].stroke for number in sorted(islice(reversed(marks), 2)) if not marks[number].sealed]
        count = dashes_before(stroke, earlier)
        if count and sum(each.raw_points for each in (*earlier, stroke)) <= MAX_POINTS:
            stroke = dashed([*earlier[-count:], stroke])
            for other in self._take_out(stroke.indices):
                search.add(other)
        search.add(stroke)

    def _take_out(self, indices: Collection[int]) -> list[Stroke]:
        """Of the search, with all that was reported together with them. Returns those others, oldest first."""
        search, wanted = self._current(), set(indices)
        marks = {mark for mark in search.page.marks.values() if not wanted.isdisjoint(mark.stroke.indices)}
        marks |= {each for mark in marks if mark.number in self._reports for each in self._reports[mark.number].marks}
        others, segmenting = [], self._context.recognizer.segmenting
        for mark in sorted(marks, key=lambda mark: -mark.number):
            if self._reports.pop(mark.number, None) or mark.number in search.page.marks:
                search.remove(mark)
                pieces = [
                    each for each in zip(mark.stroke.indices, mark.stroke.raw, strict=True) if each[0] not in wanted
                ]
                whole = len(pieces) == len(mark.stroke.raw)
                others += [mark.stroke] if whole else [stroke_of(*each, segmenting) for each in pieces]
        search.revise()
        return sorted(others, key=lambda stroke: stroke.index)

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
        """The newest stroke, and those just before it that may yet make a symbol or a word with it."""
        held, pieces = {newest.number}, len(newest.stroke.raw)
        for mark in self._search.page.before(newest, HELD_STROKES):
            figure = self._search.chosen.get(mark.number)
            settled = figure and not (figure.line or newest.number in figure.numbers or stands_beside(figure, newest))
            if mark.number in self._reports or settled:
                break
            held.add(mark.number)
            pieces += len(mark.stroke.raw)
        return held if pieces < MAX_STROKES / 2 else set()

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
        for number in sorted(numbers):
            figure = self._search.chosen.get(number)
            report = Report(tuple(figure.marks) if figure else (self._search.page.marks[number],), figure)
            if report.marks[0].number == number and report != self._reports.get(number):
                self._reports.update((mark.number, report) for mark in report.marks)
                indices = indices_of([mark.stroke for mark in report.marks])
                earlier = dict.fromkeys(self._standing[index] for index in indices if index in self._standing)
                symbols.append(replace(self._symbol(report), replaces=tuple(earlier)))
        for index in (index for symbol in symbols for earlier in symbol.replaces for index in earlier):
            self._standing.pop(index, None)
        for symbol in symbols:
            self._standing |= dict.fromkeys(symbol.strokes, symbol.strokes)
            shapes = (Shape(symbol.label, symbol.strokes, symbol.bbox, symbol.geometry),) if symbol.label else ()
            self._context.board.apply(Edit(shapes=shapes, ink=symbol.strokes))
        self._search.changed -= numbers
        return symbols

    def _symbol(self, report: Report) -> Symbol:
        strokes = sorted((mark.stroke for mark in report.marks), key=lambda stroke: stroke.index)
        if not report.figure:
            return self._rejection(strokes, "unknown")
        body = max(report.marks, key=lambda mark: mark.length).stroke
        return symbol_of(strokes, replace(report.figure.result, _dashed=True) if body.dashed else report.figure.result)

    def _rejection(self, strokes: list[Stroke], reason: Reason) -> Symbol:
        return symbol_of(strokes, rejected(ink_of(strokes, self._context.recognizer.segmenting), reason).result)

    def _forget(self, oldest: Mark) -> list[Symbol]:
        """Its result becomes final."""
        symbols = [] if oldest.number in self._reports else self._report(self._reported_together(oldest.number))
        self._search.seal(self._reports.pop(oldest.number).marks)
        self._search.remove(oldest)
        for index in oldest.stroke.indices:
            self._standing.pop(index, None)
        return symbols
