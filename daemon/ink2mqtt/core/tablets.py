"""All the tablets. Each is made by its first message and, if there are many, forgotten when long idle."""

import logging
import math

from ink2mqtt.core.counters import Counters
from ink2mqtt.core.events import Events
from ink2mqtt.core.presence import Presence
from ink2mqtt.core.tablet import Complaints, Shared, State, Tablet
from ink2mqtt.core.throttle import Throttle
from ink2mqtt.errors import UserError
from ink2mqtt.library.live import Library
from ink2mqtt.mqtt.link import Link
from ink2mqtt.pages.keeper import Pages
from ink2mqtt.protocol.topics import MAX_TABLET_LENGTH, PROBE_TABLET, check_tablet, tablet_of
from ink2mqtt.system import clock
from ink2mqtt.system.rate import RateLimit

log = logging.getLogger(__name__)

# Over all tablets: about 100 MB of pending ink. Past it, only drawings of an ordinary size are kept.
MAX_TOTAL_POINTS = 600_000
ORDINARY_POINTS = 500
# An idle tablet is remembered for its size and seq: for ever if there are few, otherwise for ten minutes.
REMEMBERED_TABLETS = 256
REMEMBERED_MS = 600_000
# Overload is counted always, and logged now and then.
WARNING_INTERVAL_MS = 60_000


class Tablets:
    def __init__(
        self, library: Library, link: Link, presence: Presence, events: Events, counters: Counters, pages: Pages
    ) -> None:
        self._presence, self._counters = presence, counters
        self._shared = shared = Shared(library, link, events, counters, pages)
        self.on_sketch = shared.on_sketch
        self.known, self._idle, self.all_idle = shared.known, shared.idle, shared.all_idle
        self.on_seen, self.for_teaching = shared.on_seen, shared.for_teaching
        self._limit = library.settings.limits.tablets
        self._throttle = Throttle(library.settings.limits.messages_per_second, counters, self._overloaded)
        self._by_topic: dict[str, Tablet] = {}
        self._turned_away_ms = -math.inf
        self._strangers, self._warnings = Complaints(events), RateLimit(WARNING_INTERVAL_MS)
        library.on_changed.connect(self._follow_library)
        pages.on_resting.connect(self._trim)
        pages.on_closing.connect(self._close_page)
        presence.on_serving.connect(self._trust)
        link.on_lost.connect(self._lose_broker)

    @property
    def drawing(self) -> int:
        return len(self.known) - len(self._idle)

    def heard(self) -> dict[str, float]:
        """Each tablet, with the seconds since it last drew."""
        now = clock.now_ms()
        return {name: (now - each.last_ms) / 1000 for name, each in self.known.items() if each.last_ms > -math.inf}

    def on_message(self, topic: str, payload: bytes, retained: bool) -> None:
        if retained:
            return
        if self._presence.unheard:
            self._presence.hear(topic)
        if tablet := self._by_topic.get(topic) or self._admit(topic):
            self._counters.messages += 1
            self._throttle.offer(tablet, payload)
            if tablet.points > ORDINARY_POINTS and self._shared.points > MAX_TOTAL_POINTS:
                now = clock.now_ms()
                tablet.close(now)
                tablet.interrupt(now)
                self._overloaded(tablet.name, tablet.complaints, "too much ink is pending on all the tablets together")

    def capture(self, name: str) -> None:
        """Until `release`, the tablet's drawings are taken whole, for teaching, and trigger nothing."""
        self.for_teaching.add(name)
        if tablet := self.known.get(name):
            tablet.stream.whole = True

    def release(self, name: str) -> None:
        """Call a capture off. A drawing that was begun for it still triggers nothing."""
        self.for_teaching.discard(name)

    def forget(self, name: str) -> None:
        self._shared.paces.forget(name)
        if name in self._idle:
            self._evict(name)
        elif tablet := self.known.get(name):
            tablet.announced, tablet.stream.pauses = False, ()

    def report_again(self) -> None:
        """Have `on_seen` tell of each tablet once more, at its next message."""
        for tablet in self.known.values():
            tablet.announced = False

    def close(self) -> None:
        now = clock.now_ms()
        for tablet in self._active():
            self._throttle.discard(tablet)
            tablet.close(now)
        self._shared.paces.close()

    def _active(self) -> list[Tablet]:
        return [tablet for tablet in self.known.values() if tablet.state is not State.IDLE]

    def _trust(self) -> None:
        self._shared.doubtful, now = False, clock.now_ms()
        for tablet in self.known.values():
            tablet.reception.resume(now)

    def _lose_broker(self) -> None:
        self._shared.doubtful, now = True, clock.now_ms()
        for tablet in self._active():
            # No stroke that we are about to miss could have changed a conclusive drawing.
            if tablet.backlog or not tablet.stream.conclusive:
                self._throttle.discard(tablet)
                tablet.interrupt(now)

    def _trim(self, name: str) -> None:
        if tablet := self.known.get(name):
            tablet.stream.trim()

    def _close_page(self, name: str) -> None:
        if tablet := self.known.get(name):
            tablet.let_go_of_page(clock.now_ms())

    def _follow_library(self) -> None:
        for tablet in self.known.values():
            tablet.follow_library()

    def _admit(self, topic: str) -> Tablet | None:
        name = tablet_of(topic)
        tablet = None if name == PROBE_TABLET else self.known.get(name) or self._make(name)
        if tablet:
            self._by_topic.pop(tablet.topic, None)
            self._by_topic[topic], tablet.topic = tablet, topic
        return tablet

    def _make(self, name: str) -> Tablet | None:
        now = clock.now_ms()
        try:
            check_tablet(name)
        except UserError as error:
            self._counters.bad_messages += 1
            if len(name) < 4 * MAX_TABLET_LENGTH:
                self._strangers.add(name, str(error))
            return None
        while self._idle and (len(self.known) >= self._limit or self._oldest_is_forgotten(now)):
            self._evict(next(iter(self._idle)))
        if len(self.known) >= self._limit:
            self._counters.shed_messages += 1
            self._turned_away_ms = now
            why = f"messages were dropped: {self._limit} tablets are drawing already (limits.tablets)"
            self._overloaded(name, self._strangers, why)
            return None
        self.known[name] = self._idle[name] = tablet = Tablet(name, self._shared, self._throttle.new_allowance())
        # It may be one that was turned away, and in mid-symbol.
        if now < self._turned_away_ms + tablet.stream.longest_pause_ms:
            tablet.interrupt(now)
        return tablet

    def _oldest_is_forgotten(self, now: float) -> bool:
        return len(self._idle) > REMEMBERED_TABLETS and now - next(iter(self._idle.values())).last_ms > REMEMBERED_MS

    def _evict(self, name: str) -> None:
        del self.known[name], self._by_topic[self._idle.pop(name).topic]

    def _overloaded(self, name: str, complaints: Complaints, why: str) -> None:
        complaints.add(name, why)
        if self._warnings.admit(clock.now_ms()):
            log.warning("tablet %r: %s", name, why)
