"""The names that `inkmatch` offers."""

from inkmatch.errors import InkError
from inkmatch.geometry import Geometry
from inkmatch.ink.drawing import Points, Strokes, as_strokes
from inkmatch.ink.segments import Segment, SegmentParams
from inkmatch.limits import MAX_POINTS, MAX_STROKES
from inkmatch.matching.options import Direction, Rotation, SymbolOptions
from inkmatch.matching.recognizer import Recognizer, SymbolSet, check_example
from inkmatch.packs import PACKS
from inkmatch.packs.gestures import BUILTIN
from inkmatch.packs.pack import Pack
from inkmatch.results import Candidate, Reason, Result, Symbol
from inkmatch.streaming.decoder import read
from inkmatch.streaming.delivery import SequenceCheck
from inkmatch.streaming.events import Event, Preview
from inkmatch.streaming.params import Mode, StreamParams
from inkmatch.streaming.stream import InkStream
from inkmatch.text.expectation import NumberRange, Words
from inkmatch.text.result import Text

__all__ = [
    "BUILTIN",
    "MAX_POINTS",
    "MAX_STROKES",
    "PACKS",
    "Candidate",
    "Direction",
    "Event",
    "Geometry",
    "InkError",
    "InkStream",
    "Mode",
    "NumberRange",
    "Pack",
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
    "Text",
    "Words",
    "as_strokes",
    "check_example",
    "read",
]
