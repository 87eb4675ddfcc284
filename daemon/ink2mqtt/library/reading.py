"""Finished ink, such as a file's, read as a tablet's stream would: as a symbol, as text, or as a sketch."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

from ink2mqtt.library.matcher import TimeSlice
from ink2mqtt.protocol.pages import as_diagram
from ink2mqtt.protocol.results import as_recognition, as_text
from inkmatch import (
    InkStream,
    PageChange,
    Result,
    StreamParams,
    Strokes,
    Symbol,
    SymbolSet,
    Text,
    Unread,
    diagram_of,
    read_in_steps,
)
from inkmatch.limits import MAX_NUMBER, Size
from inkmatch.streaming.replay import played
from inkmatch.words.reader import WordReader

ReadWords = Callable[[Unread], Awaitable[Symbol | Text]]


async def read_drawing(
    symbols: SymbolSet, strokes: Strokes, params: StreamParams, read_words: ReadWords
) -> Result | Text:
    turn = TimeSlice()
    for outcome in read_in_steps(symbols, strokes, size=params.size, expect=params.expect):  # noqa: B007
        await turn.breathe()
    assert outcome is not None
    return await read_words(outcome) if isinstance(outcome, Unread) else outcome


async def read(
    stream: InkStream,
    strokes: Strokes,
    size: Size | None,
    read_words: ReadWords,
    diagram: bool = False,
    words: WordReader | None = None,
) -> Mapping[str, Any]:
    """The stream must be new. `words` reads the text of a sketch's `diagram`."""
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
    turn = TimeSlice()
    for events in played(stream, strokes):
        for event in events:
            for earlier in event.replaces if isinstance(event, Symbol | PageChange) else ():
                page.pop(earlier, None)
            if isinstance(event, Symbol):
                page[event.strokes] = event
        await turn.breathe()
    found: dict[str, Any] = {
        "symbols": [{**as_recognition(page[indices]), "strokes": indices} for indices in sorted(page)]
    }
    if not diagram:
        return found
    return found | as_diagram(
        await asyncio.to_thread(diagram_of, stream.board.strokes, stream.board.shapes.values(), words)
    )
