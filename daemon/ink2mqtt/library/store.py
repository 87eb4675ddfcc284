"""The library on disk: one SQLite file with one writer, who holds a lock on its folder.

Each change is one transaction, synced before it is reported as done. The file is read once, at the start, and not
written to unless all of it could be read. An older version is migrated with the first change.
"""

import contextlib
import fcntl
import hashlib
import json
import logging
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import msgpack

from ink2mqtt.errors import SetupError, UserError
from ink2mqtt.library import tables
from ink2mqtt.library.catalog import Catalog, Change, Deletion, Example, Setup, digest_of
from ink2mqtt.protocol import wire
from ink2mqtt.system.files import write_private

log = logging.getLogger(__name__)

FILE_NAME = "library.sqlite3"
JOURNAL_NAME = f"{FILE_NAME}-journal"
# A backup holds a read lock for about as long as it takes to copy the file.
BUSY_TIMEOUT_S = 10
# What reading a damaged file can raise.
DAMAGE = (sqlite3.Error, ValueError, TypeError, KeyError, AttributeError)


@contextlib.contextmanager
def locked(folder: Path, advice: str) -> Iterator[None]:
    """Be the folder's only writer. It is made if need be."""
    with contextlib.ExitStack() as opened:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor = os.open(folder, os.O_RDONLY)
            opened.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SetupError(f"another ink2mqtt is already using {folder}. {advice}") from None
        except OSError as error:
            raise SetupError(f"can't use the state directory {folder}: {error.strerror}") from None
        yield


def put_in_place(folder: Path, content: bytes) -> None:
    """The file appears whole, so an empty one is known to be damaged. It is the folder's owner's, also under sudo."""
    write_private(folder / FILE_NAME, content)
    (folder / JOURNAL_NAME).unlink(missing_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Store:
    """Its methods block, so the daemon calls them in a thread, one at a time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        with contextlib.ExitStack() as opened:
            advice = "Stop it first, or talk to it: without --state-dir, commands go through the broker"
            opened.enter_context(locked(folder, advice))
            try:
                self._prepare(folder)
                self._db = sqlite3.connect(self.path, timeout=BUSY_TIMEOUT_S, check_same_thread=False)
                opened.callback(self._db.close)
            except (OSError, sqlite3.Error) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise SetupError(f"can't use {self.path}: {cause}") from None
            self.close = opened.pop_all().close

    def load(self) -> Catalog:
        try:
            catalog = read_catalog(self._db, self.path)
        except DAMAGE as error:
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY_ROLLBACK):
                raise UserError(f"can't read {self.path}: {error}") from None
            raise SetupError(
                f"{self.path} is damaged ({error}). It was left untouched: restore a backup, or move it away to "
                "start with an empty library"
            ) from None
        # FULL would not sync the removal of the journal, and a power cut could then undo a reported change.
        self._db.execute("PRAGMA synchronous = EXTRA")
        return catalog

    def write(self, change: Change, before: Catalog) -> None:
        db, deletions = self._db, before.deletions if change.deletions is None else change.deletions
        try:
            with db:
                db.execute("BEGIN IMMEDIATE")
                for statement in tables.MIGRATE_FROM.get(_version(db), ()):
                    db.execute(statement)
                db.executemany("DELETE FROM examples WHERE id = ?", [(each.id,) for each in change.remove])
                db.executemany("INSERT INTO examples VALUES (?, ?, ?, ?)", change.add)
                gone = [(each.id,) for each in before.deletions if each not in deletions]
                new = [(each.id, msgpack.packb(each._asdict())) for each in deletions if each not in before.deletions]
                db.executemany("DELETE FROM deletions WHERE id = ?", gone)
                db.executemany("INSERT INTO deletions VALUES (?, ?)", new)
                _write_setup(db, change.setup)
        except sqlite3.Error as error:
            log.error("a change could not be stored in %s: %s", self.path, error)
            raise UserError(f"the change could not be stored, and nothing was changed: {error}", "failed") from None

    def _prepare(self, folder: Path) -> None:
        journal = folder / JOURNAL_NAME
        if not self.path.exists():
            put_in_place(folder, _empty_library())
        # SQLite would replay any journal, also over a backup that has been copied here since it was written.
        elif journal.exists() and self._is_whole():
            journal.unlink()
            log.warning("removed %s: the library is whole without it", journal)
        # A copy made under sudo is root's, and the daemon could never change it.
        foreign = self.path.stat().st_uid != folder.stat().st_uid == os.geteuid()
        if foreign and not os.access(self.path, os.W_OK) and not journal.exists():
            put_in_place(folder, self.path.read_bytes())

    def _is_whole(self) -> bool:
        """Whether the file, by itself, is one state of a library rather than a mixture of two."""
        with contextlib.closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?immutable=1", uri=True)) as db:
            try:
                read_catalog(db, self.path)
                if _version(db) == 1:
                    return True
                ((document, seal),) = db.execute("SELECT * FROM setup")
                return bool(seal == _seal(db, document))
            except DAMAGE:
                return False


def read_catalog(db: sqlite3.Connection, path: Path) -> Catalog:
    query = db.execute
    if query("PRAGMA application_id").fetchone() != (tables.APPLICATION_ID,):
        raise ValueError("it is not an ink2mqtt library")
    if (version := _version(db)) > tables.SCHEMA_VERSION:
        raise SetupError(
            f"{path} was written by a newer ink2mqtt (schema {version}; this one reads {tables.SCHEMA_VERSION}). "
            "It was left untouched: upgrade ink2mqtt"
        )
    if query("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise ValueError("it fails SQLite's integrity check")
    examples = [Example(*row) for row in query("SELECT id, label, digest, ink FROM examples ORDER BY id")]
    for example in examples:
        if digest_of(example.ink) != example.digest:
            raise ValueError(f"the ink of example {example.id} is not what was stored")
    if version == 1:
        document, deletions = tables.document_of_version_1(db), []
    else:
        document = json.loads(query("SELECT document FROM setup").fetchone()[0])
        deletions = [Deletion(**msgpack.unpackb(record)) for _, record in query("SELECT * FROM deletions ORDER BY id")]
    (next_id,) = query("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence").fetchone()
    catalog = Catalog(max((each.id for each in deletions), default=0))
    catalog.apply(Change(Setup.from_document(document), examples, [], deletions))
    catalog.next_id = next_id
    return catalog


def _empty_library() -> bytes:
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        for statement in tables.CREATE:
            db.execute(statement)
        with db:
            _write_setup(db, Setup())
        return db.serialize()


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _write_setup(db: sqlite3.Connection, setup: Setup) -> None:
    document = wire.encode(setup.as_document()).decode()
    db.execute("DELETE FROM setup")
    db.execute("INSERT INTO setup VALUES (?, ?)", (document, _seal(db, document)))


def _seal(db: sqlite3.Connection, document: str) -> str:
    (rows,) = db.execute(
        """SELECT coalesce(group_concat(line), '') FROM (
            SELECT label || digest || id AS line FROM examples
            UNION ALL SELECT id || '/' || length(record) FROM deletions ORDER BY 1)"""
    ).fetchone()
    return hashlib.sha256((document + rows).encode()).hexdigest()
