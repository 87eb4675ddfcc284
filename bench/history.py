"""What the history costs a daemon, and how soon a page of it comes through Mosquitto.

python bench/history.py cost FILE [--tablets 60]    two daemons on one core, with and without it, on the same traffic
python bench/history.py pages FILE                  from 1,000 results and from 100,000
"""

import argparse
import asyncio
import contextlib
import statistics
import time
import uuid
from random import Random

from labelled import placed, read
from rig import cpu_seconds, listen, rig

from ink2mqtt.history.record import Record
from ink2mqtt.history.store import DAY_S, FILE_NAME, Store
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.results import as_recognition
from ink2mqtt.system import clock
from inkmatch import Recognizer, as_strokes
from support.virtual import messages, numbered

DURATION_MS, REST_MS = 30_000, 2500


def traffic(drawings, tablets):
    """As our own publishers send it."""
    rng, timeline = Random(0), []
    for tablet in range(tablets):
        own, start = [], rng.uniform(0, REST_MS)
        while start < DURATION_MS:
            drawn = messages(placed(rng.choice(drawings).strokes, 240, 100), start, pulses=True)
            start = max(at for at, message in drawn if message["type"] == "up") + REST_MS
            own += [(at, message) for at, message in drawn if at < start]
        timeline += [(at, f"ink/t{tablet}/pen", wire.encode(each, "msgpack")) for at, each in numbered(own)]
    return sorted(timeline, key=lambda each: each[0])


async def cost(drawings, args):
    timeline, sides = traffic(drawings, args.tablets), {}
    async with contextlib.AsyncExitStack() as stack:
        for enabled in ("false", "true"):
            setup = await stack.enter_async_context(rig(f"[history]\nenabled = {enabled}"))
            client = await stack.enter_async_context(listen(setup.broker.settings, "ink/+/symbol", "ink/+/rejected"))
            sides[enabled] = setup, client, cpu_seconds(setup.process.pid)
        began, clients = clock.now_ms(), [client for _, client, _ in sides.values()]
        for at, topic, payload in timeline:
            if (ahead := began + at - clock.now_ms()) > 1:
                await asyncio.sleep(ahead / 1000)
                clients.reverse()  # neither is always first
            for client in clients:
                client.send(topic, payload)
        await asyncio.sleep(4)
        for enabled, (setup, client, before) in sides.items():
            late = [result["late_ms"] for topic in client.payloads for result in client.seen(topic)]
            print(
                f"enabled = {enabled:5}  {cpu_seconds(setup.process.pid) - before:.2f} s of CPU; {len(late)} results, "
                f"late by a median {statistics.median(late):.1f} ms, 99% {statistics.quantiles(late, n=100)[-1]:.1f}"
            )


def fill(folder, drawings, count):
    """Two weeks of 20 tablets, and one old result of a rare tablet."""
    rng, recognizer, now = Random(0), Recognizer.starter(), time.time()
    pool = [(as_recognition(recognizer.recognize(each.strokes)), as_strokes(each.strokes)) for each in drawings[::7]]
    with contextlib.closing(Store(folder, 14, 1e9)) as store:
        for number in range(count):
            (result, ink), tablet = rng.choice(pool), f"t{rng.randrange(20)}" if number else "rare"
            stamps = {"id": uuid.uuid4().hex, "tablet": tablet, "time": now - 13.9 * DAY_S * (1 - number / count)}
            store.add([Record.of({**result, **stamps}, ink, True)])
        store.commit()


async def pages(drawings, _):
    week_ago = time.time() - 7 * DAY_S
    for count in (1000, 100_000):
        async with rig("[history]\nmax_mb = 1000") as setup, listen(setup.broker.settings) as client:
            await setup.daemon.stop()
            fill(setup.daemon.state_dir, drawings, count)
            setup.daemon.start()
            await setup.daemon.online()
            print(f"{count:,} results, {(setup.daemon.state_dir / FILE_NAME).stat().st_size / 1e6:.0f} MB")
            for op, query in [
                ("history", {}),
                ("history", {"before": count // 2}),
                ("history", {"until": week_ago}),
                ("history", {"tablet": "rare"}),
                ("history", {"label": "asterisk", "near_misses": True}),
                ("history", {"tablet": "rare", "label": "cross"}),
                ("history_counts", {"label": "cross"}),
                ("history_counts", {"tablet": "t1"}),
                ("history_counts", {}),
            ]:
                spent = []
                for _ in range(7):
                    client.payloads.clear()
                    began = clock.now_ms()
                    assert (await client.request(op, **query))["status"] == "ok"
                    spent.append(clock.now_ms() - began)
                print(f"  {op} {list(query)}: first {spent[0]:.0f} ms, median {statistics.median(spent):.0f}")


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (cost, pages)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("file", help="a timed set")
    parser.add_argument("--tablets", type=int, default=60)
    arguments = parser.parse_args()
    asyncio.run(tasks[arguments.task](read(arguments.file), arguments))
