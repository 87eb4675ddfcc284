"""No machine that runs these has a tablet, so python-evdev's device is stood in for by a pipe that plays recordings."""

import asyncio
import contextlib
import errno
import os
import signal
import socket
import subprocess
import time
from types import SimpleNamespace

import pytest

from ink2mqtt.errors import SetupError
from ink2mqtt.formats import evemu
from ink2mqtt.publisher import PenPublisher
from ink2mqtt.tools.bridge import device
from ink2mqtt.tools.bridge import loop as bridge
from ink2mqtt.tools.bridge.loop import BridgeOptions
from support import recordings
from support.ink import shape
from support.processes import INK2MQTT, PATIENCE_S, until
from support.recordings import PEN, SCREEN, pen_frames, recording

KEYBOARD = recordings.device([])
STAR = pen_frames(shape("star"))


class Hardware:
    def __init__(self, name, header, properties):
        self.name, self.header, self.properties = name, header, properties
        self.surface, _ = evemu.parse(recording(header), name)
        self.events, self.reader, self.grabbed, self.plugged = [], None, False, True

    async def play(self, *frames, age_s=0):
        await until(lambda: self.reader)
        for event in evemu.parse(recording(self.header, *frames), self.name)[1]:
            sec, usec = divmod(round((time.monotonic() - age_s) * 1e6 + event.time * 1000), 10**6)
            self.events.append(SimpleNamespace(sec=sec, usec=usec, type=event.type, code=event.code, value=event.value))
        os.write(self.reader.bell, b"!")
        await until(lambda: not self.events)


class InputDevice:
    def __init__(self, path, hardware):
        self.path, self.name, self.uniq, self._hardware = path, hardware.name, "", hardware
        self.info = SimpleNamespace(vendor=1, product=2)
        self.fd, self.bell = os.pipe2(os.O_NONBLOCK)

    def capabilities(self, absinfo):
        return {1: list(self._hardware.surface.keys), 3: list(self._hardware.surface.axes)}

    def absinfo(self, code):
        axis = self._hardware.surface.axes[code]
        return SimpleNamespace(min=axis.minimum, max=axis.maximum, resolution=axis.resolution, value=0)

    def active_keys(self):
        self._hardware.reader = self
        return []

    def input_props(self):
        return self._hardware.properties

    def grab(self):
        self._hardware.grabbed = True

    def read(self):
        os.read(self.fd, 100)
        if not self._hardware.plugged:
            raise OSError(errno.ENODEV, "No such device")
        events, self._hardware.events = self._hardware.events, []
        return events

    def close(self):
        self._hardware.reader, self._hardware.grabbed = None, False
        os.close(self.fd)
        os.close(self.bell)


@pytest.fixture
def ports(tmp_path, monkeypatch):
    folder, plugged = tmp_path / "input", {}
    folder.mkdir()

    def open_device(path):
        if path not in plugged:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory", path)
        return InputDevice(path, plugged[path])

    def plug(node, name, header, properties=()):
        (folder / node).touch()
        plugged[str(folder / node)] = hardware = Hardware(name, header, properties)
        return hardware

    def unplug(node):
        hardware = plugged.pop(str(folder / node))
        hardware.plugged = False
        os.write(hardware.reader.bell, b"!")

    monkeypatch.setattr(device, "INPUT_DIR", folder)
    monkeypatch.setattr(device, "_evdev", lambda: SimpleNamespace(InputDevice=open_device))
    monkeypatch.setattr(device, "fcntl", SimpleNamespace(ioctl=lambda *_: 0))
    monkeypatch.setattr(bridge, "REPLUG_POLL_S", 0.01)
    monkeypatch.setattr(bridge, "MAX_AGE_MS", PATIENCE_S * 1000)
    return SimpleNamespace(plug=plug, unplug=unplug, folder=folder)


@pytest.fixture
def bridged(mosquitto):
    @contextlib.asynccontextmanager
    async def run(quiet_ms=0, **options):
        async with PenPublisher(mosquitto.settings, "desk", max_age_ms=PATIENCE_S * 1000, quiet_ms=quiet_ms) as pen:
            task = asyncio.create_task(bridge.run(BridgeOptions(**options), pen))
            yield pen
            assert not task.done(), task.result()
            task.cancel()
            await asyncio.wait([task])

    return run


async def sent(client):
    await client.connection.sync()
    return [each["type"] for each in client.seen("ink/desk/pen") if each["type"] in ("down", "up", "cancel")]


async def test_a_star_drawn_with_the_pen_is_recognised_and_the_eraser_sends_nothing(ports, bridged, serve, client):
    await serve()
    tablet = ports.plug("event3", "Tablet Pen", PEN)
    async with bridged(grab=True):
        await tablet.play("rubber=1 touch=1 x=5 y=5", "x=500", "touch=0 rubber=0", *STAR)
        assert (await client.next("ink/desk/symbol"))["label"] == "star"
        assert tablet.grabbed
    assert await sent(client) == ["down", "up"]
    assert not tablet.grabbed


async def test_unplugging_cancels_the_stroke_and_the_same_device_is_found_at_its_new_path(ports, bridged, client):
    tablet = ports.plug("event3", "Tablet Pen", PEN)
    async with bridged(device=str(ports.folder / "event3")):
        await tablet.play(*STAR[:9])
        await client.next("ink/desk/pen")
        ports.unplug("event3")
        await until(lambda: not tablet.reader)
        other = ports.plug("event3", "Other Pen", PEN)
        await ports.plug("event9", "Tablet Pen", PEN).play(*STAR)
        assert not other.reader
    assert await sent(client) == ["down", "cancel", "down", "up"]


async def test_dropped_events_cancel_the_symbol_and_its_next_stroke(ports, bridged, client):
    tablet = ports.plug("event0", "Tablet Pen", PEN)
    async with bridged(quiet_ms=PATIENCE_S * 1000):
        await tablet.play(*STAR[:9])
        await client.next("ink/desk/pen")
        await tablet.play("dropped=0", "touch=0")
        await tablet.play(*STAR)
    assert await sent(client) == ["down", "cancel"]


async def test_events_that_waited_in_the_kernel_are_not_sent(ports, bridged, client):
    tablet = ports.plug("event0", "Tablet Pen", PEN)
    async with bridged() as pen:
        await tablet.play(*STAR, age_s=2 * PATIENCE_S)
    assert pen.abandoned
    assert await sent(client) == []


async def test_by_default_a_pen_comes_before_a_screen_and_a_touchpad_is_never_taken(ports, bridged, caplog):
    ports.plug("event0", "Keyboard", KEYBOARD)
    ports.plug("event1", "Touchpad", SCREEN, [device.INPUT_PROP_POINTER])
    async with bridged():
        await until(lambda: "no pen tablet or touch screen; waiting" in caplog.text)
        screen, pen = ports.plug("event2", "Screen", SCREEN), ports.plug("event10", "Stylus", PEN)
        await until(lambda: pen.reader)
        assert not screen.reader
    assert [each.kind for each in device.survey()[0]] == ["touchpad", "touch screen", "pen"]


async def test_a_keyboard_and_an_ambiguous_name_are_refused(ports):
    keyboard = ports.plug("event0", "Keyboard", KEYBOARD)
    ports.plug("event1", "Left pen", PEN)
    ports.plug("event2", "Right pen", PEN)
    for wanted, message in ((str(ports.folder / "event0"), "no absolute position"), ("PEN", "several devices")):
        with pytest.raises(SetupError, match=message):
            await bridge.run(BridgeOptions(wanted, grab=True), pen=None)
    assert not keyboard.grabbed


async def test_under_systemd_it_reports_ready_feeds_the_watchdog_and_stops_cleanly(mosquitto, tmp_path):
    (tmp_path / "evdev.py").write_text("def InputDevice(path):\n    raise FileNotFoundError(2, 'No such file', path)\n")
    address = f"@ink2mqtt-test-{os.getpid()}"
    environment = {**os.environ, "NOTIFY_SOCKET": address, "WATCHDOG_USEC": "30000", "PYTHONPATH": str(tmp_path)}
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as supervisor:
        supervisor.bind("\0" + address[1:])
        supervisor.settimeout(PATIENCE_S)
        command = [*INK2MQTT, "bridge", tmp_path / "absent", "--tablet", "desk", "--broker", mosquitto.url]
        process = await asyncio.create_subprocess_exec(*command, env=environment, stderr=subprocess.PIPE)
        try:
            assert [supervisor.recv(100) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
            await process.stderr.readuntil(b"waiting for it")
        finally:
            process.send_signal(signal.SIGTERM)
        assert await process.wait() == 0
