"""What a stream asks of a way to group strokes, and what it tells one."""

from collections.abc import Sequence
from typing import Protocol

from inkmatch.ink.strokes import Stroke
from inkmatch.limits import Size
from inkmatch.matching.classifier import Classifier
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.streaming.board import Board
from inkmatch.streaming.events import Outcome, Report
from inkmatch.streaming.pace import Pace
from inkmatch.streaming.params import StreamParams
from inkmatch.words.reader import WordReader


class Context:
    """What is known of one tablet. Any of it may change between two strokes."""

    def __init__(self, recognizer: SymbolSet, params: StreamParams) -> None:
        self.recognizer = recognizer
        self.params = params
        self.reported_size: Size | None = None
        self.whole = False
        self.pace = Pace()
        self.board = Board()

    @property
    def size(self) -> Size | None:
        return self.reported_size if self.params.size is None else self.params.size

    @property
    def divides(self) -> bool:
        """Whether the pending ink may be several things."""
        return not self.whole and self.params.wait_ms is None

    @property
    def symbols(self) -> Classifier:
        """Of all that the tablet listens for but characters, which never fire by themselves."""
        return self.recognizer.classifier.symbols

    @property
    def words(self) -> WordReader | None:
        return None if self.whole else self.recognizer.classifier.words

    @property
    def reads_text(self) -> bool:
        return self.characters is not None or self.words is not None

    @property
    def characters(self) -> Classifier | None:
        return None if self.whole else self.recognizer.classifier.characters


class Grouping(Protocol):
    """Takes finished strokes, and reports each in a result. A stroke is pending until then."""

    def __init__(self, context: Context) -> None: ...

    def add(self, stroke: Stroke) -> Sequence[Report]:
        """The results that this stroke settles."""

    def retract(self, stroke: Stroke) -> None:
        """Take back the newest stroke, which is pending: the pen only bounced, and the whole of it will be added."""

    def wait_ms(self) -> float:
        """How long after the newest stroke to `flush`, unless another begins. Asked only while ink is pending."""

    def conclusive(self) -> bool:
        """Whether more ink is very unlikely to change what is pending."""

    def guess(self, stroke: Stroke | None) -> Sequence[Outcome]:
        """What `flush` would report, if the stroke under the pen ended here. A sketch gives only its newest symbol."""

    def flush(self, timed_out: bool) -> Sequence[Outcome]:
        """Report all that is pending, because the wait is over or because the writer has said so."""

    def clear(self) -> None:
        """Forget what is pending."""
