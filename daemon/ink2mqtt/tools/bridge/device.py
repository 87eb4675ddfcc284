"""Input devices under /dev/input, through python-evdev. This is all of the bridge that needs hardware."""

import asyncio
import fcntl
import struct
import sys
import time
from array import array
from collections.abc import AsyncIterator, Collection
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ink2mqtt.errors import SetupError
from ink2mqtt.formats import decoder
from ink2mqtt.formats.decoder import Axis, Decoder, DeviceError, InputEvent, Surface

INPUT_DIR = Path("/dev/input")

# From linux/input.h and linux/input-event-codes.h.
EVIOCSCLOCKID = 0x400445A0
EVIOCGMTSLOTS = 0x8000450A  # with the buffer's size from bit 16 up
INPUT_PROP_POINTER, INPUT_PROP_DIRECT = 0x00, 0x01
BTN_TOOL_FINGER, BTN_STYLUS = 0x145, 0x14B


@dataclass(frozen=True)
class Description:
    path: str
    name: str
    kind: str  # "pen", "touch screen", "touchpad" or "mouse"
    identity: tuple[object, ...]  # the same after a replug, when the path may not be


class Device:
    def __init__(self, path: str) -> None:
        self._device = _evdev().InputDevice(path)
        self._loop: asyncio.AbstractEventLoop | None = None
        # The default is the wall clock, which jumps.
        fcntl.ioctl(self._device.fd, EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))

    def describe(self) -> Description:
        """Raises `DeviceError` for what can't be drawn on, so that a keyboard is never read or grabbed."""
        device, surface = self._device, self.surface()
        Decoder(surface)
        identity = device.name, device.info.vendor, device.info.product, device.uniq
        return Description(device.path, device.name, _kind(surface, device.input_props()), identity)

    def surface(self) -> Surface:
        capabilities = self._device.capabilities(absinfo=False)
        ranges = {code: self._device.absinfo(code) for code in capabilities.get(decoder.EV_ABS, ())}
        axes = {code: Axis(info.min, info.max, info.resolution, info.value) for code, info in ranges.items()}
        keys = frozenset(capabilities.get(decoder.EV_KEY, ()))
        return Surface(axes, keys, frozenset(self._device.active_keys()), self._slots(axes))

    def _slots(self, axes: dict[int, Axis]) -> dict[int, dict[int, int]]:
        if decoder.ABS_MT_SLOT not in axes:
            return {}
        count = min(axes[decoder.ABS_MT_SLOT].maximum + 1, decoder.MAX_SLOTS)
        slots: dict[int, dict[int, int]] = {index: {} for index in range(count)}
        for code in (code for code in axes if decoder.ABS_MT_SLOT < code <= decoder.ABS_MT_DISTANCE):
            # python-evdev has no call for this.
            request = array("i", [code] + [0] * count)
            fcntl.ioctl(self._device.fd, EVIOCGMTSLOTS | len(request) * request.itemsize << 16, request)
            for index, value in enumerate(request[1:]):
                slots[index][code] = value
        return slots

    def catch_up(self) -> Surface:
        """The present state. The events that still wait are older than it, so they are thrown away."""
        with suppress(BlockingIOError):
            while list(self._device.read()):
                pass
        return self.surface()

    def grab(self) -> None:
        self._device.grab()

    async def batches(self) -> AsyncIterator[list[InputEvent]]:
        """Events as they come, timed by `time.monotonic`. Raises OSError when the device is unplugged."""
        readable = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(self._device.fd, readable.set)
        while await readable.wait():
            readable.clear()
            try:
                yield [InputEvent(e.sec * 1000 + e.usec / 1000, e.type, e.code, e.value) for e in self._device.read()]
            except BlockingIOError:
                continue

    def close(self) -> None:
        """Also ends a grab."""
        if self._loop:
            self._loop.remove_reader(self._device.fd)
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


def _kind(surface: Surface, properties: Collection[int]) -> str:
    """By what it can report, much as udev decides. A name misleads: all of a tablet's devices share most of one."""
    keys = surface.keys
    if keys & {decoder.BTN_TOOL_PEN, BTN_STYLUS}:
        return "pen"
    if INPUT_PROP_DIRECT in properties:
        return "touch screen"
    if BTN_TOOL_FINGER in keys or INPUT_PROP_POINTER in properties:
        return "touchpad"
    if decoder.BTN_TOUCH in keys or decoder.ABS_MT_POSITION_X in surface.axes:
        return "touch screen"
    # Old tablets pose as a mouse with pressure, and a virtual machine's pointer as one without.
    return "pen" if decoder.ABS_PRESSURE in surface.axes else "mouse"


def _evdev() -> Any:
    try:
        import evdev
    except ImportError:
        raise SetupError(f"the bridge needs python-evdev: {sys.executable} -m pip install evdev") from None
    return evdev
