"""Mends what cheap touch panels do to ink, so that no later stage knows of it.

A stroke that lost contact for a moment is joined up (`bounces`), a sample that jumps is dropped (`jumps`), noise is
averaged away (`noise`), a slowly polled curve is rounded (`polling`), and a palm is left out (`palms`). Every rule
compares the ink with itself, so none depends on a tablet's units or origin, and sparse ideal ink is left alone.
"""

from bisect import bisect_left
from itertools import pairwise

import numpy as np

from inkmatch.ink.cleaning.bounces import BOUNCE, bounced, joined
from inkmatch.ink.cleaning.jumps import Moves, jumped, suspects
from inkmatch.ink.cleaning.noise import calmed, tremor
from inkmatch.ink.cleaning.palms import without_palm
from inkmatch.ink.cleaning.polling import curved, is_polled
from inkmatch.ink.drawing import SLIP, Floats, Ink

# One fault can hide another, as a spike does the noise around it.
MOST_PASSES = 3


def cleaned(ink: Ink) -> Ink:
    """The same object where there was nothing to mend."""
    if len(ink.strokes) > 1 and ink.timed:
        ink = _joined_up(ink)
    for _ in range(MOST_PASSES):
        if not (mended := _mended_strokes(ink)):
            break
        ink = ink.mended([mended.get(index, stroke) for index, stroke in enumerate(ink.strokes)], ink.origins)
    return without_palm(ink)


def _joined_up(ink: Ink) -> Ink:
    pauses = (after.item(0, 2) - before.item(-1, 2) for before, after in pairwise(ink.strokes))
    if min(pauses) >= BOUNCE.longest_ms:
        return ink
    strokes: list[Floats] = []
    origins: list[int] = []
    for origin, stroke in enumerate(ink.strokes):
        while strokes and bounced(strokes[-1], stroke, stroke.item(0, 2) - strokes[-1].item(-1, 2)):
            stroke, origin = joined(strokes.pop(), stroke), origins.pop()
        strokes.append(stroke)
        origins.append(origin)
    return ink if len(strokes) == len(ink.strokes) else ink.mended(strokes, origins)


def _mended_strokes(ink: Ink) -> dict[int, Floats]:
    """Most ink needs nothing, so the arithmetic is done for all the strokes at once."""
    steps = ink.steps()
    places = steps.nonzero()[0]
    steps = steps[places]
    lengths = np.abs(steps).tolist()
    turns = ((steps[1:] * steps[:-1].conj()).real < 0).nonzero()[0].tolist()
    mended, dot = {}, SLIP * ink.extent
    for index, (first, end) in enumerate(pairwise(places.searchsorted(ink.bounds).tolist())):
        own_lengths = lengths[first:end]
        if (total := sum(own_lengths)) <= dot:
            continue
        stroke = ink.strokes[index]
        own_turns = turns[bisect_left(turns, first) : bisect_left(turns, end - 1)]
        own_turns = [turn - first for turn in own_turns] if first and own_turns else own_turns
        spikes, ends = suspects(own_lengths, total, own_turns)
        if spikes or ends:
            moves = Moves(stroke, steps[first:end], own_lengths, total, places[first:end], ink.bounds[index])
            if wrong := jumped(moves, spikes, ends):
                mended[index] = np.delete(stroke, wrong, 0)
                continue
        if own_turns and (noise := tremor(own_lengths, own_turns)) and len(calm := calmed(stroke, noise)) < len(stroke):
            mended[index] = calm
        elif is_polled(stroke, own_lengths):
            mended[index] = curved(stroke)
    return mended
