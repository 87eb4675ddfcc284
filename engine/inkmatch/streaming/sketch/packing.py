"""The figures, no two with a stroke in common, that are worth most together."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest

from inkmatch.streaming.sketch.figures import Figure

# The partial readings that are kept. Real pages seldom have ten.
BEAM = 24


def best_packing(figures: Iterable[Figure]) -> tuple[Figure, ...]:
    """Goes through the strokes in order, and keeps the best reading for each set of later strokes that it has used."""
    beginning: defaultdict[int, list[Figure]] = defaultdict(list)
    for figure in figures:
        beginning[figure.marks[0].number].append(figure)
    origin = min(beginning, default=0)  # the stroke that the lowest bit stands for
    readings: dict[int, tuple[float, tuple[Figure, ...]]] = {0: (0.0, ())}
    for first in sorted(beginning):
        options = [(sum(1 << (n - first) for n in figure.numbers), figure) for figure in beginning[first]]
        following: dict[int, tuple[float, tuple[Figure, ...]]] = {}
        for used, (total, taken) in readings.items():
            ahead = used >> (first - origin)
            steps = [(ahead | bits, total + f.context_score, (*taken, f)) for bits, f in options if not ahead & bits]
            for state, value, path in [(ahead, total, taken), *steps]:
                if state >> 1 not in following or value > following[state >> 1][0]:
                    following[state >> 1] = value, path
        readings = dict(nlargest(BEAM, following.items(), key=lambda item: item[1][0]))
        origin = first + 1
    return max(readings.values(), key=lambda reading: reading[0])[1]
