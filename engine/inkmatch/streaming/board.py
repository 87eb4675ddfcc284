"""All that is on a page of a sketch: its strokes, the shapes that they make, and what can be undone."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from inkmatch.geometry import Geometry
from inkmatch.ink.drawing import Box, Floats

# Several full whiteboards, in about 15 MB.
MAX_PAGE_STROKES, MAX_PAGE_POINTS = 5000, 500_000
MOST_UNDONE = 100


class Shape(NamedTuple):
    label: str
    strokes: tuple[int, ...]
    bbox: Box
    geometry: Geometry | None
    """None for a taught symbol."""

    @property
    def connects(self) -> bool:
        return self.geometry is not None and self.geometry.kind in ("line", "arrow")


class Edit(NamedTuple):
    add: Mapping[int, Floats] = {}
    remove: tuple[int, ...] = ()
    shapes: tuple[Shape, ...] = ()
    """They take the place of any that share a stroke with them."""
    ink: tuple[int, ...] = ()
    """Strokes that are to be no shape."""


@dataclass
class Changes:
    """The strokes, and the shapes by their first stroke, that have come, gone or changed."""

    strokes: set[int] = field(default_factory=set)
    shapes: set[int] = field(default_factory=set)

    def __ior__(self, other: "Changes") -> "Changes":
        self.strokes |= other.strokes
        self.shapes |= other.shapes
        return self


class Board:
    def __init__(self, strokes: Mapping[int, Floats] | None = None, shapes: Iterable[Shape] = ()) -> None:
        self.strokes: dict[int, Floats] = {}
        self.shapes: dict[int, Shape] = {}
        """By the first of their strokes."""
        self.points = 0
        self.undone: deque[Edit] = deque(maxlen=MOST_UNDONE)
        self.undoable: deque[Edit] = deque(maxlen=MOST_UNDONE)
        self.changes = Changes()
        """Whoever stores or shows the page takes these, and puts empty ones in their place."""
        self.closed = False
        """Whether it takes no more ink, whatever room it has."""
        self.next_stroke = 0
        """The least index that no stroke of it has ever had."""
        self._owners: dict[int, Shape] = {}
        self._boxes: dict[int, Box] = {}
        self.apply(Edit(strokes or {}, shapes=tuple(shapes)))
        self.changes = Changes()

    def has_room_for(self, points: int) -> bool:
        return not self.closed and len(self.strokes) < MAX_PAGE_STROKES and self.points + points <= MAX_PAGE_POINTS

    def shape_of(self, stroke: int) -> Shape | None:
        return self._owners.get(stroke)

    def near(self, box: Box) -> list[int]:
        """The strokes that reach into it."""
        left, top, right, bottom = box
        return [
            n
            for n, (x0, y0, x1, y1) in self._boxes.items()
            if x0 <= right and x1 >= left and y0 <= bottom and y1 >= top
        ]

    def box(self, stroke: int) -> Box:
        return self._boxes[stroke]

    def with_their_shapes(self, strokes: Iterable[int]) -> tuple[int, ...]:
        shapes = {index: self._owners.get(index) for index in strokes}
        return tuple(sorted({n for index, shape in shapes.items() for n in (shape.strokes if shape else [index])}))

    def do(self, edit: Edit) -> Edit:
        """Like `apply`, for what the user does."""
        self.undoable.append(reverse := self.apply(edit))
        self.undone.clear()
        return reverse

    def undo(self) -> Edit:
        """Past what is remembered, it takes the newest stroke away. Like `redo`, it returns the reverse."""
        if not self.undoable and not self.strokes:
            return Edit()
        self.undone.append(self.apply(self.undoable.pop() if self.undoable else Edit(remove=(max(self.strokes),))))
        return self.undone[-1]

    def redo(self) -> Edit:
        if not self.undone:
            return Edit()
        self.undoable.append(self.apply(self.undone.pop()))
        return self.undoable[-1]

    def apply(self, edit: Edit) -> Edit:
        """Returns the edit that takes it back."""
        shaped = [index for shape in edit.shapes for index in shape.strokes]
        broken = {
            shape.strokes[0]: shape
            for index in (*edit.remove, *edit.ink, *shaped)
            if (shape := self._owners.get(index))
        }
        for first, shape in broken.items():
            del self.shapes[first]
            for index in shape.strokes:
                del self._owners[index]
        removed = {index: self.strokes.pop(index) for index in edit.remove if index in self.strokes}
        for index in removed:
            del self._boxes[index]
        if edit.add:
            self.strokes |= edit.add
            self._boxes.update(zip(edit.add, _boxes_of(list(edit.add.values())), strict=True))
            self.next_stroke = max(self.next_stroke, max(edit.add) + 1)
        for shape in edit.shapes:
            if all(index in self.strokes for index in shape.strokes):
                self.shapes[shape.strokes[0]] = shape
                self._owners |= dict.fromkeys(shape.strokes, shape)
        self.points += sum(map(len, edit.add.values())) - sum(map(len, removed.values()))
        self.changes.strokes |= {*removed, *edit.add}
        self.changes.shapes |= {*broken, *(shape.strokes[0] for shape in edit.shapes)}
        return Edit(removed, tuple(edit.add), tuple(broken.values()), tuple(shaped))


def _boxes_of(strokes: list[Floats]) -> list[Box]:
    points, starts = np.concatenate([each[:, :2] for each in strokes]), [0, *accumulate(map(len, strokes[:-1]))]
    corners = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    return [(left, top, right, bottom) for left, top, right, bottom in corners.tolist()]
