"""Results on their way to the broker. Each is kept until it is acknowledged, and sent only while it is fresh."""

import logging
from collections import deque
from dataclasses import dataclass

from ink2mqtt.mqtt.gate import Letter
from ink2mqtt.mqtt.link import Link
from ink2mqtt.system import clock
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)

# Ten seconds of a thousand tablets' results, three times over.
MAX_RESULTS = 10_000


@dataclass(slots=True)
class _Parcel:
    letter: Letter
    due_ms: float

    @property
    def settled(self) -> bool:
        return self.letter.acknowledged() or self.letter.refusal is not None


class Outbox:
    def __init__(self, link: Link, fresh_s: float) -> None:
        self.on_expired: Signal[[int]] = Signal()
        self.on_sent: Signal[[Letter]] = Signal()
        self._link, self._fresh_s = link, fresh_s
        self._parcels: deque[_Parcel] = deque()
        self._open = False

    def put(self, topic: str, payload: bytes, due_ms: float) -> None:
        """`due_ms` is when the result should have gone out. Its age counts from then."""
        self._parcels.append(parcel := _Parcel(Letter(topic, payload, qos=1), due_ms))
        while self._parcels[0].settled:
            self._parcels.popleft()
        if self._is_old(parcel) or len(self._parcels) > MAX_RESULTS:
            self._parcels.pop()
            self._count_dropped(1)
        elif self._open:
            self._send(parcel)

    def open(self) -> None:
        self.expire()
        self._open = True
        for parcel in self._parcels:
            self._send(parcel)

    def close(self) -> None:
        """What the broker didn't acknowledge is sent again, unchanged, on the next connection."""
        self._open = False
        self._parcels = deque(parcel for parcel in self._parcels if not parcel.settled)

    def expire(self, everything: bool = False) -> None:
        if not self._open:
            fresh = deque(parcel for parcel in self._parcels if not everything and not self._is_old(parcel))
            self._count_dropped(len(self._parcels) - len(fresh))
            self._parcels = fresh

    def _send(self, parcel: _Parcel) -> None:
        if not parcel.settled and self._link.post(parcel.letter):
            self.on_sent(parcel.letter)

    def _is_old(self, parcel: _Parcel) -> bool:
        return clock.now_ms() - parcel.due_ms > self._fresh_s * 1000

    def _count_dropped(self, count: int) -> None:
        if count:
            self.on_expired(count)
            log.warning("dropped %d result(s) that could not be delivered within %g s", count, self._fresh_s)
