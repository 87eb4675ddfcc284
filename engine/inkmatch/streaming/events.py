"""What comes out of a stream."""

from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from inkmatch.ink.segments import Segment
from inkmatch.results import Symbol
from inkmatch.streaming.board import Shape
from inkmatch.text.result import Text


@dataclass(frozen=True)
class Preview:
    """The pending ink's segments, and what would fire if it ended here."""

    segments: tuple[Segment, ...]
    label: str | None
    """The last of `labels`."""
    score: float
    text: str | None = None
    wait_ms: float | None = None
    """At pen-up, how long until that is published, unless more is drawn. None while the pen is down."""
    labels: tuple[str, ...] = ()
    """Of all the symbols that would fire, in order."""
    writing: bool = False
    """Whether the ink will be read as words, so that what fires is not known yet."""


Change: TypeAlias = Literal["erase", "undo", "redo", "reshape"]


@dataclass(frozen=True)
class PageChange:
    """A sketch was mended. No earlier result that has one of `strokes` stands, and `shapes` take their place."""

    kind: Change
    strokes: tuple[int, ...]
    erased: tuple[int, ...]
    """Those of them that are no longer on the page."""
    shapes: tuple[Shape, ...]
    replaces: tuple[tuple[int, ...], ...]
    """The `strokes` of those earlier results, as far as the stream remembers them."""
    label: ClassVar[None] = None
    """Like a rejection, it names no symbol."""


Outcome: TypeAlias = Symbol | Text
Report: TypeAlias = Outcome | PageChange
Event: TypeAlias = Report | Preview
