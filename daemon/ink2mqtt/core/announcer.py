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
        stale = any(not isinstance(event, Preview) for event in events) and age.check_result()
        for event in events:
            if isinstance(event, Preview):
                late = age.newest_is_stale and stream.params.mode != "sketch"
                if event.wait_ms is not None and (stream.whole or late):
                    event = replace(event, label=None, labels=(), text=None)  # it says what will fire
                self._events.on_preview(self._tablet, event)
                continue
            sketch, replaced = (event.in_sketch, event.replaces) if isinstance(event, Symbol) else (False, ())
            ids = tuple(self._ids[strokes] for strokes in replaced if strokes in self._ids)
            # A sketch fires nothing, so its page is better late than with strokes missing.
            results.append(
                ResultEvent(self._tablet, event, due_ms, stream.whole, points, stale and not sketch, sketch, ids)
            )
            self._events.on_result(results[-1])
        self._remember([result for result in results if result.sketch])
        return bool(results)

    def _remember(self, results: list[ResultEvent]) -> None:
        """Only after the whole batch: several of its results may replace the same one."""
        for result in results:
            self._ids.pop(result.outcome.strokes, None)
            self._ids[result.outcome.strokes] = result.id
        while len(self._ids) > REPLACEABLE_RESULTS:
            del self._ids[next(iter(self._ids))]
