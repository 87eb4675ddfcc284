"""What a recogniser has been taught."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from inkmatch.direction import flow
from inkmatch.ink import Floats, Ink
from inkmatch.options import SymbolOptions


@dataclass
class Example:
    ink: Ink
    description: Any
    """The method's own."""

    @cached_property
    def flow(self) -> Floats:
        return flow(self.ink)

    @cached_property
    def pauses(self) -> list[float]:
        """Between its strokes, in ms."""
        strokes = self.ink.strokes if self.ink.timed else []
        return [float(after[0, 2] - before[-1, 2]) for before, after in pairwise(strokes)]


@dataclass
class Entry:
    """One symbol."""

    options: SymbolOptions = field(default_factory=SymbolOptions)
    examples: dict[int, Example] = field(default_factory=dict)

    @property
    def turning(self) -> bool:
        return self.options.rotation == "any"
