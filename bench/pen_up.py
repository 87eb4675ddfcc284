"""What a pen-up costs on a panel, up to its result: CPU ms for each stroke of real ink.

python bench/pen_up.py SYMBOLS DOODLES [--against CHECKOUT]

Both files are timed sets, such as mmg and timed_doodles. With --against, another checkout's engine takes turns.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import gc
import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random

from labelled import placed, read, split, teach

from inkmatch import InkStream, Recognizer, StreamParams

PANEL = 800, 480
DRAWINGS, TURNS = 240, 3


def costs(recognizer, drawings, gap_ms, step):
    """Of each stroke, on one stream. Every fifth drawing is followed by a rest."""
    stream, now, spent = InkStream(recognizer, StreamParams(size=PANEL)), 0, []
    for number, strokes in enumerate(drawings):
        shift = now + (gap_ms if number % 5 else 6000) - strokes[0][0][2]
        for stroke in placed(strokes, 130 if step else 240, 50 + number % 5 * step):
            points = [[x, y, t + shift] for x, y, t in stroke]
            began = time.process_time()
            stream.tick(now := max(now, points[0][2]))
            waited = time.process_time() - began
            stream.down(points[:1], now)
            for first in range(1, len(points), 2):
                stream.move(points[first : first + 2], now := max(now, points[first][2]))
            began = time.process_time()
            stream.up([], now)
            spent.append(1000 * (time.process_time() - began + waited))
    return spent


def measure(symbols, doodles):
    rng = Random(0)
    examples, queries = split(read(symbols), 3, rng, DRAWINGS)
    queries, doodles = [each.strokes for each in queries], [each.strokes for each in read(doodles)[:DRAWINGS]]
    built_in, taught = Recognizer.starter(), teach(Recognizer(), examples)
    gestures = [each.strokes for each in read(symbols)[::3] if built_in.recognize(each.strokes).label]
    gestures = rng.sample(gestures, min(DRAWINGS, len(gestures)))
    cases = {
        "built-in, one at a time": (built_in, gestures, 6000, 0),
        "built-in, 0.8 s apart": (built_in, gestures, 800, 0),
        "built-in, doodles": (built_in, doodles, 6000, 0),
        "taught, one at a time": (taught, queries, 6000, 0),
        "taught, 0.8 s apart": (taught, queries, 800, 0),
        "taught, in rows": (taught, queries, 300, 145),
        "taught, doodles": (taught, doodles, 6000, 0),
    }
    gc.freeze()
    for recognizer in built_in, taught:
        costs(recognizer, queries[:30], 6000, 0)
    spent = {name: costs(*case) for name, case in cases.items()}
    return {name: (statistics.mean(each), statistics.quantiles(each, n=20)[-1]) for name, each in spent.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("symbols", type=Path)
    parser.add_argument("doodles", type=Path)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--json", action="store_true", help="measure once, and print the figures as JSON")
    args = parser.parse_args()
    if args.json:
        print(json.dumps(measure(args.symbols, args.doodles)))
        return
    checkouts = {"this": Path(__file__).parents[1]} | ({"other": args.against} if args.against else {})
    figures = defaultdict(lambda: defaultdict(list))
    for _ in range(TURNS):
        for name, checkout in checkouts.items():
            command = [sys.executable, __file__, args.symbols, args.doodles, "--json"]
            output = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout / "engine")})
            for case, figure in json.loads(output).items():
                figures[case][name].append(figure)
    for case, sides in figures.items():
        shown = ("{}: mean {:.2f}, 95% within {:.2f}".format(name, *min(turns)) for name, turns in sides.items())
        print(f"{case:26}", "   ".join(shown))


if __name__ == "__main__":
    main()
