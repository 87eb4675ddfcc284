"""Tells repeated and missing messages from a tablet's `seq` and `boot`."""

from typing import Literal

# A QoS 1 sender repeats only what was in flight; Mosquitto and paho allow 20 such messages.
REDELIVERY_WINDOW = 64


class SequenceCheck:
    """One for each tablet."""

    __slots__ = ("_boot", "_last")

    def __init__(self) -> None:
        self._last: int | None = None
        self._boot: object = None

    def check(self, seq: int | None, boot: object, starts_stroke: bool) -> Literal["ok", "duplicate", "gap"]:
        """Say whether a message is the next one, one seen before, or comes after a hole."""
        if seq is None:
            return "ok"
        last = self._last
        if boot is not None and boot != self._boot:
            self._boot, last = boot, None
        if last is None or seq == last + 1:
            self._last = seq
            return "ok"
        # A tablet that sends no `boot` shows a restart by a stroke that is numbered from the start again.
        restarted = starts_stroke and boot is None and seq <= 1 and seq < last
        if not restarted and 0 <= last - seq < REDELIVERY_WINDOW:
            return "duplicate"
        self._last = seq
        return "ok" if starts_stroke and seq < last else "gap"
