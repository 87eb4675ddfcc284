"""Fits inkmatch/words/weights.json, which says when a reading is sure, on half of the writers.

python -m training.words CORPUS
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import json
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

import numpy as np

from inkmatch import SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.words.layout import phrases
from inkmatch.words.reader import WEIGHTS, WEIGHTS_FILE, WordParams, word_reader
from training.streaming.corpus import half, read
from training.streaming.regression import choice_weights, fitted_table
from training.streaming.scenes import box, placed

DOODLES, NUMBERS, LISTED, RIDGE = 500, 160, 100, 0.3
# Beside a word that is on the list. People mostly write what a panel asks for, but a wrong trigger is feared.
UNLISTED_IMPORTANCE = 2


def spellings(drawing):
    reader = word_reader(WordParams())
    return [reader.spellings(phrase) for phrase in phrases(Ink(as_strokes(drawing["strokes"]), SegmentParams()))]


def right_place(label, found):
    """Of the longest spelling that is a part of the label."""
    places = [place for place, text in enumerate(found.texts) if text and label and f" {text} " in f" {label} "]
    return max(places, key=lambda place: len(found.texts[place]), default=None)


def fit_spelling(read_ink):
    choices = []
    for label, phrase in ((label, each) for label, found in read_ink for each in found):
        if (right := right_place(label, phrase)) is not None:
            rows = np.array([list(each.values()) for each in phrase.features], float)
            choices.append(np.roll(rows, -right, 0))
    rows, firsts = np.concatenate(choices), np.cumsum([0, *map(len, choices[:-1])])
    weights = choice_weights(rows, firsts, np.zeros(len(rows)), np.ones(len(choices)), RIDGE)
    WEIGHTS["spelling"] = dict(zip(phrase.features[0], weights.round(3).tolist(), strict=True))


def free_examples(read_ink):
    for label, found in read_ink:
        for each in found:
            yield each.sureness(), right_place(label, each) == 0, 1 if label else 1 / len(found)


def numbers(digits, rng):
    """The words have no digits among them, so some writers' digits are put side by side."""
    hands = defaultdict(list)
    for each in digits:
        hands[each["writer"]].append(each)
    for _ in range(NUMBERS):
        chosen, strokes, edge = rng.sample(rng.choice(list(hands.values())), rng.randint(2, 4)), [], 0
        label, sign = "", rng.choice(["", "", ".", ":"])
        for place, each in enumerate(chosen):
            if sign and place == len(chosen) // 2:
                strokes += [[[edge, y], [edge + 2, y + 2]] for y in ([45] if sign == "." else [-15, 25])]
                label, edge = label + sign, edge + rng.uniform(15, 35)
            label += each["label"]
            low, high = box(ink := placed(each["strokes"], rng.uniform(90, 110), 0))
            strokes += [[[x + edge - low.real, y] for x, y, _ in stroke] for stroke in ink]
            edge += (high - low).real + rng.uniform(5, 35)
        yield {"label": label, "strokes": strokes}


def listed_examples(reader, read_ink):
    """Each word against a list that has it, and against lists that don't. The larger list has its near misses."""
    rng, labels = Random(0), sorted({label for label, _ in read_ink if label})
    for label, found in read_ink:
        others = [each for each in labels if each != label]
        word, features = reader.listed(found, [*rng.sample(others, LISTED), label or "word"])
        yield features, word == label, 1
        for count in (LISTED, 4 * LISTED) if label else ():
            yield reader.listed(found, rng.sample(others, count))[1], False, UNLISTED_IMPORTANCE / 2


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder with words, digits and doodles, as SET.jsonl.gz")
    corpus = parser.parse_args().corpus
    words, digits, doodles = (half(read(corpus / f"{name}.jsonl.gz"), False) for name in ("words", "digits", "doodles"))
    words += numbers(digits, Random(0))
    labels = [each["label"].lower() for each in words] + [None] * DOODLES
    with ProcessPoolExecutor() as pool:
        found = pool.map(spellings, words + Random(0).sample(doodles, DOODLES), chunksize=20)
        read_ink, reader = list(zip(labels, found, strict=True)), word_reader(WordParams())
    fit_spelling(read_ink)
    read_ink = [(label, [each.ranked() for each in found]) for label, found in read_ink]
    WEIGHTS["free"] = fitted_table(free_examples(read_ink), RIDGE)
    WEIGHTS["listed"] = fitted_table(listed_examples(reader, read_ink), RIDGE)
    WEIGHTS_FILE.write_text(json.dumps(WEIGHTS, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
