"""Plays the scripts of many tablets, and notes when each result arrives.

The payloads are encoded beforehand. Every millisecond, all that is due is sent.
"""

import asyncio
import contextlib
import heapq
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ink2mqtt.mqtt import connect
from ink2mqtt.mqtt.bulk import bulk_sender
from ink2mqtt.protocol.topics import Topics, tablet_of
from ink2mqtt.settings.model import Settings
from ink2mqtt.system import clock
from ink2mqtt.tools.load.scripts import Script

# After the last deadline. The daemon drops a result that is older than this.
PATIENCE_MS = 10_000
# Once as many results as expected are in: time for one too many to show itself.
SETTLE_MS = 300


@dataclass
class Tablet:
    name: str
    script: Script
    start: float  # ms after the run's start
    results: list[tuple[float, bytes]] = field(default_factory=list)  # with when they came, on the script's clock
    errors: list[bytes] = field(default_factory=list)

    @property
    def has_all_results(self) -> bool:
        return len(self.results) >= len(self.script.expected)


@dataclass
class Sending:
    seconds: float = 0
    cpu_seconds: float = 0
    lags: list[float] = field(default_factory=list)  # per batch: ms by which its oldest message was overdue


async def drive(settings: Settings, tablets: list[Tablet], advance: Callable[[int], object]) -> Sending:
    topics = Topics(settings.base_topic)
    by_name = {tablet.name: tablet for tablet in tablets}
    began = 0.0

    def hear(topic: str, payload: bytes, retained: bool) -> None:
        if tablet := by_name.get(tablet_of(topic)):
            if topic.endswith("/error"):
                tablet.errors.append(payload)
            else:
                tablet.results.append((clock.now_ms() - began - tablet.start, payload))

    async with connect(settings.broker, hear, role="bench") as connection, contextlib.AsyncExitStack() as stack:
        await connection.subscribe(topics.trial("+"), topics.error("+"))
        send = stack.enter_context(bulk_sender(settings.broker))
        pens = [topics.pen(tablet.name) for tablet in tablets]
        due = sorted((tablet.start, index, 0) for index, tablet in enumerate(tablets))
        sending, began, cpu = Sending(), clock.now_ms(), time.process_time()
        while due:
            await asyncio.sleep(max(due[0][0] - (clock.now_ms() - began), 1) / 1000)
            now, batch = clock.now_ms() - began, []
            if due[0][0] > now:
                continue
            sending.lags.append(now - due[0][0])
            while due and due[0][0] <= now:
                _, index, step = due[0]
                tablet = tablets[index]
                batch.append((pens[index], tablet.script.payloads[step]))
                if step + 1 < len(tablet.script.times):
                    heapq.heapreplace(due, (tablet.start + tablet.script.times[step + 1], index, step + 1))
                else:
                    heapq.heappop(due)
            send(batch)
            advance(len(batch))
        sending.seconds, sending.cpu_seconds = (clock.now_ms() - began) / 1000, time.process_time() - cpu
        last_deadline = began + max(tablet.start + tablet.script.expected[-1].at for tablet in tablets)
        for _ in range(int((last_deadline + PATIENCE_MS - clock.now_ms()) / SETTLE_MS)):
            complete = clock.now_ms() > last_deadline and all(tablet.has_all_results for tablet in tablets)
            await asyncio.sleep(SETTLE_MS / 1000)
            await connection.sync()
            if complete:
                break
    return sending
