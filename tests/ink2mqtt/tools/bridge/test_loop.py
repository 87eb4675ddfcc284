"""No machine that runs these has a tablet, so python-evdev's device is stood in for by a pipe that plays recordings."""

import asyncio
import contextlib
import errno
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import time
from array import array
from pathlib import Path
from types import SimpleNamespace

import pytest

from ink2mqtt import cli
from ink2mqtt.cli import bridge as command
from ink2mqtt.errors import SetupError
from ink2mqtt.formats import evemu
from ink2mqtt.publisher import PenPublisher
from ink2mqtt.tools.bridge import device
from ink2mqtt.tools.bridge import loop as bridge
from ink2mqtt.tools.bridge.loop import BridgeOptions
from support import recordings
from support.ink import shape
from support.processes import INK2MQTT, PATIENCE_S, until
from support.recordings import PEN, SCREEN, SLOTLESS, pen_frames, recording

KEYBOARD = recordings.device([])
UNIT = Path(__file__).parents[4] / "systemd/ink2mqtt-bridge@.service"
STAR = pen_frames(shape("star"))


class Hardware:
    def __init__(self, name, header, properties):
        self.name, self.header, self.properties = name, header, properties
        self.surface, _ = evemu.parse(recording(header), name)
        self.events, self.reader, self.grabbed, self.plugged = [], None, False, True
        self.slots = {}  # (slot, code): value, as the kernel would answer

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

    def ioctl(fd, request, argument):
        if request != device.EVIOCSCLOCKID:
            assert request == 2 << 30 | len(argument) * 4 << 16 | ord("E") << 8 | 0x0A
            (hardware,) = (each for each in plugged.values() if each.reader and each.reader.fd == fd)
            code, unused = argument[0], -(argument[0] == recordings.CODES["id"][1])
            argument[1:] = array("i", [hardware.slots.get((slot, code), unused) for slot in range(len(argument) - 1)])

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
    monkeypatch.setattr(device, "fcntl", SimpleNamespace(ioctl=ioctl))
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


async def test_unplugging_between_two_strokes_cancels_the_first(ports, bridged, client):
    tablet = ports.plug("event0", "Tablet Pen", PEN)
    async with bridged():
        await tablet.play(*STAR)
        ports.unplug("event0")
        await until(lambda: not tablet.reader)
    assert await sent(client) == ["down", "up", "cancel"]


@pytest.mark.parametrize(("tool", "drawn"), [(0, ["down", "up"]), (2, [])])
async def test_after_dropped_events_the_kernel_says_whether_a_slot_holds_a_palm(ports, bridged, client, tool, drawn):
    screen = ports.plug("event0", "Screen", SCREEN)
    async with bridged():
        await screen.play("id=1 tool=2 mx=9 my=9 touch=1")
        screen.slots[0, recordings.CODES["tool"][1]] = tool
        await screen.play("dropped=0")
        await screen.play("id=2 mx=1 my=1 touch=1", "mx=500", "id=-1 touch=0")
    assert await sent(client) == drawn


@pytest.mark.parametrize("stall_s", [0.9, 1.5])
async def test_a_bridge_that_stands_still_between_strokes_makes_no_swipe_of_a_plus(
    ports, bridged, start_daemon, client, monkeypatch, stall_s
):
    await start_daemon()
    monkeypatch.setattr(bridge, "MAX_AGE_MS", 1000)
    tablet = ports.plug("event0", "Tablet Pen", PEN)
    first, second = (pen_frames([stroke[:: len(stroke) // 8]]) for stroke in shape("plus"))
    async with bridged(quiet_ms=1800) as pen:
        await tablet.play(*first, age_s=0.1)
        await pen.flush()
        time.sleep(stall_s)  # noqa: ASYNC251
        await tablet.play(*second, age_s=stall_s - 0.2)
        await asyncio.sleep(2)
    assert [each["label"] for each in client.seen("ink/desk/symbol")] in ([], ["plus"])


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


def run_command(monkeypatch, *arguments):
    """The exit code, and what the command would have run."""
    started = []
    monkeypatch.setattr(command, "run_async", started.append)
    monkeypatch.setattr("ink2mqtt.system.logs.configure", lambda level: None)
    monkeypatch.setattr(sys, "argv", ["ink2mqtt", "bridge", *arguments])
    try:
        cli.main()
    except SystemExit as end:
        return end.code or 0, started
    return 0, started


def test_the_list_goes_by_what_a_device_can_report(ports, monkeypatch, capsys):
    def pointing(*keys, **more):
        return recordings.device(keys, x=(0, 9, 0), y=(0, 9, 0), **more)

    devices = {
        "Wacom Pen and multitouch sensor Finger": ("touch screen", SCREEN, [device.INPUT_PROP_DIRECT]),
        "Wacom Pen and multitouch sensor Pen": ("pen", PEN, [device.INPUT_PROP_DIRECT]),
        "Wacom Intuos": ("pen", PEN, [device.INPUT_PROP_POINTER]),
        "Old tablet": ("pen", pointing("left", pressure=(0, 9, 0)), []),
        "Resistive": ("touch screen", pointing("touch", pressure=(0, 9, 0)), []),
        "Type A": ("touch screen", SLOTLESS, []),
        "Old touchpad": ("touchpad", pointing("touch", "finger"), []),
        "QEMU USB Tablet": ("mouse", pointing("left"), []),
        "Pen keyboard": (None, KEYBOARD, []),
    }
    for number, (name, (_, header, properties)) in enumerate(devices.items()):
        ports.plug(f"event{number}", name, header, properties)
    assert run_command(monkeypatch, "--list", "--json") == (0, [])
    listed = {each["name"]: each["kind"] for each in json.loads(capsys.readouterr().out)}
    assert listed == {name: kind for name, (kind, *_) in devices.items() if kind}
    assert run_command(monkeypatch, "--list") == (0, [])
    assert "mouse" in capsys.readouterr().out


def test_an_empty_list_says_so(ports, monkeypatch, capsys):
    assert run_command(monkeypatch, "--list") == (0, [])
    assert "no pen tablet or touch screen" in capsys.readouterr().err


def test_without_evdev_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "evdev", None)
    assert run_command(monkeypatch, "--list") == (2, [])
    assert "pip install evdev" in " ".join(capsys.readouterr().err.split())


@pytest.mark.parametrize(
    "mistake", ["--tablet=a/b", "--tablet=bridge", "--rotate=45", "--aspect=wide", "--broker=ftp://a"]
)
def test_a_mistake_ends_it_with_the_code_that_systemd_does_not_restart_on(ports, monkeypatch, mistake):
    assert run_command(monkeypatch, mistake) == (2, [])
    assert "RestartPreventExitStatus=2\n" in UNIT.read_text()


@pytest.mark.parametrize(("instance", "tablet"), [("living-room", "living-room"), (r"k\xc3\xbcche", "küche")])
async def test_the_units_command_with_every_option(ports, monkeypatch, mosquitto, client, instance, tablet):
    screen = ports.plug("event0", "Wall screen", SLOTLESS)
    line = re.search("ExecStart=.* bridge (.*)", UNIT.read_text())[1]
    line = line.replace("$BRIDGE_ARGS", f"wall --grab --aspect 2:1 --rotate 90 --mirror --broker {mosquitto.url}")
    _, (serving,) = run_command(monkeypatch, *(word.replace("%i", instance) for word in shlex.split(line)))
    task = asyncio.create_task(serving)
    await screen.play("mx=100 my=600 next=0", "next=0")
    down = await client.next(f"ink/{tablet}/pen")
    assert (down["points"][0][:2], down["size"], screen.grabbed) == ([300, 100], [500, 1000], True)
    signal.raise_signal(signal.SIGTERM)
    await task
    await client.connection.sync()
    # Stopping is no pause: the stroke may have been half of a plus.
    assert client.seen(f"ink/{tablet}/pen")[-1]["type"] == "cancel"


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
