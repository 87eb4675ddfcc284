"""What the words pack costs: time for a word and for a line of ten, memory, and how long a request holds the loop.

python bench/words.py WORDS
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import asyncio
import gc
import statistics
import tempfile
import time

import psutil
from labelled import read as read_ink

from ink2mqtt.app import GC_THRESHOLDS
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools.client import open_library
from inkmatch import Recognizer, read


def side_by_side(words, per_line):
    strokes, edge = [], 0
    for number, word in enumerate(words):
        xs, ys = ([point[axis] for stroke in word for point in stroke] for axis in (0, 1))
        scale, edge = 100 / (max(ys) - min(ys)), edge * bool(number % per_line)
        top = number // per_line * 160
        strokes += [[[edge + (x - min(xs)) * scale, top + (y - min(ys)) * scale] for x, y, *_ in each] for each in word]
        edge += (max(xs) - min(xs)) * scale + 120
    return strokes


def cost(recognizer, drawings):
    spent = []
    for strokes in drawings:
        began = time.process_time()
        read(recognizer, strokes)
        spent.append(1000 * (time.process_time() - began))
    return f"mean {statistics.mean(spent):.0f} ms, 95% within {statistics.quantiles(spent, n=20)[-1]:.0f}"


async def longest_hold(packs, strokes, requests):
    with tempfile.TemporaryDirectory() as folder:
        async with open_library(Settings(state_dir=folder, symbols={"packs": packs}), direct=True) as library:
            await library.request("recognize", {"strokes": strokes[:3]})
            gc.freeze()  # as the daemon does
            gc.set_threshold(*GC_THRESHOLDS)
            asked = asyncio.gather(*(library.request("recognize", {"strokes": strokes}) for _ in range(requests)))
            longest = 0
            while not asked.done():
                began = time.perf_counter()
                await asyncio.sleep(0.001)
                longest = max(longest, time.perf_counter() - began)
            await asked
    return 1000 * longest


def main(file):
    words = [each.strokes for each in read_ink(file) if " " not in each.label][::4]
    read(Recognizer.starter(), words[0])
    before, began = psutil.Process().memory_info().rss, time.perf_counter()
    recognizer = Recognizer.starter(packs=["gestures", "words"])
    print(f"loaded in {time.perf_counter() - began:.1f} s")
    print("a word:", cost(recognizer, words))
    print("a line of ten:", cost(recognizer, [side_by_side(words[n : n + 10], 10) for n in range(0, 200, 10)]))
    print(f"memory: {(psutil.Process().memory_info().rss - before) / 1e6:.0f} MB")
    page = side_by_side(words[:60], 6)[:200]
    for packs in ["gestures"], ["gestures", "digits", "letters"], ["gestures", "words"]:
        held = asyncio.run(longest_hold(packs, page, 10))
        print(f"ten requests for a page of {len(page)} strokes, with {packs[-1]}: the loop is held for {held:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file")
    main(parser.parse_args().file)
