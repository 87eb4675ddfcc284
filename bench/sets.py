"""Many sets over a large library: the daemon's memory, and the longest that anything holds up the pens.

    python bench/sets.py [FILE...] [--examples 5000] [--sets 1000] [--members 20] [--rotation any]

The daemon runs in this process. Each of as many tablets as there are sets draws one symbol, first with no set and then
with its own. A stall is the processor time of one turn of the event loop, so other work on the machine doesn't count.
"""

import argparse
import asyncio
import contextlib
import gc
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import psutil
from library import labelled_ink
from rig import INK2MQTT, listen, until

from ink2mqtt.app import GC_THRESHOLDS, running
from ink2mqtt.formats import Drawing, write_drawings
from ink2mqtt.settings.model import Settings
from support.brokers import Mosquitto


@contextlib.asynccontextmanager
async def watched(what):
    longest = 0

    async def beat():
        nonlocal longest
        while True:
            before = time.thread_time()
            await asyncio.sleep(0)
            longest = max(longest, time.thread_time() - before)

    beating, began = asyncio.create_task(beat()), time.thread_time()
    await asyncio.sleep(0)
    yield
    await asyncio.sleep(0)
    beating.cancel()
    resident, spent = psutil.Process().memory_info().rss / 1e6, time.thread_time() - began
    print(f"{what:28}longest stall {longest * 1000:5.1f} ms, {spent:6.2f} s in all, {resident:4.0f} MB", flush=True)


async def measure(arguments, folder, broker):
    drawings = labelled_ink(arguments.files, arguments.examples + 1)
    options = {"rotation": arguments.rotation}
    write_drawings(folder / "ink.jsonl", [Drawing(each.label, each.strokes, options=options) for each in drawings[1:]])
    labels, new, ink = sorted({each.label for each in drawings[1:]}), drawings[0], drawings[1].strokes
    del drawings
    command = [*INK2MQTT, "symbols", "import", folder / "ink.jsonl", "--state-dir", folder]
    await asyncio.to_thread(subprocess.run, command, check=True)
    chance, tablets = random.Random(0), [f"t{n}" for n in range(arguments.sets)]
    sets = {name: chance.sample(labels, min(arguments.members, len(labels))) for name in tablets}
    settings = Settings(broker={"url": broker.url, "settle_s": 0}, state_dir=folder, pad={"enabled": False})
    async with running(settings) as core, listen(broker.settings, "nothing") as client:
        results = []
        core.events.on_result.connect(lambda result: results.append(result.tablet))
        await until(lambda: core.online, 300)
        gc.freeze()
        gc.set_threshold(*GC_THRESHOLDS)

        async def draw(names):
            for name in names:
                await client.draw(name, ink)
            await until(lambda: set(results) >= set(names))
            results.clear()

        async with watched("drawing, no sets"):
            await draw(tablets)
        async with watched("importing the sets"):
            await core.request("import", {"sets": sets, "tablets": dict(zip(tablets, tablets, strict=True))})
        async with watched("drawing, each in its set"):
            await draw(tablets)
        async with watched("teaching one more"):
            await core.request("teach", {"label": new.label, "strokes": new.strokes})
        async with watched("drawing after that"):
            await draw(["stranger", *tablets[:50]])
        async with watched("giving a tablet another set"):
            await core.request("assign", {"tablet": tablets[0], "set": tablets[-1]})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--examples", type=int, default=5000)
    parser.add_argument("--sets", type=int, default=1000)
    parser.add_argument("--members", type=int, default=20)
    parser.add_argument("--rotation", default="upright")
    with tempfile.TemporaryDirectory() as name, Mosquitto(Path(name, "broker")) as mosquitto:
        asyncio.run(measure(parser.parse_args(), Path(name), mosquitto))
