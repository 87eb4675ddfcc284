"""What three of the history's suggested lessons do for the writers whom a library serves worst.

python bench/lessons.py FILE ...

Other writers teach three examples of each symbol. A writer draws half of their ink, and after a rejection draws that
symbol again. The first three suggestions are learnt, and the other half is scored before and after.
"""

import argparse
import statistics
from collections import defaultdict
from random import Random

from labelled import read, split, teach

from ink2mqtt.history.retries import TRIES, alike
from inkmatch import Recognizer

LESSONS, LIBRARIES, WORST_SHARE = 3, 4, 0.2


def shares(recognizer, drawings):
    """Right, and wrong."""
    labels = [(recognizer.recognize(each.strokes).label, each.label) for each in drawings]
    return (
        statistics.mean(given == meant for given, meant in labels),
        statistics.mean(given not in (None, meant) for given, meant in labels),
    )


def learn(recognizer, drawings):
    """Returns the handles of the examples."""
    handles = []
    for drawing in drawings:
        if len(handles) < LESSONS and recognizer.recognize(drawing.strokes).label is None:
            retries = [each.strokes for each in drawings if each.label == drawing.label and each is not drawing][:TRIES]
            fired = next(((label, each) for each in retries if (label := recognizer.recognize(each).label)), None)
            if fired and alike(drawing.strokes, fired[1]):
                handles.append(recognizer.add(fired[0], drawing.strokes))
    return handles


def main(file):
    drawings, rows = read(file), []
    for seed in range(LIBRARIES):
        examples, others = split(drawings, 3, Random(seed), len(drawings))
        recognizer, writers = teach(Recognizer(), examples), defaultdict(list)
        for drawing in others:
            writers[drawing.writer].append(drawing)
        # They are ranked by the first half, so that chance doesn't pass for a gain on the second.
        ranked = sorted(writers.values(), key=lambda own: shares(recognizer, own[::2]))
        for own in ranked[: max(1, round(WORST_SHARE * len(ranked)))]:
            before, handles = shares(recognizer, own[1::2]), learn(recognizer, own[::2])
            rows.append((*before, *shares(recognizer, own[1::2]), len(handles)))
            for handle in handles:
                recognizer.remove(handle)
    right, wrong, right_after, wrong_after, lessons = map(statistics.mean, zip(*rows, strict=True))
    print(
        f"{file}: the worst fifth of writers, with {lessons:.1f} lessons each: "
        f"right {right:.1%} to {right_after:.1%}, wrong {wrong:.1%} to {wrong_after:.1%}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    for name in parser.parse_args().files:
        main(name)
