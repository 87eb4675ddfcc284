"""What the daemon costs and how much it holds, on one core, behind Mosquitto on loopback.

python bench/daemon.py load [FILE] [--tablets 300 1000]    `ink2mqtt bench`, with the daemon's CPU and memory
python bench/daemon.py cpu [FILE] [--tablets 300]          all of the daemon's CPU, beside a bare aiomqtt subscriber's
python bench/daemon.py idle                                with the pad, and with the embedded broker too
python bench/daemon.py soak                                a million messages, 10,000 tablets that come and go
python bench/daemon.py flood [FILE]                        100 tablets beside a flooding one and a huge drawing
python bench/daemon.py limits                              every limit passed at once, under a cap on memory
"""

import argparse
import asyncio
import contextlib
import json
import os
import subprocess
import sys
import time

import psutil
from rig import CORES, INK2MQTT, cpu_seconds, listen, rig, shape

from ink2mqtt.protocol import wire
from support.processes import free_port

BARE = """
import asyncio, sys, aiomqtt
async def main(port):
    async with aiomqtt.Client("127.0.0.1", port) as client:
        await client.subscribe("ink/+/pen")
        print(flush=True)
        async for message in client.messages: pass
asyncio.run(main(int(sys.argv[1])))
"""


def packet(tablet, **message):
    return f"ink/{tablet}/pen", wire.encode(message, "msgpack")


def send(client, packets):
    for topic, payload in packets:
        client.send(topic, payload)


@contextlib.asynccontextmanager
async def bare_subscriber(port):
    """Gives its process id. It shares the daemon's core, so that both meet the same machine."""
    command = [sys.executable, "-c", BARE, str(port)]
    bare = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE, start_new_session=True)
    try:
        os.sched_setaffinity(bare.pid, CORES[:1])
        await bare.stdout.readline()
        yield bare.pid
    finally:
        bare.kill()
        await bare.wait()


async def run_bench(setup, file, tablets, duration):
    options = ["--broker", setup.broker.url, "--tablets", str(tablets), "--duration", str(duration), "--json"]
    before = cpu_seconds(setup.process.pid)
    bench = await asyncio.create_subprocess_exec(
        *INK2MQTT, "bench", *[file] * bool(file), *options, stdout=subprocess.PIPE
    )
    report = json.loads((await bench.communicate())[0])
    results, used = report["results"], cpu_seconds(setup.process.pid) - before
    print(
        f"{tablets} tablets, {report['messages_per_second']:,} messages/s: "
        f"{results['same']:,} of {results['expected']:,} as offline, {report['on_time']:.2%} within 25 ms\n"
        f"  lateness in ms, there and back {report['late_ms']}, "
        f"in the daemon {report['late_in_daemon_ms']}, of the generator {report['generator']['lag_ms']}\n"
        f"  daemon: {used / report['seconds']:.0%} of a core, {used / report['messages'] * 1e6:.0f} µs a message, "
        f"{setup.resident_mb:.0f} MB",
        *report["differences"][:4],
        *setup.daemon.log.splitlines()[1:4],
        *report["errors"].items(),
        sep="\n  ",
    )
    return report


async def load(args):
    for tablets in args.tablets or [300, 1000]:
        async with rig() as setup:
            await run_bench(setup, args.file, tablets, args.duration)


async def cpu(args):
    """All of the daemon's CPU, recognition included, against `async for` and nothing else on the same traffic."""
    for tablets in args.tablets or [300]:
        async with rig() as setup, bare_subscriber(setup.broker.port) as subscriber:
            pids = (setup.process.pid, subscriber)
            before = {pid: cpu_seconds(pid) for pid in pids}
            report = await run_bench(setup, args.file, tablets, args.duration)
            if not report["all_same"]:
                sys.exit("The daemon fell behind and skipped work, so its CPU says nothing. Is the machine busy?")
            await _until_quiet(pids)
            daemon, bare = ((cpu_seconds(pid) - before[pid]) / report["messages"] * 1e6 for pid in pids)
            print(f"  daemon {daemon:.1f} µs a message, bare aiomqtt {bare:.1f} µs: {daemon / bare:.2f}×")


async def _until_quiet(pids):
    used = 0
    while (now := sum(map(cpu_seconds, pids))) > used + 0.01:
        used = now
        await asyncio.sleep(0.2)


async def idle(args):
    for name, named_broker in [("Mosquitto", True), ("the embedded broker", False)]:
        async with rig(f"[pad]\nport = 0\n[embedded]\nport = {free_port()}", named_broker) as setup:
            await asyncio.sleep(1)
            before = cpu_seconds(setup.process.pid)
            await asyncio.sleep(args.duration)
            share = (cpu_seconds(setup.process.pid) - before) / args.duration
            print(f"on {name}: {setup.resident_mb:.0f} MB, {share:.3%} of a core")


async def soak(args):
    """A hundred tablets at a time each draw a star in 100 messages. Every tenth vanishes with its pen down."""
    points = shape("star")[0]
    points = [points[n * len(points) // 98] for n in range(98)]
    async with rig() as setup, listen(setup.broker.settings, "ink/bridge/response/+") as client:
        for wave in range(100):
            names = [f"t{wave}-{n}" for n in range(100)]
            for seq, point in enumerate(points):
                kind = "move" if seq else "down"
                send(client, (packet(name, type=kind, points=[point], seq=seq) for name in names))
            for seq, kind in [(98, "move"), (99, "up")]:
                ends = (packet(name, type=kind if n % 10 else "move", seq=seq) for n, name in enumerate(names))
                send(client, ends)
            health = (await client.request("health"))["data"]
            if wave % 10 == 9:
                print(
                    f"{health['messages']:>9,} messages, {health['tablets']:,} tablets kept: {setup.resident_mb:.1f} MB"
                )
        while health["tablets_drawing"]:
            await asyncio.sleep(0.5)
            health = (await client.request("health"))["data"]
        print({key: health[key] for key in ("messages", "symbols", "rejected", "shed_messages", "resident_mb")})


async def flood(args):
    async with rig() as setup, listen(setup.broker.settings, "ink/bridge/response/+") as client:
        zigzag = [[n % 700, n * n % 500, n] for n in range(5000)]
        huge = [packet("huge", type="move", points=zigzag)] * 3 + [packet("huge", type="commit")]
        flooding = ["mosquitto_pub", "-h", "127.0.0.1", "-p", str(setup.broker.port), "-t", "ink/flood/pen", "-l"]
        flooder = await asyncio.create_subprocess_exec(*flooding, stdin=subprocess.PIPE)
        bench, ticks, began = asyncio.create_task(run_bench(setup, args.file, 100, args.duration)), 0, time.monotonic()
        while not bench.done():
            ticks += 1
            flooder.stdin.write(b'{"type":"move","points":[[1,1]]}\n' * (args.rate // 200))
            send(client, huge if ticks % 200 == 0 else [])
            await asyncio.sleep(began + ticks * 0.005 - time.monotonic())
        flooder.kill()
        await asyncio.gather(bench, flooder.wait())
        shed = (await client.request("health"))["data"]["shed_messages"]
        print(f"  beside {args.rate:,} messages/s from one tablet, and 15,000 points/s from another; {shed:,} shed")


async def _health(client):
    """A daemon that falls far behind reconnects, and loses the request."""
    for _ in range(6):
        with contextlib.suppress(TimeoutError):
            return (await asyncio.wait_for(client.request("health"), 10))["data"]
    sys.exit("The daemon no longer answers.")


async def limits(args):
    def points(count):
        return [[n * 0.37 % 700, n * 0.11, n * 1.5] for n in range(count)]

    def many(count, messages):
        return ([packet(f"t{n}", **message) for message in messages] for n in range(count))

    def move_of(count, **more):
        return {"type": "move", "points": points(count), **more}

    assaults = {
        "messages of 2 MB": many(50, [move_of(1, padding=bytes(2_150_000))]),
        "nesting": ([(f"ink/t{n}/pen", each * 80_000)] for n in range(20) for each in (b"[", b"\x81\xa1p")),
        "40,000 points each on 40 tablets": many(40, [move_of(8000)] * 5),
        "1,000 strokes each on 20 tablets": many(20, [{"type": "up", "points": points(3)}] * 1000),
        "3 MB at once each from 100 tablets": many(100, [move_of(1, padding=bytes(1000))] * 3000),
        "1,500 points each on 3,000 tablets": many(3000, [move_of(1500)]),
        "a pen down on each of 10,000 tablets": many(10_000, [move_of(1)]),
    }
    async with rig() as setup, listen(setup.broker.settings, "ink/bridge/response/+", "ink/desk/symbol") as client:
        setup.process.rlimit(psutil.RLIMIT_AS, (setup.process.memory_info().vms + 400_000_000,) * 2)
        for name, bursts in assaults.items():
            began, used, unanswered = time.monotonic(), cpu_seconds(setup.process.pid), 0
            for burst in bursts:
                send(client, burst)
                if (unanswered := unanswered + sum(len(payload) for _, payload in burst)) > 1_000_000:
                    unanswered = 0
                    await _health(client)
            while (health := await _health(client))["tablets_drawing"]:  # noqa: ASYNC110
                await asyncio.sleep(0.2)
            print(
                f"{name}: over in {time.monotonic() - began:.0f} s, "
                f"{cpu_seconds(setup.process.pid) - used:.1f} s of CPU; "
                f"so far {health['connections'] - 1} reconnections, and a peak of {setup.peak_mb:.0f} MB"
            )
        await client.draw("desk", shape("star"))
        print("then:", (await client.next("ink/desk/symbol"))["label"], health)
        assert "Traceback" not in setup.daemon.log, setup.daemon.log


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (load, cpu, idle, soak, flood, limits)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("file", nargs="?", help="the ink to draw; generated by default")
    parser.add_argument("--tablets", type=int, nargs="+")
    parser.add_argument("--duration", type=float, default=30, help="seconds")
    parser.add_argument("--rate", type=int, default=5000, help="the flood's messages a second")
    arguments = parser.parse_args()
    asyncio.run(tasks[arguments.task](arguments))
