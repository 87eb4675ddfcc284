"""What a stream asks of a way to group strokes, and what it tells one."""

from collections.abc import Sequence
from typing import Protocol

from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.limits import Size
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.results import Result, Symbol, Verdict
from inkmatch.streaming.pace import Pace
from inkmatch.streaming.params import StreamParams


class Context:
    """What is known of one tablet. Any of it may change between two strokes."""

    def __init__(self, recognizer: SymbolSet, params: StreamParams) -> None:
        self.recognizer = recognizer
        self.params = params
        self.reported_size: Size | None = None
        self.pace = Pace()

    @property
    def size(self) -> Size | None:
        return self.reported_size if self.params.size is None else self.params.size

    def judge(self, strokes: Sequence[Stroke]) -> Verdict:
        return self.recognizer.judge.judge(ink_of(strokes, self.recognizer.segmenting), self.size)


class Grouping(Protocol):
    """Takes finished strokes, and reports each in a result. A stroke is pending until then."""

    def __init__(self, context: Context) -> None: ...

    def add(self, stroke: Stroke) -> list[Symbol]:
        """The results that this stroke settles."""

    def wait_ms(self) -> float:
        """How long after the newest stroke to `flush`, unless another begins. Asked only while ink is pending."""

    def conclusive(self) -> bool:
        """Whether more ink is very unlikely to change what is pending."""

    def guess(self, stroke: Stroke) -> Result:
        """What the newest symbol would be if the stroke under the pen ended here."""

    def flush(self) -> list[Symbol]:
        """Report all that is pending."""

    def clear(self) -> None:
        """Forget what is pending."""


def symbol_of(strokes: Sequence[Stroke], result: Result) -> Symbol:
    return Symbol(**vars(result), strokes=tuple(sorted(stroke.index for stroke in strokes)))
