"""What ink knows and a picture doesn't: its lines, its slant, and the gaps between its words."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import LEAST_LENGTH, Ink, Positions

# Lengths are in heights of a usual stroke. Ink is sampled this finely, unless it is very long.
STEP, MOST_SAMPLES = 0.04, 40_000
# Between two lines the pen crosses a row at most this share as often as in either, and in each at least this often.
VALLEY, LEAST_CROSSINGS = 0.4, 2.7
# A line that stands quite clear may instead have one stroke this tall, as a 1 has and the dot of an i has not.
TALL = 0.8
# A gap is as likely a space as not at this many times the spread of its line's ink from top to bottom, or more where
# the letters stand apart too. The odds go with this power of its width.
SPACE, LETTER_GAPS, SPACE_POWER = 2.3, 2.0, 4.0
# With these odds, the two sides are read by themselves.
SURE_ODDS = 30
# And with the second figure, once a phrase is this many spreads long: about ten letters.
LONG, LIKELY_ODDS = 30, 3
# A point is smaller than this many spreads.
POINT = 0.7


class Gap(NamedTuple):
    left: float
    right: float
    odds: float
    """That it is a space."""


class Phrase(NamedTuple):
    """Ink that is read in one picture: a word, or several where the spaces are in doubt."""

    strokes: list[Positions]
    gaps: list[Gap]
    spread: float
    """Of its whole line, since one word may have no tall letter."""

    @property
    def points(self) -> list[float]:
        """The far side of each low dot that stands in a column of its own. The model overlooks those."""
        middle = np.median(np.concatenate(self.strokes).imag)
        beyond = {before.right: after.right for before, after in pairwise(self.gaps)}
        dots = (each for each in self.strokes if np.ptp(each.real) + np.ptp(each.imag) < POINT * self.spread)
        low = (dot.real.min() for dot in dots if dot.imag.min() > middle + self.spread / 2)
        return [beyond[left] for left in low if left in beyond]


def phrases(ink: Ink) -> list[Phrase]:
    """In reading order, upright, and in heights of a usual stroke."""
    strokes = [(ink.positions[first:end] - ink.positions[0]) / ink.extent for first, end in pairwise(ink.bounds)]
    lengths = np.array([np.abs(np.diff(stroke)).sum() for stroke in strokes])
    heights = np.array([np.ptp(stroke.imag) for stroke in strokes])
    order = heights.argsort()
    usual = heights[order][lengths[order].cumsum().searchsorted(lengths.sum() / 2)]
    height = max(usual, lengths.sum() / STEP / MOST_SAMPLES, LEAST_LENGTH)
    return [
        phrase for line in _lines([_even(each / height) for each in strokes]) for phrase in _phrases(_upright(line))
    ]


def _even(stroke: Positions) -> Positions:
    travelled = np.abs(np.diff(stroke, prepend=stroke[0])).cumsum()
    return np.asarray(np.interp(np.linspace(0, travelled[-1], 2 + int(travelled[-1] / STEP)), travelled, stroke))


def _lines(strokes: list[Positions]) -> list[list[Positions]]:
    """Cut at the row that the pen crosses least, beside those above and below it, and so on in each part."""
    rows = np.concatenate([stroke.imag[1:] for stroke in strokes])
    travel = np.concatenate([np.abs(np.diff(stroke.imag)) for stroke in strokes])
    totals, edges = np.histogram(rows, int(min(np.ptp(rows) / STEP / 2, MOST_SAMPLES)) + 5, weights=travel)
    crossings = np.convolve(totals, np.full(5, 0.2 / (edges[1] - edges[0])), "same")
    peaks = np.minimum(np.maximum.accumulate(crossings), np.maximum.accumulate(crossings[::-1])[::-1])
    shares = (crossings + 0.1) / (peaks + 0.1)
    least = np.flatnonzero(shares <= shares.min() + 0.02)
    # Dots and accents stand further above their line than anything hangs below it.
    row = least[len(least) // 3]
    if shares[row] < VALLEY:
        above = [np.median(stroke.imag) < edges[row] for stroke in strokes]
        parts = [[stroke for stroke, up in zip(strokes, above, strict=True) if up == side] for side in (True, False)]
        tall = not crossings[row] and all(any(np.ptp(each.imag) > TALL for each in part) for part in parts)
        if all(parts) and (tall or peaks[row] > LEAST_CROSSINGS):
            return [line for part in parts for line in _lines(part)]
    return [strokes]


def _upright(line: list[Positions]) -> list[Positions]:
    """The pen's downstrokes show the slant."""
    steps = np.concatenate([np.diff(stroke) for stroke in line])
    down = steps[steps.imag > 0.8 * np.abs(steps.real)]
    lean = 0.7 * np.median(down.real / down.imag) if len(down) else 0
    return [stroke - lean * stroke.imag for stroke in line]


def _phrases(line: list[Positions]) -> list[Phrase]:
    line = sorted(line, key=lambda stroke: stroke.real.min())
    rights = np.maximum.accumulate([stroke.real.max() for stroke in line]).tolist()
    blanks = {n: (rights[n - 1], line[n].real.min()) for n in range(1, len(line)) if line[n].real.min() > rights[n - 1]}
    spread = max(_spread(line), STEP)
    widths = sorted(right - left for left, right in blanks.values())
    # Joined writing has few gaps but its spaces.
    between_letters = (
        widths[(len(widths) - 1) // 2] if len(widths) > (rights[-1] - line[0].real.min()) / spread / 9 else 0
    )
    space = max(SPACE * spread, min(LETTER_GAPS * between_letters, 2 * SPACE * spread))
    found = [Phrase([], [], spread)]
    for place, stroke in enumerate(line):
        if place in blanks:
            left, right = blanks[place]
            long = left - found[-1].strokes[0].real.min() > LONG * spread
            if (odds := min((right - left) / space, 10) ** SPACE_POWER) > (LIKELY_ODDS if long else SURE_ODDS):
                found.append(Phrase([], [], spread))
            else:
                found[-1].gaps.append(Gap(left, right, odds))
        found[-1].strokes.append(stroke)
    return found


def _spread(line: Sequence[Positions]) -> float:
    """The standard deviation of the ink's height about its own slope."""
    points = np.concatenate(line)
    xs, ys = points.real - points.real.mean(), points.imag - points.imag.mean()
    slope = xs @ ys / (xs @ xs + 4 * ys @ ys + LEAST_LENGTH)
    return math.sqrt(np.mean((ys - slope * xs) ** 2))
