"""Files that are replaced whole or not at all."""

import os
from functools import partial
from pathlib import Path


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    """A private file is for its folder's owner alone. Any other keeps the permissions of the one that it replaces."""
    draft = path.with_name(f".ink2mqtt-{os.urandom(6).hex()}.new")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            if private:
                # What a command writes under sudo has to be readable by the daemon, whose folder this is.
                folder = path.parent.stat()
                if draft.stat().st_uid != folder.st_uid:
                    os.chown(draft, folder.st_uid, folder.st_gid)
            elif path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


write_private = partial(write_whole, private=True)
