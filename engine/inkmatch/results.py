"""What the engine answers."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from inkmatch.geometry import Geometry, fit
from inkmatch.ink.drawing import Box, Floats, Ink
from inkmatch.ink.segments import Segment
from inkmatch.limits import Size

Reason: TypeAlias = Literal["unknown", "ambiguous", "too_little_ink", "too_much_ink", "incomplete", "unexpected"]


class Candidate(NamedTuple):
    label: str
    score: float


@dataclass(frozen=True)
class Result:
    label: str | None
    """None when the ink was rejected."""
    score: float
    """The best candidate's, from 0 to 1."""
    reason: Reason | None
    candidates: list[Candidate]
    """Best first, one for each label."""
    angle: float
    """Degrees clockwise from the examples, from 0 to 360, for a symbol that takes any rotation. Otherwise 0."""
    _drawing: Ink = field(repr=False, compare=False)
    _figure: str | None = field(default=None, repr=False, compare=False, kw_only=True)
    """Its name in its pack, if it is accepted and built in."""
    _form: str | None = field(default=None, repr=False, compare=False, kw_only=True)
    """The best candidate's name in its pack, or else its label."""
    _size: Size | None = field(default=None, repr=False, compare=False, kw_only=True)
    _dashed: bool = field(default=False, repr=False, compare=False, kw_only=True)

    @cached_property
    def geometry(self) -> Geometry | None:
        """The tidy shape that fits the ink, for an accepted symbol that has one."""
        fitted = None if self._figure is None else fit(self._figure, self._drawing, self._size)
        return replace(fitted, dashed=True) if fitted and self._dashed else fitted

    @property
    def bbox(self) -> Box:
        return self._drawing.bbox

    @property
    def segments(self) -> tuple[Segment, ...]:
        """Each one's `stroke` counts from this result's first."""
        return self._drawing.segments


class Classification(NamedTuple):
    """A result, with what a stream needs to group strokes and to time its wait."""

    result: Result
    evidence: float
    description: Any = None
    taught: bool = False
    """Whether the best candidate won by the user's examples."""

    @property
    def built_in(self) -> bool:
        """Whether the ink was accepted as a built-in symbol."""
        return self.result._figure is not None


@dataclass(frozen=True)
class Symbol(Result):
    """A stream's result for one group of strokes."""

    strokes: tuple[int, ...]
    """Their indices, counted from the stream's start."""
    replaces: tuple[tuple[int, ...], ...] = ()
    """In a sketch, the `strokes` of each earlier result that this one takes the place of."""
    in_sketch: bool = False
    """Whether it was drawn in sketch mode, whatever the mode is by now. Such a result is not meant to trigger."""
    continued: bool = False
    """Whether it is `incomplete` because it goes on with a drawing that was already reported, and not for lost ink."""

    @property
    def arrays(self) -> list[Floats]:
        """Its strokes as they were sent. Don't change them."""
        return self._drawing.raw

    @property
    def ink(self) -> list[list[list[float]]]:
        return [stroke.tolist() for stroke in self.arrays]
