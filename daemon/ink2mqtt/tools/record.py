"""A tablet's pen messages, from the broker, as drawings. Ink with a hole in it is left out."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import AsyncGenerator, Callable

from ink2mqtt.errors import UserError
from ink2mqtt.formats import Drawing
from ink2mqtt.formats.assembly import Capture
from ink2mqtt.mqtt import BrokerError, connect
from ink2mqtt.protocol.pen import PAGE_TYPES, decode_event
from ink2mqtt.protocol.topics import Topics
from ink2mqtt.settings.model import Settings
from ink2mqtt.system import clock
from inkmatch import StreamParams
from inkmatch.streaming.delivery import Arrival, Reception

log = logging.getLogger(__name__)

# How late the end of a drawing may be noticed.
POLL_S = 0.05


class Recorder:
    """No I/O: messages and the time go in, and drawings come out."""

    def __init__(self, label: str | None, pause_ms: float) -> None:
        self._label = label
        self._capture = Capture(pause_ms)
        self._reception = Reception()
        self._size: tuple[float, float] | None = None
        self._boot: object = None
        self._finished: list[Drawing] = []
        self._heard_at = 0.0
        self._discarded = 0

    def hear(self, payload: bytes, now: float) -> None:
        try:
            event = decode_event(payload)
            Drawing.from_record({"strokes": [event.points]}, "points")
        except UserError as error:
            log.warning("ignored a message: %s", error)
            return
        if event.type == "stroke":
            self._size = event.size or self._size
            self._capture.add("up", event.points, now)
        if event.type == "probe" or event.type in PAGE_TYPES:
            return
        self._check_silence(now)
        arrival = self._reception.admit(event, hash(payload), now, drawing=self._capture.pen_is_down)
        if arrival is Arrival.IGNORED:
            return
        # Examples are made from recordings, so even a hole that recognition would bridge spoils one.
        if arrival is not Arrival.NEXT:
            self.lose(now)
        if event.type == "pulse":
            return
        self._capture.add(event.type, event.points, now)
        self._collect()
        self._heard_at = now
        # A tablet that has restarted may be another device.
        self._size = event.size or (self._size if event.boot in (None, self._boot) else None)
        self._boot = event.boot or self._boot

    def take(self, now: float) -> list[Drawing]:
        self._check_silence(now)
        self._capture.tick(now)
        self._collect()
        finished, self._finished = self._finished, []
        return finished

    def finish(self, now: float) -> list[Drawing]:
        self._capture.finish()
        return self.take(now)

    def lose(self, now: float) -> None:
        self._capture.add("lost", [], now)

    def _check_silence(self, now: float) -> None:
        if self._capture.pen_is_down and now - self._heard_at > StreamParams.silence_ms:
            self.lose(now)

    def _collect(self) -> None:
        if self._capture.discarded > self._discarded:
            self._discarded = self._capture.discarded
            log.warning("left out a drawing that arrived incomplete")
        self._finished += [Drawing(self._label, strokes, size=self._size) for strokes in self._capture.take()]


async def listen(
    settings: Settings, tablet: str, recorder: Recorder, on_ready: Callable[[], object]
) -> AsyncGenerator[Drawing]:
    """Yield drawings until SIGINT or SIGTERM, and then the one that was only waiting for its pause."""
    stop = asyncio.Event()
    with contextlib.suppress(NotImplementedError):
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)

    def hear(topic: str, payload: bytes, retained: bool) -> None:
        if not retained:
            recorder.hear(payload, clock.now_ms())

    async with connect(settings.broker, hear, role="record") as connection:
        await connection.subscribe(Topics(settings.base_topic).pen(tablet))
        on_ready()
        while connection.alive and not stop.is_set():
            await asyncio.sleep(POLL_S)
            for drawing in recorder.take(clock.now_ms()):
                yield drawing
        with contextlib.suppress(BrokerError):
            await connection.sync()
        if not connection.alive:
            recorder.lose(clock.now_ms())
        for drawing in recorder.finish(clock.now_ms()):
            yield drawing
        if not connection.alive:
            await connection.lost()
