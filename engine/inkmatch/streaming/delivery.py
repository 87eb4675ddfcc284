"""Tells repeated and missing messages from a tablet's `seq` and `boot`."""

from typing import Literal

# A QoS 1 sender repeats only what was in flight; Mosquitto and paho allow 20 such messages.
REDELIVERY_WINDOW = 64


class SequenceCheck:
    """One for each tablet."""

    __slots__ = ("_excused", "boot", "expected")

    def __init__(self) -> None:
        self.expected: int | None = None
        """The next message's seq. None until there has been one."""
        self.boot: object = None
        """The latest boot."""
        self._excused: int | None = None  # the last of a run of unusable messages that begins at `expected`

    def check(self, seq: int | None, boot: object, starts_stroke: bool) -> Literal["ok", "duplicate", "gap"]:
        """Say whether a message is the next one, one seen before, or comes after a hole."""
        if boot is not None and boot != self.boot:
            self.boot, self.expected, self._excused = boot, None, None
        if seq is None:
            return "ok"
        verdict: Literal["ok", "gap"] = "ok"
        if seq != self.expected and self.expected is not None and seq - 1 != self._excused:
            behind = self.expected - 1 - seq
            # A tablet that sends no `boot` shows a restart by a stroke that is numbered from the start again.
            restarted = starts_stroke and boot is None and seq <= 1 and behind > 0
            if not restarted and 0 <= behind < REDELIVERY_WINDOW:
                return "duplicate"
            verdict = "ok" if starts_stroke and behind > 0 else "gap"
        self.expected, self._excused = seq + 1, None
        return verdict

    def excuse(self, seq: int) -> None:
        """A message came, but was unusable. If it was the next, it leaves no gap, whether or not it is sent again."""
        if seq == self.expected or seq - 1 == self._excused:
            self._excused = seq
