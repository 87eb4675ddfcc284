"""The grouping for a panel with characters: all that is written until the writer stops is one text.

Where the panel has gestures too, their own grouping gets the strokes once it is clear that they are no writing. That
may be only when the writer has stopped, since a 1 is also a swipe, and the first stroke of a 4 a check.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from inkmatch.ink.drawing import Ink
from inkmatch.ink.spacing import clearance
from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.ink.taps import too_little
from inkmatch.matching.classifier import Classifier, rejected
from inkmatch.packs.handwriting.classifier import chance_of_writing
from inkmatch.results import Classification, Symbol
from inkmatch.streaming.events import Outcome
from inkmatch.streaming.gestures import Gestures
from inkmatch.streaming.grouping import Context, Guess
from inkmatch.streaming.whole import Whole
from inkmatch.streaming.writing_pace import Patience, swiped_again
from inkmatch.streaming.writing_text import text_of
from inkmatch.text.beam import CharacterBeam
from inkmatch.text.spelling import TextReading, read


@dataclass(frozen=True)
class WritingParams:
    least_chance: float = 0.02
    """A gesture that is less likely than this to be a character, or the beginning of one, isn't held back."""
    sure_score: float = 0.98
    """A gesture that scores this wins even if it also reads as several characters, as a taught pause sign does."""
    lead: float = 1.5
    """Otherwise, where the ink is also a gesture, a text needs this much more evidence: odds of 9 to 2."""
    stray_clearance: float = 1.5
    """A tap this far from the next stroke, in lengths of that, is no point or minus. It is rejected by itself."""


WRITING = WritingParams()

# A small 1 or a minus is no tap, so parts are judged as if on a surface that they fill. The whole text has to pass.
_NO_SURFACE = 1e-90, 1e-90


class Writing:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._patience = Patience()
        self._plain, self._whole = Gestures(context), Whole(context)
        self._gestures: Gestures | Whole | None = None
        """The grouping for ink that is no text. None where there are only characters."""
        self._handed = 0
        """How many of the pending strokes it has been given."""
        self._held: list[Symbol] = []
        """What it has settled, but what may yet be the beginning of a text."""
        self._classifier: Classifier | None = None
        self._beam = CharacterBeam(self._recognise, frozenset())
        self._reading: TextReading | None = None
        self._line: Stroke | None = None
        """The last stroke, if it stood alone or was a swipe, so that the next may repeat it."""
        self._swiping = False
        """Whether the pending ink does, and so is no writing."""

    def add(self, stroke: Stroke) -> Sequence[Outcome]:
        strays = self.flush() if self._only_strays_before(stroke) else []
        beam = self._current()
        if not beam.strokes:
            self._begin(stroke)
        self._swiping = self._repeats(stroke)
        self._line = stroke if self._swiping or not beam.strokes else None
        beam.add(stroke)
        self._reading = None
        if self._gestures is not self._plain or (self._read().characters and not self._swiping):
            return strays
        self._hand_over()
        sure = (symbol.label and not self._like_writing(self._strokes_of(symbol)) for symbol in self._held)
        return [*strays, *self._release()] if self._swiping or all(sure) else strays

    def retract(self, stroke: Stroke) -> None:
        self._current().retract()
        self._reading, self._line, self._swiping = None, None, False
        if self._held:
            self._take_back()
        elif self._gestures is not None and self._handed > len(self._beam.strokes):
            self._gestures.retract(stroke)
            self._handed -= 1

    def wait_ms(self) -> float:
        if (fixed := self._context.params.wait_ms) is not None:
            return fixed
        if self._only_gesture():
            return self._plain.wait_ms()
        return self._patience.wait_ms(self._beam.strokes, self._read(), self._context.params.expect)

    def conclusive(self) -> bool:
        return self._only_gesture() and self._plain.conclusive()

    def guess(self, stroke: Stroke | None) -> Guess:
        beam = self._current()
        if stroke is None:
            strokes, reading, swiping = beam.strokes, self._read(), self._swiping
        else:
            if not beam.strokes:
                self._begin(stroke)
            strokes, swiping = [*beam.strokes, stroke], self._repeats(stroke)
            reading = read(beam.extended(stroke), self._context.params.expect)
        if not swiping and (text := self._as_text(strokes, reading)):
            return Guess(None, text.score, text.text)
        return self._hand_over().guess(stroke)

    def flush(self) -> Sequence[Outcome]:
        strokes = self._current().strokes
        if not strokes:
            return []
        reading = self._read()
        text = None if self._swiping else self._as_text(strokes, reading)
        self._patience.end(strokes, reading, written=text is not None)
        if text is not None:
            self.clear()
            return [text_of(text, strokes, self._context.recognizer.segmenting)]
        gestures = self._hand_over()
        self._held += gestures.flush()
        return self._release()

    def clear(self) -> None:
        self._take_back()
        self._line, self._swiping = None, False
        self._rewrite([])

    def _begin(self, stroke: Stroke) -> None:
        fixed = self._context.params.wait_ms is not None
        self._gestures = (self._whole if fixed else self._plain) if self._context.symbols.labels else None
        self._patience.begin(None if fixed else stroke)

    def _only_strays_before(self, stroke: Stroke) -> bool:
        strokes = self._beam.strokes
        return (
            self._context.params.wait_ms is None
            and all(
                too_little(each.ink, self._context.size) and clearance(each.bbox, stroke.bbox) > WRITING.stray_clearance
                for each in strokes
            )
            and not too_little(stroke.ink, self._context.size)
        )

    def _repeats(self, stroke: Stroke) -> bool:
        line = self._line
        return (
            self._gestures is self._plain
            and line is not None
            and swiped_again(line, stroke)
            and self._context.classify([line]).result.label is not None
        )

    def _hand_over(self) -> Gestures | Whole:
        assert self._gestures is not None
        for stroke in self._beam.strokes[self._handed :]:
            self._held += self._gestures.add(stroke)
        self._handed = len(self._beam.strokes)
        return self._gestures

    def _take_back(self) -> None:
        if self._gestures is not None:
            self._gestures.clear()
        self._handed, self._held = 0, []

    def _release(self) -> list[Symbol]:
        released, self._held = self._held, []
        if done := {index for symbol in released for index in symbol.strokes}:
            self._rewrite([stroke for stroke in self._beam.strokes if stroke.index not in done])
            self._handed = len(self._beam.strokes)
        return released

    def _strokes_of(self, symbol: Symbol) -> list[Stroke]:
        return [stroke for stroke in self._beam.strokes if stroke.index in symbol.strokes]

    def _current(self) -> CharacterBeam:
        """Think again if the library has changed. Characters that were switched off meanwhile can't be read."""
        classifier = self._context.recognizer.classifier
        if self._classifier is not classifier:
            self._classifier = classifier
            self._rewrite(self._beam.strokes)
        return self._beam

    def _rewrite(self, strokes: Sequence[Stroke]) -> None:
        characters = self._context.recognizer.classifier.characters
        self._beam = CharacterBeam(self._recognise, frozenset(characters.labels if characters else ()))
        self._reading = None
        for stroke in strokes:
            self._beam.add(stroke)

    def _recognise(self, strokes: Sequence[Stroke]) -> Classification:
        recognizer = self._context.recognizer
        ink, characters = ink_of(strokes, recognizer.segmenting), recognizer.classifier.characters
        return characters.classify(ink, _NO_SURFACE) if characters else rejected(ink, "unknown")

    def _read(self) -> TextReading:
        divisions = self._current().divisions
        if self._reading is None:
            self._reading = read(divisions, self._context.params.expect)
        return self._reading

    def _like_writing(self, strokes: Sequence[Stroke]) -> bool:
        ink = ink_of(strokes, self._context.recognizer.segmenting)
        return chance_of_writing(ink, self._beam.labels) > WRITING.least_chance

    def _only_gesture(self) -> bool:
        """Whether the pending ink is a gesture that no writing begins with."""
        if self._gestures is not self._plain:
            return False
        return self._swiping or not (
            self._held
            or self._read().characters
            or self._hand_over().guess(None).label is None
            or self._like_writing(self._beam.strokes)
        )

    def _as_text(self, strokes: Sequence[Stroke], reading: TextReading) -> TextReading | None:
        """The reading with its last objections, or None if the ink is for the gestures."""
        recognizer, size = self._context.recognizer, self._context.size
        ink = ink_of(strokes, recognizer.segmenting)
        if self._gestures is not None and not self._patience.interrupted_text:
            gesture = self._context.classify(strokes)
            if gesture.result.label is None:
                if not reading.characters:
                    return None
            elif self._gesture_wins(gesture, reading, ink):
                return None
            elif reading.evidence < gesture.evidence + WRITING.lead:
                return reading._replace(reason=reading.reason or "ambiguous")
        if too_little(ink, size):
            return reading._replace(reason="too_little_ink")
        return reading._replace(reason="incomplete") if self._patience.interrupted else reading

    def _gesture_wins(self, gesture: Classification, reading: TextReading, ink: Ink) -> bool:
        if len(reading.spelling.parts) > 1:
            return reading.reason not in (None, "unexpected") or gesture.result.score >= WRITING.sure_score
        return (
            self._context.recognizer.classifier.classify(ink, self._context.size).result.label == gesture.result.label
        )
