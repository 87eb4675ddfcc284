"""The pauses between the strokes of one symbol, as logarithms: writers differ by a factor, not by a sum."""

import math
from collections.abc import Iterable

from inkmatch.limits import LONGEST_PAUSE_MS

# Quicker than this, the pen only bounced.
LEAST_PAUSE_MS = 30


def log_pauses(pauses: Iterable[float | None], longest: float = LONGEST_PAUSE_MS) -> list[float]:
    return [math.log(pause) for pause in pauses if pause is not None and LEAST_PAUSE_MS <= pause <= longest]
