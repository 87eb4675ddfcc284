"""Results on their way to the broker. Each is kept until it is acknowledged, and sent only while it is fresh."""

import logging
from collections import deque
from dataclasses import dataclass

from ink2mqtt.mqtt.gate import OutgoingMessage
from ink2mqtt.mqtt.link import Link
from ink2mqtt.system import clock
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)

# Ten seconds of a thousand tablets' results, three times over.
MAX_RESULTS = 10_000


@dataclass(slots=True)
class _QueuedResult:
    message: OutgoingMessage
    due_ms: float

    @property
    def settled(self) -> bool:
        return self.message.acknowledged() or self.message.refusal is not None


class Outbox:
    def __init__(self, link: Link, fresh_s: float) -> None:
        self.on_expired: Signal[[int]] = Signal()
        self.on_sent: Signal[[OutgoingMessage]] = Signal()
        self._link, self._fresh_s = link, fresh_s
        self._queue: deque[_QueuedResult] = deque()
        self._open = False

    def put(self, topic: str, payload: bytes, due_ms: float) -> None:
        """`due_ms` is when the result should have gone out. Its age counts from then."""
        self._queue.append(result := _QueuedResult(OutgoingMessage(topic, payload, qos=1), due_ms))
        while self._queue[0].settled:
            self._queue.popleft()
        if self._is_old(result) or len(self._queue) > MAX_RESULTS:
            self._queue.pop()
            self._count_dropped(1)
        elif self._open:
            self._send(result)

    def open(self) -> None:
        self.expire()
        self._open = True
        for result in self._queue:
            self._send(result)

    def close(self) -> None:
        """What the broker didn't acknowledge is sent again, unchanged, on the next connection."""
        self._open = False
        self._queue = deque(result for result in self._queue if not result.settled)

    def expire(self, everything: bool = False) -> None:
        if not self._open:
            fresh = deque(result for result in self._queue if not everything and not self._is_old(result))
            self._count_dropped(len(self._queue) - len(fresh))
            self._queue = fresh

    def _send(self, result: _QueuedResult) -> None:
        if not result.settled and self._link.post(result.message):
            self.on_sent(result.message)

    def _is_old(self, result: _QueuedResult) -> bool:
        return clock.now_ms() - result.due_ms > self._fresh_s * 1000

    def _count_dropped(self, count: int) -> None:
        if count:
            self.on_expired(count)
            log.warning("dropped %d result(s) that could not be delivered within %g s", count, self._fresh_s)
