"""Keeps one tablet from costing the others anything.

Each tablet may use a share of the daemon's time and a number of messages a second. Past either, its messages wait in
its own backlog, so that a burst after a stall loses nothing. A backlog that grows too long is shed. That leaves a
hole, and ink with a hole in it is rejected.
"""

import asyncio
import logging
import math
import time
from collections.abc import Callable

from ink2mqtt.core.counters import Counters
from ink2mqtt.core.tablet import Complaints, Tablet
from ink2mqtt.protocol.limits import MAX_PEN_BYTES
from ink2mqtt.system import clock
from ink2mqtt.system.rate import RateLimit

log = logging.getLogger(__name__)

# What a tablet may spend. A real one needs a thousandth of the daemon's time.
TIME_SHARE = 0.2
BURST_MS = 50  # unused allowance is saved up for this long: 10 ms of work, or 100 messages
CPU_READING_MS = 2  # a tablet may be charged for this much of others' work, a fifth of what it can save up

# The work on a large message or drawing comes in one piece, which makes the others wait, so it is kept rare.
LARGE_BYTES = 16 * 1024  # a larger message gets a tenth of the share
LARGE_POINTS = 2000
LARGE_POINT_MS = 0.2  # for each point past those: 5,000 a second, five times the fastest pen

# A tablet's backlog.
DRAIN_INTERVAL_MS = 5  # timers are no finer than this, in effect
MAX_BACKLOG_MS = 5000  # what has waited longer is no longer worth acting on, unless it is a sketch
MAX_BACKLOG = 10_000  # messages: those five seconds at the default rate
MAX_BACKLOG_BYTES = 2 * 1024 * 1024
OVERHEAD_BYTES = 120  # what a waiting message costs beside its payload

# All backlogs together. Past the total, only those of an ordinary size, a second or so of ink, are kept.
MAX_TOTAL_BYTES = 32 * 1024 * 1024
ORDINARY_BYTES = 16 * 1024


class Throttle:
    def __init__(self, per_second: float, counters: Counters, warn: Callable[[str, Complaints, str], None]) -> None:
        self._least_gap_ms = 1000 / per_second
        self._counters, self._warn = counters, warn
        self._why = f"messages were dropped: a tablet gets {per_second:g} a second and a fifth of the daemon's time"
        self._bytes = 0
        self._draining: set[Tablet] = set()
        self._cpu_ms, self._cpu_read_at = 0.0, -math.inf

    def new_allowance(self) -> RateLimit:
        return RateLimit(self._least_gap_ms, BURST_MS / self._least_gap_ms)

    def offer(self, tablet: Tablet, payload: bytes) -> None:
        now = clock.seconds() * 1000
        if tablet.backlog or tablet.allowance.ready_ms > now:
            self._hold(tablet, payload, now)
        else:
            self._feed(tablet, payload, now, now)

    def discard(self, tablet: Tablet) -> None:
        self._counters.shed_messages += len(tablet.backlog)
        self._count(tablet, -tablet.backlog_bytes)
        tablet.backlog.clear()

    def _feed(self, tablet: Tablet, payload: bytes, arrived: float, now: float) -> None:
        if now - self._cpu_read_at > CPU_READING_MS:
            self._cpu_ms, self._cpu_read_at = time.thread_time() * 1000, now
        points = tablet.points
        try:
            tablet.take(payload, arrived)
        except Exception:
            log.exception("the ink of %r could not be handled", tablet.name)
            tablet.start_over(now)
        cost = (clock.seconds() * 1000 - now) / TIME_SHARE
        # A tablet is not to blame when the machine is busy with something else. But the processor's time takes a system
        # call to read, so it is asked only about the few messages that took long.
        if cost > self._least_gap_ms:
            cost = min(cost, (time.thread_time() * 1000 - self._cpu_ms) / TIME_SHARE)
        if LARGE_BYTES < len(payload) <= MAX_PEN_BYTES:
            cost = min(cost * 10, MAX_BACKLOG_MS / 2)
        if tablet.points > LARGE_POINTS:
            cost = max(cost, (tablet.points - max(points, LARGE_POINTS)) * LARGE_POINT_MS)
        tablet.allowance.spend(now, cost)

    def _hold(self, tablet: Tablet, payload: bytes, now: float) -> None:
        tablet.wake()
        tablet.backlog.append((payload := payload[: MAX_PEN_BYTES + 1], now))
        self._count(tablet, len(payload) + OVERHEAD_BYTES)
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
        delay_ms = max(tablet.allowance.ready_ms - now, DRAIN_INTERVAL_MS)
        asyncio.get_running_loop().call_later(delay_ms / 1000, self._drain, tablet)

    def _drain(self, tablet: Tablet) -> None:
        self._draining.remove(tablet)
        started = now = clock.now_ms()
        if tablet.backlog and now - tablet.backlog[0][1] > MAX_BACKLOG_MS and not tablet.stream.sketching:
            self._shed(tablet, now)
        while tablet.backlog and tablet.allowance.ready_ms <= started:
            payload, arrived = tablet.backlog.popleft()
            self._count(tablet, -len(payload) - OVERHEAD_BYTES)
            self._feed(tablet, payload, arrived, now)
            now = clock.now_ms()
        if tablet.backlog:
            self._drain_later(tablet, now)
        else:
            tablet.settle([], now)

    def _shed(self, tablet: Tablet, now: float) -> None:
        self.discard(tablet)
        tablet.interrupt(now)
        self._warn(tablet.name, tablet.complaints, self._why)
