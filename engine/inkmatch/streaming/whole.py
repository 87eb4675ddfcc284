"""The plainest grouping: everything drawn until the wait runs out is one symbol."""

from inkmatch.ink.cleaning.palms import without_palm
from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.limits import LONGEST_PAUSE_MS
from inkmatch.results import Classification, Symbol
from inkmatch.streaming.grouping import Context, Guess, symbol_of
from inkmatch.streaming.pace import WAIT


class Whole:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._strokes: list[Stroke] = []

    def add(self, stroke: Stroke) -> list[Symbol]:
        self._strokes.append(stroke)
        return []

    def retract(self, stroke: Stroke) -> None:
        self._strokes.remove(stroke)

    def wait_ms(self) -> float:
        fixed = self._context.params.wait_ms
        return LONGEST_PAUSE_MS if fixed is None else fixed

    def conclusive(self) -> bool:
        classification = self._classifier(self._strokes)
        return self._context.symbols.prefixes.evidence_of_more(classification) < WAIT.conclusive_evidence

    def guess(self, stroke: Stroke | None) -> Guess:
        result = self._classifier([*self._strokes, stroke] if stroke else self._strokes).result
        return Guess(result.label, result.score)

    def flush(self) -> list[Symbol]:
        strokes, self._strokes = self._strokes, []
        return [symbol_of(strokes, self._classifier(strokes).result)] if strokes else []

    def clear(self) -> None:
        self._strokes = []

    def _classifier(self, strokes: list[Stroke]) -> Classification:
        context = self._context
        return context.symbols.classify(without_palm(ink_of(strokes, context.recognizer.segmenting)), context.size)
