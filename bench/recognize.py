"""Time for one recognition, from Python lists to the result, on one thread, side by side with dollarpy.

    python bench/recognize.py FILE      a labelled file with writers; mmg's 16 symbols make 48 examples

The contestants take turns, and each figure is the median over the rounds of the mean CPU time in a round.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import time

import dollarpy
import numpy as np
from labelled import read, split, teach

from inkmatch import Recognizer

ROUNDS = 9
LARGE = 5000
FIRST_RESULT = "from inkmatch import Recognizer; assert Recognizer.starter().recognize([[[0, 0], [90, 2]]]).label"


def points(strokes):
    return [dollarpy.Point(x, y, index) for index, stroke in enumerate(strokes) for x, y, *_ in stroke]


def denser(strokes, times):
    """The same ink from a tablet that samples faster."""
    steps = (np.linspace(0, len(stroke) - 1, times * len(stroke)) for stroke in strokes)
    return [
        np.stack([np.interp(at, range(len(stroke)), column) for column in zip(*stroke, strict=True)], 1).tolist()
        for at, stroke in zip(steps, strokes, strict=True)
    ]


def mean_ms(recognize, queries):
    began = time.thread_time()
    for query in queries:
        recognize(query)
    return 1000 * (time.thread_time() - began) / len(queries)


def dollarpy_ms(examples, queries):
    """A fresh one for each query: it inserts points into its templates as it goes, and so gets ever slower."""
    times = []
    for query in queries:
        templates = [dollarpy.Template(label, points(strokes)) for label in examples for strokes in examples[label]]
        yardstick = dollarpy.Recognizer(templates)
        times.append(mean_ms(lambda strokes, each=yardstick: each.recognize(points(strokes)), [query]))
    return statistics.mean(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file")
    drawings = read(parser.parse_args().file)
    examples, queries = split(drawings, 3, random.Random(0))
    queries = [query.strokes for query in queries]
    count = sum(map(len, examples.values()))

    contestants = {}
    for method in ("pointcloud", "fuzzy", "auto"):
        contestants[f"{method}, {count} examples"] = teach(Recognizer(method), examples).recognize, queries
    auto = teach(Recognizer(), examples)
    contestants["auto, ten times the points"] = auto.recognize, [denser(query, 10) for query in queries]
    contestants["auto, any rotation"] = teach(Recognizer(), examples, rotation="any").recognize, queries
    for symbols in (len(examples), 1000):
        large = Recognizer()
        for number, drawing in enumerate(itertools.islice(itertools.cycle(drawings), LARGE)):
            large.add(drawing.label if symbols == len(examples) else str(number % symbols), drawing.strokes)
        contestants[f"auto, {LARGE} examples of {symbols} symbols"] = large.recognize, queries

    rounds = [
        [dollarpy_ms(examples, queries[:10]), *(mean_ms(*contestant) for contestant in contestants.values())]
        for _ in range(ROUNDS)
    ]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, median in zip([f"dollarpy, {count} examples", *contestants], medians, strict=True):
        print(f"{name:40} {median:8.3f} ms {medians[0] / median:6.0f} times dollarpy")

    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", FIRST_RESULT], check=True)
    print(f"{'start Python, import, first result':40} {1000 * (time.perf_counter() - began):8.0f} ms")


if __name__ == "__main__":
    main()
