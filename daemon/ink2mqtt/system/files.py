"""Small private files in the state directory, replaced whole or not at all."""

import os
import tempfile
from pathlib import Path


def write_private(path: Path, content: bytes) -> None:
    descriptor, name = tempfile.mkstemp(dir=path.parent, suffix=".new")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        # What a command writes under sudo has to be readable by the daemon, whose folder this is.
        folder = path.parent.stat()
        if draft.stat().st_uid != folder.st_uid:
            os.chown(draft, folder.st_uid, folder.st_gid)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
