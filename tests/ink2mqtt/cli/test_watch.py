import asyncio
import json
import re
import subprocess

import pytest

from support.handwriting import written
from support.ink import shape, timed
from support.processes import INK2MQTT


@pytest.mark.parametrize("as_json", [False, True])
async def test_watch_prints_results_as_they_come_and_text_stays_text(mosquitto, serve, client, as_json):
    await serve()
    await client.request("rename", label="star", to="[red]star")
    options = ["--broker", mosquitto.url, "--tablet", "desk", "--count", "2", *["--json"] * as_json]
    watcher = await asyncio.create_subprocess_exec(
        *INK2MQTT, "watch", *options, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        assert b"watching" in await watcher.stderr.readline()
        client.send("ink/desk/symbol", b"not a result")
        client.send("ink/desk/error", {"tablet": "desk", "error": "\x1b[2J"})
        for tablet, strokes in [("other", shape("heart")), ("desk", shape("star")), ("desk", [[[0, 0]]])]:
            await client.draw(tablet, strokes)
        error, symbol, rejected = (await asyncio.wait_for(watcher.communicate(), 30))[0].decode().splitlines()
    finally:
        if watcher.returncode is None:
            watcher.kill()
    assert "\x1b" not in error
    assert "too_little_ink" in rejected
    assert json.loads(symbol)["label"] == "[red]star" if as_json else "[red]star" in symbol


async def test_watch_shows_text_geometry_and_what_a_sketch_replaces(mosquitto, serve, client):
    await serve(
        symbols={"packs": ["gestures", "digits"], "sets": {"figures": ["pack:shapes"]}},
        tablets={"board": {"mode": "sketch", "set": "figures"}, "oven": {"expect": {"min": 15, "max": 25}}},
    )
    watcher = await asyncio.create_subprocess_exec(
        *INK2MQTT, "watch", "--broker", mosquitto.url, "--count", "6", stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        assert b"watching" in await watcher.stderr.readline()
        for tablet, strokes in [
            ("oven", written("21")),
            ("oven", written("71")),
            ("desk", shape("circle")),
            ("desk", shape("swipe_right")),
            ("board", timed([[[0, 0], [0, 60], [100, 60]]])),
            ("board", timed([[[0, 0], [100, 0], [100, 60]]], start=3000)),
        ]:
            await client.draw(tablet, strokes, size=[800, 600])
            await client.request("list")
        lines = (await asyncio.wait_for(watcher.communicate(), 30))[0].decode().splitlines()
    finally:
        if watcher.returncode is None:
            watcher.kill()
    wanted = ['"21" .* number 21', "unexpected .*perhaps: 71", "radii 100 × 100", "25% of the surface", "sketch"]
    for line, pattern in zip(lines, [*wanted, r"rectangle .* 200 × 120 .* replaces \w{32}"], strict=True):
        assert re.search(pattern, line)
