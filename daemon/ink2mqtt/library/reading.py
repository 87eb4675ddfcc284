"""Finished ink, such as a file's, read as a tablet's stream would: as a symbol, as text, or as a sketch."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

from ink2mqtt.library.matcher import TimeSlice
from ink2mqtt.protocol.results import as_recognition, as_text
from inkmatch import (
    Event,
    InkStream,
    Result,
    StreamParams,
    Strokes,
    Symbol,
    SymbolSet,
    Text,
    Unread,
    as_strokes,
    read_in_steps,
)
from inkmatch.limits import MAX_NUMBER, Size

# For ink without times: an ordinary stroke, and the pause before the next.
STROKE_MS = 300
PAUSE_MS = 200


ReadWords = Callable[[Unread], Awaitable[Symbol | Text]]


async def read_drawing(
    symbols: SymbolSet, strokes: Strokes, params: StreamParams, read_words: ReadWords
) -> Result | Text:
    turn = TimeSlice()
    for outcome in read_in_steps(symbols, strokes, size=params.size, expect=params.expect):  # noqa: B007
        await turn.breathe()
    assert outcome is not None
    return await read_words(outcome) if isinstance(outcome, Unread) else outcome


async def read(stream: InkStream, strokes: Strokes, size: Size | None, read_words: ReadWords) -> Mapping[str, Any]:
    """The stream must be new."""
    params = stream.params
    size = params.size or size
    if params.mode != "sketch":
        outcome = await read_drawing(stream.recognizer, strokes, replace(params, size=size), read_words)
        return {
            "text": None,
            "number": None,
            **(as_text(outcome) if isinstance(outcome, Text) else as_recognition(outcome)),
        }
    stream.params = replace(params, size=size, silence_ms=MAX_NUMBER, preview_ms=None)
    page: dict[tuple[int, ...], Symbol] = {}
    for event in await _play(stream, strokes):
        if isinstance(event, Symbol):
            for earlier in event.replaces:
                page.pop(earlier, None)
            page[event.strokes] = event
    return {"symbols": [{**as_recognition(page[indices]), "strokes": indices} for indices in sorted(page)]}


async def _play(stream: InkStream, strokes: Strokes) -> list[Event]:
    """Each stroke at the time that its points give."""
    events: list[Event] = []
    turn, now, lifted = TimeSlice(), 0.0, None
    for given in strokes:
        # A page may have more strokes than one drawing can.
        for stroke in as_strokes([given]):
            timed = stroke.shape[1] > 2
            now += max(stroke[0, 2] - lifted, 0) if timed and lifted is not None else PAUSE_MS
            events += stream.down(stroke[:1].tolist(), now)
            now += max(stroke[-1, 2] - stroke[0, 2], 0) if timed else STROKE_MS
            events += stream.up(stroke[1:].tolist(), now)
            lifted = stroke[-1, 2] if timed else None
        await turn.breathe()
    return events + stream.commit(now)
