"""What a pen-up costs while text is written, with all packs on, by the character's place in the text.

python bench/text.py
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import statistics
import time
from collections import defaultdict
from random import Random

from inkmatch import PACKS, InkStream, Recognizer, StreamParams, Text

PLACES = 1, 2, 3, 5, 10, 20, 60


def write(stream, forms, rng, costs):
    """One text, in forms picked at random. Returns whether it was read."""
    left, now, labels = 0, 0, rng.choices(list(forms), k=max(PLACES))
    for place, label in enumerate(labels, 1):
        form = rng.choice(forms[label])
        xs = [x for stroke in form for x, _ in stroke]
        for stroke in form:
            now += 300
            points = [[x - min(xs) + left, y, now + 10 * i] for i, (x, y) in enumerate(stroke)]
            stream.down(points, now)
            now = points[-1][2]
            began = time.process_time()
            stream.up([], now)
            costs[place].append(1000 * (time.process_time() - began))
        left += max(xs) - min(xs) + rng.uniform(15, 35)
    return any(isinstance(event, Text) and len(event.characters) == len(labels) for event in stream.commit(now))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--texts", type=int, default=30)
    parser.add_argument("--previews", action="store_true", help="make a preview at each pen-up, as for a pad")
    args = parser.parse_args()
    recognizer, rng = Recognizer.starter(packs=[name for name in PACKS if name != "words"]), Random(0)
    params = StreamParams(size=(8000, 480), preview_ms=1000 if args.previews else None)
    for form in PACKS["gestures"].forms["star"]:  # the first use of a library prepares it
        stream = InkStream(recognizer, params)
        stream.down(form[0], 0)
        stream.up([], 0)
    for pack in "digits", "letters":
        forms = {label: each for label, each in PACKS[pack].forms.items() if label.isalnum()}
        write(InkStream(recognizer, params), forms, rng, defaultdict(list))
        costs = defaultdict(list)
        divided = sum(write(InkStream(recognizer, params), forms, rng, costs) for _ in range(args.texts))
        print(f"{pack}: {divided} of {args.texts} texts came out with all their characters; CPU ms for each pen-up")
        for place in PLACES:
            median, slow = statistics.median(costs[place]), statistics.quantiles(costs[place], n=20)[-1]
            print(f"  character {place:2}: median {median:.2f}, 95th percentile {slow:.2f}")


if __name__ == "__main__":
    main()
