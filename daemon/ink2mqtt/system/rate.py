"""How often something may happen. The caller says what time it is, in ms."""

import math


class RateLimit:
    """One every `interval_ms`. What goes unused is saved up, to at most `burst` at once."""

    __slots__ = ("_interval_ms", "_saved_ms", "ready_ms")

    def __init__(self, interval_ms: float, burst: float = 1) -> None:
        self._interval_ms, self._saved_ms = interval_ms, interval_ms * burst
        self.ready_ms = -math.inf
        """When all that has been spent will have been earned."""

    def admit(self, now: float, count: float = 1) -> bool:
        """Spend `count`, if that much has been saved."""
        cost_ms = count * self._interval_ms
        if affordable := cost_ms <= min(now - self.ready_ms, self._saved_ms):
            self.spend(now, cost_ms)
        return affordable

    def spend(self, now: float, cost_ms: float) -> None:
        """Spend at least one interval, on credit if need be: for work whose cost is known only afterwards."""
        # Every pen message passes here, and max() is a call.
        earliest = now - self._saved_ms
        ready = self.ready_ms if self.ready_ms > earliest else earliest
        self.ready_ms = ready + (cost_ms if cost_ms > self._interval_ms else self._interval_ms)
