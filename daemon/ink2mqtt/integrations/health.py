"""Health and counters, retained on the daemon's `health` topic."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Any

import psutil

from ink2mqtt.core import Core
from ink2mqtt.library.dispatch import operation
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.status import Gauges, Health, figures
from ink2mqtt.system import clock


def gauges(core: Core) -> Gauges:
    return Gauges(len(core.tablets.known), core.tablets.drawing, len(core.library.catalog.examples))


class _Reporter:
    def __init__(self, core: Core) -> None:
        self._core, self._started, self._version = core, clock.seconds(), version("ink2mqtt")

    def report(self) -> Health:
        return Health(
            version=self._version,
            time=round(time.time(), 3),
            uptime_s=round(clock.seconds() - self._started),
            cpu_s=round(time.process_time(), 3),
            resident_mb=round(psutil.Process().memory_info().rss / 1e6, 1),
            rejected=dict(self._core.counters.rejected),
            **{name: value for name, _, value in figures(gauges(self._core)) + figures(self._core.counters)},
        )

    @operation("health", read_only=True)
    async def _answer(self, request: object) -> dict[str, Any]:
        return vars(self.report())


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    topic, reporter = core.topics.own("health", core.settings.cluster.worker), _Reporter(core)

    def publish() -> None:
        if core.online:
            core.send(topic, wire.encode(vars(reporter.report()), core.settings.output), qos=1, retain=True)

    async def keep_publishing() -> None:
        while True:
            await asyncio.sleep(core.settings.metrics.health_interval_s)
            publish()

    core.on_online.connect(publish)
    core.operations.add(reporter)
    core.spawn(keep_publishing())
    yield
