"""What a stream answers for written characters."""

from dataclasses import dataclass, field

from inkmatch.ink.drawing import Box, Floats, Ink
from inkmatch.ink.segments import Segment
from inkmatch.results import Reason, Symbol


@dataclass(frozen=True)
class Text:
    text: str | None
    """None when any of it was rejected."""
    number: float | None
    score: float
    """Of its most doubtful character."""
    reason: Reason | None
    strokes: tuple[int, ...]
    """Their indices, counted from the stream's start."""
    characters: tuple[Symbol, ...]
    """Its parts, in reading order. What the `words` pack reads has none."""
    _drawing: Ink = field(repr=False, compare=False)
    continued: bool = False
    """As a symbol's."""
    replaces: tuple[tuple[int, ...], ...] = ()
    """The `strokes` of the earlier result that this goes on from, and has the whole of."""
    guess: str = ""
    """The likeliest reading, even if it is rejected. A question mark stands for ink that is no character."""

    @property
    def bbox(self) -> Box:
        return self._drawing.bbox

    @property
    def segments(self) -> tuple[Segment, ...]:
        return self._drawing.segments

    @property
    def arrays(self) -> list[Floats]:
        return self._drawing.raw

    @property
    def ink(self) -> list[list[list[float]]]:
        return [stroke.tolist() for stroke in self.arrays]
