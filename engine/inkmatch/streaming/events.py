"""What comes out of a stream."""

from dataclasses import dataclass
from typing import TypeAlias

from inkmatch.ink.segments import Segment
from inkmatch.results import Symbol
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


Outcome: TypeAlias = Symbol | Text
Event: TypeAlias = Outcome | Preview
