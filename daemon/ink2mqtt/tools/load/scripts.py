"""What a simulated tablet sends and when, and what the engine makes of exactly that, offline. No I/O."""

import math
import random
from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from ink2mqtt.formats import Drawing, Stroke
from ink2mqtt.protocol.frames import pace
from ink2mqtt.protocol.pen import PenWriter
from inkmatch import BUILTIN, Event, InkStream, Symbol, Text

# A common pen's rate, and an unhurried hand on a phone-sized surface.
SAMPLE_MS = 8
UNITS_PER_MS = 0.7


class Answer(NamedTuple):
    at: float  # ms from the script's start: when the engine settled it, or when it arrived
    strokes: tuple[int, ...]
    label: str | None  # or text
    reason: str | None
    score: float


class Script(NamedTuple):
    times: list[float]
    payloads: list[bytes]
    expected: list[Answer]


def write_script(drawings: Iterator[Drawing], duration_ms: float, gap_ms: float, stream: InkStream) -> Script:
    """Take drawings until the time is up. `stream` is a fresh one that behaves as the daemon's."""
    script, pen = Script([], [], []), PenWriter()

    def note(events: list[Event], at: float) -> None:
        script.expected.extend(
            Answer(at, event.strokes, event.text if isinstance(event, Text) else event.label, event.reason, event.score)
            for event in events
            if isinstance(event, Symbol | Text)
        )

    def run_clock_to(now: float) -> None:
        while (deadline := stream.deadline) is not None and deadline <= now:
            note(stream.tick(deadline), deadline)

    start = 0.0
    while start < duration_ms:
        drawing = next(drawings)
        for at, kind, points in pace(drawing.strokes, start):
            run_clock_to(at)
            if kind == "down":
                note(stream.down(points, at, drawing.size), at)
            else:
                note((stream.move if kind == "move" else stream.up)(points, at), at)
            script.times.append(at)
            script.payloads.append(pen.write(kind, points, drawing.size))
        start = script.times[-1] + gap_ms
    run_clock_to(math.inf)
    return script


def shuffled(drawings: list[Drawing], chance: random.Random) -> Iterator[Drawing]:
    while True:
        yield from chance.sample(drawings, len(drawings))


def generated(chance: random.Random) -> Iterator[Drawing]:
    """The built-in symbols as a hand draws them: stretched, slanted and a little shaky."""
    while True:
        label = chance.choice(list(BUILTIN))
        turn = complex(math.cos(angle := chance.gauss(0, 0.06)), math.sin(angle)) * chance.uniform(1.5, 3)
        stretch = chance.uniform(0.85, 1.15)
        strokes: list[Stroke] = []
        for line in chance.choice(BUILTIN[label]):
            corners = [complex(point[0] * stretch, point[1]) * turn + (300 + 300j) for point in line]
            start = strokes[-1][-1][2] + chance.randint(80, 250) if strokes else 0
            path, times = _walk(corners, SAMPLE_MS * UNITS_PER_MS), count(start, SAMPLE_MS)
            shaky = (at + complex(chance.gauss(0, 0.4), chance.gauss(0, 0.4)) for at in path)
            strokes.append([[round(at.real, 1), round(at.imag, 1), t] for at, t in zip(shaky, times, strict=False)])
        yield Drawing(label, strokes)


def _walk(corners: list[complex], step: float) -> Iterator[complex]:
    ahead = 0.0
    for here, there in pairwise(corners):
        length = abs(there - here)
        while ahead < length:
            yield here + (there - here) * ahead / length
            ahead += step
        ahead -= length
    yield corners[-1]
