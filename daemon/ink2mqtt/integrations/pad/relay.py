"""Publishes one page's ink on its tablet's pen topic: whole and fresh, or not at all.

TCP delivers what a stalled network held back, however late, and a symbol's last strokes would pass for a symbol of
their own. So when a message is late or can't be published, the pending ink is cancelled and the rest of its burst (a
run of strokes with no long pause, numbered by the page) is dropped too.

A symbol's first strokes would pass for one as well, if the network held back the others until the daemon's wait was
over. So every pen-up promises pulses, and the page's own are passed on.
"""

from collections.abc import Callable

from ink2mqtt.core import Core
from ink2mqtt.integrations.pad.messages import Mend, Pen, Pulse
from ink2mqtt.protocol.pen import PenWriter, page_message
from ink2mqtt.system.clock import now_ms
from inkmatch.limits import LONGEST_PAUSE_MS
from inkmatch.streaming.delivery import STALE_MS

_HELD_UP = "The network held it up for too long"


class Relay:
    def __init__(self, core: Core, tablet: str, turns: dict[str, "Relay"], on_lost: Callable[[int, str], None]) -> None:
        """`turns`, shared by all pages, has the relay that published last for each tablet. `on_lost` hears once of
        each lost burst, with the reason."""
        self._core = core
        self._tablet = tablet
        self._turns = turns
        self._on_lost = on_lost
        self._topic = core.topics.pen(tablet)
        self._lost_burst: int | None = None
        self._published_at = 0.0
        self._pen = PenWriter(self._core.settings.output)

    def take(self, message: Pen | Pulse) -> None:
        if message.burst == self._lost_burst:
            return
        if isinstance(message, Pen):
            if problem := self._forward(message):
                self._lose(message.burst, problem)
        elif self._turns.get(self._tablet) is self:
            self._core.send(self._topic, self._pen.write("pulse", clock_ms=message.at, pulse=message.waiting))

    def mend(self, message: Mend) -> None:
        """Outside sketch mode the daemon refuses these, so they can't be too late."""
        details = message.model_dump(exclude={"type", "kind"})
        self._core.send(self._topic, page_message(message.kind, self._core.settings.output, **details))

    def cancel(self) -> None:
        """Discard this page's pending ink, and give the tablet up."""
        if self._turns.get(self._tablet) is self:
            del self._turns[self._tablet]
            self._core.send(self._topic, self._pen.write("cancel"))
        # The next burst is whole: a gap in the count would have it rejected.
        self._pen = PenWriter(self._core.settings.output)

    def _lose(self, burst: int, reason: str) -> None:
        self._lost_burst = burst
        self.cancel()
        self._on_lost(burst, reason)

    def _forward(self, message: Pen) -> str | None:
        """Publish the event, or say why not."""
        now = now_ms()
        if now - message.at > STALE_MS:
            return _HELD_UP
        last = self._turns.get(self._tablet, self)
        # Two pages with one tablet's name must never mix their strokes.
        if last is not self and now - last._published_at < LONGEST_PAUSE_MS:
            return "Another page is drawing under this tablet's name"
        self._turns[self._tablet], self._published_at = self, now
        event = message.event
        payload = self._pen.write(
            event.type, event.points, event.size, preview=True, clock_ms=message.at, pulse=True, lost_ms=event.lost_ms
        )
        return None if self._core.send(self._topic, payload) else "The MQTT broker is out of reach"
