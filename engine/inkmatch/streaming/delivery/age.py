"""Tells ink that was held up on its way, by the tablet's own clock.

A message's lag is our clock less the tablet's. The lag of ink that came promptly is known from earlier ink, and
whatever comes with more is that much older. But a clock that stood still in sleep adds to the lag too. The two differ
in pace: what was held up comes in a rush, and what is drawn after a sleep comes as it is drawn. So ink is stale if it
is old and came in a rush, unless that is how this tablet always sends.
"""

import math

# Wi-Fi hiccups for some hundreds of milliseconds. After two seconds, whoever drew has stopped waiting for the light.
STALE_MS = 2000
# Over less than three frames, ordinary batching looks like a rush.
LEAST_SPAN_MS = 50
# Ink came in a rush if it took this many times longer to draw than to arrive. Jitter seldom does that to a stroke.
RUSH = 3
# Jitter does bunch pulses, so their pace is taken over this long.
PULSE_SPAN_MS = 500


class Age:
    """One for each run of a tablet's clock."""

    __slots__ = ("_arrived", "_backlog", "_batches", "_drawn", "_ink_lag", "_lag", "_prompt_lag", "_rushed")

    def __init__(self) -> None:
        self._drawn = self._arrived = self._lag = self._ink_lag = math.nan
        self._prompt_lag = math.inf
        self._rushed = False
        self._backlog = False  # this rush has brought more than one drawing
        self._batches: bool | None = None  # whether the tablet sends ink only when it is finished; None until seen

    def note(self, drawn: float, arrived: float) -> None:
        """A stroke's beginning or end, by the tablet's clock and by ours."""
        span, self._lag = drawn - self._drawn, arrived - drawn
        self._prompt_lag = min(self._prompt_lag, self._lag)
        if abs(span) < LEAST_SPAN_MS and arrived - self._arrived < LEAST_SPAN_MS:
            return
        if span <= -LEAST_SPAN_MS:  # the clock has started again
            self._prompt_lag = self._lag
        self._rushed = span > RUSH * (arrived - self._arrived)
        self._backlog &= self._rushed
        self._drawn, self._arrived = drawn, arrived

    def note_pulse(self, drawn: float, arrived: float) -> None:
        if drawn - self._drawn >= PULSE_SPAN_MS:
            self.note(drawn, arrived)

    @property
    def delay_ms(self) -> float:
        """How much later than prompt ink the newest note came, if its clock has not stood still."""
        return self._lag - self._prompt_lag

    def lift(self) -> None:
        """What was noted last is the end of the pending ink."""
        self._ink_lag = self._lag

    @property
    def newest_is_stale(self) -> bool:
        return self._is_stale(self._lag)

    def check_result(self) -> bool:
        """The pending ink has a result. Say whether it is stale, and if not, learn from it."""
        self._backlog |= self._rushed and self._ink_lag > self._lag
        if self._is_stale(self._ink_lag):
            return True
        if not math.isnan(self._ink_lag):
            self._batches = self._rushed and self._batches is not False
            if self._batches or not self._rushed:
                self._prompt_lag = min(self._ink_lag, self._lag)
        return False

    def _is_stale(self, lag: float) -> bool:
        rushed = self._rushed and (self._backlog or not self._batches)
        return lag - self._prompt_lag > STALE_MS and (rushed or lag - self._lag > STALE_MS)
