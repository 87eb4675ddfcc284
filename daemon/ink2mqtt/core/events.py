"""What the tablets tell the rest of the daemon. They don't know who listens."""

import uuid
from dataclasses import dataclass, field

from ink2mqtt.protocol.results import Rejection
from ink2mqtt.system import clock
from ink2mqtt.system.signals import Signal
from inkmatch import Preview, Symbol


@dataclass(frozen=True, slots=True)
class ResultEvent:
    """A finished drawing. Act on `reason`, not the symbol's own: what was drawn for teaching must trigger nothing."""

    tablet: str
    symbol: Symbol
    due_ms: float
    for_teaching: bool
    points: int
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    made_ms: float = field(default_factory=clock.now_ms)

    @property
    def teachable(self) -> bool:
        """Whether the ink is what its writer meant to draw."""
        return self.symbol.reason not in ("incomplete", "too_little_ink", "too_much_ink")

    @property
    def reason(self) -> "Rejection | None":
        return "captured" if self.for_teaching and self.teachable else self.symbol.reason

    @property
    def late_ms(self) -> float:
        return max(0.0, self.made_ms - self.due_ms)


class Events:
    def __init__(self) -> None:
        self.on_result: Signal[[ResultEvent]] = Signal()
        self.on_preview: Signal[[str, Preview]] = Signal()
        self.on_error: Signal[[str, str, int]] = Signal()
        """The tablet, what was wrong, and how many errors were left out since its last."""
