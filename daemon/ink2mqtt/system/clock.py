"""The daemon's time. It never jumps with the wall clock, and it counts a suspend, so that old ink stays old."""

import time
from functools import partial

seconds = partial(time.clock_gettime, time.CLOCK_BOOTTIME) if hasattr(time, "CLOCK_BOOTTIME") else time.monotonic


def now_ms() -> float:
    return seconds() * 1000
