"""Prometheus metrics. They are read from the core's own counters at each scrape, so they cost a message nothing."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator, Iterator

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from ink2mqtt.core import Core
from ink2mqtt.core.counters import LATENESS_BUCKETS_MS
from ink2mqtt.errors import UserError
from ink2mqtt.integrations.health import gauges
from ink2mqtt.protocol.status import figures


class _CoreCollector(Collector):
    def __init__(self, core: Core) -> None:
        self._core = core

    def collect(self) -> Iterator[Metric]:
        counters = self._core.counters
        yield GaugeMetricFamily("ink2mqtt_online", "Whether the daemon is subscribed and ready", self._core.online)
        for name, meaning, value in figures(gauges(self._core)):
            yield GaugeMetricFamily(f"ink2mqtt_{name}", meaning, value)
        for name, meaning, value in figures(counters):
            yield CounterMetricFamily(f"ink2mqtt_{name}", meaning, value)
        rejected = CounterMetricFamily("ink2mqtt_rejected", "Drawings rejected", labels=["reason"])
        # A copy: this runs in the server's thread.
        for reason, count in dict(counters.rejected).items():
            rejected.add_metric([reason], count)
        yield rejected
        bounds = [*(str(ms / 1000) for ms in LATENESS_BUCKETS_MS), "+Inf"]
        yield HistogramMetricFamily(
            "ink2mqtt_result_lateness_seconds",
            "From a result's deadline until it was published",
            buckets=list(zip(bounds, itertools.accumulate(counters.lateness), strict=True)),
            sum_value=counters.lateness_sum_ms / 1000,
        )


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    settings, registry = core.settings.metrics, CollectorRegistry()
    registry.register(_CoreCollector(core))
    ProcessCollector(registry=registry)
    try:
        server, _ = start_http_server(settings.port, settings.host, registry)
    except OSError as error:
        raise UserError(f"metrics: can't listen on {settings.host}:{settings.port}: {error.strerror}") from None
    try:
        yield
    finally:
        await asyncio.to_thread(server.shutdown)
        server.server_close()
