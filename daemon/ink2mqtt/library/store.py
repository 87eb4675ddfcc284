"""The library on disk: one SQLite file with one writer, who holds a lock on its folder.

Each change is one transaction, synced before it is reported as done. The file is read once, at the start, and not
written to unless all of it could be read.
"""

import contextlib
import fcntl
import json
import os
import sqlite3
from pathlib import Path

from ink2mqtt.errors import SetupError, UserError
from ink2mqtt.library.catalog import Catalog, Change, Example, Setup, digest_of
from ink2mqtt.library.tables import APPLICATION_ID, SCHEMA, SCHEMA_VERSION
from inkmatch import SymbolOptions

FILE_NAME = "library.sqlite3"
# A backup holds a read lock for about as long as it takes to copy the file.
BUSY_TIMEOUT_S = 10


class Store:
    """Its methods block, so the daemon calls them in a thread, one at a time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        with contextlib.ExitStack() as opened:
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._folder = os.open(folder, os.O_RDONLY)
                opened.callback(os.close, self._folder)
                fcntl.flock(self._folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if not self.path.exists():
                    self._create()
                self._db = sqlite3.connect(self.path, timeout=BUSY_TIMEOUT_S, check_same_thread=False)
                opened.callback(self._db.close)
            except BlockingIOError:
                raise SetupError(
                    f"another ink2mqtt is already using {folder}. Stop it first, or talk to it: "
                    "without --state-dir, commands go through the broker"
                ) from None
            except (OSError, sqlite3.Error) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise SetupError(f"can't use the state directory {folder}: {cause}") from None
            self.close = opened.pop_all().close

    def load(self) -> Catalog:
        try:
            return self._read()
        except (sqlite3.Error, ValueError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY_ROLLBACK):
                raise UserError(f"can't read {self.path}: {error}") from None
            raise SetupError(
                f"{self.path} is damaged ({error}). It was left untouched: restore a backup, or move it away to "
                "start with an empty library"
            ) from None

    def write(self, change: Change, before: Setup) -> None:
        try:
            with self._db:
                self._db.executemany("DELETE FROM examples WHERE id = ?", [(each.id,) for each in change.remove])
                self._db.executemany("INSERT INTO examples VALUES (?, ?, ?, ?)", change.add)
                if change.setup != before:
                    self._write_setup(change.setup)
        except sqlite3.Error as error:
            raise UserError(f"the change could not be stored, and nothing was changed: {error}", "failed") from None

    def _create(self) -> None:
        """The file appears whole, so an empty one is known to be damaged."""
        draft = self.path.with_suffix(".new")
        draft.unlink(missing_ok=True)
        with contextlib.closing(sqlite3.connect(draft)) as db:
            db.executescript(SCHEMA)
        draft.rename(self.path)
        os.fsync(self._folder)

    def _read(self) -> Catalog:
        query = self._db.execute
        if query("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise ValueError("it is not an ink2mqtt library")
        (version,) = query("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise SetupError(
                f"{self.path} was written by a newer ink2mqtt (schema {version}; this one reads {SCHEMA_VERSION}). "
                "It was left untouched: upgrade ink2mqtt"
            )
        if query("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise ValueError("it fails SQLite's integrity check")
        examples = [Example(*row) for row in query("SELECT id, label, digest, ink FROM examples ORDER BY id")]
        for example in examples:
            if digest_of(example.ink) != example.digest:
                raise ValueError(f"the ink of example {example.id} is not what was stored")
        setup = Setup(
            {label: SymbolOptions(*options) for label, *options in query("SELECT * FROM options")},
            frozenset(label for (label,) in query("SELECT * FROM builtin_off")),
            {name: json.loads(labels) for name, labels in query("SELECT * FROM sets")},
            dict(query("SELECT * FROM tablets")),
        )
        catalog = Catalog()
        catalog.apply(Change(setup, examples))
        (catalog.next_id,) = query("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence").fetchone()
        # FULL would not sync the removal of the journal, and a power cut could then undo a reported change.
        query("PRAGMA synchronous = EXTRA")
        return catalog

    def _write_setup(self, setup: Setup) -> None:
        tables: dict[str, list[tuple[object, ...]]] = {
            "options": [
                (label, each.rotation, each.direction, each.strictness) for label, each in setup.options.items()
            ],
            "builtin_off": [(label,) for label in setup.builtin_off],
            "sets": [(name, json.dumps(labels)) for name, labels in setup.sets.items()],
            "tablets": list(setup.tablets.items()),
        }
        for table, rows in tables.items():
            self._db.execute(f"DELETE FROM {table}")
            if rows:
                self._db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
