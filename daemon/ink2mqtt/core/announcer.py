"""What comes out of one tablet's stream, told as the core's events, in order. Words are read on the way."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ink2mqtt.core.events import Events, ResultEvent
from ink2mqtt.errors import UserError
from ink2mqtt.library.words import Handwriting
from inkmatch import Event, InkStream, PageChange, Preview, Symbol, Text, Unread
from inkmatch.streaming.delivery import Age

# A sketch replaces results among its newest 600 strokes only, and each of those has had a result or a few.
REPLACEABLE_RESULTS = 2000


class Announcer:
    def __init__(self, tablet: str, stream: InkStream, events: Events, handwriting: Handwriting) -> None:
        self._tablet, self._stream, self._events, self._handwriting = tablet, stream, events, handwriting
        self._ids: dict[tuple[int, ...], str] = {}  # of a sketch's standing results by their strokes, oldest first
        self._text: tuple[tuple[int, ...], str, str] | None = (
            None  # the strokes, id and words of the last that was sent
        )
        self._reading: asyncio.Task[None] | None = None
        stream.reads_words = False

    def announce(self, events: list[Event], due_ms: float, age: Age, points: int) -> bool:
        """Returns whether any of them was a result."""
        for place, change in enumerate(events):
            if isinstance(change, PageChange):
                self.announce(events[:place], due_ms, age, points)
                ids = [self._ids.pop(strokes) for strokes in change.replaces if strokes in self._ids]
                self._events.on_page_change(self._tablet, change, ids)
                self.announce(events[place + 1 :], due_ms, age, points)
                return True
        stream, outcomes = self._stream, [event for event in events if isinstance(event, Symbol | Text)]
        stale = bool(outcomes) and age.check_result()
        result = partial(
            ResultEvent, self._tablet, due_ms=due_ms, for_teaching=stream.whole, points=points, stale=stale
        )
        if outcomes and (self._reading or any(isinstance(each, Unread) for each in outcomes)):
            self._reading = self._handwriting.spawn(self._read(outcomes, result, self._reading))
        elif outcomes:
            self._tell(list(map(result, outcomes)))
        for event in events:
            if isinstance(event, Preview):
                late = age.newest_is_stale and stream.params.mode != "sketch"
                if event.wait_ms is not None and (stream.whole or late):
                    event = replace(event, label=None, labels=(), text=None, writing=False)  # it says what will fire
                self._events.on_preview(self._tablet, event)
        return bool(outcomes)

    async def _read(
        self, outcomes: list[Symbol | Text], result: Callable[..., ResultEvent], earlier: asyncio.Task[None] | None
    ) -> None:
        read: list[Symbol | Text] = []
        for outcome in outcomes:
            with contextlib.suppress(UserError):
                outcome = await self._handwriting.read(outcome) if isinstance(outcome, Unread) else outcome
            read.append(outcome)
        if earlier:
            await asyncio.wait([earlier])
        if self._reading is asyncio.current_task():
            self._reading = None
        self._tell([result(each, busy=isinstance(each, Unread)) for each in read])

    def _tell(self, results: list[ResultEvent]) -> None:
        results = list(map(self._with_replaced, results))
        for result in results:
            self._events.on_result(result)
            if isinstance(text := result.outcome, Text) and text.text and not result.reason:
                self._text = text.strokes, result.id, text.text
        # Only after the whole batch: several of its results may replace the same one.
        for result in (result for result in results if result.sketch):
            self._ids.pop(result.outcome.strokes, None)
            self._ids[result.outcome.strokes] = result.id
        while len(self._ids) > REPLACEABLE_RESULTS:
            del self._ids[next(iter(self._ids))]

    def _with_replaced(self, result: ResultEvent) -> ResultEvent:
        outcome = result.outcome
        if isinstance(outcome, Symbol) and outcome.in_sketch:
            ids = tuple(self._ids[strokes] for strokes in outcome.replaces if strokes in self._ids)
            # A sketch fires nothing, so its page is better late than with strokes missing.
            return replace(result, stale=False, sketch=True, replaces=ids)
        if self._text and self._text[0] in outcome.replaces:
            return replace(result, replaces=(self._text[1],), replaced_text=self._text[2])
        return result
