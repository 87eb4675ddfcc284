"""Real drawings over a bad network: counts the wrong, late and doubled triggers of each of our publishers.

    python bench/network.py FILE... [--drawings 120] [--lanes 12] [--only polled publisher replay bridge pad]

Each lane is one tablet, behind a proxy of its own that adds up to 60 ms of jitter each way and, for MQTT, loses one
message in a hundred. Every other drawing also meets a fault, at a random moment of its ink or its wait: a stall of 0.3
to 20 s, a silent drop, or a reset. A trigger is wrong if the drawing doesn't give it on a perfect link.

`polled` is simple firmware, on a virtual clock: one point a message at 20 Hz, 5% of them lost, with and without seq.
"""

import argparse
import asyncio
import contextlib
import logging
import math
import random
import tempfile
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from labelled import read
from rig import listen, rig

from ink2mqtt.errors import UserError
from ink2mqtt.formats import Drawing, evemu
from ink2mqtt.formats.decoder import InputEvent
from ink2mqtt.integrations.pad.address import link
from ink2mqtt.library.live import Library
from ink2mqtt.protocol.frames import pace
from ink2mqtt.publisher import PenPublisher
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools.bridge import loop as bridge
from ink2mqtt.tools.replay import Player
from support import recordings
from support.badlink import BadLink
from support.pad import Hand, Site, chromium, wait_online
from support.virtual import VirtualTablet, messages, numbered

SIZE = (800, 600)
JITTER_S, LOSS = 0.06, 0.01
STALLS_S = (0.3, 0.8, 1.5, 2.5, 4, 8, 20)
# From one drawing's end to the next one's start: longer than a clean gesture hastens the next, so each stands alone.
GAP_S = 5.5
RECONNECT_S = 3
# After the pen-up: the longest wait, and the two seconds after which ink is stale.
LATE_S = 4
POLL_MS, POLLED_LOSS, POLLED_ROUNDS = 50, 0.05, 20


def placed(strokes, chance):
    """About 250 units across, each somewhere else, so that a result's box tells which drawing it is of."""
    strokes = [np.array(stroke, float) for stroke in strokes]
    every = np.concatenate(strokes)
    corner, scale = every[:, :2].min(0), 250 / np.ptp(every[:, :2], axis=0).max()
    shift = [chance.uniform(20, 400), chance.uniform(20, 120)]
    return [[[*((p[:2] - corner) * scale + shift).round().tolist(), p[2] - every[0, 2]] for p in s] for s in strokes]


def choose(files, count, library, chance):
    """Drawings that fire one built-in symbol on a perfect link; half of them of several strokes, if there are such."""
    drawings = [each for file in files for each in read(file) if len(each.strokes[0][0]) > 2]
    chance.shuffle(drawings)
    chosen = {False: [], True: []}
    for drawing in drawings:
        if len(kind := chosen[len(drawing.strokes) > 1]) < count:
            strokes = placed(drawing.strokes, chance)
            tablet = VirtualTablet(library)
            if len(labels := tablet.play(messages(strokes))) == 1 and not tablet.results[0][1].reason:
                kind.append(Drawing(labels[0], strokes, size=SIZE))
    mixed = (chosen[True][: count // 2] + chosen[False])[:count]
    return chance.sample(mixed, len(mixed))


def polled(drawings, library, chance):
    tallies = {"with seq": Counter(), "without": Counter(), "no loss": Counter()}
    for drawing in drawings * POLLED_ROUNDS:
        timeline = []
        for stroke in map(np.array, drawing.strokes):
            times = np.arange(stroke[0, 2], stroke[-1, 2] + 1, POLL_MS)
            points = [[*(float(np.interp(t, stroke[:, 2], stroke[:, n])) for n in (0, 1)), float(t)] for t in times]
            points[0] = stroke[0, :3].tolist()  # where the pen landed, though later points may share its time
            timeline += [(points[0][2], {"type": "down", "points": points[:1], "size": SIZE})]
            timeline += [(point[2], {"type": "move", "points": [point]}) for point in points[1:]]
            timeline += [(stroke[-1, 2] + 1, {"type": "up", "points": stroke[-1:].tolist()})]
        kept = [chance.random() >= POLLED_LOSS for _ in timeline]
        for name, sent in (("with seq", numbered(timeline, 1)), ("without", timeline), ("no loss", timeline)):
            tablet = VirtualTablet(library)
            tablet.play([(-60_000, {"type": "cancel", "seq": 0} if name == "with seq" else {"type": "cancel"})])
            tablet.play([each for each, keep in zip(sent, kept, strict=True) if keep or name == "no loss"])
            fired = [result.message["label"] for _, result in tablet.results if not result.reason]
            tallies[name]["right"] += fired == [drawing.label]
            tallies[name]["wrong"] += any(label != drawing.label for label in fired)
    for name, tally in tallies.items():
        right, wrong = (60 * tally[key] / len(drawings) / POLLED_ROUNDS for key in ("right", "wrong"))
        print(f"polled, {name}: of 60, {right:.1f} right and {wrong:.2f} with a wrong trigger", flush=True)


async def in_time(drawing):
    began = time.monotonic()
    for step in pace(drawing.strokes):
        await asyncio.sleep(began + step.at / 1000 - time.monotonic())
        yield step, began * 1000


@contextlib.asynccontextmanager
async def publisher(port, name, _):
    async def draw(drawing):
        async for step, began in in_time(drawing):
            points = [[x, y, began + t] for x, y, t in step.points]
            pen.down(points, SIZE) if step.kind == "down" else getattr(pen, step.kind)(points)

    async with PenPublisher(f"mqtt://127.0.0.1:{port}", name, patient=True) as pen:
        yield draw


@contextlib.asynccontextmanager
async def replay(port, name, _):
    """A run of its own for each drawing, since a replay stops at the first that it can't send."""

    class Watched(PenPublisher):
        lifted = None

        def up(self, points=()):
            self.lifted = time.time()
            super().up(points)

    async def draw(drawing):
        pen = Watched(f"mqtt://127.0.0.1:{port}", name)
        with contextlib.suppress(UserError):
            await Player(1, 0, False).play([drawing], lambda: pen, int)
        return pen.lifted

    yield draw


@contextlib.asynccontextmanager
async def bridged(port, name, _):
    """The bridge's own loop and decoder, with a pen tablet that is stood in for."""
    queue = asyncio.Queue()

    surface, _ = evemu.parse(recordings.recording(recordings.PEN), name)

    def frame(at, **values):
        changes = [(*recordings.CODES[key], round(value)) for key, value in values.items()]
        return [InputEvent(at, *change) for change in [*changes, (0, 0, 0)]]

    async def batches():
        while True:
            yield await queue.get()

    async def draw(drawing):
        async for step, began in in_time(drawing):
            events = [event for x, y, t in step.points for event in frame(began + t, pen=1, touch=1, x=x, y=y)]
            queue.put_nowait(events + (frame(began + step.at, touch=0) if step.kind == "up" else []))

    device = SimpleNamespace(surface=lambda: surface, batches=batches)
    async with PenPublisher(f"mqtt://127.0.0.1:{port}", name, patient=True) as pen:
        task = asyncio.create_task(bridge._forward(device, bridge.BridgeOptions(), pen))
        yield draw
        assert not task.done(), task.result()
        task.cancel()


@contextlib.asynccontextmanager
async def pad(port, name, shared):
    async def draw(drawing):
        sending = []
        async for step, _ in in_time(drawing):
            last = step.points[-1] if step.points else last  # noqa: F821
            sending.append(asyncio.create_task(hand.pen(step.kind, last)))
        await asyncio.gather(*sending)

    page = await shared.browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]})
    page.set_default_timeout(120_000)  # every lane loads its page at once
    await page.goto(link(f"http://127.0.0.1:{port}/", shared.site.tokens.issue(name), name))
    await wait_online(page)
    hand = await Hand.on(page)
    yield draw
    await page.close()


async def make_trouble(bad, drawing, chance):
    await asyncio.sleep(chance.uniform(-0.2, drawing.strokes[-1][-1][2] / 1000 + 1))
    kind, seconds = chance.choice(["stall", "stall", "stall", "drop", "reset"]), chance.choice(STALLS_S)
    if kind != "reset":
        bad.stall(seconds + (kind == "drop"))
        await asyncio.sleep(seconds)
    if kind != "stall":
        bad.reset()


async def lane(kind, name, drawings, shared):
    """Returns each drawing with whether it met a fault, and when its pen lifted."""
    chance, drawn = random.Random(f"{name} {shared.seed}"), []
    port, loss = (shared.site.address.port, 0) if kind is pad else (shared.broker.port, LOSS)
    async with BadLink(port, JITTER_S, loss, chance.random()) as bad, kind(bad.port, name, shared) as draw:
        for number, drawing in enumerate(drawings):
            faulty = number % 2 == 1
            trouble = asyncio.create_task(make_trouble(bad, drawing, chance) if faulty else asyncio.sleep(0))
            began = time.time()
            lifted = await draw(drawing) or time.time()
            drawn.append((drawing, faulty, began, lifted))
            await asyncio.gather(asyncio.sleep(GAP_S), trouble)
            await asyncio.sleep(RECONNECT_S if faulty else 0)
    return drawn


def judge(name, drawn, triggers, tally):
    """A result's time is on the daemon's wall clock, which is this machine's."""
    fired = Counter()
    for trigger in triggers:
        begun = [n for n, each in enumerate(drawn) if each[2] < trigger["time"]]
        corners = {n: np.concatenate(drawn[n][0].strokes)[:, :2].min(0) for n in begun}
        number = next((n for n in reversed(begun) if math.dist(corners[n], trigger["bbox"][:2]) < 3), begun[-1])
        drawing, faulty, _, lifted = drawn[number]
        fired[number] += 1
        delay = trigger["time"] - lifted
        faults = {"wrong": trigger["label"] != drawing.label, "doubled": fired[number] > 1, "late": delay > LATE_S}
        verdict = next((key for key, found in faults.items() if found), "faulty" if faulty else "calm")
        tally[verdict] += 1
        tally["slowest"] = max(tally["slowest"], delay)
        if verdict in faults:
            print(f"  {name} #{number}: {verdict}: {drawing.label} gave {trigger['label']} after {delay:.1f} s")


async def through_proxies(kind, drawings, lanes, seed):
    async with contextlib.AsyncExitStack() as stack:
        running = await stack.enter_async_context(rig("[pad]\nport = 0" if kind is pad else ""))
        client = await stack.enter_async_context(listen(running.broker.settings, "ink/+/symbol", "ink/+/rejected"))
        shared = SimpleNamespace(broker=running.broker, seed=seed)
        if kind is pad:
            shared.site, shared.browser = Site(running.daemon.state_dir), await stack.enter_async_context(chromium())
        names = [f"{kind.__name__}{n}" for n in range(lanes)]
        drawn = await asyncio.gather(*(lane(kind, name, drawings[n::lanes], shared) for n, name in enumerate(names)))
        tally = Counter()
        for name, each in zip(names, drawn, strict=True):
            judge(name, each, client.seen(f"ink/{name}/symbol"), tally)
    reasons = Counter(each["reason"] for name in names for each in client.seen(f"ink/{name}/rejected"))
    faulty = sum(each[1] for one in drawn for each in one)
    print(
        f"{kind.__name__}: {tally['wrong']} wrong, {tally['late']} late, {tally['doubled']} doubled; right: "
        f"{tally['calm']} of {len(drawings) - faulty} with no fault, {tally['faulty']} of {faulty} with one; "
        f"the slowest came {tally['slowest']:.1f} s after pen-up; rejected: {dict(reasons)}",
        flush=True,
    )


async def main():
    kinds = {"publisher": publisher, "replay": replay, "bridge": bridged, "pad": pad}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--drawings", type=int, default=120)
    parser.add_argument("--lanes", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=["polled", *kinds], default=["polled", *kinds])
    options = parser.parse_args()
    chance = random.Random(options.seed)
    logging.getLogger("ink2mqtt").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        library = Library(Settings(state_dir=folder), None)
        await library.load()
        drawings = choose(options.files, options.drawings, library, chance)
        if "polled" in options.only:
            polled(drawings, library, chance)
    for name in (name for name in kinds if name in options.only):
        await through_proxies(kinds[name], drawings, options.lanes, options.seed)


if __name__ == "__main__":
    asyncio.run(main())
