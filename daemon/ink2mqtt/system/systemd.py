"""The sd_notify protocol: datagrams to the socket that systemd names in the environment."""

import asyncio
import contextlib
import os
import socket


def supervised() -> bool:
    return bool(os.environ.get("NOTIFY_SOCKET"))


def notify(*assignments: str) -> None:
    if not supervised():
        return
    address = os.environ["NOTIFY_SOCKET"]
    # If systemd can't be told, its own timeouts deal with that.
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sock:
        sock.setblocking(False)
        sock.sendto("\n".join(assignments).encode(), "\0" + address[1:] if address[0] == "@" else address)


async def feed_watchdog() -> None:
    """Run as a task, never in a thread: the watchdog is fed only while the event loop turns."""
    microseconds = int(os.environ.get("WATCHDOG_USEC") or 0)
    if microseconds and os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid()):
        while True:
            notify("WATCHDOG=1")
            await asyncio.sleep(microseconds / 1e6 / 3)
