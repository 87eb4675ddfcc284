"""A whole drawing, read as a stream with characters would read it."""

from inkmatch.ink.drawing import Strokes, as_strokes
from inkmatch.limits import MAX_NUMBER, Size
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.results import Result
from inkmatch.streaming.events import Preview
from inkmatch.streaming.params import StreamParams
from inkmatch.streaming.stream import InkStream
from inkmatch.text.expectation import Expectation
from inkmatch.text.result import Text


def read(
    symbols: SymbolSet, strokes: Strokes, *, size: Size | None = None, expect: Expectation | None = None
) -> Result | Text:
    """Like `symbols.recognize`, but where the set has characters, writing gives a `Text`."""
    if symbols.classifier.characters is None:
        return symbols.recognize(strokes, size=size)
    stream = InkStream(symbols, StreamParams(wait_ms=4 * MAX_NUMBER, size=size, expect=expect))
    for number, stroke in enumerate(as_strokes(strokes)):
        # A second apart on our clock, so that ink with no times isn't taken for a pen that bounces.
        stream.down(stroke, 1000 * number)
        stream.up([], 1000 * number)
    (outcome,) = stream.commit(1000 * number)
    assert not isinstance(outcome, Preview)
    return outcome
