"""What has been learnt of each tablet's pace, kept in the state directory so that a slow writer is learnt once."""

import asyncio
import logging
import threading
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from ink2mqtt.protocol.topics import TRIAL_PREFIX
from ink2mqtt.system.files import write_private

log = logging.getLogger(__name__)

FILE = "paces.json"
# Those that drew last. About 100 bytes each.
MAX_TABLETS = 5000
# Spares an SD card. A crash forgets this much, which a few drawings teach again.
SAVE_AFTER_S = 300

_Pauses = tuple[Annotated[float, Field(ge=0, allow_inf_nan=False)], ...]
_DOCUMENT = TypeAdapter(dict[str, _Pauses])


class Paces:
    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / FILE
        self._pauses: dict[str, tuple[float, ...]] = {}  # the least recently changed first
        self._timer: asyncio.TimerHandle | None = None
        self._unwritten: list[bytes] = []
        self._writing = threading.Lock()
        try:
            self._pauses = _DOCUMENT.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            pass
        except (OSError, ValidationError):
            log.warning("%s can't be read, so each tablet's pace is learnt again", self._path)

    def of(self, tablet: str) -> tuple[float, ...]:
        return self._pauses.get(tablet, ())

    def keep(self, tablet: str, pauses: tuple[float, ...]) -> None:
        if pauses == self.of(tablet) or tablet.startswith(TRIAL_PREFIX):
            return
        self._pauses.pop(tablet, None)
        if pauses:
            self._pauses[tablet] = pauses
        if len(self._pauses) > MAX_TABLETS:
            del self._pauses[next(iter(self._pauses))]
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(SAVE_AFTER_S, self.save)

    def forget(self, tablet: str) -> None:
        self.keep(tablet, ())
        self.save()

    def save(self) -> None:
        if self._take_changes():
            asyncio.get_running_loop().run_in_executor(None, self._write)

    def close(self) -> None:
        self._take_changes()
        self._write()

    def _take_changes(self) -> bool:
        timer, self._timer = self._timer, None
        if timer:
            timer.cancel()
            self._unwritten.append(_DOCUMENT.dump_json(self._pauses))
        return timer is not None

    def _write(self) -> None:
        with self._writing:
            while self._unwritten:
                try:
                    self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    write_private(self._path, self._unwritten.pop(0))
                except OSError as error:
                    self._unwritten.clear()
                    log.warning("the tablets' pace could not be saved: %s", error)
