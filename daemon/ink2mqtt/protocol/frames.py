"""A drawing as a tablet would send it: a down, a move for every frame in which the pen moved, and an up. No I/O.

Timed ink keeps its own pace, on one clock that never runs backwards. Untimed ink is sent at the pace of a hand, and
stays untimed, so that the daemon sees the same points as `recognize` does.
"""

import math
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

Stroke = list[list[float]]

# What a browser or a compositor delivers at 60 frames a second.
FRAME_MS = 16
# Between strokes whose file doesn't say: a quick writer's pause, well inside the wait for the next stroke.
LIFT_MS = 120
# Across the drawing's larger side, when it has no times.
CROSSING_MS = 250
# Every wait has ended by then, so a longer pause in a file would only keep its user waiting.
LONGEST_GAP_MS = 5000
# Says that a resting pen is still down, well before the daemon gives it up at three seconds.
HEARTBEAT_MS = 1000
# The times of the pulses after a pen-up. A wait ends at the first one after it, and a tenth more goes unfelt. They
# outlast the longest wait, which is for a slow writer's text.
PULSES_MS = (*range(50, 2000, 50), *range(2000, 5201, 200))


class Step(NamedTuple):
    at: float  # ms on the tablet's clock
    kind: str
    points: Stroke


def pace(strokes: list[Stroke], start: float = 0) -> list[Step]:
    """The steps of one drawing, the first at `start`. The points' times are moved onto the same clock."""
    xs, ys = ([point[axis] for stroke in strokes for point in stroke] for axis in (0, 1))
    extent = max(max(xs) - min(xs), max(ys) - min(ys)) or 1
    steps: list[Step] = []
    for index, stroke in enumerate(strokes):
        if index:
            start = steps[-1].at + _pause(strokes[index - 1], stroke)
        times = list(accumulate(_intervals(stroke, extent), initial=start))
        if len(stroke[0]) > 2:
            stroke = [[*point[:2], round(time, 3), *point[3:]] for point, time in zip(stroke, times, strict=True)]
        steps += _steps(stroke, times)
    return steps


def _pause(previous: Stroke, stroke: Stroke) -> float:
    if len(previous[0]) == 2 or len(stroke[0]) == 2:
        return LIFT_MS
    pause = stroke[0][2] - previous[-1][2]
    # Some files start every stroke's clock at zero.
    return LIFT_MS if pause < -FRAME_MS else min(max(pause, 0), LONGEST_GAP_MS)


def _intervals(stroke: Stroke, extent: float) -> Iterator[float]:
    if len(stroke[0]) == 2:
        return (math.dist(a, b) / extent * CROSSING_MS for a, b in pairwise(stroke))
    latest = accumulate((point[2] for point in stroke), max)
    return (min(b - a, LONGEST_GAP_MS) for a, b in pairwise(latest))


def _steps(stroke: Stroke, times: list[float]) -> Iterator[Step]:
    start, end = times[0], times[-1]
    yield Step(start, "down", stroke[:1])
    sent = start
    last: Stroke = []
    for frame, indices in groupby(range(1, len(stroke)), lambda index: math.ceil((times[index] - start) / FRAME_MS)):
        at, points = min(start + frame * FRAME_MS, end), [stroke[index] for index in indices]
        while at - sent > HEARTBEAT_MS:
            sent += HEARTBEAT_MS
            yield Step(sent, "move", [])
        sent = at
        if at < end:
            yield Step(at, "move", points)
        else:
            last += points
    yield Step(end, "up", last)
