"""Strokes and what they were taken for, as the events that a stream gives."""

from collections.abc import Sequence
from dataclasses import fields, replace

from inkmatch.ink.drawing import Ink
from inkmatch.ink.strokes import Stroke
from inkmatch.packs.characters import COLON, DEGREE, POINT, SLASH
from inkmatch.results import Candidate, Result, Symbol
from inkmatch.text.numbers import number_of
from inkmatch.text.parts import Part
from inkmatch.text.result import Text
from inkmatch.text.spelling import TextReading

_RESULT_FIELDS = [each.name for each in fields(Result)]


def indices_of(strokes: Sequence[Stroke]) -> tuple[int, ...]:
    return tuple(sorted(index for stroke in strokes for index in stroke.indices))


def symbol_of(strokes: Sequence[Stroke], result: Result, continued: bool = False) -> Symbol:
    values = {name: getattr(result, name) for name in _RESULT_FIELDS}
    return Symbol(**values, strokes=indices_of(strokes), continued=continued)


def text_of(reading: TextReading, strokes: Sequence[Stroke], ink: Ink) -> Text:
    text, spelling = reading.text, reading.spelling
    characters = tuple(
        _character(part, label, text is not None) for part, label in zip(spelling.parts, spelling.labels, strict=True)
    )
    number = None if text is None else number_of(text)
    return Text(text, number, reading.score, reading.reason, indices_of(strokes), characters, ink, guess=spelling.text)


def _character(part: Part, label: str, accepted: bool) -> Symbol:
    """With the label that context gave it."""
    result = part.piece.classification.result
    if label in (POINT, SLASH, COLON, DEGREE):
        result = replace(result, label=label, reason=None, score=1.0, candidates=[Candidate(label, 1.0)])
    elif label in part.labels and (part.legible or accepted):
        result = replace(result, label=label, reason=None, score=dict(result.candidates)[label])
    else:
        result = replace(result, label=None, reason=result.reason or "unknown")
    return symbol_of(part.piece.strokes, result)
