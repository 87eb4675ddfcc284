"""The names that `inkmatch` offers."""

from inkmatch.diagram import Diagram, Edge, Node, Note, diagram_of, read_page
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
from inkmatch.streaming.board import Board, Shape
from inkmatch.streaming.delivery import SequenceCheck
from inkmatch.streaming.events import Event, PageChange, Preview
from inkmatch.streaming.params import Mode, StreamParams
from inkmatch.streaming.stream import InkStream
from inkmatch.streaming.unread import Unread
from inkmatch.streaming.whole import lessons, read, read_in_steps
from inkmatch.text.expectation import NumberRange, Words
from inkmatch.text.result import Text
from inkmatch.words.reader import WordParams, word_reader

__all__ = [
    "BUILTIN",
    "MAX_POINTS",
    "MAX_STROKES",
    "PACKS",
    "Board",
    "Candidate",
    "Diagram",
    "Direction",
    "Edge",
    "Event",
    "Geometry",
    "InkError",
    "InkStream",
    "Mode",
    "Node",
    "Note",
    "NumberRange",
    "Pack",
    "PageChange",
    "Points",
    "Preview",
    "Reason",
    "Recognizer",
    "Result",
    "Rotation",
    "Segment",
    "SegmentParams",
    "SequenceCheck",
    "Shape",
    "StreamParams",
    "Strokes",
    "Symbol",
    "SymbolOptions",
    "SymbolSet",
    "Text",
    "Unread",
    "WordParams",
    "Words",
    "as_strokes",
    "check_example",
    "diagram_of",
    "lessons",
    "read",
    "read_in_steps",
    "read_page",
    "word_reader",
]
