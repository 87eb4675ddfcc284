"""Keeps the history without holding up the event loop. Whatever goes wrong with it costs the history alone."""

import asyncio
import contextlib
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ink2mqtt.errors import UserError
from ink2mqtt.history.record import Record
from ink2mqtt.history.store import FILE_NAME, NewerFile, Store, erase, is_damage
from ink2mqtt.settings.model import Settings
from ink2mqtt.system import clock
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)
T = TypeVar("T")

# From a result until it is written with those that followed. A kill loses no more than this and one write's time.
BATCH_S = 3
EXPIRY_S = 3600
# While the disk is full or slow, about 4,000 results wait. More are not kept.
MAX_WAITING_BYTES = 16 * 1024 * 1024
# After damage, `status` tells of it for this long.
TOLD_S = 86_400


class History:
    def __init__(self, settings: Settings) -> None:
        self.settings, self._folder = settings.history, settings.state_dir
        self.enabled = self.settings.enabled and not settings.cluster.worker
        self.on_record: Signal[[Record]] = Signal()
        """Of this daemon's tablets and its workers', whether it is kept or not."""
        self._unwritten: list[Record] = []
        self._unwritten_bytes = 0
        self._due = asyncio.Event()
        self._failure: str | None = None
        self._damage: tuple[float, str] | None = None
        # Not the loop's own threads: a disk that hangs must not keep the library waiting for one.
        self._thread = ThreadPoolExecutor(1, "history")
        self._turn = asyncio.Lock()
        self._store: Store | None = None
        self._added = 0  # how many of the unwritten ones the store has

    @property
    def trouble(self) -> str | None:
        return self._failure or (self._damage[1] if self._damage and clock.seconds() < self._damage[0] else None)

    def keep(self, record: Record) -> None:
        if self.enabled and self._unwritten_bytes + record.size <= MAX_WAITING_BYTES:
            self._unwritten.append(record)
            self._unwritten_bytes += record.size
            self._due.set()
        elif self.enabled:
            self._fail("the disk doesn't take it quickly enough")
        self.on_record(record)

    async def run(self) -> None:
        if not self.enabled:
            with contextlib.suppress(OSError):
                await asyncio.to_thread(erase, self._folder)
            return
        while True:
            with contextlib.suppress(UserError):
                await self._write(Store.expire)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(EXPIRY_S) as hour:
                    await self._write_batches(hour)

    async def close(self) -> None:
        with contextlib.suppress(UserError):
            if self._unwritten:
                await self._write(Store.commit)
        await asyncio.get_running_loop().run_in_executor(self._thread, self._shut)
        self._thread.shutdown(wait=False)

    async def read(self, work: Callable[[Store], T]) -> T:
        """With every result so far, written or not."""
        if not self.enabled:
            raise UserError("the history is switched off under [history] in the settings", "conflict")
        async with self._turn:
            return await self._in_thread(work)

    async def find(self, name: str) -> Record | None:
        with contextlib.suppress(UserError):
            return await self.read(lambda store: store.find(name))
        return None

    async def forget(self, tablet: str) -> None:
        if not self.enabled:
            return
        try:
            await self._write(lambda store: store.forget(tablet))
        except UserError:
            # The store has let go of these.
            self._unwritten = [record for record in self._unwritten if record.tablet != tablet]
            self._unwritten_bytes = sum(record.size for record in self._unwritten)
            raise

    async def _write_batches(self, hour: asyncio.Timeout) -> None:
        while await self._due.wait():
            ends = hour.when()
            hour.reschedule(None)  # a batch is never broken off
            await asyncio.sleep(BATCH_S)
            self._due.clear()
            with contextlib.suppress(UserError):
                await self._write(Store.commit)
                self._failure = None
            hour.reschedule(ends)

    async def _write(self, work: Callable[[Store], None]) -> None:
        async with self._turn:
            await self._in_thread(work)
            self._unwritten_bytes -= sum(record.size for record in self._unwritten[: self._added])
            del self._unwritten[: self._added]
            self._added = 0

    async def _in_thread(self, work: Callable[[Store], T]) -> T:
        try:
            loop, records = asyncio.get_running_loop(), self._unwritten.copy()
            return await loop.run_in_executor(self._thread, self._with_store, records, work)
        except (OSError, sqlite3.Error, NewerFile) as error:
            if self._unwritten:
                self._due.set()
            raise UserError(self._fail(getattr(error, "strerror", None) or str(error)), "failed") from None

    def _with_store(self, records: list[Record], work: Callable[[Store], T], again: bool = True) -> T:
        try:
            self._store = store = self._store or Store(self._folder, self.settings.days, self.settings.max_mb * 1e6)
            store.add(records[self._added :])
            self._added, unreadable = len(records), store.unreadable
            found = work(store)
        except (OSError, sqlite3.Error) as error:
            self._shut()
            if not (again and is_damage(error)):
                raise
            # It is not kept aside, since `forget` could never reach the ink in it.
            erase(self._folder)
            self._note_damage(f"{self._folder / FILE_NAME} was damaged ({error}), so the history starts again")
            return self._with_store(records, work, again=False)
        if store.unreadable > unreadable:
            self._note_damage(f"some results in {store.path} are damaged, and are left out of the history")
        return found

    def _shut(self) -> None:
        store, self._store, self._added = self._store, None, 0
        if store:
            store.close()

    def _fail(self, cause: str) -> str:
        text = f"the history can't be kept in {self._folder / FILE_NAME}: {cause}. Nothing else is affected"
        if text != self._failure:
            log.warning("%s", text)
        self._failure = text
        return text

    def _note_damage(self, text: str) -> None:
        if text != self.trouble:
            log.warning("%s", text)
        self._damage = clock.seconds() + TOLD_S, text
