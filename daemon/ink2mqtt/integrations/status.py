"""The `status` request: the tablets that have been heard, and what is wrong."""

import contextlib
import logging
import math
from collections import OrderedDict
from collections.abc import AsyncIterator

from ink2mqtt.core import Core
from ink2mqtt.core.events import ResultEvent
from ink2mqtt.library.dispatch import operation
from ink2mqtt.protocol.status import Remark, Status, TabletStatus
from ink2mqtt.protocol.topics import TRIAL_PREFIX
from ink2mqtt.system import clock

# The latest are told of: more than a screenful, and a small message.
MAX_TABLETS = 100
MAX_WARNINGS = 10
MAX_TEXT = 500


class _Latest(OrderedDict[str, tuple[float, str]]):
    """When each thing last happened, and what it was."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def note(self, key: str, text: str = "") -> None:
        self[key] = clock.seconds(), text[:MAX_TEXT]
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
        self._seen, self._results, self._errors = (_Latest(MAX_TABLETS) for _ in range(3))
        core.on_tablet_seen.connect(self._seen.note)
        core.on_tablet_forgotten.connect(self._forget)
        core.events.on_result.connect(self._hear_result)
        core.events.on_error.connect(lambda tablet, text, suppressed: self._errors.note(tablet, text))

    def emit(self, record: logging.LogRecord) -> None:
        self._warnings.note(text := record.getMessage(), text)

    def _hear_result(self, result: ResultEvent) -> None:
        message = result.message
        said = f"rejected: {result.reason}" if result.reason else message["label"] or message.get("text")
        self._results.note(result.tablet, str(said))

    def _forget(self, tablet: str) -> None:
        for each in (self._seen, self._results, self._errors):
            each.pop(tablet, None)

    @operation("status", read_only=True)
    async def _answer(self, request: object) -> Status:
        core = self._core
        heard = {name: clock.seconds() - age for name, age in core.tablets.heard().items()}
        for latest in (self._seen, self._results, self._errors):
            heard |= {name: max(when, heard.get(name, when)) for name, (when, _) in latest.items()}
        # A tablet that the settings name is listed even if it has been silent: that may be the fault.
        heard = dict.fromkeys(core.settings.tablets, -math.inf) | heard
        names = sorted((name for name in heard if not name.startswith(TRIAL_PREFIX)), key=lambda name: -heard[name])
        return Status(
            online=core.online,
            trouble=core.trouble,
            warnings=[remark for text in list(self._warnings) if (remark := self._warnings.remark(text))],
            tablets=[self._describe(name, heard[name]) for name in names[:MAX_TABLETS]],
            more_tablets=len(names[MAX_TABLETS:]),
        )

    def _describe(self, name: str, heard: float) -> TabletStatus:
        return TabletStatus(
            name=name,
            heard_s=round(clock.seconds() - heard, 1) if heard > -math.inf else None,
            set=self._core.library.set_of(name),
            listens_for=len(self._core.library.labels_for(name)),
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
