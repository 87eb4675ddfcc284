"""Whether strokes stand in a row of letters, however large those are: a heading's O is no circle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from inkmatch.streaming.sketch.figures import Figure
from inkmatch.streaming.sketch.page import Mark, Page


@dataclass(frozen=True)
class RowParams:
    """Shares are of the row's height."""

    strokes: int = 7
    """The letters on either side were written within this many strokes."""
    overhang: float = 0.75
    """A tail or a tall letter reaches this far above or below."""
    gap: float = 0.7
    least_height: float = 0.45
    widest: float = 1.5
    """For one letter. Joined letters are wider, but have `joined` times as much ink as width."""
    joined: float = 2.2


ROW = RowParams()


def letters_beside(marks: Sequence[Mark], page: Page, figures: Mapping[int, Sequence[Figure]]) -> int:
    """How many letters go on from these strokes, to the left and right, if these could be a letter themselves."""
    # The bar of an H is as tall as the strokes that it touches.
    size, first, last = max(mark.size for mark in marks), marks[0].number - ROW.strokes, marks[-1].number + ROW.strokes
    close = {
        n for mark in marks for n, contact in mark.contacts.items() if contact.gap < 0.3 * size and first <= n <= last
    }
    upright = [m for m in map(page.marks.__getitem__, close) if 0.6 * m.size < m.height and m.size < 3 * size]
    own = [*marks, *(m for m in upright if any(m.to(mark).gap < 0.1 * m.size for mark in marks))]
    top, bottom = min(mark.box[1] for mark in own), max(mark.box[3] for mark in own)
    height, slack = bottom - top, ROW.overhang * (bottom - top)
    if max(mark.box[2] for mark in own) - min(mark.box[0] for mark in own) > ROW.widest * height:
        return 0
    near = [page.marks[number] for number in range(first, last + 1) if number in page.marks]
    row = [m for m in near if (top - slack < m.box[1] < bottom and top < m.box[3] < bottom + slack) or m in own]
    groups: list[list[Mark]] = []
    for mark in sorted(row, key=lambda mark: mark.box[0]):
        if not groups or (mark.box[0] + 0.15 * (mark.box[2] - mark.box[0]) > _right(groups[-1]) + 0.03 * height):
            groups.append([])
        groups[-1].append(mark)
    place, count = next(n for n, group in enumerate(groups) if marks[0] in group), 0
    for step in (-1, 1):
        at = place
        while 0 <= at + step < len(groups):
            before, after = sorted((at, at + step))
            letters = _letters(groups[at := at + step], height, figures)
            if letters is None or groups[after][0].box[0] - _right(groups[before]) > ROW.gap * height:
                break
            count += letters
    return count


def stands_beside(figure: Figure, mark: Mark) -> bool:
    """Whether the stroke could begin the letter after the figure."""
    left, top, right, bottom = figure.box
    height = bottom - top
    level = top - ROW.overhang * height < mark.box[1] < bottom and mark.height > ROW.least_height * height
    return level and right - left < ROW.widest * height and 0 < mark.box[0] - right < ROW.gap * height


def _right(marks: Sequence[Mark]) -> float:
    return max(mark.box[2] for mark in marks)


def _letters(marks: Sequence[Mark], height: float, figures: Mapping[int, Sequence[Figure]]) -> int | None:
    """None for what can be no letter, and 0 for what could as well be a line or a shape."""
    width, tall = _right(marks) - marks[0].box[0], max(m.box[3] for m in marks) - min(m.box[1] for m in marks)
    if tall < ROW.least_height * height:
        return None
    large = {mark.number for mark in marks if mark.size > tall / 2}
    for figure in figures.get(max(marks, key=lambda mark: mark.length).number, ()):
        if figure.result.label and not figure.connector and figure.numbers >= large:
            return 0
    if width > ROW.widest * max(tall, height):
        return 2 if sum(mark.length for mark in marks) > ROW.joined * width + 2 * tall else None
    return int(sum(mark.length for mark in marks) > 1.25 * tall)
