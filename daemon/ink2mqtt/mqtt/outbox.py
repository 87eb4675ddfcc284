"""Results on their way to the broker. Each is kept until it is acknowledged, and sent only while it is fresh."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ink2mqtt.mqtt import Connection
from ink2mqtt.system import clock
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)

# Ten seconds of a thousand tablets' results, three times over.
MAX_RESULTS = 10_000


@dataclass(slots=True)
class _Parcel:
    topic: str
    payload: bytes
    due_ms: float
    acknowledged: Callable[[], bool] | None = None


class Outbox:
    def __init__(self, fresh_s: float) -> None:
        self.on_expired: Signal[[int]] = Signal()
        self._fresh_s = fresh_s
        self._parcels: deque[_Parcel] = deque()
        self._connection: Connection | None = None

    def put(self, topic: str, payload: bytes, due_ms: float) -> None:
        """`due_ms` is when the result should have gone out. Its age counts from then."""
        self._parcels.append(parcel := _Parcel(topic, payload, due_ms))
        while self._parcels[0].acknowledged and self._parcels[0].acknowledged():
            self._parcels.popleft()
        if self._is_old(parcel) or len(self._parcels) > MAX_RESULTS:
            self._parcels.pop()
            self._count_dropped(1)
        elif self._connection and self._connection.alive:
            parcel.acknowledged = self._connection.send(topic, payload, qos=1)

    def open(self, connection: Connection | None) -> None:
        self.expire()
        self._connection = connection
        if connection and connection.alive:
            for parcel in self._parcels:
                parcel.acknowledged = connection.send(parcel.topic, parcel.payload, qos=1)

    def close(self) -> None:
        """What the broker didn't acknowledge is sent again, unchanged, on the next connection."""
        self._connection = None
        unsure = (each for each in self._parcels if not (each.acknowledged and each.acknowledged()))
        self._parcels = deque(_Parcel(each.topic, each.payload, each.due_ms) for each in unsure)

    def expire(self, everything: bool = False) -> None:
        if self._connection is None:
            fresh = deque(parcel for parcel in self._parcels if not everything and not self._is_old(parcel))
            self._count_dropped(len(self._parcels) - len(fresh))
            self._parcels = fresh

    def _is_old(self, parcel: _Parcel) -> bool:
        return clock.now_ms() - parcel.due_ms > self._fresh_s * 1000

    def _count_dropped(self, count: int) -> None:
        if count:
            self.on_expired(count)
            log.warning("dropped %d result(s) that could not be delivered within %g s", count, self._fresh_s)
