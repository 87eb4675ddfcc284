"""What a pen-up costs in a sketch, in CPU time, early on a page and thousands of strokes later.

python bench/sketch.py
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from inkmatch import InkStream, Recognizer, StreamParams
from support.sketches import Board, circuit, family_tree, flowchart, state_machine, taught_parts

SPAN = 200


def pen_ups(recognizer, diagrams, count):
    board, number = Board(), 0
    while len(board.strokes) < count:
        board.origin = complex(number % 8 * 750, number // 8 * 550)
        diagrams[number % len(diagrams)](board)
        number += 1
    stream = InkStream(recognizer, StreamParams(mode="sketch"))
    for stroke in board.strokes[:count]:
        stream.down(stroke, stroke[0][2])
        start = time.process_time()
        stream.up([], stroke[-1][2])
        yield 1000 * (time.process_time() - start)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--strokes", type=int, default=2000)
args = parser.parse_args()
for name, recognizer, diagrams in (
    ("shapes", Recognizer.starter(packs=["shapes"]), [flowchart, state_machine, family_tree]),
    ("taught", taught_parts(), [circuit]),
):
    costs = list(pen_ups(recognizer, diagrams, args.strokes + SPAN))
    for first in (20, args.strokes):
        some = sorted(costs[first - 1 : first - 1 + SPAN])
        print(
            f"{name}: {SPAN} pen-ups from stroke {first:5}: median {statistics.median(some):.1f} ms, "
            f"95th percentile {some[SPAN * 95 // 100]:.1f}, most {some[-1]:.1f}"
        )
