"""Labelled ink for the recogniser's benchmarks, with examples and queries from different writers."""

import random
from collections import defaultdict

from ink2mqtt.formats import read_drawings


def read(file):
    return [drawing for drawing in read_drawings(file) if drawing.strokes]


def split(drawings, shots, rng: random.Random, queries=250):
    """Returns {label: examples} from half of the writers, and queries from the others."""
    writers = sorted({drawing.writer for drawing in drawings})
    teachers = set(rng.sample(writers, len(writers) // 2))
    taught = defaultdict(list)
    for drawing in drawings:
        if drawing.writer in teachers:
            taught[drawing.label].append(drawing.strokes)
    examples = {label: rng.sample(each, shots) for label, each in sorted(taught.items()) if len(each) >= shots}
    others = [drawing for drawing in drawings if drawing.writer not in teachers and drawing.label in examples]
    return examples, rng.sample(others, min(queries, len(others)))


def teach(recognizer, examples, **options):
    for label, each in examples.items():
        for strokes in each:
            recognizer.add(label, strokes, **options)
    return recognizer


def placed(strokes, side, left):
    """Timed strokes at this size, this far from the left of a panel."""
    xs, ys = ([point[axis] for stroke in strokes for point in stroke] for axis in (0, 1))
    scale = side / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    return [
        [[left + (x - min(xs)) * scale, 100 + (y - min(ys)) * scale, t] for x, y, t, *_ in each] for each in strokes
    ]
