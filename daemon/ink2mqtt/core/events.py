"""What the tablets tell the rest of the daemon. They don't know who listens."""

import time
import uuid
from dataclasses import dataclass, field
from functools import cached_property

from ink2mqtt.history.record import Record
from ink2mqtt.protocol.results import Rejection, ResultMessage, Revision, as_recognition, as_text
from ink2mqtt.system import clock
from ink2mqtt.system.signals import Signal
from inkmatch import PageChange, Preview, Symbol, Text


@dataclass(frozen=True)
class ResultEvent:
    """A finished drawing. Act on `reason`, not the outcome's own: what is old, or for teaching, triggers nothing."""

    tablet: str
    outcome: Symbol | Text
    due_ms: float
    for_teaching: bool
    points: int
    stale: bool = False
    sketch: bool = False
    replaces: tuple[str, ...] = ()
    """The ids of the results that this one takes the place of: in a sketch, or as a text that has grown."""
    replaced_text: str | None = None
    busy: bool = False
    """It may be words, but too many were waiting to be read."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    made_ms: float = field(default_factory=clock.now_ms)

    @property
    def teachable(self) -> bool:
        """Whether the ink is what its writer meant to draw, now."""
        return not self.stale and self.whole

    @property
    def whole(self) -> bool:
        return self.outcome.reason not in ("incomplete", "too_little_ink", "too_much_ink")

    @property
    def reason(self) -> "Rejection | None":
        if self.stale or self.busy:
            return "stale" if self.stale else "busy"
        return "captured" if self.for_teaching and self.teachable else self.outcome.reason

    @property
    def late_ms(self) -> float:
        return max(0.0, self.made_ms - self.due_ms)

    @cached_property
    def record(self) -> Record:
        return Record.of(self.message, self.outcome.arrays, self.whole)

    @cached_property
    def message(self) -> ResultMessage:
        outcome, reason = self.outcome, self.reason
        revision: Revision = {"mode": "sketch", "replaces": self.replaces} if self.sketch else {}
        if self.replaced_text and not reason:
            revision = {"replaces": self.replaces, "replaced_text": self.replaced_text}
        message: ResultMessage = {
            "id": self.id,
            "tablet": self.tablet,
            **(as_text(outcome) if isinstance(outcome, Text) else as_recognition(outcome)),
            **revision,
            "strokes": outcome.strokes,
            "time": round(time.time(), 3),
            "late_ms": round(self.late_ms, 1),
        }
        if reason:
            message["label"], message["geometry"], message["reason"] = None, None, reason
            if "text" in message:
                message["text"] = message["number"] = None
        for n, character in enumerate(message.get("characters", ())):
            character["id"] = f"{self.id}.{n}"
        if outcome.continued and reason == "incomplete":
            message["continued"] = True
        return message


class Events:
    def __init__(self) -> None:
        self.on_result: Signal[[ResultEvent]] = Signal()
        self.on_preview: Signal[[str, Preview]] = Signal()
        self.on_page_change: Signal[[str, PageChange, list[str]]] = Signal()
        """The tablet, the change, and the ids of the results that it withdraws."""
        self.on_error: Signal[[str, str, int]] = Signal()
        """The tablet, what was wrong, and how many errors were left out since its last."""
