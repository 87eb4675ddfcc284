"""Every tablet's pages. One is in memory while it is drawn on, and its changes are written a moment later."""

import asyncio
import contextlib
import logging
import sqlite3
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil

from ink2mqtt.errors import UserError
from ink2mqtt.pages.store import DAMAGE, Entry, NewerFile, Store, Update
from ink2mqtt.system import clock
from ink2mqtt.system.signals import Signal
from inkmatch import Board
from inkmatch.streaming.board import MAX_PAGE_POINTS, MAX_PAGE_STROKES, Changes

log = logging.getLogger(__name__)

# A kill loses no more than this. After a failure, the second.
BATCH_S, RETRY_S = 0.1, 5
# A page leaves memory after this long unused, or when this many others are in use.
IDLE_S, MAX_OPEN = 300, 32
# Keeping a stroke open to change takes 25 kB. Pages that have rested this long share so many, the latest first.
RESTING_S, SEARCHED_STROKES = 3, 200
# Of all tablets together: about 260 MB.
MAX_PAGES, MAX_POINTS = 1000, 8_000_000
# A sender has at most 40 messages under way.
REMEMBERED_IDS = 400

_ALL_FULL = f"the pages together are full, at {MAX_PAGES:,} pages or {MAX_POINTS:,} points: delete some old ones"
_FULL = f"the page is full, at {MAX_PAGE_STROKES:,} strokes or {MAX_PAGE_POINTS:,} points: begin a new one"


@dataclass(eq=False)
class Page:
    entry: Entry
    board: Board
    unsaved: Changes = field(default_factory=Changes)
    received: deque[str] = field(default_factory=lambda: deque(maxlen=REMEMBERED_IDS))
    """The ids of the tablet's latest messages."""
    texts: dict[tuple[int, ...], str | None] = field(default_factory=dict)
    """What its writing has been read as."""
    trimmed: bool = False
    used: float = field(default_factory=clock.seconds)

    @property
    def refusal(self) -> str:
        return _ALL_FULL if self.board.closed else _FULL


class Pages:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, as in a worker, there are none."""
        self.on_change: Signal[[Page, Changes]] = Signal()
        self.on_turn: Signal[[Page]] = Signal()
        """Its tablet now shows this page."""
        self.on_closing: Signal[[str]] = Signal()
        """The tablet is to finish its ink, and let go of its page."""
        self.on_resting: Signal[[str]] = Signal()
        """The tablet is to free what it can, while it keeps its page."""
        self._store = Store(folder or Path())
        self._failure: str | None = None
        self._damage: str | None = None
        self._unreadable = False
        self._entries = {entry.id: entry for entry in self._read_entries()} if folder else {}
        self._last = max((max(entry.id, entry.opened) for entry in self._entries.values()), default=0)
        self._points = sum(entry.points for entry in self._entries.values())
        self._open: dict[str, Page] = {}  # by tablet, the longest unused first
        self._unsaved: dict[int, Page] = {}
        self._deleted: set[int] = set()
        self._due, self._in_use, self._turn = asyncio.Event(), asyncio.Event(), asyncio.Lock()
        self._thread = ThreadPoolExecutor(1, "pages")

    @property
    def trouble(self) -> str | None:
        return self._failure or self._damage

    def of(self, tablet: str) -> list[Entry]:
        """The one that it shows comes first."""
        return sorted((each for each in self._entries.values() if each.tablet == tablet), key=lambda each: -each.opened)

    def open(self, tablet: str) -> Page:
        """The page that it shows."""
        if (page := self._open.pop(tablet, None)) is None:
            if len(self._open) >= MAX_OPEN:
                self._close(next(iter(self._open)))
            page = self._shown(tablet)
            self._in_use.set()
        self._trim_others()
        self._open[tablet], page.used, page.trimmed = page, clock.seconds(), False
        no_place = page.entry.id not in self._entries and len(self._entries) >= MAX_PAGES
        page.board.closed = no_place or self._points >= MAX_POINTS
        return page

    async def read(self, tablet: str, number: int | None) -> Page:
        """Without showing it. A tablet that has never drawn has an empty one."""
        entry = self._find(tablet, number) if number is not None else next(iter(self.of(tablet)), None)
        if entry is None:
            return Page(Entry(0, tablet, 0, 0), Board())
        return self._in_memory(entry) or await asyncio.to_thread(self._load, entry)

    def note(self, page: Page) -> None:
        """Its board may have changed."""
        board, entry = page.board, page.entry
        changes, board.changes = board.changes, Changes()
        if changes.strokes or changes.shapes:
            self._points += board.points - entry.points
            entry.changed, entry.strokes, entry.points = round(time.time(), 3), len(board.strokes), board.points
            self._save(page, changes)
        self.on_change(page, changes)

    def turn(self, tablet: str, number: int | None = None) -> Page:
        """To that page, or else to a new one. An empty page is not kept."""
        shown = self.open(tablet)
        if number == shown.entry.id or (number is None and not shown.board.strokes):
            return shown
        if number is None and len(self._entries) >= MAX_PAGES:
            raise UserError(_ALL_FULL, "limit")
        entry = None if number is None else self._find(tablet, number)
        page = self._in_memory(entry) or self._load(entry) if entry else self._new(tablet)
        self._close(tablet)
        if not shown.board.strokes:
            self._drop(shown.entry.id)
        self._last += 1
        self._open[tablet], page.entry.opened, page.received = page, self._last, shown.received
        self._save(page, Changes())
        self.on_turn(page)
        return page

    async def delete(self, tablet: str, number: int | None = None) -> None:
        """That page, or all of the tablet's. If it was showing, the tablet gets a new one."""
        entries = self.of(tablet) if number is None else [self._find(tablet, number)]
        showing = number is None or entries[0] is self.of(tablet)[0]
        if showing:
            self._close(tablet)
        for entry in entries:
            self._drop(entry.id)
        if entries and showing:
            self._open[tablet] = page = self._new(tablet)
            self._in_use.set()
            if self.of(tablet):
                self._save(page, Changes())
            self.on_turn(page)
        await self._write()
        if entries and self._failure:
            raise UserError(self._failure, "failed")

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._close_idle_pages())
            while await self._due.wait():
                await asyncio.sleep(RETRY_S if self._failure else BATCH_S)
                await asyncio.shield(self._write())

    async def close(self) -> None:
        await self._write()
        await asyncio.get_running_loop().run_in_executor(self._thread, self._store.close)
        self._thread.shutdown(wait=False)

    async def _close_idle_pages(self) -> None:
        while await self._in_use.wait():
            await asyncio.sleep(IDLE_S / 10)
            for tablet in [name for name, page in self._open.items() if page.used + IDLE_S < clock.seconds()]:
                self._close(tablet)
            if not self._open:
                self._in_use.clear()
                if hasattr(psutil, "heap_trim"):  # on Linux, whose allocator would keep what was freed
                    psutil.heap_trim()

    def _trim_others(self) -> None:
        room = SEARCHED_STROKES
        for page in reversed([each for each in self._open.values() if not each.trimmed]):
            if (room := room - len(page.board.strokes)) < 0 and page.used + RESTING_S < clock.seconds():
                page.trimmed = True
                self.on_resting(page.entry.tablet)

    def _read_entries(self) -> list[Entry]:
        try:
            return self._store.entries()
        except (NewerFile, OSError, *DAMAGE) as error:
            self._unreadable = True
            self._damage = f"{self._store.path} can't be read ({error}), so no page is stored until a restart"
            if not isinstance(error, NewerFile | OSError | sqlite3.OperationalError):
                with contextlib.suppress(OSError):
                    self._damage = f"{self._store.path} was damaged ({error}), and is kept as {self._store.set_aside()}"
                    self._unreadable = False
            log.warning("%s", self._damage)
            return []

    def _find(self, tablet: str, number: int) -> Entry:
        if (entry := self._entries.get(number)) is None or entry.tablet != tablet:
            raise UserError(f"the tablet {tablet!r} has no page {number}", "not_found")
        return entry

    def _new(self, tablet: str) -> Page:
        self._last += 1
        return Page(Entry(self._last, tablet, self._last, round(time.time(), 3)), Board())

    def _shown(self, tablet: str) -> Page:
        if entries := self.of(tablet):
            with contextlib.suppress(UserError):
                return self._in_memory(entries[0]) or self._load(entries[0])
        return self._new(tablet)

    def _in_memory(self, entry: Entry) -> Page | None:
        page = self._open.get(entry.tablet)
        return page if page and page.entry is entry else self._unsaved.get(entry.id)

    def _load(self, entry: Entry) -> Page:
        try:
            return Page(entry, self._store.board(entry.id))
        except (OSError, *DAMAGE) as error:
            self._damage = f"page {entry.id} in {self._store.path} can't be read: {error}"
            log.warning("%s", self._damage)
            raise UserError(self._damage, "failed") from None

    def _close(self, tablet: str) -> None:
        self.on_closing(tablet)
        self._open.pop(tablet, None)

    def _drop(self, number: int) -> None:
        if entry := self._entries.pop(number, None):
            self._points -= entry.points
            self._unsaved.pop(number, None)
            self._deleted.add(number)
            self._due.set()

    def _save(self, page: Page, changes: Changes) -> None:
        page.unsaved |= changes
        self._entries[page.entry.id], self._unsaved[page.entry.id] = page.entry, page
        self._due.set()

    async def _write(self) -> None:
        async with self._turn:
            self._due.clear()
            deleted, taken = set(self._deleted), {page: page.unsaved for page in self._unsaved.values()}
            if self._unreadable or not (deleted or taken):
                return
            updates = [_update(page, changes) for page, changes in taken.items()]
            for page in taken:
                page.unsaved = Changes()
            try:
                await asyncio.get_running_loop().run_in_executor(self._thread, self._store.write, updates, deleted)
            except (OSError, sqlite3.Error) as error:
                for page, changes in taken.items():
                    page.unsaved |= changes
                self._fail(getattr(error, "strerror", None) or str(error))
                return
            self._failure = None
            self._deleted -= deleted
            for page, update in zip(taken, updates, strict=True):
                if page.entry == update.entry and page.unsaved == Changes():
                    self._unsaved.pop(page.entry.id, None)

    def _fail(self, cause: str) -> None:
        text = f"the pages can't be stored in {self._store.path}: {cause}. They are held in memory meanwhile"
        if text != self._failure:
            log.warning("%s", text)
        self._failure = text
        self._due.set()


def _update(page: Page, changes: Changes) -> Update:
    strokes, shapes = page.board.strokes, page.board.shapes
    return Update(
        replace(page.entry), {n: strokes.get(n) for n in changes.strokes}, {n: shapes.get(n) for n in changes.shapes}
    )
