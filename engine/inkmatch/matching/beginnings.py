"""What an example looks like before it is finished, which tells a stream whether to wait for more."""

from collections.abc import Iterator

import numpy as np

from inkmatch.ink.drawing import Floats, Ink

# A shape with this few sides may be drawn side by side, even though its example wasn't.
MOST_SIDES = 4
# Past this many strokes, only the drawn order is followed.
MOST_REORDERED = 5
MOST_PREFIXES = 8


def beginnings(ink: Ink, turning: bool) -> Iterator[Ink]:
    """Of a symbol that turns only the drawn order is followed, since each costs as much at every angle."""
    ways = [ink.strokes]
    if len(ink.strokes) <= 2 and len(ink.strokes) < len(ink.segments) <= MOST_SIDES:
        ways.append([np.reshape(segment[:4], (2, 2)) for segment in ink.segments])
    for strokes in ways:
        for subset in _subsets(strokes, reordered=not turning):
            if (part := ink.with_strokes(subset)).extent:
                yield part


def _subsets(strokes: list[Floats], reordered: bool) -> list[list[Floats]]:
    """The first few strokes as drawn and, since others draw in another order, each alone and all but each."""
    count = len(strokes)
    chosen = {tuple(range(length)) for length in range(1, min(count, MOST_PREFIXES + 1))}
    if reordered and 1 < count <= MOST_REORDERED:
        chosen |= {(i,) for i in range(count)} | {(*range(i), *range(i + 1, count)) for i in range(count)}
    return [[strokes[i] for i in indices] for indices in sorted(chosen)]
