"""What comes out of one tablet's stream, told as the core's events."""

from dataclasses import replace

from ink2mqtt.core.events import Events, ResultEvent
from inkmatch import Event, InkStream, Preview, Symbol
from inkmatch.streaming.delivery import Age

# A sketch replaces results among its newest 600 strokes only, and each of those has had a result or a few.
REPLACEABLE_RESULTS = 2000


class Announcer:
    def __init__(self, tablet: str, stream: InkStream, events: Events) -> None:
        self._tablet, self._stream, self._events = tablet, stream, events
        self._ids: dict[tuple[int, ...], str] = {}  # of a sketch's standing results by their strokes, oldest first

    def announce(self, events: list[Event], due_ms: float, age: Age, points: int) -> bool:
        """Returns whether any of them was a result."""
        stream, results = self._stream, list[ResultEvent]()
        sketch = stream.params.mode == "sketch" and not stream.whole
        # A sketch fires nothing, so its page is better late than with strokes missing.
        stale = any(not isinstance(event, Preview) for event in events) and age.check_result() and not sketch
        for event in events:
            if isinstance(event, Preview):
                if event.wait_ms is not None and (stream.whole or (age.newest_is_stale and not sketch)):
                    event = replace(event, label=None, text=None)  # it says what will fire
                self._events.on_preview(self._tablet, event)
            else:
                replaced = event.replaces if isinstance(event, Symbol) else ()
                ids = tuple(self._ids[strokes] for strokes in replaced if strokes in self._ids)
                results.append(ResultEvent(self._tablet, event, due_ms, stream.whole, points, stale, sketch, ids))
                self._events.on_result(results[-1])
        if sketch:
            self._remember(results)
        return bool(results)

    def _remember(self, results: list[ResultEvent]) -> None:
        """Only after the whole batch: several of its results may replace the same one."""
        for result in results:
            self._ids.pop(result.outcome.strokes, None)
            self._ids[result.outcome.strokes] = result.id
        while len(self._ids) > REPLACEABLE_RESULTS:
            del self._ids[next(iter(self._ids))]
