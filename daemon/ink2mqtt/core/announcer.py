"""Publishes what the engine found, unless the drawing was wanted for teaching, and remembers the latest ink."""

import logging
import time
import uuid
from collections import OrderedDict
from collections.abc import Callable

from ink2mqtt.core.counters import Counters
from ink2mqtt.library.catalog import pack_ink
from ink2mqtt.mqtt.link import Link
from ink2mqtt.mqtt.outbox import Outbox
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.results import describe, describe_preview
from ink2mqtt.protocol.topics import TRIAL_PREFIX, Topics
from ink2mqtt.settings.model import Settings
from ink2mqtt.system import clock
from inkmatch import Preview, Symbol

log = logging.getLogger(__name__)

# A mistake is corrected within minutes; this is hours of a household's drawings.
RECENT_RESULTS = 500
RECENT_BYTES = 4 * 1024 * 1024
# Larger drawings take milliseconds to copy, and are no one's symbols.
RECENT_POINTS = 5000
# Ink that was rejected for these reasons is not what its writer meant to draw.
_UNTEACHABLE = ("incomplete", "too_little_ink", "too_much_ink")


class Announcer:
    def __init__(self, settings: Settings, link: Link, outbox: Outbox, counters: Counters) -> None:
        self.captures: dict[str, Callable[[bytes], object]] = {}
        """Tablets whose next drawing is wanted, and who gets its ink."""
        self._topics, self._output = Topics(settings.base_topic), settings.output
        self._link, self._outbox, self._counters = link, outbox, counters
        self._recent: OrderedDict[str, bytes] = OrderedDict()
        self._recent_bytes = 0

    def recall(self, result_id: str) -> bytes | None:
        return self._recent.get(result_id)

    def symbol(self, tablet: str, symbol: Symbol, due_ms: float, for_teaching: bool, points: int) -> None:
        message = {"id": uuid.uuid4().hex, "tablet": tablet, **describe(symbol), "strokes": list(symbol.strokes)}
        teachable, trial = symbol.reason not in _UNTEACHABLE, tablet.startswith(TRIAL_PREFIX)
        if for_teaching and teachable:
            message |= {"label": None, "reason": "captured"}
        if message["reason"]:
            self._counters.rejected[message["reason"]] += 1
        else:
            self._counters.symbols += 1
        late_ms = max(0.0, clock.now_ms() - due_ms)
        self._counters.count_lateness(late_ms)
        message |= {"time": round(time.time(), 3), "late_ms": round(late_ms, 1)}
        topic = self._topics.trial if trial else self._topics.rejected if message["reason"] else self._topics.symbol
        self._outbox.put(topic(tablet), wire.encode(message, self._output), due_ms)
        log.debug("%r drew %r (%s)", tablet, message["label"], message["reason"] or message["score"])
        if teachable and (for_teaching or (points <= RECENT_POINTS and not trial)):
            ink = pack_ink(symbol.ink)
            self._remember(message["id"], ink)
            if for_teaching and (deliver := self.captures.pop(tablet, None)):
                deliver(ink)

    def preview(self, tablet: str, preview: Preview) -> None:
        message = {"tablet": tablet, **describe_preview(preview)}
        self._link.send(self._topics.preview(tablet), wire.encode(message, self._output))

    def error(self, tablet: str, text: str, suppressed: int) -> None:
        message = {"tablet": tablet, "error": text, "suppressed": suppressed}
        self._link.send(self._topics.error(tablet), wire.encode(message, self._output))

    def _remember(self, result_id: str, ink: bytes) -> None:
        self._recent[result_id] = ink
        self._recent_bytes += len(ink)
        while len(self._recent) > RECENT_RESULTS or self._recent_bytes > RECENT_BYTES:
            self._recent_bytes -= len(self._recent.popitem(last=False)[1])
