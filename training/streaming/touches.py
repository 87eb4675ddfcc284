"""Generated touches that the corpus lacks: careless swipes, and what happens to a panel that nobody is drawing on."""

import cmath
import math
from random import Random

import numpy as np

PANEL = 800, 480
HEADINGS = {"swipe_right": 1, "swipe_left": -1, "swipe_down": 1j, "swipe_up": -1j}


def drawn(path, ms, rng: Random, noise=0.6):
    """One timed stroke along these places, which speeds up and slows down if it is quick."""
    path = np.asarray(path, complex)
    travelled = np.abs(np.diff(path, prepend=path[0])).cumsum()
    times = np.linspace(0, 1, max(8, round(ms / rng.choice([8, 16, 16]))))
    eased = times - rng.uniform(0.3, 0.9) * min(1, 1000 / ms) * np.sin(math.tau * times) / math.tau
    places = np.interp(eased * travelled[-1], travelled, path)
    return [
        [round(rng.gauss(place.real, noise)), round(rng.gauss(place.imag, noise)), round(time * ms)]
        for place, time in zip(places, times, strict=True)
    ]


def swipe(label, length, centre, ms, rng: Random, *, hook=0.0, curl=0.0, slant=0.0, bow=0.0):
    """`hook` and `bow` are shares of its length. `curl`, the turn over its second half, and `slant` are degrees."""
    along = np.linspace(0, 1, 25)
    steps = np.exp(1j * np.radians(curl) * np.clip(2 * along - 1, 0, 1) ** 1.5) / len(along)
    path = [*(steps.cumsum() + 4j * bow * along * (1 - along) - 0.5)]
    if hook:
        barb = cmath.rect(hook, rng.choice([-1, 1]) * math.radians(rng.uniform(60, 160)))
        path = [*path, path[-1] + barb] if rng.random() < 0.5 else [path[0] - barb, *path]
    turn = length * HEADINGS[label] * cmath.rect(1, math.radians(slant))
    return [drawn(centre + turn * np.array(path), ms, rng)]


def tap(place, rng: Random):
    return [drawn([place, place + cmath.rect(rng.uniform(0, 22), rng.uniform(0, math.tau))], rng.uniform(40, 200), rng)]


def wipe(rng: Random):
    """A list of passes, from edge to edge and each beside the last."""
    (long, short), upright = PANEL, rng.random() < 0.35
    long, short = (short, long) if upright else (long, short)
    count, way, returning = rng.randint(3, 7), rng.choice([1, -1]), rng.random() < 0.4
    rows = np.linspace(rng.uniform(0.08, 0.25), rng.uniform(0.7, 0.92), count)[:: rng.choice([1, -1])]
    ms, passes = rng.uniform(250, 800), []
    for row in rows:
        ends = [complex(long * (0.5 + end * rng.uniform(0.36, 0.48)), rng.gauss(row * short, 18)) for end in (-1, 1)]
        path = [complex(end.imag, end.real) if upright else end for end in ends[::way]]
        passes.append([drawn(path, ms * rng.uniform(0.85, 1.15), rng)])
        way *= -1 if returning else 1
    return passes


def loops(turns, radius, centre, drift, rng: Random):
    """Round and round, while the middle moves by `drift`."""
    along = np.linspace(0, 1, round(24 * turns))
    radii = radius * (1 + rng.uniform(0.03, 0.12) * np.sin(rng.uniform(2, 9) * along + rng.uniform(0, 6)))
    round_ = radii * np.exp(1j * (rng.choice([-1, 1]) * math.tau * turns * along + rng.uniform(0, 6)))
    squeezed = round_.real + 1j * rng.uniform(0.75, 1.1) * round_.imag
    return [drawn(centre + drift * (along - 0.5) + squeezed, turns * rng.uniform(350, 800), rng)]


def scrub(rng: Random):
    """Wiping in circles: many turns, or a few that travel."""
    turns, radius = rng.uniform(2.5, 9), rng.uniform(50, 170)
    drift = cmath.rect(radius * rng.uniform(0 if turns > 5 else 0.7, 3), rng.gauss(0, 0.6))
    return loops(turns, radius, complex(*PANEL) / 2, drift, rng)


def dial(rng: Random):
    """A circle that goes round more than once, as for a dimmer."""
    radius = rng.uniform(60, 170)
    drift = cmath.rect(radius * rng.uniform(0, 0.25), rng.uniform(0, math.tau))
    return loops(rng.uniform(1.2, 3.3), radius, complex(*PANEL) / 2, drift, rng)


def drop(rng: Random):
    """Water that runs down the glass or, less often, something that leans on it and creeps."""
    heading = 1j if rng.random() < 0.8 else rng.choice([1, -1, -1j])
    wander = np.cumsum([rng.gauss(0, 2.5) for _ in range(12)])
    path = (np.linspace(-0.5, 0.5, 12) * rng.uniform(90, 380) + 1j * wander) * heading
    return [drawn(complex(rng.uniform(200, 600), 240) + path, rng.uniform(3300, 7000), rng)]


def grip(rng: Random):
    """A thumb that holds the tablet, and shifts along its edge."""
    length, inward = rng.uniform(50, 200) * rng.choice([-1, 1]), [rng.uniform(1, 18) for _ in range(2)]
    upright, far = rng.random() < 0.7, rng.random() < 0.5
    across, along = PANEL if upright else PANEL[::-1]
    start = rng.uniform(0.42, 0.58) * along
    ends = [(across - gap if far else gap, start + shift) for gap, shift in zip(inward, (0, length), strict=True)]
    return [drawn([complex(*end) if upright else complex(*end[::-1]) for end in ends], rng.uniform(250, 2000), rng)]
