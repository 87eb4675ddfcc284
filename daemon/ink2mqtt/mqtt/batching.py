"""Under heavy traffic, lets messages gather before they are read, as a network card does with its interrupts.

A process that wakes for each message finds the processor's caches cold, which costs more than the message itself.
"""

import asyncio
import time
from collections.abc import Callable

from ink2mqtt.mqtt import OnMessage
from ink2mqtt.system import clock

# A sixth of the time within which a result is due.
NAP_S = 0.004
# Traffic is heavy while this many messages come within the window: two for each nap, or ten pens that are all down.
HEAVY_MESSAGES, WINDOW_S = 100, 0.2


class Batcher:
    def __init__(self, deliver: OnMessage, is_waiting: Callable[[], bool]) -> None:
        """There is no nap while `is_waiting` says that a result or a round trip is under way."""
        self._deliver, self._is_waiting = deliver, is_waiting
        self._count = self._count_at_last_look = self._count_at_window = 0
        self._window_start, self._heavy, self._looking = clock.seconds(), False, False

    def on_message(self, topic: str, payload: bytes, retained: bool) -> None:
        self._count += 1
        if self._count - self._count_at_window >= HEAVY_MESSAGES:
            now = clock.seconds()
            self._heavy = now - self._window_start < WINDOW_S
            self._window_start, self._count_at_window = now, self._count
        if self._heavy and not self._looking:
            self._looking = True
            asyncio.get_running_loop().call_soon(self._look)
        self._deliver(topic, payload, retained)

    def _look(self) -> None:
        """A turn of the loop without a message shows that all have been read."""
        if self._count != self._count_at_last_look:
            self._count_at_last_look = self._count
            asyncio.get_running_loop().call_soon(self._look)
            return
        self._looking = False
        self._heavy = clock.seconds() - self._window_start < WINDOW_S
        if self._heavy and not self._is_waiting():
            # The loop must not watch the socket meanwhile, and aiomqtt has no way to pause it.
            time.sleep(NAP_S)
