"""Health and counters, retained on the daemon's `health` topic."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Any

import psutil

from ink2mqtt.core import Core
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.status import Gauges, Health, figures
from ink2mqtt.system import clock


def gauges(core: Core) -> Gauges:
    return Gauges(len(core.tablets.known), core.tablets.drawing, len(core.library.catalog.examples))


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    topic = core.topics.own("health", core.settings.cluster.worker)
    started, process, release = clock.seconds(), psutil.Process(), version("ink2mqtt")

    def report() -> dict[str, Any]:
        health = Health(
            version=release,
            time=round(time.time(), 3),
            uptime_s=round(clock.seconds() - started),
            cpu_s=round(time.process_time(), 3),
            resident_mb=round(process.memory_info().rss / 1e6, 1),
            rejected=dict(core.counters.rejected),
            **{name: value for name, _, value in figures(gauges(core)) + figures(core.counters)},
        )
        return vars(health)

    def publish() -> None:
        if core.online:
            core.send(topic, wire.encode(report(), core.settings.output), qos=1, retain=True)

    async def keep_publishing() -> None:
        while True:
            await asyncio.sleep(core.settings.metrics.health_interval_s)
            publish()

    async def answer(payload: object) -> dict[str, Any]:
        return report()

    core.on_online.connect(publish)
    core.add_request("health", answer)
    core.spawn(keep_publishing())
    yield
