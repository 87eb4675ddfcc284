"""Input devices under /dev/input, through python-evdev. This is all of the bridge that needs hardware."""

import asyncio
import fcntl
import struct
import time
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ink2mqtt.errors import SetupError
from ink2mqtt.formats.decoder import BTN_TOOL_PEN, EV_ABS, EV_KEY, Axis, Decoder, DeviceError, InputEvent, Surface

INPUT_DIR = Path("/dev/input")

# From linux/input.h and linux/input-event-codes.h.
EVIOCSCLOCKID = 0x400445A0
INPUT_PROP_POINTER = 0x00


@dataclass(frozen=True)
class Description:
    path: str
    name: str
    kind: str  # "pen", "touch screen" or "touchpad"
    identity: tuple[object, ...]  # the same after a replug, when the path may not be


class Device:
    def __init__(self, path: str) -> None:
        self._device = _evdev().InputDevice(path)
        # The default is the wall clock, which jumps.
        fcntl.ioctl(self._device.fd, EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))

    def describe(self) -> Description:
        """Raises `DeviceError` for what can't be drawn on, so that a keyboard is never read or grabbed."""
        device, surface = self._device, self.surface()
        Decoder(surface)
        if BTN_TOOL_PEN in surface.keys or "pen" in device.name.lower().split():
            kind = "pen"
        else:
            kind = "touchpad" if INPUT_PROP_POINTER in device.input_props() else "touch screen"
        identity = device.name, device.info.vendor, device.info.product, device.uniq
        return Description(device.path, device.name, kind, identity)

    def surface(self) -> Surface:
        capabilities = self._device.capabilities(absinfo=False)
        ranges = {code: self._device.absinfo(code) for code in capabilities.get(EV_ABS, ())}
        axes = {code: Axis(info.min, info.max, info.resolution, info.value) for code, info in ranges.items()}
        return Surface(axes, frozenset(capabilities.get(EV_KEY, ())), frozenset(self._device.active_keys()))

    def grab(self) -> None:
        self._device.grab()

    async def batches(self) -> AsyncIterator[list[InputEvent]]:
        """Events as they come, timed by `time.monotonic`. Raises OSError when the device is unplugged."""
        readable = asyncio.Event()
        asyncio.get_running_loop().add_reader(self._device.fd, readable.set)
        while await readable.wait():
            readable.clear()
            try:
                yield [InputEvent(e.sec * 1000 + e.usec / 1000, e.type, e.code, e.value) for e in self._device.read()]
            except BlockingIOError:
                continue

    def close(self) -> None:
        """Also ends a grab."""
        asyncio.get_running_loop().remove_reader(self._device.fd)
        self._device.close()


def survey() -> tuple[list[Description], int]:
    """The devices that can be drawn on, and how many others we may not open."""
    _evdev()
    found, forbidden = [], 0
    for path in sorted(INPUT_DIR.glob("event*"), key=lambda path: (len(path.name), path.name)):
        try:
            found.append(describe(str(path)))
        except PermissionError:
            forbidden += 1
        except (OSError, DeviceError):
            continue
    return found, forbidden


def describe(path: str) -> Description:
    with closing(Device(path)) as device:
        return device.describe()


def _evdev() -> Any:
    try:
        import evdev
    except ImportError:
        raise SetupError("the bridge needs Linux and python-evdev: pip install 'ink2mqtt[evdev]'") from None
    return evdev
