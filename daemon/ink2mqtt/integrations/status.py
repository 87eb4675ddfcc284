"""The `status` request: the tablets that are known, and what is wrong."""

import asyncio
import contextlib
import logging
import math
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Mapping
from typing import Any

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError
from ink2mqtt.library.dispatch import operation
from ink2mqtt.protocol import requests
from ink2mqtt.protocol.status import Remark, Status, TabletStatus
from ink2mqtt.protocol.topics import TRIAL_PREFIX
from ink2mqtt.system import clock

# The latest are told of: more than a screenful, and a small message.
MAX_TABLETS = 100
MAX_WARNINGS = 10
MAX_TEXT = 500
# A disk that hangs must not keep `status` from saying so.
HISTORY_S = 1


class _Latest(OrderedDict[str, tuple[float, str]]):
    """When each thing last happened, and what it was."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def note(self, key: str, text: str = "", age_s: float = 0) -> None:
        self[key] = clock.seconds() - age_s, text[:MAX_TEXT]
        self.move_to_end(key)
        if len(self) > self._limit:
            self.popitem(last=False)

    def remark(self, key: str) -> Remark | None:
        if key not in self:
            return None
        when, text = self[key]
        return Remark(text=text, age_s=round(clock.seconds() - when, 1))


class _Observer(logging.Handler):
    """Whatever goes wrong is logged in words that say what to do, so those words are kept."""

    def __init__(self, core: Core) -> None:
        super().__init__(logging.WARNING)
        self._core = core
        self._warnings = _Latest(MAX_WARNINGS)
        self._seen, self._results, self._errors = (_Latest(core.settings.limits.tablets) for _ in range(3))
        self._recalled = not core.history.enabled
        core.on_tablet_seen.connect(self._seen.note)
        core.on_tablet_forgotten.connect(self._forget)
        core.history.on_record.connect(lambda record: self._hear_result(record.result))
        core.events.on_error.connect(lambda tablet, text, suppressed: self._errors.note(tablet, text))

    def emit(self, record: logging.LogRecord) -> None:
        self._warnings.note(text := record.getMessage(), text)

    def _hear_result(self, result: Mapping[str, Any], age_s: float = 0) -> None:
        said = f"rejected: {result['reason']}" if result["reason"] else result["label"] or result.get("text")
        self._results.note(result["tablet"], str(said), age_s)

    def _forget(self, tablet: str) -> None:
        for each in (self._seen, self._results, self._errors):
            each.pop(tablet, None)

    async def _recall(self) -> None:
        """What the tablets drew before this daemon started."""
        with contextlib.suppress(UserError, TimeoutError):
            reading = self._core.history.read(lambda store: store.latest(self._core.settings.limits.tablets))
            for record in await asyncio.wait_for(reading, HISTORY_S):
                if record.tablet not in self._results:
                    self._hear_result(record.result, max(0, time.time() - record.time))
            self._recalled = True

    @operation("status", requests.Status, read_only=True)
    async def _answer(self, request: requests.Status) -> Status:
        core, setup = self._core, self._core.library.setup
        if not self._recalled:
            await self._recall()
        heard = {name: clock.seconds() - age for name, age in core.tablets.heard().items()}
        for latest in (self._seen, self._results, self._errors):
            heard |= {name: max(when, heard.get(name, when)) for name, (when, _) in latest.items()}
        # A tablet that has been set up is listed even if it has been silent: that may be the fault.
        heard = (
            dict.fromkeys([*core.settings.tablets, *setup.tablets, *setup.tablet_options, *request.tablets], -math.inf)
            | heard
        )
        wanted = request.search.casefold()
        names = [name for name in heard if wanted in name.casefold() and not name.startswith(TRIAL_PREFIX)]
        names.sort(key=lambda name: (name.casefold() != wanted, -heard[name]))
        return Status(
            online=core.online,
            trouble=core.trouble,
            history={"enabled": core.history.enabled, "trouble": core.history.trouble},
            pages_trouble=core.pages.trouble,
            warnings=[remark for text in list(self._warnings) if (remark := self._warnings.remark(text))],
            tablets=[self._describe(name, heard[name]) for name in names[:MAX_TABLETS]],
            more_tablets=len(names[MAX_TABLETS:]),
        )

    def _describe(self, name: str, heard: float) -> TabletStatus:
        library, tablet = self._core.library, self._core.library.tablet(name)
        return TabletStatus(
            name=name,
            heard_s=round(clock.seconds() - heard, 1) if heard > -math.inf else None,
            set=library.set_of(name),
            mode=tablet.mode or "gestures",
            eager=library.settings.recognition.eager if tablet.eager is None else tablet.eager,
            expect=tablet.expect,
            listens_for=len(library.heard_by(name).labels),
            result=self._results.remark(name),
            error=self._errors.remark(name),
        )


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    observer, log = _Observer(core), logging.getLogger("ink2mqtt")
    core.operations.add(observer)
    log.addHandler(observer)
    try:
        yield
    finally:
        log.removeHandler(observer)
