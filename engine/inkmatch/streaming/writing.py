"""The grouping for a panel with characters: all that is written until the writer stops is one text.

Where the panel has other symbols too, their own grouping sees the same strokes. Its results are held back while the
ink may be writing, since a 1 is also a swipe, and are dropped if it was.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.ink.taps import too_little
from inkmatch.matching.candidates import Judge, rejected
from inkmatch.packs.handwriting.classifier import chance_of_writing
from inkmatch.results import Candidate, Symbol, Verdict
from inkmatch.streaming.events import Outcome
from inkmatch.streaming.gestures import Gestures
from inkmatch.streaming.grouping import Context, Guess, indices_of, symbol_of
from inkmatch.streaming.whole import Whole
from inkmatch.streaming.writing_pace import Patience, swiped_again
from inkmatch.text.manuscript import Division, Manuscript
from inkmatch.text.numbers import number_of
from inkmatch.text.parts import Part, Role
from inkmatch.text.result import Text
from inkmatch.text.spelling import Reading, read


@dataclass(frozen=True)
class WritingParams:
    least_chance: float = 0.02
    """A gesture that is less likely than this to be a character, or the beginning of one, isn't held back."""
    sure_score: float = 0.98
    """A gesture that scores this wins even if it also reads as several characters, as a taught pause sign does."""
    established_characters: int = 4
    """After this many in a row, gestures are no longer looked for."""


WRITING = WritingParams()

# A small 1 or a minus is no tap, so parts are judged as if on a surface that they fill. The whole text has to pass.
_NO_SURFACE = 1e-90, 1e-90


class Writing:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._patience = Patience()
        self._plain, self._whole = Gestures(context), Whole(context)
        self._gestures: Gestures | Whole | None = None
        """None where the pending ink can only be text."""
        self._held: list[Symbol] = []
        self._judge: Judge | None = None
        self._manuscript = Manuscript(self._recognise, frozenset())
        self._reading: Reading | None = None
        self._swipe: Stroke | None = None
        """The last stroke, if it was a line that passed for a gesture."""
        self._swiping = False
        """Whether the pending ink repeats such a line, and so is no writing."""

    def add(self, stroke: Stroke) -> Sequence[Outcome]:
        manuscript = self._current()
        if not manuscript.strokes:
            self._begin(stroke)
        self._swiping = self._swipe is not None and swiped_again(self._swipe, stroke)
        alone = self._swiping or not manuscript.strokes
        manuscript.add(stroke)
        self._reading = self._swipe = None
        if self._gestures is None:
            return []
        if len(manuscript.divisions[0].parts) >= WRITING.established_characters and self._read().text:
            self._give_up_gestures()
            return []
        self._held += self._gestures.add(stroke)
        if (
            alone
            and self._gestures is self._plain
            and stroke.ink.straight
            and self._context.judge([stroke]).result.label
        ):
            self._swipe = stroke
        if self._swiping or all(
            symbol.label and not self._like_writing(self._strokes_of(symbol)) for symbol in self._held
        ):
            return self._release()
        return []

    def retract(self, stroke: Stroke) -> None:
        self._current().retract()
        self._reading = self._swipe = None
        if self._gestures is not None:
            self._gestures.retract(stroke)

    def wait_ms(self) -> float:
        if (fixed := self._context.params.wait_ms) is not None:
            return fixed
        if self._only_gesture():
            return self._plain.wait_ms()
        wait = self._patience.wait_ms(self._manuscript.strokes, self._read(), self._context.params.expect)
        return wait if self._gestures is None or self._read().text else max(wait, self._gestures.wait_ms())

    def conclusive(self) -> bool:
        return self._only_gesture() and self._plain.conclusive()

    def guess(self, stroke: Stroke | None) -> Guess:
        manuscript = self._current()
        if stroke is None:
            strokes, reading, swiping = manuscript.strokes, self._read(), self._swiping
        else:
            if not manuscript.strokes:
                self._begin(stroke)
            strokes, reading = [*manuscript.strokes, stroke], self._reading_of(manuscript.extended(stroke))
            swiping = self._swipe is not None and swiped_again(self._swipe, stroke)
        text = None if swiping else self._as_text(strokes, reading)
        if text is None:
            assert self._gestures is not None
            return self._gestures.guess(stroke)
        return Guess(None, text.score, text.text)

    def flush(self) -> Sequence[Outcome]:
        strokes = self._current().strokes
        if not strokes:
            return []
        reading = self._read()
        text = None if self._swiping else self._as_text(strokes, reading)
        self._patience.end(strokes, reading, written=text is not None)
        if text is None:
            assert self._gestures is not None
            symbols, swipe = [*self._held, *self._gestures.flush()], self._swipe
            self._forget()
            self._swipe = swipe
            return symbols
        self.clear()
        return [self._text(strokes, text)]

    def clear(self) -> None:
        self._give_up_gestures()
        self._forget()

    def _begin(self, stroke: Stroke) -> None:
        fixed = self._context.params.wait_ms is not None
        if self._context.recognizer.judge.symbols.labels:
            self._gestures = self._whole if fixed else self._plain
        else:
            self._gestures = None
        self._patience.begin(None if fixed else stroke)

    def _give_up_gestures(self) -> None:
        if self._gestures is not None:
            self._gestures.clear()
        self._gestures, self._held = None, []

    def _forget(self) -> None:
        self._held, self._swipe, self._swiping = [], None, False
        self._rewrite([])

    def _release(self) -> list[Symbol]:
        released, self._held = self._held, []
        if done := {index for symbol in released for index in symbol.strokes}:
            self._rewrite([stroke for stroke in self._manuscript.strokes if stroke.index not in done])
        return released

    def _strokes_of(self, symbol: Symbol) -> list[Stroke]:
        return [stroke for stroke in self._manuscript.strokes if stroke.index in symbol.strokes]

    def _current(self) -> Manuscript:
        """Think again if the library has changed. Characters that were switched off meanwhile can't be read."""
        judge = self._context.recognizer.judge
        if self._judge is not judge:
            self._judge = judge
            self._rewrite(self._manuscript.strokes)
        return self._manuscript

    def _rewrite(self, strokes: Sequence[Stroke]) -> None:
        characters = self._context.recognizer.judge.characters
        self._manuscript = Manuscript(self._recognise, frozenset(characters.labels if characters else ()))
        self._reading = None
        for stroke in strokes:
            self._manuscript.add(stroke)

    def _recognise(self, strokes: Sequence[Stroke]) -> Verdict:
        recognizer = self._context.recognizer
        ink, characters = ink_of(strokes, recognizer.segmenting), recognizer.judge.characters
        return characters.judge(ink, _NO_SURFACE) if characters else rejected(ink, "unknown")

    def _read(self) -> Reading:
        divisions = self._current().divisions
        if self._reading is None:
            self._reading = self._reading_of(divisions)
        return self._reading

    def _reading_of(self, divisions: Sequence[Division]) -> Reading:
        return read(divisions, self._context.params.expect)

    def _like_writing(self, strokes: Sequence[Stroke]) -> bool:
        ink = ink_of(strokes, self._context.recognizer.segmenting)
        return chance_of_writing(ink, self._manuscript.labels) > WRITING.least_chance

    def _only_gesture(self) -> bool:
        """Whether the pending ink is a gesture that no writing begins with."""
        if self._gestures is not self._plain:
            return False
        return self._swiping or not (
            self._held
            or self._read().characters
            or self._plain.guess(None).label is None
            or self._like_writing(self._manuscript.strokes)
        )

    def _as_text(self, strokes: Sequence[Stroke], reading: Reading) -> Reading | None:
        """The reading with its last objections, or None if the ink is for the gestures."""
        recognizer, size = self._context.recognizer, self._context.size
        ink = ink_of(strokes, recognizer.segmenting)
        if self._gestures is not None and not self._patience.interrupted_text:
            gesture = self._context.judge(strokes).result
            if gesture.label is None:
                if not reading.characters:
                    return None
            elif len(reading.spelling.parts) > 1:
                if reading.reason in ("unknown", "incomplete") or gesture.score >= WRITING.sure_score:
                    return None
            else:
                winner = recognizer.judge.judge(ink, size).result.label
                if winner == gesture.label:
                    return None
                if winner is None:
                    return reading._replace(reason="ambiguous")
        if too_little(ink, size):
            return reading._replace(reason="too_little_ink")
        return reading._replace(reason="incomplete") if self._patience.interrupted else reading

    def _text(self, strokes: Sequence[Stroke], reading: Reading) -> Text:
        spelling, text = reading.spelling, reading.text
        return Text(
            text,
            None if text is None else number_of(text),
            reading.score,
            reading.reason,
            indices_of(strokes),
            tuple(map(_character, spelling.parts, spelling.labels)),
            ink_of(strokes, self._context.recognizer.segmenting),
        )


def _character(part: Part, label: str) -> Symbol:
    """With the label that context gave it."""
    result = part.piece.verdict.result
    if part.role is Role.POINT:
        result = replace(result, label=label, reason=None, score=1.0, candidates=[Candidate(label, 1.0)])
    elif label in part.labels:
        result = replace(result, label=label, reason=None, score=dict(result.candidates)[label])
    else:
        result = replace(result, label=None, reason=result.reason or "unknown")
    return symbol_of(part.piece.strokes, result)
