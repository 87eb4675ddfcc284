"""A state directory in one zip file: the library and the pad's tokens."""

import contextlib
import io
import os
import re
import sqlite3
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from ink2mqtt.errors import UserError
from ink2mqtt.library.store import BUSY_TIMEOUT_S, DAMAGE, FILE_NAME, JOURNAL_NAME, locked, put_in_place, read_catalog
from ink2mqtt.protocol.limits import MAX_LIBRARY_BYTES
from ink2mqtt.system.files import write_private, write_whole

_TOKEN = re.compile(r"pad/[\w-]+\.token", re.ASCII)
# A full library, as much again that was just deleted, and the free pages that SQLite keeps.
MAX_BYTES = 4 * MAX_LIBRARY_BYTES


class Contents(NamedTuple):
    examples: int
    tokens: int


def back_up(folder: Path, file: Path) -> Contents:
    """The daemon may be running: SQLite copies the library as it is between two changes."""
    path = folder / FILE_NAME
    if not path.exists():
        raise UserError(f"there is no library in {folder}; give the daemon's --state-dir or --config", "not_found")
    if file.exists() and not zipfile.is_zipfile(file):
        raise UserError(f"{file} is there already, and is no backup; choose another name", "exists")
    try:
        with (
            contextlib.closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_S)) as db,
            contextlib.closing(sqlite3.connect(":memory:")) as copy,
        ):
            db.backup(copy)
            examples, library = len(read_catalog(copy, path).examples), copy.serialize()
    except DAMAGE as error:
        raise UserError(f"can't read {path}, so no backup was made: {error}", "failed") from None
    tokens, packed = _tokens(folder), io.BytesIO()
    # Ink shrinks nearly as far at the quickest level.
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(FILE_NAME, library)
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
    return Contents(examples, len(tokens))


def restore(file: Path, folder: Path) -> Contents:
    """Nothing is touched unless all of the backup can be read. The library that was there is kept beside it."""
    try:
        with zipfile.ZipFile(file) as archive, contextlib.closing(sqlite3.connect(":memory:")) as db:
            if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
                raise ValueError("it is larger than any library")
            library = archive.read(FILE_NAME)
            tokens = {name: archive.read(name) for name in archive.namelist() if _TOKEN.fullmatch(name)}
            db.deserialize(library or b"\0")
            examples = len(read_catalog(db, file).examples)
    except (*DAMAGE, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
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
        for name in set(_tokens(folder)) - tokens.keys():
            (folder / name).unlink()
        for name, token in tokens.items():
            if not (parent := (folder / name).parent).exists():
                parent.mkdir(mode=0o700)
                if parent.stat().st_uid != (owner := folder.stat()).st_uid:
                    os.chown(parent, owner.st_uid, owner.st_gid)
            write_private(folder / name, token)
    return Contents(examples, len(tokens))


def _tokens(folder: Path) -> list[str]:
    names = (path.relative_to(folder).as_posix() for path in folder.glob("*/*"))
    return sorted(filter(_TOKEN.fullmatch, names))
