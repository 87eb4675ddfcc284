"""Running programs and waiting for them."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

# Generous, for a loaded machine: only a failing test waits this long.
PATIENCE_S = 30
INK2MQTT = [sys.executable, "-m", "ink2mqtt"]


def free_port():
    with socket.socket() as sock:
        sock.bind(("127.0.0.1", 0))
        return sock.getsockname()[1]


def listening(port):
    with socket.socket() as sock:
        return sock.connect_ex(("127.0.0.1", port)) == 0


def require(program):
    """The program's path. Without it the test is skipped, or under CI fails."""
    path = shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


async def until(condition, patience=PATIENCE_S, explain=lambda: ""):
    """Wait for the condition to give something true, and return that."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {patience} s {explain()}"
        await asyncio.sleep(0.005)
    return value


def cli(*args, env=None, **options):
    """Run a command to its end. Call it through asyncio.to_thread if it talks to something in the test's own loop."""
    options = {"capture_output": True, "text": True, "timeout": 2 * PATIENCE_S, **options}
    return subprocess.run([*INK2MQTT, *map(str, args)], env={**os.environ, **(env or {})}, **options)
