"""The pad's tokens, one private file each in the state directory.

The owner's token may do everything, as any tablet. A kiosk's is tied to one tablet and may only draw; it can have a
second, which also shows a guide to its gestures. The files are read at every check, so `ink2mqtt pair` can add and
revoke tokens beside a running daemon, and no token ever crosses the broker, where every reader of the daemon's topics
would see it.
"""

import hashlib
import secrets
from pathlib import Path
from typing import Literal, NamedTuple

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.topics import TRIAL_PREFIX, check_tablet
from ink2mqtt.system.files import write_private

Role = Literal["owner", "kiosk", "kiosk_with_guide"]

# 128 bits can't be guessed, and keep the QR code small enough for a terminal.
TOKEN_BYTES = 16


def check_page_tablet(name: object) -> str:
    tablet = check_tablet(name)
    if tablet.startswith(TRIAL_PREFIX):
        raise UserError(f"names that start with {TRIAL_PREFIX} are kept for load tests")
    return tablet


class _File(NamedTuple):
    """Its lines."""

    token: str = ""
    kiosk: str = ""
    with_guide: str = ""

    @classmethod
    def read(cls, path: Path) -> "_File":
        try:
            file = cls(*path.read_text("utf-8", "replace").split("\n")[: len(cls._fields)])
        except FileNotFoundError:
            return cls()
        return file._replace(token=file.token.strip(), with_guide=file.with_guide.strip())


class Tokens:
    """`kiosk` is the name of a kiosk's tablet, or None for the owner."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def issue(self, kiosk: str | None = None, *, guide: bool = False) -> str:
        """The present token, or a new one if there is none."""
        old = _File.read(self._path(kiosk))
        new = _File(old.token or _new_token(), kiosk or "", old.with_guide or (_new_token() if guide else ""))
        if new != old:
            write_private(self._path(kiosk), "\n".join(new).removesuffix("\n").encode())
        return new.with_guide if guide else new.token

    def revoke(self, kiosk: str | None = None) -> bool:
        existed = bool(_File.read(self._path(kiosk)).token)
        self._path(kiosk).unlink(missing_ok=True)
        return existed

    def role(self, token: str, tablet: str) -> Role | None:
        owner, kiosk = _File.read(self._path(None)), _File.read(self._path(tablet))
        known: dict[Role, str] = {"owner": owner.token, "kiosk": kiosk.token, "kiosk_with_guide": kiosk.with_guide}
        matching = (role for role, each in known.items() if secrets.compare_digest(token.encode(), each.encode()))
        return next(matching, None) if token else None

    def kiosks(self) -> list[str]:
        return sorted(_File.read(path).kiosk for path in self._folder.glob("kiosk-*.token"))

    def _path(self, kiosk: str | None) -> Path:
        # Not every tablet's name is a good file name.
        stem = "owner" if kiosk is None else "kiosk-" + hashlib.sha256(kiosk.encode()).hexdigest()[:32]
        return self._folder / f"{stem}.token"


def _new_token() -> str:
    return secrets.token_urlsafe(TOKEN_BYTES)
