import asyncio
import json
import subprocess

import pytest

from support.ink import shape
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
