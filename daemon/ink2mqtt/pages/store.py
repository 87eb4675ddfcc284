"""The pages on disk: one SQLite file, apart from the library. Its methods block."""

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ink2mqtt.protocol.pages import as_shape
from ink2mqtt.system.files import write_private
from inkmatch import Board, Shape
from inkmatch.geometry import from_payload
from inkmatch.ink.drawing import Floats

FILE_NAME = "pages.sqlite3"
SCHEMA_VERSION = 1
# What a file that is not as we wrote it can raise.
DAMAGE = (sqlite3.DatabaseError, ValueError, TypeError, KeyError)

_CREATE = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    tablet TEXT NOT NULL,
    opened INTEGER NOT NULL,  -- a tablet shows the page for which this is highest
    changed REAL NOT NULL,
    strokes INTEGER NOT NULL,
    points INTEGER NOT NULL
);
-- A point is `width` little-endian doubles.
CREATE TABLE strokes (page INTEGER, number INTEGER, width INTEGER, points BLOB NOT NULL, UNIQUE (page, number));
-- By the number of its first stroke, as JSON.
CREATE TABLE shapes (page INTEGER, number INTEGER, shape TEXT NOT NULL, UNIQUE (page, number));
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class NewerFile(Exception):
    pass


@dataclass
class Entry:
    id: int
    tablet: str
    opened: int
    changed: float
    strokes: int = 0
    points: int = 0


class Update(NamedTuple):
    """None stands for what has gone."""

    entry: Entry
    strokes: Mapping[int, Floats | None]
    shapes: Mapping[int, Shape | None]


def entries_in(db: sqlite3.Connection) -> list[Entry]:
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise NewerFile("it was written by a newer ink2mqtt")
    return [Entry(*row) for row in db.execute("SELECT * FROM pages")] if version else []


def board_in(db: sqlite3.Connection, page: int) -> Board:
    rows = db.execute("SELECT number, width, points FROM strokes WHERE page = ? ORDER BY number", [page])
    strokes = {number: np.frombuffer(points, "<f8").reshape(-1, width) for number, width, points in rows}
    return Board(
        strokes, [_shape(json.loads(text)) for (text,) in db.execute("SELECT shape FROM shapes WHERE page = ?", [page])]
    )


def remove_logs(folder: Path) -> None:
    for ending in ("-wal", "-shm"):
        (folder / f"{FILE_NAME}{ending}").unlink(missing_ok=True)


def _shape(fields: dict[str, Any]) -> Shape:
    geometry = fields["geometry"] and from_payload(fields["geometry"])
    return Shape(fields["label"], tuple(fields["strokes"]), tuple(fields["bbox"]), geometry)


class Store:
    """One thread writes, and any may read. The file is made by the first write."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._writer: sqlite3.Connection | None = None

    def entries(self) -> list[Entry]:
        if not self.path.exists():
            return []
        with self._reader() as db:
            return entries_in(db)

    def board(self, page: int) -> Board:
        with self._reader() as db:
            return board_in(db, page)

    def write(self, updates: Iterable[Update], deleted: Iterable[int]) -> None:
        with self._open() as db:
            for page in deleted:
                db.execute("DELETE FROM pages WHERE id = ?", [page])
                db.execute("DELETE FROM strokes WHERE page = ?", [page])
                db.execute("DELETE FROM shapes WHERE page = ?", [page])
            for entry, strokes, shapes in updates:
                db.execute("REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?)", astuple(entry))
                db.executemany("DELETE FROM strokes WHERE page = ? AND number = ?", [(entry.id, n) for n in strokes])
                db.executemany("DELETE FROM shapes WHERE page = ? AND number = ?", [(entry.id, n) for n in shapes])
                db.executemany(
                    "INSERT INTO strokes VALUES (?, ?, ?, ?)",
                    [
                        (entry.id, n, each.shape[1], each.astype("<f8").tobytes())
                        for n, each in strokes.items()
                        if each is not None
                    ],
                )
                db.executemany(
                    "INSERT INTO shapes VALUES (?, ?, ?)",
                    [(entry.id, n, json.dumps(as_shape(each))) for n, each in shapes.items() if each],
                )
        if deleted:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would still hold their ink

    def set_aside(self) -> Path:
        kept = self.path.with_name(f"{FILE_NAME}.damaged")
        for ending in ("-wal", ""):
            with contextlib.suppress(FileNotFoundError):
                Path(f"{self.path}{ending}").replace(f"{kept}{ending}")
        return kept

    def close(self) -> None:
        if self._writer:
            self._writer.close()

    def _open(self) -> sqlite3.Connection:
        if self._writer is None:
            if not self.path.exists():
                remove_logs(self.path.parent)
                write_private(self.path, b"")
            db = sqlite3.connect(self.path)
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                db.executescript(_CREATE)
            # A kill loses nothing that was written. A power cut may lose the last strokes, but never the file.
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
            self._writer = db
        return self._writer

    @contextlib.contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        with contextlib.closing(
            sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=rw", timeout=0.2, uri=True)
        ) as db:
            db.execute("BEGIN")
            yield db
