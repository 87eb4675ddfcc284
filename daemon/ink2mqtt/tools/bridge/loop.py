"""Device → decoder → publisher, for as long as it runs: an unplugged device is waited for and picked up again."""

import asyncio
import errno
import logging
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ink2mqtt.errors import SetupError, printable
from ink2mqtt.formats.decoder import Decoder, DeviceError, InputEvent
from ink2mqtt.protocol.orientation import UPRIGHT, Orientation
from ink2mqtt.publisher import MAX_AGE_MS, PenPublisher
from ink2mqtt.tools.bridge import device as devices

log = logging.getLogger(__name__)

# Nobody plugs a tablet in and draws on it faster than this.
REPLUG_POLL_S = 1.0

NO_ACCESS = "add this user to the group `input`, and log in again"


@dataclass(frozen=True)
class BridgeOptions:
    device: str | None = None  # a path or part of a name; None takes the only pen, or else the only touch screen
    grab: bool = False
    aspect: float | None = None
    orientation: Orientation = UPRIGHT


async def run(options: BridgeOptions, pen: PenPublisher) -> None:
    known: devices.Description | None = None
    reported = None
    while True:
        try:
            known = _find(options.device, known)
            with closing(devices.Device(known.path)) as device:
                if options.grab:
                    device.grab()
                log.info("reading %s (%s) at %s", printable(known.name), known.kind, known.path)
                reported = None
                await _forward(device, options, pen)
        except (OSError, LookupError) as error:
            if (problem := _explain(error)) != reported:
                log.warning("%s; waiting for it", printable(reported := problem))
        await asyncio.sleep(REPLUG_POLL_S)


async def _forward(device: devices.Device, options: BridgeOptions, pen: PenPublisher) -> None:
    decoder = Decoder(device.surface(), options.aspect, options.orientation)
    rubbed: list[Sequence[float]] = []
    try:
        async for events in device.batches():
            for event in events:
                _publish(decoder, event, pen, rubbed)
                if decoder.out_of_sync:
                    decoder.resync(device.catch_up())
                    break
    except OSError:
        break_off(pen, "the device was unplugged")
        raise


def break_off(pen: PenPublisher, why: str) -> None:
    """No more ink will come. That is no pause, which would make a symbol of the strokes so far."""
    if pen.is_down:
        pen.abandon(why)
    elif pen.connected:
        pen.cancel()


def _publish(decoder: Decoder, event: InputEvent, pen: PenPublisher, rubbed: list[Sequence[float]]) -> None:
    """`rubbed` gathers the eraser's path."""
    for action in decoder.feed(event):
        if action.eraser:
            rubbed += action.points
            if action.kind == "up" and rubbed:
                pen.erase(rubbed, decoder.size)
            if action.kind in ("up", "lost"):
                rubbed.clear()
        elif action.kind == "lost":
            pen.abandon("a second finger or a palm touched, or the kernel dropped events")
        elif time.monotonic() * 1000 - event.time > MAX_AGE_MS and not pen.sketch:
            pen.abandon("this program stood still while it was drawn")
        elif action.kind == "down":
            pen.down(action.points, decoder.size)
        elif action.kind == "move":
            pen.move(action.points)
        else:
            pen.up()


def _find(wanted: str | None, known: devices.Description | None) -> devices.Description:
    """Raises LookupError for a device that may yet be plugged in."""
    # /dev/input/event5 may be another device after a replug, but a link such as those in by-id follows its own.
    if wanted and wanted.startswith("/") and (known is None or Path(wanted).is_symlink()):
        try:
            return devices.describe(wanted)
        except DeviceError as error:
            raise SetupError(f"{wanted}: {error}") from None
        except OSError as error:
            if error.errno in (errno.ENOTTY, errno.EINVAL, errno.EISDIR):
                raise SetupError(f"{wanted} is not an input device; `ink2mqtt replay` plays recordings") from None
            raise
    found, forbidden = devices.survey()
    if known:
        matches = [each for each in found if each.identity == known.identity]
    elif wanted:
        matches = [each for each in found if wanted.casefold() in each.name.casefold()]
    else:
        # A touchpad or a mouse would fire a swipe whenever it drags the pointer.
        matches = [each for each in found if each.kind in ("pen", "touch screen")]
    matches = [each for each in matches if each.kind == "pen"] or matches
    if len(matches) > 1:
        choices = "; ".join(f"{each.path} ({each.name})" for each in matches)
        raise SetupError(f"several devices would do, so give the path of one: {choices}")
    if not matches:
        name = known.name if known else wanted
        missing = f"no device named {name!r}" if name else "no pen tablet or touch screen"
        raise LookupError(missing + (f" ({forbidden} could not be opened: {NO_ACCESS})" if forbidden else ""))
    return matches[0]


def _explain(error: OSError | LookupError) -> str:
    if not isinstance(error, OSError):
        return str(error)
    if isinstance(error, PermissionError):
        return f"may not read {error.filename}: {NO_ACCESS}"
    causes = {errno.ENODEV: "the device was unplugged", errno.EBUSY: "another program has grabbed the device"}
    return causes.get(error.errno or 0, f"{error.filename or 'the device'}: {error.strerror}")
