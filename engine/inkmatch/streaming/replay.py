"""A finished page, drawn again stroke by stroke."""

from collections.abc import Iterator

import numpy as np

from inkmatch.errors import InkError
from inkmatch.ink.drawing import Floats, Strokes, as_strokes
from inkmatch.limits import MAX_NUMBER, Size
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.streaming.board import MAX_PAGE_POINTS, MAX_PAGE_STROKES, Board
from inkmatch.streaming.events import Event
from inkmatch.streaming.params import StreamParams
from inkmatch.streaming.stream import InkStream

# For ink without times: an ordinary stroke, and the pause before the next.
STROKE_MS, PAUSE_MS = 300, 200
_TOO_MUCH = f"a page has at most {MAX_PAGE_STROKES:,} strokes and {MAX_PAGE_POINTS:,} points"


def played(stream: InkStream, strokes: Strokes) -> Iterator[list[Event]]:
    """What each stroke gives, at the time that its points say, and then what is left."""
    if not isinstance(strokes, list | tuple | np.ndarray):
        raise InkError(f"a page is a list of strokes, not {type(strokes).__name__}")
    if len(strokes) > MAX_PAGE_STROKES:
        raise InkError(_TOO_MUCH)
    now, lifted, points = 0.0, None, 0
    for stroke in _checked(strokes):
        if (points := points + len(stroke)) > MAX_PAGE_POINTS:
            raise InkError(_TOO_MUCH)
        timed = stroke.shape[1] > 2
        now += max(stroke[0, 2] - lifted, 0) if timed and lifted is not None else PAUSE_MS
        events = stream.down(stroke[:1].tolist(), now)
        now += max(stroke[-1, 2] - stroke[0, 2], 0) if timed else STROKE_MS
        yield events + stream.up(stroke[1:].tolist(), now)
        lifted = stroke[-1, 2] if timed else None
    yield stream.commit(now)


def _checked(strokes: Strokes) -> Iterator[Floats]:
    """One at a time, since a page may have more than a drawing can."""
    for number, given in enumerate(strokes, 1):
        try:
            yield from as_strokes([given])
        except InkError as error:
            raise InkError(str(error).replace("stroke 1", f"stroke {number}")) from None


def sketched(symbols: SymbolSet, strokes: Strokes, size: Size | None) -> Board:
    stream = InkStream(symbols, StreamParams(mode="sketch", size=size, silence_ms=MAX_NUMBER))
    for _ in played(stream, strokes):
        pass
    return stream.board
