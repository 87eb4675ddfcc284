"""Connectionist temporal classification (CTC): from the model's frames to the likeliest texts.

A frame gives the chance of each character, and of a blank. A text's chance is the sum over all the ways to spell it
frame by frame, where a character may be repeated until a blank or another follows.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from heapq import nlargest

import numpy as np

from inkmatch.ink.drawing import Floats

# This many beginnings are followed, with the frame's likeliest characters, down to this chance.
BEAM, CHARACTERS, LEAST_CHANCE = 16, 8, 2e-4
# A frame that is surely blank changes no beginning's rank.
SURE_BLANK = 0.998
# No character is ruled out altogether, or one slip of the model would outweigh the rest of a word.
FLOOR = 1e-6


def likeliest(frames: Floats, alphabet: Sequence[str], prior: Callable[[str], float]) -> list[str]:
    """`prior` scores the beginning of a text. The alphabet's first is the blank."""
    beam = {"": (1.0, 0.0)}  # the chances of ending in a blank, and in the last character
    for row, columns in zip(frames.tolist(), np.argsort(-frames[:, 1:])[:, :CHARACTERS].tolist(), strict=True):
        if row[0] > SURE_BLANK:
            beam = {text: (sum(chances), 0) for text, chances in beam.items()}
            continue
        choices = {alphabet[column + 1]: row[column + 1] for column in columns if row[column + 1] > LEAST_CHANCE}
        longer: dict[str, list[float]] = defaultdict(lambda: [0, 0])
        for text, (blank, held) in beam.items():
            same = longer[text]
            same[0] += (blank + held) * (row[0] + FLOOR)
            for character, chance in choices.items():
                if text[-1:] == character:
                    same[1] += held * chance
                    longer[text + character][1] += blank * chance
                else:
                    longer[text + character][1] += (blank + held) * chance
        total = sum(map(sum, longer.values()))
        scores = {text: math.log(chance) + prior(text) for text, both in longer.items() if (chance := sum(both))}
        beam = {
            text: (longer[text][0] / total, longer[text][1] / total)
            for text in nlargest(BEAM, scores, scores.__getitem__)
        }
    return list(beam)


def likelihoods(frames: Floats, columns: Mapping[str, int], texts: Sequence[str]) -> Floats:
    """The logarithm of each text's chance, for all of them at once. A character with no column has the least."""
    lengths = np.array([2 * len(text) for text in texts])
    states = np.zeros((len(texts), lengths.max() + 1), np.intp)
    for row, text in zip(states, texts, strict=True):
        row[1 : 2 * len(text) : 2] = [columns.get(character, -1) for character in text]
    may_skip = states[:, 2:] != states[:, :-2]
    within = np.arange(states.shape[1]) <= lengths[:, None]
    chances, logs = np.zeros(states.shape), np.zeros(len(texts))
    chances[:, 0] = 1
    for number, frame in enumerate(np.pad(frames, ((0, 0), (0, 1))) + FLOOR):
        following = chances.copy()
        following[:, 1:] += chances[:, :-1]
        following[:, 2:] += chances[:, :-2] * may_skip
        chances = following * frame[states]
        if number % 16 == 15:
            totals = (chances * within).sum(1)
            chances, logs = chances * within / totals[:, None], logs + np.log(totals)
    rows = np.arange(len(texts))
    return np.asarray(logs + np.log(chances[rows, lengths] + chances[rows, lengths - 1] * (lengths > 0) + 1e-300))
