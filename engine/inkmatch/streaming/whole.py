"""A finished drawing, read as a stream would read it if all its strokes were one thing."""

from collections.abc import Generator
from functools import partial

from inkmatch.errors import InkError
from inkmatch.ink.drawing import Floats, Strokes
from inkmatch.ink.strokes import strokes_in_turn, strokes_of
from inkmatch.limits import Size
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.results import Result
from inkmatch.streaming.decoder import outcome_of, unread
from inkmatch.streaming.endings import writing_in
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.lattice import Lattice, classify_character
from inkmatch.streaming.params import StreamParams
from inkmatch.streaming.unread import Unread
from inkmatch.text.alignment import unclear_characters
from inkmatch.text.expectation import Expectation, written
from inkmatch.text.result import Text


def read(
    symbols: SymbolSet, strokes: Strokes, *, size: Size | None = None, expect: Expectation | None = None
) -> Result | Text:
    """Like `symbols.recognize`, but where the set has characters or words, writing gives a `Text`."""
    *_, outcome = read_in_steps(symbols, strokes, size=size, expect=expect)
    assert outcome is not None
    return outcome.read() if isinstance(outcome, Unread) else outcome


def read_in_steps(
    symbols: SymbolSet, strokes: Strokes, *, size: Size | None = None, expect: Expectation | None = None
) -> Generator[Result | Text | None, None, None]:
    """For a program with other work. It yields None between steps, and then the answer, which may be `Unread`."""
    context = Context(symbols, StreamParams(wait_ms=0, size=size, expect=expect))
    if not context.reads_text:
        yield symbols.recognize(strokes, size=size)
        return
    lattice = Lattice(context)
    for _ in strokes_in_turn(strokes, symbols.segmenting, lattice.strokes):
        yield None
    for end in range(len(lattice.strokes)):
        lattice.spell_up_to(end + 1)
        yield None
    best = lattice.best()
    yield None
    yield unread([best], outcome := outcome_of(best)) or outcome


def lessons(symbols: SymbolSet, strokes: Strokes, text: str) -> list[tuple[str, list[Floats]]]:
    """The examples to teach, so that this line of separate characters is read as `text`."""
    context, labels = Context(symbols, StreamParams()), written(text).upper()
    if strangers := set(labels).difference(context.characters.labels if context.characters else ()):
        raise InkError(f"{min(strangers)!r} is not among the characters that are read")
    writing = writing_in(strokes_of(strokes, symbols.segmenting)).strokes
    if (found := unclear_characters(writing, labels, partial(classify_character, context))) is None:
        raise InkError(f"{len(writing)} strokes can't be {len(labels)} separate characters")
    return [(label, [piece for stroke in own for piece in stroke.raw]) for label, own in found]
