"""What the daemon costs and how much it holds, on one core, behind Mosquitto on loopback.

python bench/daemon.py load [FILE] [--tablets 300 1000]    `ink2mqtt bench`, with the daemon's CPU and memory
python bench/daemon.py move [--tablets 1 20 300]           CPU for each move, beside bare aiomqtt subscribers
python bench/daemon.py idle                                with the pad, and with the embedded broker too
python bench/daemon.py soak                                a million messages, 10,000 tablets that come and go
python bench/daemon.py flood [FILE]                        100 tablets beside a flooding one and a huge drawing
    python bench/daemon.py limits                              every limit passed at once, under a cap on memory
"""

import argparse
import asyncio
import json
import math
import os
import subprocess
import sys
import time

import psutil
from rig import CORES, INK2MQTT, cpu_seconds, listen, rig, shape

from ink2mqtt.mqtt import publish_packet
from ink2mqtt.protocol import wire
from support.processes import free_port

FRAME_S = 0.016

BARE = """
import asyncio, sys, aiomqtt, uvloop
class Sink(asyncio.Queue):
    def put_nowait(self, message): pass
async def main(port, kind):
    async with aiomqtt.Client("127.0.0.1", port, queue_type=Sink if kind == "tuned" else None) as client:
        await client.subscribe("ink/+/pen")
        print(flush=True)
        async for message in client.messages: pass
(uvloop.run if sys.argv[2] == "tuned" else asyncio.run)(main(int(sys.argv[1]), sys.argv[2]))
"""


def packet(tablet, **message):
    return publish_packet(f"ink/{tablet}/pen", wire.encode(message, "msgpack"))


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


async def load(args):
    for tablets in args.tablets or [300, 1000]:
        async with rig() as setup:
            await run_bench(setup, args.file, tablets, args.duration)


async def move(args):
    """All three get the same messages in the same run: strokes of a second, cancelled before they are recognised."""
    for tablets in args.tablets or [1, 20, 300]:
        async with rig() as setup, listen(setup.broker.settings, "ink/bridge/response/+") as client:
            bare = {}
            try:
                for kind in ("plain", "tuned"):
                    command = [sys.executable, "-c", BARE, str(setup.broker.port), kind]
                    bare[kind] = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
                    os.sched_setaffinity(bare[kind].pid, CORES[:1])
                    await bare[kind].stdout.readline()
                pids = {"daemon": setup.process.pid} | {kind: each.pid for kind, each in bare.items()}
                before = {name: cpu_seconds(pid) for name, pid in pids.items()}
                sent = await _send_moves(client, tablets, seconds=min(args.duration, 8))
                await _until_quiet(pids.values())
                cost = {name: (cpu_seconds(pid) - before[name]) / sent * 1e6 for name, pid in pids.items()}
            finally:
                for each in bare.values():
                    each.kill()
                    await each.wait()
            health = (await client.request("health"))["data"]
            assert (health["messages"], health["shed_messages"], health["bad_messages"]) == (sent, 0, 0), health
            print(
                f"{tablets} tablets: daemon {cost['daemon']:.0f} µs; bare aiomqtt {cost['plain']:.0f} µs "
                f"({cost['daemon'] / cost['plain']:.2f}×); with uvloop and no iterator {cost['tuned']:.0f} µs "
                f"({cost['daemon'] / cost['tuned']:.2f}×)"
            )


async def _send_moves(client, tablets, seconds):
    """Each tablet's messages are spread over the frame, a millisecond at a time."""
    frames, began = round(seconds / FRAME_S), time.monotonic()
    for frame in range(frames):
        turns = [(frame * 2 + n) / 20 for n in range(2)]
        points = [[200 + 99 * math.cos(at), 200 + 99 * math.sin(at * 1.5), at * 160] for at in turns]
        message = {"type": "cancel"} if frame % 64 == 63 else {"type": "move", "points": points}
        payload = wire.encode({**message, "seq": frame}, "msgpack")
        for slot in range(min(16, tablets)):
            await asyncio.sleep(began + (frame + slot / 16) * FRAME_S - time.monotonic())
            names = range(slot, tablets, 16)
            client.connection.send_packets(b"".join(publish_packet(f"ink/t{n}/pen", payload) for n in names))
    return frames * tablets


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
                client.connection.send_packets(
                    b"".join(packet(name, type=kind, points=[point], seq=seq) for name in names)
                )
            for seq, kind in [(98, "move"), (99, "up")]:
                ends = (packet(name, type=kind if n % 10 else "move", seq=seq) for n, name in enumerate(names))
                client.connection.send_packets(b"".join(ends))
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
        flooding = packet("flood", type="move", points=[[1, 1]]) * 250
        zigzag = [[n % 700, n * n % 500, n] for n in range(5000)]
        huge = packet("huge", type="move", points=zigzag) * 3 + packet("huge", type="commit")
        bench, ticks, began = asyncio.create_task(run_bench(setup, args.file, 100, args.duration)), 0, time.monotonic()
        while not bench.done():
            ticks += 1
            client.connection.send_packets(flooding + (huge if ticks % 200 == 0 else b""))
            await asyncio.sleep(began + ticks * 0.005 - time.monotonic())
        await bench
        shed = (await client.request("health"))["data"]["shed_messages"]
        print(f"  beside 50,000 messages/s from one tablet, and 15,000 points/s from another; {shed:,} messages shed")


async def limits(args):
    def points(count):
        return [[n * 0.37 % 700, n * 0.11, n * 1.5] for n in range(count)]

    def many(count, messages):
        return ([packet(f"t{n}", **message) for message in messages] for n in range(count))

    def move_of(count, **more):
        return {"type": "move", "points": points(count), **more}

    assaults = {
        "messages of 2 MB": many(50, [move_of(1, padding=bytes(2_150_000))]),
        "nesting": (
            [publish_packet(f"ink/t{n}/pen", each * 80_000)] for n in range(20) for each in (b"[", b"\x81\xa1p")
        ),
        "40,000 points each on 40 tablets": many(40, [move_of(8000)] * 5),
        "1,000 strokes each on 20 tablets": many(20, [{"type": "up", "points": points(3)}] * 1000),
        "3 MB at once each from 100 tablets": many(100, [move_of(1, padding=bytes(1000))] * 3000),
        "1,500 points each on 3,000 tablets": many(3000, [move_of(1500)]),
        "a pen down on each of 10,000 tablets": many(10_000, [move_of(1)]),
    }
    async with rig() as setup, listen(setup.broker.settings, "ink/bridge/response/+", "ink/desk/symbol") as client:
        setup.process.rlimit(psutil.RLIMIT_AS, (setup.process.memory_info().vms + 400_000_000,) * 2)
        for name, bursts in assaults.items():
            began, unanswered = time.monotonic(), 0
            for burst in map(b"".join, bursts):
                client.connection.send_packets(burst)
                if (unanswered := unanswered + len(burst)) > 1_000_000:
                    unanswered = 0
                    await client.request("health")
            while (health := (await client.request("health"))["data"])["tablets_drawing"]:  # noqa: ASYNC110
                await asyncio.sleep(0.2)
            print(f"{name}: over in {time.monotonic() - began:.0f} s; peak so far {setup.peak_mb:.0f} MB")
        await client.draw("desk", shape("star"))
        print("then:", (await client.next("ink/desk/symbol"))["label"], health)
        assert "Traceback" not in setup.daemon.log, setup.daemon.log


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (load, move, idle, soak, flood, limits)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("file", nargs="?", help="the ink to draw; generated by default")
    parser.add_argument("--tablets", type=int, nargs="+")
    parser.add_argument("--duration", type=float, default=30, help="seconds")
    arguments = parser.parse_args()
    asyncio.run(tasks[arguments.task](arguments))
