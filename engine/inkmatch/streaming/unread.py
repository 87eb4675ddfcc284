"""Ink that may be words. Reading it takes long enough that a busy program will want to do so in another thread."""

from dataclasses import dataclass

from inkmatch.ink.drawing import Ink
from inkmatch.results import Symbol
from inkmatch.text.expectation import Expectation
from inkmatch.text.numbers import number_of
from inkmatch.text.result import Text
from inkmatch.words.reader import WordReader

# Refused ink that is this much wider than high, and has two letters, is reported as a text, and not as a symbol.
WIDE = 1.2


@dataclass(frozen=True, kw_only=True)
class Unread(Text):
    """A text that says nothing yet."""

    otherwise: Symbol | Text
    """What to report if it is no words. Only a text of separate characters can be accepted."""
    _writing: Ink
    _reader: WordReader
    _expect: Expectation | None

    def read(self) -> Symbol | Text:
        """Any thread may call this."""
        otherwise = self.otherwise
        rival = otherwise.text if isinstance(otherwise, Text) else None
        guess, score, reason = self._reader.read(self._writing, self._expect, rival)
        if reason is None:
            text = Text(
                guess, number_of(guess), score, None, self.strokes, (), self._drawing, False, self.replaces, guess
            )
            return otherwise if guess == rival else text
        left, top, right, bottom = self._writing.bbox
        like_writing = reason == "unexpected" or rival or (right - left > WIDE * (bottom - top) and len(guess) > 1)
        if otherwise.continued or not like_writing:
            return otherwise
        return Text(None, None, score, reason, self.strokes, (), self._drawing, guess=guess)
