"""The history on disk: one SQLite file, apart from the library, so that nothing here can harm that.

Its methods block, and are called from one thread. What is added is read back at once, and is written with `commit`.
"""

import errno
import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from ink2mqtt.history.record import Kind, Record
from ink2mqtt.system.files import write_private

FILE_NAME = "history.sqlite3"
SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"inkh")
DAY_S = 86_400
# History leaves this much of the disk free, so that the library can still be changed.
RESERVE_BYTES = 2 * 1024 * 1024
# The rest of the limit is for the write-ahead log.
FILE_SHARE = 0.9

# The small rows are apart from the large, so that searching them reads few pages.
_CREATE = f"""
BEGIN;
CREATE TABLE results (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    time REAL NOT NULL,
    day INTEGER NOT NULL,  -- the local date's ordinal
    tablet TEXT NOT NULL,
    kind INTEGER NOT NULL,
    symbol TEXT,
    teachable INTEGER NOT NULL
);
CREATE TABLE details (seq INTEGER PRIMARY KEY, message BLOB NOT NULL, ink BLOB NOT NULL);  -- each packed with zlib
CREATE INDEX by_tablet ON results (tablet);
CREATE INDEX by_symbol ON results (symbol, seq, kind, tablet, day, time) WHERE symbol IS NOT NULL;
CREATE TRIGGER with_details AFTER DELETE ON results BEGIN DELETE FROM details WHERE seq = old.seq; END;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_WHOLE = "SELECT seq, id, time, tablet, kind, symbol, teachable, message, ink FROM {} JOIN details USING (seq) WHERE {}"


class NewerFile(Exception):
    pass


class Query(NamedTuple):
    tablet: str | None = None
    label: str | None = None
    near_misses: bool = False
    before: int | None = None
    until: float | None = None


class Count(NamedTuple):
    tablet: str
    symbol: str
    day: int
    kind: int
    results: int


def erase(folder: Path) -> None:
    for ending in ("-wal", "-shm", ""):
        (folder / f"{FILE_NAME}{ending}").unlink(missing_ok=True)


def is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    # A query of ours can be wrong only if the tables are.
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


class Store:
    def __init__(self, folder: Path, days: float, max_bytes: float) -> None:
        self.path, self._days, self._max_bytes = folder / FILE_NAME, days, max_bytes
        self.unreadable = 0
        """How many results have been left out of answers, being damaged."""
        if not self.path.exists():
            erase(folder)
            write_private(self.path, b"")
        self._db = db = sqlite3.connect(self.path, timeout=1)
        try:
            if self._value("PRAGMA user_version") > SCHEMA_VERSION:
                raise NewerFile("it was written by a newer ink2mqtt")
            # Ink that is erased must not stay in the file's free pages.
            for pragma in (
                "auto_vacuum = INCREMENTAL",
                "journal_mode = WAL",
                "synchronous = FULL",
                "secure_delete = ON",
            ):
                db.execute(f"PRAGMA {pragma}")
            self._page_bytes = self._value("PRAGMA page_size")
            log_bytes = int(min(max_bytes * (1 - FILE_SHARE) / 2, 2**21))
            db.execute(f"PRAGMA wal_autocheckpoint = {max(1, log_bytes // self._page_bytes)}")
            db.execute(f"PRAGMA journal_size_limit = {log_bytes}")
            if self._value("PRAGMA application_id") != APPLICATION_ID:
                db.executescript(_CREATE)
            self._log_bytes = log_bytes
        except BaseException:
            db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def add(self, records: Iterable[Record]) -> None:
        """One that is there already is passed over. Of a sketch only the shapes that stand are kept."""
        execute = self._db.execute
        for record in records:
            for name in record.replaces:
                execute("DELETE FROM results WHERE id = ? AND tablet = ?", (name, record.tablet))
            if record.kind == Kind.SKETCHED and record.symbol is None:
                continue
            row = record.id, record.time, date.fromtimestamp(record.time).toordinal(), *record[2:6]
            if (added := execute("INSERT OR IGNORE INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)).rowcount:
                packed = (zlib.compress(each, 1) for each in (record.message, record.ink))
                execute("INSERT INTO details VALUES (?, ?, ?)", (added.lastrowid, *packed))

    def commit(self) -> None:
        if shutil.disk_usage(self.path.parent).free < RESERVE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self._keep_within_limit()
        self._db.commit()
        if Path(f"{self.path}-wal").stat().st_size > 2 * self._log_bytes:
            self._scrub()

    def expire(self) -> None:
        self._erase("time < ?", self._since())

    def forget(self, tablet: str) -> None:
        self._erase("tablet = ?", tablet)

    def page(self, query: Query, limit: int) -> list[tuple[int, Record]]:
        """The newest first, each with its place in the history."""
        kinds = [Kind.FIRED, Kind.SKETCHED, *[Kind.NEAR_MISS] * query.near_misses]
        table, where, values = self._chosen(query, kinds if query.label else [])
        return self._records(table, f"{where} ORDER BY seq DESC LIMIT ?", [*values, limit])

    def following(self, place: int, tablet: str, count: int) -> list[Record]:
        rows = self._records("results", "tablet = ? AND seq > ? ORDER BY seq LIMIT ?", [tablet, place, count])
        return [record for _, record in rows]

    def find(self, name: str) -> Record | None:
        return next(
            (record for _, record in self._records("results", "id = ? AND time >= ?", [name, self._since()])), None
        )

    def latest(self, count: int) -> list[Record]:
        """The last result of each of the tablets that drew last."""
        last = "SELECT max(seq) FROM results GROUP BY tablet ORDER BY 1 DESC LIMIT ?"
        return [
            record for _, record in self._records("results", f"seq IN ({last}) AND time >= ?", [count, self._since()])
        ]

    def counts(self, query: Query) -> list[Count]:
        table, where, values = self._chosen(query, [Kind.FIRED, Kind.NEAR_MISS])
        rows = self._db.execute(
            f"SELECT tablet, symbol, day, kind, count(*) FROM {table} WHERE {where} GROUP BY 1, 2, 3, 4", values
        )
        return [Count(*row) for row in rows]

    def _chosen(self, query: Query, kinds: Sequence[Kind]) -> tuple[str, str, list[Any]]:
        tests = {
            "time >= ?": self._since(),
            "time <= ?": query.until,
            "seq < ?": query.before,
            "tablet = ?": query.tablet,
            "symbol = ?": query.label,
        }
        given = {test: value for test, value in tests.items() if value is not None}
        of_kinds = [f"kind IN ({', '.join(str(kind.value) for kind in kinds)})"] if kinds else []
        table = "results INDEXED BY by_symbol" if query.label else "results"
        return table, " AND ".join([*given, *of_kinds]), list(given.values())

    def _records(self, table: str, where: str, values: Sequence[Any]) -> list[tuple[int, Record]]:
        found = []
        for place, name, when, tablet, kind, symbol, teachable, *packed in self._db.execute(
            _WHOLE.format(table, where), values
        ):
            try:
                message, ink = map(zlib.decompress, packed)
            except (zlib.error, TypeError):
                self.unreadable += 1
            else:
                found.append((place, Record(name, when, tablet, kind, symbol, bool(teachable), message, ink, [])))
        return found

    def _since(self) -> float:
        return time.time() - self._days * DAY_S

    def _erase(self, where: str, value: object) -> None:
        erased = self._db.execute(f"DELETE FROM results WHERE {where}", (value,)).rowcount
        self._keep_within_limit()
        self._db.commit()
        if erased or self._value("PRAGMA page_count") * self._page_bytes > self._max_bytes * FILE_SHARE:
            self._scrub()

    def _keep_within_limit(self) -> None:
        most = self._max_bytes * FILE_SHARE / self._page_bytes
        while (used := self._value("PRAGMA page_count") - self._value("PRAGMA freelist_count")) > most:
            if not (
                results := self._value("SELECT coalesce(max(seq) - (SELECT min(seq) FROM results) + 1, 0) FROM results")
            ):
                return
            # A hundredth more than must go, so that this is seldom needed, and the file never has to grow.
            count = int(min(results, 1000, results * (1.01 - most / used))) + 1
            self._db.execute(
                "DELETE FROM results WHERE seq IN (SELECT seq FROM results ORDER BY seq LIMIT ?)", (count,)
            )

    def _scrub(self) -> None:
        """Give free pages back, and empty the log, which still has the old ones."""
        self._db.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def _value(self, query: str) -> int:
        return int(self._db.execute(query).fetchone()[0])
