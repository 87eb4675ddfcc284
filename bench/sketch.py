"""What a sketch costs: a pen-up and an erasure in CPU time, opening and exporting a page, and idle pages in memory.

python bench/sketch.py
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import asyncio
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import psutil
from rig import rig

from ink2mqtt.pages.keeper import IDLE_S
from inkmatch import InkStream, Recognizer, StreamParams
from support.client import listen
from support.pad import Site, chromium
from support.sketches import Board, circuit, family_tree, flowchart, state_machine, taught_parts

SPAN, SIZE = 200, (1920, 1080)
SHAPES = [flowchart, state_machine, family_tree]


def page_of(diagrams, count):
    board, number = Board(), 0
    while len(board.strokes) < count:
        board.origin = complex(number % 8 * 750, number // 8 * 550)
        diagrams[number % len(diagrams)](board)
        number += 1
    return board.strokes[:count]


def cost(work, *args):
    start = time.process_time()
    work(*args)
    return 1000 * (time.process_time() - start)


def report(what, costs):
    slow = statistics.quantiles(costs, n=20)[-1]
    print(f"{what}: median {statistics.median(costs):.1f} ms, 95th percentile {slow:.1f}, most {max(costs):.1f}")


def engine(strokes):
    for name, recognizer, diagrams in (
        ("shapes", Recognizer.starter(packs=["shapes"]), SHAPES),
        ("taught", taught_parts(), [circuit]),
    ):
        for count in (SPAN, strokes):
            stream, pen_ups, erasures = InkStream(recognizer, StreamParams(mode="sketch", size=SIZE)), [], []
            for stroke in (page := page_of(diagrams, count)):
                stream.down(stroke, stroke[0][2])
                pen_ups.append(cost(stream.up, [], now := stroke[-1][2]))
            for x, y, _ in (stroke[0] for stroke in page[:: -count // 50]):
                erasures.append(cost(stream.erase, [[x - 20, y - 20], [x + 20, y + 20]], now))
            report(f"{name}, the last {SPAN} pen-ups of {count}", pen_ups[-SPAN:])
            report(f"{name}, erasures among {count}", erasures)


async def count_on(client, tablet):
    return sum(page["strokes"] for page in (await client.request("pages", tablet=tablet))["data"]["pages"])


async def draw(client, tablet, strokes):
    await client.request("configure_tablet", tablet=tablet, mode="sketch")
    for start in range(0, len(strokes), 20):
        for stroke in strokes[start : start + 20]:
            client.send(f"ink/{tablet}/pen", {"type": "stroke", "points": stroke, "size": SIZE})
        while await count_on(client, tablet) < len(strokes[: start + 20]):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def daemon(strokes, idle):
    async with rig("[pad]\nport = 0") as site, listen(site.broker.settings, "ink/bridge/response/+") as client:
        await draw(client, "board", page_of(SHAPES, strokes))
        await site.daemon.stop()
        site.daemon.start()
        await site.daemon.online()
        async with chromium() as browser:
            page, start = await browser.new_page(bypass_csp=True), time.perf_counter()
            await page.goto(Site(site.daemon.state_dir).link("board"))
            loaded = time.perf_counter() - start
            await page.evaluate("import('./static/store/sketch.js').then((module) => { window.board = module.board })")
            await page.wait_for_function(f"() => board.page.strokes.size >= {strokes}")
            print(f"{strokes} strokes open on the pad, from the disk, in {time.perf_counter() - start:.2f} s,")
            print(f"of which a new browser took {loaded:.2f} s to load the pad itself")
        for name in ("mermaid", "excalidraw", "drawio", "svg", "png"):
            start = time.perf_counter()
            await client.request("page", tablet="board", format=name)
            print(f"exported as {name} in {time.perf_counter() - start:.2f} s")
        if idle:
            memory = psutil.Process(site.daemon.process.pid).memory_info
            before = memory().rss
            for number in range(idle):
                await draw(client, f"board{number}", page_of(SHAPES, SPAN))
            await asyncio.sleep(1.15 * IDLE_S)
            print(f"{idle} idle pages of {SPAN} strokes add {(memory().rss - before) / 1e6:.0f} MB")


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--strokes", type=int, default=2000)
parser.add_argument("--idle", type=int, default=0, help="also leave this many pages idle, which takes some minutes")
args = parser.parse_args()
engine(args.strokes)
asyncio.run(daemon(args.strokes, args.idle))
