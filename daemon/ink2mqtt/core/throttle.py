"""Keeps one tablet from costing the others anything.

Each tablet may use a share of the daemon's time and a number of messages a second. Past either, its messages wait in
its own backlog, so that a burst after a stall loses nothing. A backlog that grows too long is shed. That leaves a
hole, and ink with a hole in it is rejected.
"""

import asyncio
import logging
import time
from collections.abc import Callable

from ink2mqtt.core.counters import Counters
from ink2mqtt.core.tablet import Tablet
from ink2mqtt.protocol.limits import MAX_PEN_BYTES
from ink2mqtt.system import clock

log = logging.getLogger(__name__)

# A real tablet needs a thousandth of the daemon's time.
TIME_SHARE = 0.2
# The work on a large message or drawing comes in one piece, which makes the others wait, so it is kept rare: a large
# message gets a tenth of the share, and a large drawing grows by 5,000 points a second, five times the fastest pen.
LARGE_BYTES = 16 * 1024
LARGE_POINTS = 2000
LARGE_POINT_MS = 0.2
# Unused allowance is saved up for this long: 10 ms of work, or 100 messages.
BURST_MS = 50
# Timers are no finer than this, in effect.
DRAIN_INTERVAL_MS = 5
# Five seconds at the default rate. What has waited longer is no longer worth acting on.
MAX_BACKLOG = 10_000
MAX_BACKLOG_MS = 5000
MAX_BACKLOG_BYTES = 2 * 1024 * 1024
# Over all tablets. Past it, only backlogs of an ordinary size, a second or so of ink, are kept.
MAX_TOTAL_BYTES = 32 * 1024 * 1024
ORDINARY_BYTES = 16 * 1024
# What a waiting message costs beside its payload.
_OVERHEAD_BYTES = 120


class Throttle:
    def __init__(self, per_second: float, counters: Counters, overloaded: Callable[[Tablet, str], None]) -> None:
        self._least_gap_ms = 1000 / per_second
        self._counters, self._overloaded = counters, overloaded
        self._why = f"messages were dropped: a tablet gets {per_second:g} a second and a fifth of the daemon's time"
        self._bytes = 0
        self._draining: set[Tablet] = set()

    def offer(self, tablet: Tablet, payload: bytes) -> None:
        now = clock.seconds() * 1000
        if tablet.backlog or tablet.ready_ms > now:
            self._hold(tablet, payload, now)
        else:
            self._feed(tablet, payload, now, now)

    def discard(self, tablet: Tablet) -> None:
        self._counters.shed_messages += len(tablet.backlog)
        self._bytes -= tablet.backlog_bytes
        tablet.backlog_bytes = 0
        tablet.backlog.clear()

    def _feed(self, tablet: Tablet, payload: bytes, arrived: float, now: float) -> None:
        # By the processor's time: a tablet is not to blame when the machine is busy with something else.
        points, began = tablet.points, time.thread_time()
        try:
            tablet.take(payload, arrived)
        except Exception:
            log.exception("the ink of %r could not be handled", tablet.name)
            tablet.start_over(now)
        cost = (time.thread_time() - began) * 1000 / TIME_SHARE
        if LARGE_BYTES < len(payload) <= MAX_PEN_BYTES:
            cost = min(cost * 10, MAX_BACKLOG_MS / 2)
        if tablet.points > LARGE_POINTS:
            cost = max(cost, (tablet.points - max(points, LARGE_POINTS)) * LARGE_POINT_MS)
        # Every message passes here, and max() is a call.
        ready = tablet.ready_ms if tablet.ready_ms > now - BURST_MS else now - BURST_MS
        tablet.ready_ms = ready + (cost if cost > self._least_gap_ms else self._least_gap_ms)

    def _hold(self, tablet: Tablet, payload: bytes, now: float) -> None:
        tablet.wake()
        tablet.backlog.append((payload := payload[: MAX_PEN_BYTES + 1], now))
        self._count(tablet, len(payload) + _OVERHEAD_BYTES)
        room = ORDINARY_BYTES if self._bytes > MAX_TOTAL_BYTES else MAX_BACKLOG_BYTES
        if tablet.backlog_bytes > room or len(tablet.backlog) > MAX_BACKLOG:
            self._shed(tablet, now)
        elif tablet not in self._draining:
            self._drain_later(tablet, now)

    def _count(self, tablet: Tablet, size: int) -> None:
        tablet.backlog_bytes += size
        self._bytes += size

    def _drain_later(self, tablet: Tablet, now: float) -> None:
        self._draining.add(tablet)
        asyncio.get_running_loop().call_later(max(tablet.ready_ms - now, DRAIN_INTERVAL_MS) / 1000, self._drain, tablet)

    def _drain(self, tablet: Tablet) -> None:
        self._draining.remove(tablet)
        started = now = clock.now_ms()
        if tablet.backlog and now - tablet.backlog[0][1] > MAX_BACKLOG_MS:
            self._shed(tablet, now)
        while tablet.backlog and tablet.ready_ms <= started:
            payload, arrived = tablet.backlog.popleft()
            self._count(tablet, -len(payload) - _OVERHEAD_BYTES)
            self._feed(tablet, payload, arrived, now)
            now = clock.now_ms()
        if tablet.backlog:
            self._drain_later(tablet, now)
        else:
            tablet.settle([], now)

    def _shed(self, tablet: Tablet, now: float) -> None:
        self.discard(tablet)
        tablet.interrupt(now)
        self._overloaded(tablet, self._why)
