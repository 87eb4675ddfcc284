"""Real gestures, one soon after another in the same place, through Mosquitto and through the pad in Chromium.

python bench/runs.py FILE --builtin LABEL=BUILTIN ... [--picture FILE.png]

The file is a timed set, such as dollar1. Only drawings that are right by themselves are used, at their own pace.
"""

import argparse
import asyncio
from collections import defaultdict
from pathlib import Path
from random import Random

from labelled import placed, read
from rig import Hand, Site, chromium, listen, rig, wait_online

from ink2mqtt.publisher import PenPublisher
from ink2mqtt.system import clock
from inkmatch import Recognizer

PANEL = 800, 480
GESTURES, GAP_MS, REST_S = 8, (600, 1200), 2.5


def run_of(pool, rng):
    """Returns the labels, and the strokes on one clock."""
    labels, strokes = rng.choices(sorted(pool), k=GESTURES), []
    for label in labels:
        ink = placed(rng.choice(pool[label]), rng.uniform(170, 260), rng.uniform(200, 400))
        shift = (strokes[-1][-1][2] + rng.uniform(*GAP_MS) if strokes else 0) - ink[0][0][2]
        strokes += [[[x, y, t + shift] for x, y, t in stroke] for stroke in ink]
    return labels, strokes


async def play(strokes, send):
    """`send` takes down, move or up, and a point."""
    began = clock.now_ms()
    for stroke in strokes:
        for kind, point in [("down", stroke[0]), *(("move", point) for point in stroke[1:]), ("up", stroke[-1])]:
            await asyncio.sleep((began + point[2] - clock.now_ms()) / 1000)
            await send(kind, [*point[:2], began + point[2]])


async def by_publisher(setup, tablet, strokes):
    async with PenPublisher(setup.broker.settings, tablet) as pen:

        async def send(kind, point):
            {"down": lambda: pen.down([point], PANEL), "move": lambda: pen.move([point]), "up": pen.up}[kind]()

        await play(strokes, send)
        await asyncio.sleep(REST_S)


async def by_pad(browser, site, tablet, strokes, picture):
    page = await browser.new_page(viewport={"width": PANEL[0], "height": PANEL[1]})
    await page.goto(site.link(tablet))
    await wait_online(page)
    hand, sent = await Hand.on(page), []

    async def send(kind, point):
        sent.append(asyncio.create_task(hand.pen(kind, point)))  # the browser answers only once a frame

    await play(strokes, send)
    await asyncio.gather(*sent)
    if picture:
        await asyncio.sleep(0.3)
        await page.screenshot(path=picture)
    await asyncio.sleep(REST_S)
    await page.close()


def report(name, client, runs):
    right = wrong = 0
    for number, (labels, _) in enumerate(runs):
        left = list(labels)
        for result in client.seen(f"ink/{name}{number}/symbol"):
            if result["label"] in left:
                right, left = right + 1, left[left.index(result["label"]) + 1 :]
            else:
                wrong += 1
    print(f"{name:10} {right} of {GESTURES * len(runs)} gestures right and in order, {wrong} wrong")


async def main(args):
    names, recognizer, pool, rng = (
        dict(each.split("=") for each in args.builtin),
        Recognizer.starter(),
        defaultdict(list),
        Random(0),
    )
    for drawing in read(args.file):
        if drawing.label in names and recognizer.recognize(drawing.strokes).label == names[drawing.label]:
            pool[names[drawing.label]].append(drawing.strokes)
    # A class that is seldom right by itself is another symbol than the built-in one.
    pool = {label: each for label, each in pool.items() if len(each) >= 20}
    runs = [run_of(pool, rng) for _ in range(args.runs)]
    async with rig("[pad]\nport = 0") as setup, listen(setup.broker.settings, "ink/+/symbol") as client:
        await asyncio.gather(*(by_publisher(setup, f"publisher{n}", strokes) for n, (_, strokes) in enumerate(runs)))
        report("publisher", client, runs)
        async with chromium() as browser:
            for number, (_, strokes) in enumerate(runs):
                await by_pad(
                    browser, Site(setup.daemon.state_dir), f"pad{number}", strokes, not number and args.picture
                )
        report("pad", client, runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--builtin", nargs="+", required=True, metavar="LABEL=BUILTIN", help="the file's names for them"
    )
    parser.add_argument("--runs", type=int, default=6)
    parser.add_argument("--picture", type=Path, help="the pad, just after the first run's last stroke")
    asyncio.run(main(parser.parse_args()))
