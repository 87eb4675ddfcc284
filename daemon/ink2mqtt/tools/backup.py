"""A state directory in one zip file: the library, the pages and the pad's tokens."""

import contextlib
import io
import os
import re
import sqlite3
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ink2mqtt.errors import UserError
from ink2mqtt.library.store import BUSY_TIMEOUT_S, DAMAGE, FILE_NAME, JOURNAL_NAME, locked, put_in_place, read_catalog
from ink2mqtt.pages import store as pages
from ink2mqtt.pages.keeper import MAX_POINTS
from ink2mqtt.protocol.limits import MAX_LIBRARY_BYTES
from ink2mqtt.system.files import write_private, write_whole

_TOKEN = re.compile(r"pad/[\w-]+\.token", re.ASCII)
# A full library, as much again that was just deleted, and the free pages that SQLite keeps. Then the pages.
MAX_BYTES = 4 * MAX_LIBRARY_BYTES + 64 * MAX_POINTS


class Contents(NamedTuple):
    examples: int
    tokens: int
    pages: int = 0


def back_up(folder: Path, file: Path) -> Contents:
    """The daemon may be running: SQLite copies the library as it is between two changes."""
    path = folder / FILE_NAME
    if not path.exists():
        raise UserError(f"there is no library in {folder}; give the daemon's --state-dir or --config", "not_found")
    if file.exists() and not zipfile.is_zipfile(file):
        raise UserError(f"{file} is there already, and is no backup; choose another name", "exists")
    examples, library = _copied(path, lambda db: len(read_catalog(db, path).examples))
    count, sketches = (
        _copied(folder / pages.FILE_NAME, _count_pages) if (folder / pages.FILE_NAME).exists() else (0, b"")
    )
    tokens, packed = _tokens(folder), io.BytesIO()
    # Ink shrinks nearly as far at the quickest level.
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(FILE_NAME, library)
        if count:
            archive.writestr(pages.FILE_NAME, sketches)
        for name in tokens:
            archive.writestr(name, (folder / name).read_bytes())
    # It holds the tokens, so it is for whoever made it alone, whoever owns the folder.
    umask = os.umask(0o077)
    try:
        if file.exists():
            file.chmod(0o600)
        write_whole(file, packed.getvalue())
    except OSError as error:
        raise UserError(f"can't write {file}: {error.strerror}", "failed") from None
    finally:
        os.umask(umask)
    return Contents(examples, len(tokens), count)


def restore(file: Path, folder: Path) -> Contents:
    """Nothing is touched unless all of the backup can be read. What was there is kept beside it."""
    try:
        with zipfile.ZipFile(file) as archive, contextlib.closing(sqlite3.connect(":memory:")) as db:
            if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
                raise ValueError("it is larger than any library")
            library = archive.read(FILE_NAME)
            tokens = {name: archive.read(name) for name in archive.namelist() if _TOKEN.fullmatch(name)}
            db.deserialize(library or b"\0")
            examples, count, sketches = len(read_catalog(db, file).examples), 0, b""
            if pages.FILE_NAME in archive.namelist():
                db.deserialize(sketches := archive.read(pages.FILE_NAME) or b"\0")
                count = _count_pages(db)
    except (*DAMAGE, *pages.DAMAGE, pages.NewerFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        cause = error.args[0] if isinstance(error, KeyError) else error
        raise UserError(f"{file} is not a whole backup ({cause}); nothing was changed") from None
    with locked(folder, "Stop it before restoring"):
        path, kept = folder / FILE_NAME, folder / f"{FILE_NAME}.old"
        # A second try must not cost what the first one kept.
        if path.exists() and (present := path.read_bytes()) != library:
            write_private(kept, present)
            Path(f"{kept}-journal").unlink(missing_ok=True)
            with contextlib.suppress(FileNotFoundError):
                (folder / JOURNAL_NAME).rename(f"{kept}-journal")
        put_in_place(folder, library)
        if count:
            _put_pages(folder, sketches)
        for name in set(_tokens(folder)) - tokens.keys():
            (folder / name).unlink()
        for name, token in tokens.items():
            if not (parent := (folder / name).parent).exists():
                parent.mkdir(mode=0o700)
                if parent.stat().st_uid != (owner := folder.stat()).st_uid:
                    os.chown(parent, owner.st_uid, owner.st_gid)
            write_private(folder / name, token)
    return Contents(examples, len(tokens), count)


def _copied(path: Path, count: Callable[[sqlite3.Connection], int]) -> tuple[int, bytes]:
    try:
        with (
            contextlib.closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_S)) as db,
            contextlib.closing(sqlite3.connect(":memory:")) as copy,
        ):
            db.backup(copy)
            data = copy.serialize()
            # SQLite opens no copy in memory whose header says that it has a write-ahead log.
            return count(copy), data[:18] + b"\1\1" + data[20:]
    except (*DAMAGE, *pages.DAMAGE, pages.NewerFile) as error:
        raise UserError(f"can't read {path}, so no backup was made: {error}", "failed") from None


def _count_pages(db: sqlite3.Connection) -> int:
    return len([pages.board_in(db, entry.id).points for entry in pages.entries_in(db)])


def _put_pages(folder: Path, data: bytes) -> None:
    path = folder / pages.FILE_NAME
    if path.exists() and path.read_bytes() != data:
        for ending in ("-wal", ""):
            Path(f"{path}.old{ending}").unlink(missing_ok=True)
            with contextlib.suppress(FileNotFoundError):
                Path(f"{path}{ending}").rename(f"{path}.old{ending}")
    pages.remove_logs(folder)
    write_private(path, data)


def _tokens(folder: Path) -> list[str]:
    names = (path.relative_to(folder).as_posix() for path in folder.glob("*/*"))
    return sorted(filter(_TOKEN.fullmatch, names))
