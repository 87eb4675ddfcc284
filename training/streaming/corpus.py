"""Real ink from a folder of labelled sets, in two halves with different writers."""

import gzip
import json
import math
import zlib
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from inkmatch.limits import LONGEST_PAUSE_MS


def read(file: Path):
    with gzip.open(file, "rt") as lines:
        return [json.loads(line) for line in lines]


def half(drawings, held_out: bool):
    """Every other writer. A set of one writer is divided by drawing."""
    writers = sorted({str(each["writer"]) for each in drawings}, key=lambda name: zlib.crc32(name.encode()))
    if len(writers) == 1:
        return drawings[held_out::2]
    chosen = set(writers[held_out::2])
    return [each for each in drawings if str(each["writer"]) in chosen]


def write_held_out(corpus: Path, folder: Path):
    folder.mkdir(parents=True, exist_ok=True)
    for file in corpus.glob("*.jsonl.gz"):
        with gzip.open(folder / file.name, "wt") as lines:
            lines.writelines(json.dumps(each) + "\n" for each in half(read(file), held_out=True))


def pauses(strokes):
    return [after[0][2] - before[-1][2] for before, after in pairwise(strokes)]


def load(corpus: Path, name: str, held_out: bool, rng: Random):
    """Timed drawings with no break in them. An untimed set gets a pace for each writer."""
    drawings = half(read(corpus / f"{name}.jsonl.gz"), held_out)
    paces = defaultdict(lambda: rng.lognormvariate(math.log(380), 0.35))
    for each in drawings:
        if len(each["strokes"][0][0]) < 3:
            each["strokes"] = _timed(each["strokes"], paces[each["writer"]], name == "doodles", rng)
    return [each for each in drawings if all(0 <= pause <= LONGEST_PAUSE_MS for pause in pauses(each["strokes"]))]


def _timed(strokes, pace, doodle, rng: Random):
    """As in the timed sets, a doodle is drawn more slowly than a symbol, and its pauses vary more."""
    ms_per_side, spread = (600, 0.65) if doodle else (300, 0.4)
    places = [np.array([complex(*point) for point in stroke]) for stroke in strokes]
    everywhere = np.concatenate(places)
    ms_per_unit = rng.lognormvariate(math.log(ms_per_side), 0.45) / (
        max(np.ptp(everywhere.real), np.ptp(everywhere.imag)) or 1
    )
    result, clock = [], 0
    for stroke in places:
        times = clock + np.abs(np.diff(stroke, prepend=stroke[0])).cumsum() * ms_per_unit
        result.append(np.stack([stroke.real, stroke.imag, times], 1).tolist())
        clock = times[-1] + rng.lognormvariate(math.log(pace), spread)
    return result
