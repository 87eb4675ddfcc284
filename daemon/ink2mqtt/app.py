"""The composition root: the only place that knows of the core and of everything that listens to it."""

import asyncio
import contextlib
import faulthandler
import functools
import gc
import importlib
import logging
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable

from ink2mqtt.core import Core
from ink2mqtt.errors import SetupError
from ink2mqtt.library.live import Library
from ink2mqtt.library.store import Store
from ink2mqtt.mqtt import tls_context
from ink2mqtt.settings.engine import check_with_engine
from ink2mqtt.settings.model import Settings
from ink2mqtt.system import systemd

log = logging.getLogger(__name__)

# An ordinary exit takes a tenth of this.
EXIT_S = 1.0
# From the first signal until the process ends, whatever hangs. An orderly stop takes at most 5 s; Docker allows 10.
STOP_S = 8.0
# paho leaves a small cycle for each message, so the youngest objects are collected often, a millisecond at a time. The
# older ones hold none, and looking through them stalls every tablet for 25 ms or more.
GC_THRESHOLDS = 2000, 10, 1000


def check(settings: Settings) -> None:
    """All that can be checked without touching the broker or the library."""
    check_with_engine(settings)
    settings.broker.login()
    tls_context(settings.broker)
    if settings.uses_embedded and (settings.cluster.worker or not settings.embedded.enabled):
        raise SetupError(
            "no broker is named, and this service needs one: set url under [broker] in the settings, "
            "or INK2MQTT_BROKER__URL, or give --broker"
        )


def warnings(settings: Settings) -> list[str]:
    """What is valid, but won't do what its writer expects."""
    if settings.homeassistant.enabled and settings.uses_embedded:
        return [
            "discovery can't work with the embedded broker: Home Assistant needs one that speaks MQTT 5. "
            "Set url under [broker] to the broker that Home Assistant uses"
        ]
    return []


def _integrations(settings: Settings) -> list[str]:
    """Modules with a `serve(core)`, imported only if they are wanted."""
    if settings.cluster.worker:
        wanted = {"cluster.worker": True}
    else:
        # Whoever may read the broker could read the taught ink, so it is there only for workers.
        shares = settings.cluster.filters is not None and settings.cluster.share_library
        wanted = {
            "cluster.owner" if shares else "cluster.sweeper": not settings.uses_embedded,
            "choosing": True,
            "status": True,
            "pad.server": settings.pad.enabled,
            "homeassistant.discovery": settings.homeassistant.enabled,
        }
    return [name for name, on in {"health": True, "metrics": settings.metrics.enabled, **wanted}.items() if on]


@contextlib.asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Core]:
    """The daemon, started but perhaps not yet online."""
    check(settings)
    async with contextlib.AsyncExitStack() as stack:
        store = None if settings.cluster.worker else stack.enter_context(contextlib.closing(Store(settings.state_dir)))
        core = Core(Library(settings, store))
        if settings.uses_embedded:
            from ink2mqtt.mqtt import embedded

            await stack.enter_async_context(embedded.serve(settings.embedded.port))
        for name in _integrations(settings):
            await stack.enter_async_context(importlib.import_module(f"ink2mqtt.integrations.{name}").serve(core))
        for warning in warnings(settings):
            log.warning(warning)
        stack.push_async_callback(core.close)
        core.start()
        yield core


async def run(settings: Settings, greet: Callable[[], None]) -> None:
    """Serve until a signal comes, or something that trying again can't mend."""
    loop, asked_to_stop = asyncio.get_running_loop(), asyncio.Event()

    @functools.cache
    def limit_the_stop() -> None:
        """Python's own watchdog needs neither the loop nor the interpreter lock, and prints where each thread is."""
        faulthandler.dump_traceback_later(STOP_S, exit=True, file=sys.stderr)

    def hear_signal(*_: object) -> None:
        limit_the_stop()
        if not loop.is_closed():
            loop.call_soon_threadsafe(asked_to_stop.set)

    for number in (signal.SIGTERM, signal.SIGINT):
        # Not the loop's own handler, which a loop that hangs would never call.
        signal.signal(number, hear_signal)

    async def stop_when_asked() -> None:
        await asked_to_stop.wait()
        core.stop()

    def report_online() -> None:
        symbols, examples = len(core.library.heard_by(None).labels), len(core.library.catalog.examples)
        log.info("online at %s with %d symbols (%d taught examples)", settings.broker.address, symbols, examples)
        systemd.notify("READY=1", f"STATUS=online at {settings.broker.address}")

    def finish_starting() -> None:
        only_once()
        # All that exists by now lives for ever, and a full collection would stall the pens while it looked.
        gc.freeze()
        gc.set_threshold(*GC_THRESHOLDS)
        greet()

    async with running(settings) as core:
        core.on_online.connect(report_online)
        only_once = core.on_online.connect(finish_starting)
        # A broker that is late must not fail the unit, or hold up the boot.
        core.on_trouble.connect(lambda why: systemd.notify("READY=1", f"STATUS={why}"))
        core.spawn(systemd.feed_watchdog())
        core.spawn(stop_when_asked())
        error = await core.stopped
        limit_the_stop()
        systemd.notify("STOPPING=1")
    # All is closed. Python would still wait for a thread that is stuck connecting to a broker that doesn't answer.
    last_resort = threading.Timer(EXIT_S, os._exit, [getattr(error, "exit_code", 1) if error else 0])
    last_resort.daemon = True
    last_resort.start()
    if error:
        raise error
    log.info("stopped")
