"""Generated ink, in the arrays that training takes. A seed gives the same batch on any machine."""

import math
from itertools import accumulate
from random import Random

import numpy as np

from inkmatch.matching.methods.maps import trace
from training.hand import Hand
from training.symbols import Symbol, family

SYMBOLS = 512
WHOLE, UNFINISHED = 6, 2
# Each symbol's drawings: the whole ones, the unfinished ones, then its ideal.
DRAWINGS = WHOLE + UNFINISHED + 1
# People dash off a plain shape with less care than a busy one.
HASTE, CARE = 1.25, 1.08
# Room for the points of a trace with a dozen strokes. Busier drawings are left out.
POINTS = 161


def sampled(strokes: list[np.ndarray]) -> np.ndarray | None:
    """Rows of x, y and whether the pen goes on from there, or None for a mere dot."""
    positions = np.concatenate(strokes)
    extent = max(np.ptp(positions.real), np.ptp(positions.imag))
    if extent < 0.25:
        return None
    points, lifts, _ = trace((positions - positions[0]) / extent, [0, *accumulate(map(len, strokes))], 1)
    if (count := len(points)) > POINTS:
        return None
    rows = np.zeros((3, POINTS), np.float16)
    rows[0, :count], rows[1, :count], rows[2, : count - 1] = points.real, points.imag, 1
    rows[2].put(lifts, 0)
    return rows


def drawings(rng: Random, symbol: Symbol) -> tuple[list[np.ndarray], list[bool]] | None:
    """A symbol's drawings, and which of the unfinished ones really are: one stroke can't be left half done."""
    usual = (HASTE if len(symbol) == 1 else CARE) * math.exp(rng.gauss(0, 0.15))
    whole = [Hand(rng, min(2.2, usual * math.exp(rng.gauss(-0.05, 0.35)))).draw(symbol) for _ in range(WHOLE)]
    several = [strokes for strokes in whole if len(strokes) > 1]
    cut = [strokes[: rng.randrange(1, len(strokes))] for strokes in rng.sample(several, min(UNFINISHED, len(several)))]
    unfinished = [rows for rows in map(sampled, cut) if rows is not None]
    finished = [sampled(strokes) for strokes in [*whole, Hand(rng, 0).draw(symbol)]]
    if any(rows is None for rows in finished):
        return None
    if rng.random() < 0.15:  # an ideal drawing may be a symbol's only example
        finished[0] = finished[-1]
    real = [i < len(unfinished) for i in range(UNFINISHED)]
    return [*finished[:-1], *(unfinished + finished)[:UNFINISHED], finished[-1]], real


def batch(seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng, found = Random(seed), []
    while len(found) < SYMBOLS:
        found += filter(None, (drawings(rng, symbol) for symbol in family(rng)))
    ink, real = zip(*found[:SYMBOLS], strict=True)
    return np.array(ink, np.float16), np.array(real)
