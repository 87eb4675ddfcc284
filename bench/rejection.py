"""How strict the default is with one example and with three, alone and among the built-in symbols.

    python bench/rejection.py DOODLES FILE... [--builtin LABEL=NAME ...] [--strictness 0.5]

DOODLES is ink that must be refused. In each run three of a file's symbols stay untaught. --builtin says which of the
files' labels are built-in symbols under another name; one that has the same name needs no mention.
"""

import argparse
import random
from collections import defaultdict
from statistics import mean

from labelled import read, split, teach

from inkmatch import BUILTIN, Recognizer

RUNS = 12
UNTAUGHT = 3


def shares(drawings, doodles, shots, mixed, names, strictness):
    rng, outcomes = random.Random(shots), defaultdict(list)
    for run in range(RUNS):
        examples, queries = split(drawings, shots, rng)
        name = {label: names.get(label, label) for label in examples}
        untaught = rng.sample([label for label in examples if name[label] not in BUILTIN], UNTAUGHT)
        recognizer = (Recognizer.starter if mixed else Recognizer)(strictness=strictness)
        teach(recognizer, {name[label]: each for label, each in examples.items() if label not in untaught})
        for query in queries:
            label = recognizer.recognize(query.strokes).label
            if query.label in untaught:
                outcomes["untaught"].append(label is not None)
            else:
                outcomes["right"].append(label == name[query.label])
                outcomes["wrong"].append(label not in (None, name[query.label]))
        outcomes["doodles"] += [recognizer.recognize(each.strokes).label is not None for each in doodles[run::RUNS]]
    return {outcome: 100 * mean(values) for outcome, values in outcomes.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("doodles")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--builtin", nargs="*", default=[], metavar="LABEL=NAME")
    parser.add_argument("--strictness", type=float, default=0.5)
    args = parser.parse_args()
    names = dict(pair.split("=") for pair in args.builtin)
    doodles, sets = read(args.doodles), [read(file) for file in args.files]
    for mixed in (False, True):
        for shots in (3, 1):
            rows = [shares(drawings, doodles, shots, mixed, names, args.strictness) for drawings in sets]
            print(
                f"{shots} taught{' + built-in' if mixed else '':11}",
                f"right {mean(row['right'] for row in rows):.1f}%  ",
                f"wrong at most {max(row['wrong'] for row in rows):.1f}%  ",
                f"doodles at most {max(row['doodles'] for row in rows):.1f}%  ",
                f"untaught {mean(row['untaught'] for row in rows):.1f}%",
            )


if __name__ == "__main__":
    main()
