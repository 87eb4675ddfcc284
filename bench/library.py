"""A large library: importing it, starting with it, and teaching it one more example. The daemon has one core.

    python bench/library.py [FILE...] [--examples 5000]

The examples are the first of the labelled files, or generated ones. The import is the whole `ink2mqtt symbols import`
command against a running daemon. A start lasts from launching the process, after kill -9, until it has recognised a
taught symbol drawn over MQTT. A teach is a request's round trip, which includes the write to disk.
"""

import argparse
import asyncio
import random
import statistics
import subprocess
import time
from dataclasses import replace
from itertools import islice

from rig import INK2MQTT, rig

from ink2mqtt.formats import read_drawings, write_drawings
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools.client import open_library
from ink2mqtt.tools.load.scripts import generated
from support.client import listen
from support.ink import NEW_SYMBOL

TEACHES = 50
SYMBOLS = 500


def labelled_ink(files, count):
    if files:
        drawings = list(islice((each for each in read_drawings(*files) if each.label), count))
        if len(drawings) < count:
            raise SystemExit(f"that takes {count:,} labelled drawings, and the files have {len(drawings):,}")
        return drawings
    ink = islice(generated(random.Random(0)), count)
    return [replace(drawing, label=f"symbol {n % SYMBOLS}") for n, drawing in enumerate(ink)]


async def measure(files, count):
    drawings = labelled_ink(files, count + TEACHES)
    async with rig() as setup:
        file = setup.broker.folder / "examples.jsonl"
        write_drawings(file, drawings[:count])
        settings = Settings(broker={"url": setup.broker.url})

        began = time.perf_counter()
        command = [*INK2MQTT, "symbols", "import", file, "--broker", setup.broker.url]
        await asyncio.to_thread(subprocess.run, command, check=True)
        print(f"import  {time.perf_counter() - began:.2f} s")

        async with open_library(settings) as library:
            await library.request("teach", {"label": "a house", "strokes": NEW_SYMBOL})
        setup.daemon.kill()
        async with listen(setup.broker.settings, "ink/desk/symbol") as client:
            began = time.perf_counter()
            setup.daemon.start()
            await setup.daemon.online()
            await client.draw("desk", NEW_SYMBOL)
            assert (await client.next("ink/desk/symbol"))["label"] == "a house"
            print(f"start   {time.perf_counter() - began:.2f} s, {setup.resident_mb:.0f} MB resident")

        times = []
        async with open_library(settings) as library:
            for drawing in drawings[count:]:
                began = time.perf_counter()
                answer = await library.request("teach", {"label": drawing.label, "strokes": drawing.strokes})
                times += [(time.perf_counter() - began) * 1000] * answer["added"]
        print(f"teach   median {statistics.median(times):.1f} ms, worst of {len(times)} {max(times):.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--examples", type=int, default=5000)
    arguments = parser.parse_args()
    asyncio.run(measure(arguments.files, arguments.examples))
