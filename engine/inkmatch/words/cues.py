"""What the pen's path says of a word's letters, where a picture is vague: its downstrokes, dots and bars."""

import math
import unicodedata
from typing import NamedTuple

import numpy as np

from inkmatch.weights import Features
from inkmatch.words.layout import Phrase

# In spreads of the line's ink. The pen has turned when it has come this far down, or gone this far back up.
DOWN, UP = 0.6, 0.3
DOT = 1.5

_USUAL_DOWNSTROKES = 1.9
_DOWNSTROKES = dict.fromkeys("cefijlost", 1.15) | {"m": 3, "w": 2.3, "k": 2.3, "r": 1.4, "v": 1.3, "z": 1.5}


class Cues(NamedTuple):
    downstrokes: int
    ascenders: float
    descenders: float
    dots: int
    bars: int

    def against(self, text: str) -> Features:
        """How far they are from this spelling's."""
        letters = unicodedata.normalize("NFD", text.replace(" ", ""))
        dots = sum(each in "ij" or bool(unicodedata.combining(each)) for each in letters)
        downstrokes = sum(_DOWNSTROKES.get(each, _USUAL_DOWNSTROKES) for each in letters if each.isalnum())
        return {
            "downstrokes": abs(self.downstrokes - downstrokes) / math.sqrt(downstrokes + 1),
            "no_ascender": max(0, sum(map(letters.count, "bdfhklt")) - self.ascenders),
            "no_descender": max(0, sum(map(letters.count, "gjpqy")) - self.descenders),
            "no_dot": dots > self.dots,
            "extra_dots": max(0, self.dots - dots - sum(map(letters.count, "'°:%¨\u0308"))),
            "extra_bars": max(0, self.bars - sum(map(letters.count, "tf57+-"))),
        }


def cues_of(phrase: Phrase) -> Cues:
    middle, spread = np.median(np.concatenate(phrase.strokes).imag), phrase.spread
    downstrokes, dots, bars = list[tuple[float, float]](), 0, 0
    for stroke in phrase.strokes:
        width, height = np.ptp(stroke.real), np.ptp(stroke.imag)
        if width + height < DOT * spread and stroke.imag.max() < middle - UP * spread:
            dots += 1
        elif width > max(2 * height, np.abs(np.diff(stroke)).sum() / 1.3) and stroke.imag.mean() < middle:
            bars += 1
        else:
            downstrokes += _downstrokes(stroke.imag.tolist(), spread)
    if not downstrokes:
        return Cues(0, 0, 0, dots, bars)
    tops, bottoms = np.array(downstrokes).T
    waist, base = np.percentile(tops, 65), np.percentile(bottoms, 40)
    # One counts in part from a quarter of a small letter's height, and wholly from two thirds.
    above, below = (
        np.clip(2.5 * each / max(base - waist, spread) - 0.625, 0, 1).sum() for each in (waist - tops, bottoms - base)
    )
    return Cues(len(downstrokes), above, below, dots, bars)


def _downstrokes(heights: list[float], spread: float) -> list[tuple[float, float]]:
    """The top and the bottom of each."""
    found: list[tuple[float, float]] = []
    top, descending = heights[0], False
    for y in heights:
        if descending and y < found[-1][1] - UP * spread:
            top, descending = y, False
        elif descending:
            found[-1] = top, max(y, found[-1][1])
        elif y > (top := min(top, y)) + DOWN * spread:
            found.append((top, y))
            descending = True
    return found
