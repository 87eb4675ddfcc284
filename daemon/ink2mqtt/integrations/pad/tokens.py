"""The pad's tokens, one private file each in the state directory.

The owner's token may do everything, as any tablet. A kiosk's is tied to one tablet and may only draw. The files are
read at every check, so `ink2mqtt pair` can add and revoke tokens beside a running daemon, and no token ever crosses the
broker, where every reader of the daemon's topics would see it.
"""

import hashlib
import secrets
from pathlib import Path
from typing import Literal

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.topics import TRIAL_PREFIX, check_tablet
from ink2mqtt.system.files import write_private

Role = Literal["owner", "kiosk"]

# 128 bits can't be guessed, and keep the QR code small enough for a terminal.
TOKEN_BYTES = 16


def check_page_tablet(name: object) -> str:
    tablet = check_tablet(name)
    if tablet.startswith(TRIAL_PREFIX):
        raise UserError(f"names that start with {TRIAL_PREFIX} are kept for load tests")
    return tablet


class Tokens:
    """`kiosk` is the name of a kiosk's tablet, or None for the owner."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def issue(self, kiosk: str | None = None) -> str:
        """The present token, or a new one if there is none."""
        token = self._read(kiosk)
        if not token:
            token = secrets.token_urlsafe(TOKEN_BYTES)
            write_private(self._path(kiosk), f"{token}\n{kiosk or ''}".encode())
        return token

    def revoke(self, kiosk: str | None = None) -> bool:
        existed = bool(self._read(kiosk))
        self._path(kiosk).unlink(missing_ok=True)
        return existed

    def role(self, token: str, tablet: str) -> Role | None:
        if self._matches(token, None):
            return "owner"
        return "kiosk" if self._matches(token, tablet) else None

    def kiosks(self) -> list[str]:
        return sorted(path.read_text("utf-8").partition("\n")[2] for path in self._folder.glob("kiosk-*.token"))

    def _matches(self, token: str, kiosk: str | None) -> bool:
        return bool(token) and secrets.compare_digest(token.encode(), self._read(kiosk).encode())

    def _read(self, kiosk: str | None) -> str:
        try:
            return self._path(kiosk).read_text("utf-8", "replace").partition("\n")[0].strip()
        except FileNotFoundError:
            return ""

    def _path(self, kiosk: str | None) -> Path:
        # Not every tablet's name is a good file name.
        stem = "owner" if kiosk is None else "kiosk-" + hashlib.sha256(kiosk.encode()).hexdigest()[:32]
        return self._folder / f"{stem}.token"
