"""Keeps one browser's copy of a sketch the same as the daemon's page."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from itertools import islice

from ink2mqtt.core import Core
from ink2mqtt.integrations.pad.messages import PageUpdate
from ink2mqtt.pages.keeper import Page
from inkmatch import Shape
from inkmatch.ink.drawing import Floats
from inkmatch.streaming.board import Changes

# In one message: a few milliseconds of work.
MOST_STROKES, MOST_POINTS = 300, 12_000
# More than a browser has under way.
RECEIPTS = 100


class Mirror:
    def __init__(self, core: Core, tablet: str, send: Callable[[PageUpdate], Awaitable[None]]) -> None:
        self._core, self._tablet, self._send = core, tablet, send
        self._shown: int | None = None
        self._unsent, self._outdated = Changes(), asyncio.Event()

    async def run(self) -> None:
        pages = self._core.pages
        with contextlib.ExitStack() as listening:
            listening.callback(pages.on_change.connect(self._note))
            listening.callback(pages.on_turn.connect(lambda page: self._note(page, Changes())))
            listening.callback(self._core.on_library_changed.connect(self._follow_mode))
            self._follow_mode()
            while await self._outdated.wait():
                self._outdated.clear()
                await self._send(self._update(pages.open(self._tablet)))

    def _follow_mode(self) -> None:
        if self._shown is None and self._core.library.tablet(self._tablet).mode == "sketch":
            self._outdated.set()

    def _note(self, page: Page, changes: Changes) -> None:
        if page.entry.tablet == self._tablet:
            self._unsent |= changes
            self._outdated.set()

    def _update(self, page: Page) -> PageUpdate:
        board, anew = page.board, page.entry.id != self._shown
        if anew:
            self._shown, self._unsent = page.entry.id, Changes(set(board.strokes), set(board.shapes))
        strokes, room = [], MOST_POINTS
        for index in sorted(self._unsent.strokes)[:MOST_STROKES]:
            if room > 0:
                points = board.strokes.get(index)
                strokes.append((index, None if points is None else _shown_points(points)))
                room -= 0 if points is None else len(points)
                self._unsent.strokes.remove(index)
        shapes = [(first, _shown_shape(board.shapes.get(first))) for first in self._unsent.shapes]
        self._unsent.shapes.clear()
        if self._unsent.strokes:
            self._outdated.set()
        return {
            "type": "page",
            "page": page.entry.id,
            "anew": anew,
            "more": bool(self._unsent.strokes),
            "strokes": strokes,
            "shapes": shapes,
            "can_undo": bool(board.undoable or board.strokes),
            "can_redo": bool(board.undone),
            "received": list(islice(reversed(page.received), RECEIPTS)),
        }


def _shown_points(points: Floats) -> list[list[float]]:
    shown: list[list[float]] = points[:, :2].round(2 if abs(points[0, :2]).max() > 10 else 5).tolist()
    return shown


def _shown_shape(shape: Shape | None) -> dict[str, object] | None:
    if shape is None:
        return None
    tidy = {"outline": shape.geometry.outline, "dashed": shape.geometry.dashed} if shape.geometry else {}
    return {"label": shape.label, "strokes": shape.strokes, "bbox": shape.bbox, **tidy}
