"""Tells repeated and missing messages from a tablet's `seq` and `boot`."""

from typing import Literal

# A QoS 1 sender repeats only what was in flight; Mosquitto and paho allow 20 such messages.
REDELIVERY_WINDOW = 64
# Where the counters of firmware start again from 0, signed ones included.
WRAPS = (2**8, 2**15, 2**16, 2**31, 2**32, 2**64)
# Publishers that take turns under one name, such as a bridge and a script. Each goes on where it stopped.
REMEMBERED_BOOTS = 4


def _no_digests() -> memoryview:
    """One for each place in the window, packed. It is 0 for a message that never came."""
    return memoryview(bytearray(8 * REDELIVERY_WINDOW)).cast("q")


class SequenceCheck:
    """One for each tablet."""

    __slots__ = ("_digests", "_earlier", "_excused", "_repeated", "_wrap", "boot", "expected", "first", "missing")

    def __init__(self) -> None:
        self.expected: int | None = None
        """The next message's seq. None until there has been one."""
        self.boot: object = None
        """The latest boot."""
        self.first: int | None = None
        """The seq that the tablet was last seen to start from."""
        self.missing: int | None = 0
        """How many messages the latest gap swallowed. None if there is no telling."""
        self._digests = _no_digests()
        self._earlier: dict[object, int | None] = {}
        self._excused: int | None = None  # the last of a run of unusable messages that begins at `expected`
        self._repeated: int | None = None  # the last of a run of repeats that begins with a first message
        self._wrap: int | None = None

    def check(
        self, seq: int | None, boot: object, starts_stroke: bool, digest: int | None = None
    ) -> Literal["ok", "duplicate", "gap"]:
        """Say whether a message is the next one, one seen before, or comes after a hole.

        `digest` is the message's `hash`. It tells one that is sent again from a count that has started again.
        """
        rebooted = boot is not None and boot != self.boot and self._take_boot(boot, seq)
        if seq is None:
            return "ok"
        begins = seq == 0 or (seq == 1 and starts_stroke)
        if rebooted or self.expected is None:
            self.missing = 0 if begins or not rebooted else None
            self._restart(seq if begins else None)
        elif seq == self.expected or seq - 1 == self._excused:
            self.missing = 0
        elif seq > self.expected and not self._repeats(seq, self.expected, digest):
            self._skip(seq, seq - self.expected)
        elif self._repeats(seq, self.expected, digest, may_restart=begins and (boot is None or digest is not None)):
            self._repeated = seq if begins or seq - 1 == self._repeated else None
            return "duplicate"
        else:
            self._go_back(seq, self.expected, begins, same_boot=boot is not None)
        self._repeated = None
        self.advance(seq, digest)
        return "ok" if self.missing == 0 else "gap"

    def advance(self, seq: int, digest: int | None) -> None:
        """All that `check` does for the message that is `expected`."""
        self.expected, self._excused = seq + 1, None
        self._digests[seq % REDELIVERY_WINDOW] = digest or 0

    def excuse(self, seq: int) -> None:
        """A message came, but was unusable. If it was the next, it leaves no gap, whether or not it is sent again."""
        if seq == self.expected or seq - 1 == self._excused:
            self._excused = seq

    def _take_boot(self, boot: object, seq: int | None) -> bool:
        """Whether a count that we were following has started again."""
        known, self.boot = self.boot, boot
        if known is None:
            # Only some messages carry the boot, so we may have been hearing this one already.
            return seq is not None and self.expected is not None and seq < self.expected and self.expected not in WRAPS
        self._earlier[known] = self.expected
        resumes = self._earlier.pop(boot, None) == seq
        if len(self._earlier) > REMEMBERED_BOOTS:
            del self._earlier[next(iter(self._earlier))]
        self.expected, self._wrap = None, None
        return not resumes

    def _repeats(self, seq: int, expected: int, digest: int | None, may_restart: bool = False) -> bool:
        behind = (expected - 1 - seq) % self._wrap if self._wrap else expected - 1 - seq
        if not 0 <= behind < REDELIVERY_WINDOW:
            return False
        if digest is None:
            return not (may_restart and behind)
        # What comes late into its hole has been given up, and is ignored like a repeat.
        seen = self._digests[seq % REDELIVERY_WINDOW]
        return seen == digest or not (seen or may_restart)

    def _go_back(self, seq: int, expected: int, begins: bool, same_boot: bool) -> None:
        wrap = next(each for each in WRAPS if each >= expected)
        skipped = wrap - expected + seq
        # A tablet that starts again may open with the very message that it opened with before.
        begins = begins or seq - 1 == self._repeated
        if not skipped or (skipped < REDELIVERY_WINDOW and (wrap == self._wrap or same_boot or not begins)):
            self._wrap = wrap
            self._skip(seq, skipped)
        else:
            self.missing = 0 if begins else None
            self._restart(seq if seq <= 1 and self._repeated is None else self.first)

    def _skip(self, seq: int, missing: int) -> None:
        self.missing = missing
        for back in range(1, min(missing, REDELIVERY_WINDOW) + 1):
            self._digests[(seq - back) % REDELIVERY_WINDOW] = 0

    def _restart(self, first: int | None) -> None:
        self._digests = _no_digests()
        if self.missing == 0 and first is not None:
            self.first = first
