"""The calls that the tablets still make, as events."""

from ink2mqtt.core.events import Events, ResultEvent
from inkmatch import Symbol


class Announcer(Events):
    def __init__(self) -> None:
        super().__init__()
        self.captures: dict[str, object] = {}
        self.preview, self.error = self.on_preview, self.on_error

    def symbol(self, tablet: str, symbol: Symbol, due_ms: float, for_teaching: bool, points: int) -> None:
        self.on_result(ResultEvent(tablet, symbol, due_ms, for_teaching, points))
