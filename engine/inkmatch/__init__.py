"""Ink in, symbols out. No socket, no clock, no asyncio."""

from inkmatch.builtin import BUILTIN
from inkmatch.errors import InkError
from inkmatch.ink import MAX_POINTS, MAX_STROKES, Points, Strokes, as_strokes
from inkmatch.options import Direction, Rotation, SymbolOptions
from inkmatch.recognizer import Recognizer, SymbolSet, check_example
from inkmatch.results import Candidate, Event, Preview, Reason, Result, Symbol
from inkmatch.segments import Segment, SegmentParams
from inkmatch.sequence import SequenceCheck
from inkmatch.stream import InkStream, StreamParams

__all__ = [
    "BUILTIN",
    "MAX_POINTS",
    "MAX_STROKES",
    "Candidate",
    "Direction",
    "Event",
    "InkError",
    "InkStream",
    "Points",
    "Preview",
    "Reason",
    "Recognizer",
    "Result",
    "Rotation",
    "Segment",
    "SegmentParams",
    "SequenceCheck",
    "StreamParams",
    "Strokes",
    "Symbol",
    "SymbolOptions",
    "SymbolSet",
    "as_strokes",
    "check_example",
]
