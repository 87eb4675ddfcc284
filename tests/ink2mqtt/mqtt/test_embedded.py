import asyncio
import json
import re
import shlex
import socket
import subprocess

import psutil
import pytest

from ink2mqtt.settings.model import BrokerSettings
from support.client import listen
from support.ink import NEW_SYMBOL, shape
from support.processes import INK2MQTT, free_port, require, until


@pytest.fixture
async def daemon(start_daemon):
    port = free_port()
    daemon = await start_daemon(broker=None, args=["--embedded-port", port])
    daemon.port, daemon.broker = port, BrokerSettings(url=f"mqtt://127.0.0.1:{port}")
    return daemon


async def test_a_newcomer_follows_the_greeting_to_a_first_symbol(daemon):
    await daemon.logs("mosquitto_pub")
    watch, publish = (shlex.split(line) for line in re.findall(r"^    (.*)", daemon.log, re.M))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    watcher = await asyncio.create_subprocess_exec(*INK2MQTT, *watch[1:], "--count", "1", **pipes)
    try:
        assert b"watching" in await watcher.stderr.readline()
        await asyncio.to_thread(subprocess.run, [require(publish[0]), *publish[1:]], check=True)
        assert re.search(rb"demo +check ", (await asyncio.wait_for(watcher.communicate(), 30))[0])
    finally:
        if watcher.returncode is None:
            watcher.kill()
    listeners = [each.laddr for each in psutil.Process(daemon.process.pid).net_connections() if each.status == "LISTEN"]
    assert listeners == [("127.0.0.1", daemon.port)]


async def test_it_serves_hasty_clients_teaches_and_stops_cleanly(daemon):
    async with listen(daemon.broker, "ink/+/symbol", "ink/bridge/response/+") as client:
        lines = [json.dumps({"type": "move", "points": [point], "seq": n}) for n, point in enumerate(shape("star")[0])]
        command = [require("mosquitto_pub"), "-h", "127.0.0.1", "-p", str(daemon.port), "-t", "ink/desk/pen", "-l"]
        text = "\n".join([*lines, '{"type": "up"}\n'])
        await asyncio.to_thread(subprocess.run, command, input=text, text=True, check=True)
        assert (await client.next("ink/desk/symbol"))["label"] == "star"
        assert "ink/desk/symbol" not in client.retained
        await client.request("teach", label="house", strokes=NEW_SYMBOL)
        await client.connection.subscribe("ink/bridge/state")
        await client.draw("desk", NEW_SYMBOL, commit=False)
        await client.request("list")
        with socket.create_connection(("127.0.0.1", daemon.port)):
            assert await daemon.stop() == 0
        await until(lambda: not client.connection.alive)
        assert client.seen("ink/desk/symbol")[-1]["label"] == "house"
        assert client.seen("ink/bridge/state")[-1] == {"state": "offline"}


async def test_what_is_retained_goes_to_those_who_subscribe_until_it_is_cleared(daemon):
    async with listen(daemon.broker, "a/#") as first:
        for topic, payload in [("a/kept", b"old"), ("a/kept", b"new"), ("a/cleared", b"1"), ("a/cleared", b"")]:
            first.send(topic, payload, qos=1, retain=True)
        await until(lambda: len(first.payloads["a/cleared"]) == 2)
        for topic_filter, expected in [("a/+", {"a/kept": b"new"}), ("a/#", {"a/kept": b"new"}), ("b/#", {})]:
            async with listen(daemon.broker, topic_filter) as late:
                await late.connection.sync()
                assert late.retained == expected


async def test_a_port_that_is_taken_is_explained(start_daemon, mosquitto):
    daemon = await start_daemon(broker=None, args=["--embedded-port", mosquitto.port], wait=False)
    assert await daemon.exit_code() == 1
    assert f"--broker {mosquitto.url}" in daemon.log
