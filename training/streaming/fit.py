"""Fits inkmatch/streaming/weights.json on half of the writers of each set.

python -m training.streaming.fit CORPUS [--held-out FOLDER] [--only TABLE ...]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import gc
import json
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from inkmatch.streaming.weights import FILE, WEIGHTS
from training.streaming import tables
from training.streaming.corpus import write_held_out
from training.streaming.examples import Example, lines
from training.streaming.regression import choice_weights, logistic_weights
from training.streaming.scenes import Scenes

WORKERS = 2
DECODER_ROUNDS, WAIT_ROUNDS = 3, 2
RIDGE = 0.3
# How much a scene counts for the decoder. A doodle that fires is far worse than a hasty gesture that is missed.
IMPORTANCE = {
    "doodle": 36,
    "figure": 12,
    "wipe": 24,
    "alone": 20,
    "tap": 48,
    "text": 18,
    "swipes": 14,
    "run": 3,
    "row": 16,
}

_examples: list[Example] = []  # a worker's own, which keep what has been classified from round to round


def _make(weights, corpus, seed, count):
    WEIGHTS.update(weights)
    gc.disable()  # nearly everything is kept, and searching it would take a third of the time
    scenes = Scenes(corpus, held_out=False, seed=seed)
    _examples.extend(Example(scenes.scene(), scenes.rng) for _ in range(count))


def _choices(weights):
    WEIGHTS.update(weights)
    return [(each.scene.name, *each.choices()) for each in _examples if each.truth]


def _pen_ups(weights):
    WEIGHTS.update(weights)
    return [pen_up for each in _examples for pen_up in each.pen_ups()]


def store(some, values):
    for (table, name), value in zip(tables.columns(some), values, strict=True):
        WEIGHTS.setdefault(table, {})[name] = round(float(value), 3)


def fit_decoder(gather, wanted):
    """Each round adds the readings that the last one's weights make likely to those that the truth must beat."""
    for _ in range(DECODER_ROUNDS):
        names, rows, offsets, right = zip(*gather(_choices), strict=True)
        shares = {
            name: np.mean([r for n, r in zip(names, right, strict=True) if n == name]) for name in sorted({*names})
        }
        print("read rightly:", ", ".join(f"{name} {share:.1%}" for name, share in shares.items()), flush=True)
        firsts = np.cumsum([0, *map(len, rows[:-1])])
        columns, features = tables.columns(tables.DECODER), np.concatenate(rows).astype(float)
        free = np.array([table in wanted for table, _ in columns])
        kept = np.array([WEIGHTS[table][name] for table, name in columns])[~free]
        weights = choice_weights(
            features[:, free],
            firsts,
            np.concatenate(offsets) + features[:, ~free] @ kept,
            np.array([IMPORTANCE.get(name, 1) for name in names]),
            RIDGE,
        )
        store({table: names for table, names in tables.DECODER.items() if table in wanted}, weights)


def fit_wait(gather, wanted):
    """The second round has the first one's waits, which decide what is still pending at a pen-up."""
    for _ in range(WAIT_ROUNDS):
        examples = defaultdict(list)
        for table, *example in gather(_pen_ups):
            examples[table].append(example)
        for table, names in (tables.MORE | tables.PAUSES).items():
            if table not in wanted:
                continue
            features, truths, importance = (np.array(each) for each in zip(*examples[table], strict=True))
            if table in tables.MORE:
                store({table: names}, logistic_weights(features.astype(float), truths, importance, RIDGE))
            else:
                weights = np.linalg.lstsq(features.astype(float), truths)[0]
                store({table: names}, weights)
                WEIGHTS["spread of pauses"][table.split()[-1]] = round(float((truths - features @ weights).std()), 3)


def fit_accident(corpus):
    features, truths = (np.array(each) for each in zip(*lines(Scenes(corpus, held_out=False, seed=0)), strict=True))
    store(tables.ACCIDENT, logistic_weights(features.astype(float), truths, np.ones(len(truths)), RIDGE / 30))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder of labelled sets, as SET.jsonl.gz")
    parser.add_argument("--scenes", type=int, default=18_000)
    parser.add_argument("--held-out", type=Path, metavar="FOLDER", help="write the other writers' ink here, to score")
    parser.add_argument("--only", nargs="+", metavar="TABLE", help="fit these tables, and keep the others")
    parser.add_argument("--output", type=Path, default=FILE)
    args = parser.parse_args()
    if args.held_out:
        write_held_out(args.corpus, args.held_out)
    every = tables.ACCIDENT | tables.DECODER | tables.MORE | tables.PAUSES
    wanted = {table: every[table] for table in args.only or every}
    for table in wanted:
        WEIGHTS.pop(table, None)
    store(wanted, [0] * len(tables.columns(wanted)))
    if "accident" in wanted:
        fit_accident(args.corpus)
    workers = [ProcessPoolExecutor(1) for _ in range(WORKERS)]
    made = [each.submit(_make, WEIGHTS, args.corpus, seed, args.scenes // WORKERS) for seed, each in enumerate(workers)]
    for each in made:
        each.result()

    def gather(work):
        return [item for future in [each.submit(work, WEIGHTS) for each in workers] for item in future.result()]

    fit_decoder(gather, wanted)
    fit_wait(gather, wanted)
    args.output.write_text(json.dumps(WEIGHTS, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
