"""Two ways to use the pad: Chromium with a pen, and a bare WebSocket that speaks as the page does."""

import asyncio
import contextlib
import itertools
import time

import pytest
from playwright.async_api import async_playwright

from ink2mqtt.integrations.pad.address import Address, folder_in, link
from ink2mqtt.integrations.pad.tokens import Tokens
from ink2mqtt.system.clock import now_ms
from support.processes import PATIENCE_S, require

# Without these Chromium calls home at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# No hand lifts a pen for less, so a shorter lift would be taken for a bounce.
LIFT_S = 0.13


class Site:
    """The pad that is served from a state directory."""

    def __init__(self, state_dir):
        self.state_dir = state_dir
        self.address = Address.load(folder_in(state_dir))
        self.tokens = Tokens(folder_in(state_dir))
        self.url = self.address.local_url
        self.origin = self.url.rstrip("/")

    def link(self, kiosk=None, url=None, **options):
        return link(url or self.url, self.tokens.issue(kiosk, **options), kiosk)


def with_settings(**settings):
    """For the daemon of a test's `core` fixture."""
    return pytest.mark.parametrize("core", [settings], indirect=True, ids=[""])


class Wifi:
    """A TCP proxy to a port on loopback. While `up` or `down` is clear, it holds back what goes that way."""

    def __init__(self, port):
        self._port, self._writers = port, []
        self.up, self.down = asyncio.Event(), asyncio.Event()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/"
        self.reconnect()
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.reconnect()

    def reconnect(self):
        """Lose what was held back, with the connections that held it, and carry new ones."""
        while self._writers:
            self._writers.pop().transport.abort()
        self.up.set()
        self.down.set()

    async def _carry(self, near_reader, near_writer):
        async def pump(reader, writer, gate):
            with contextlib.closing(writer), contextlib.suppress(ConnectionError):
                while (data := await reader.read(65536)) and await gate.wait() and not writer.is_closing():
                    writer.write(data)

        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [near_writer, far_writer]
        await asyncio.gather(pump(near_reader, far_writer, self.up), pump(far_reader, near_writer, self.down))


@contextlib.asynccontextmanager
async def chromium():
    program = require("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        await browser.close()


async def wait_online(page):
    await page.wait_for_selector("body[data-state=online]")


async def tap(control):
    """A click that is not taken for the second of a double tap, however soon it follows another in the same place."""
    await control.press("Enter")


async def double_tap(control, appearing):
    """The second tap lands once the first has had its effect, and is stamped 200 ms after it however long that took."""
    await control.scroll_into_view_if_needed()
    box, start = await control.bounding_box(), time.time()
    tapping = await control.page.context.new_cdp_session(control.page)
    for delay in (0, 0.2):
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "timestamp": start + delay}
        for kind in ("mousePressed", "mouseReleased"):
            await tapping.send("Input.dispatchMouseEvent", {"type": kind, "button": "left", "clickCount": 1, **place})
        await appearing.wait_for()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


class Hand:
    """Real input, through the browser's own input pipeline. Points are in the canvas's CSS pixels."""

    @classmethod
    async def on(cls, page, canvas="#canvas"):
        hand = cls()
        hand.input = await page.context.new_cdp_session(page)
        box = await page.locator(canvas).bounding_box()
        hand.left, hand.top = box["x"], box["y"]
        return hand

    def _place(self, point):
        return {"x": self.left + point[0], "y": self.top + point[1]}

    async def pen(self, step, point, force=0.6, **buttons):
        kind = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}[step]
        buttons = {"button": "left", "buttons": int(step != "up"), "clickCount": 1, **buttons}
        event = {"type": kind, "pointerType": "pen", "force": force, **buttons, **self._place(point)}
        await self.input.send("Input.dispatchMouseEvent", event)

    async def press(self, stroke):
        """Draw a stroke and leave the pen down. Several points go in each frame, as from a real pen."""
        await self.pen("down", stroke[0])
        for start in range(1, len(stroke), 16):
            await asyncio.gather(*(self.pen("move", point) for point in stroke[start : start + 16]))

    async def draw(self, strokes):
        for place, stroke in enumerate(strokes):
            await asyncio.sleep(LIFT_S if place else 0)
            await self.press(stroke)
            await self.pen("up", stroke[-1])

    async def touch(self, kind, *contacts, **event):
        """Each contact is (id, point, radius); `kind` is Start, Move, End or Cancel."""
        points = [{"id": n, "radiusX": r, "radiusY": r, **self._place(point)} for n, point, r in contacts]
        await self.input.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points, **event})


class BarePage:
    def __init__(self, socket):
        self.socket = socket
        self.heard = []
        self._ids = itertools.count()

    async def next(self, kind):
        """The next message of this kind. Those of other kinds that came before it are in `heard`."""
        async with asyncio.timeout(PATIENCE_S):
            while not (waiting := [message for message in self.heard if message["type"] == kind]):
                self.heard.append(await self.socket.receive_json())
        self.heard.remove(waiting[0])
        return waiting[0]

    async def closed(self):
        """The code that the daemon closes with."""
        async with asyncio.timeout(PATIENCE_S):
            self.heard += [message.json() async for message in self.socket]
        return self.socket.close_code

    async def request(self, op, **data):
        await self.socket.send_json({"type": "request", "id": next(self._ids), "op": op, "data": data})
        return await self.next("response")

    async def pen(self, step, points=(), burst=1, age_ms=0):
        event = {"type": step, "points": list(points)} | ({"size": [800, 600]} if step == "down" else {})
        await self.socket.send_json({"type": "pen", "burst": burst, "at": now_ms() - age_ms, "event": event})

    async def draw(self, strokes, **stamps):
        for stroke in strokes:
            await self.pen("down", stroke[:1], **stamps)
            await self.pen("up", stroke[1:], **stamps)
        await self.pulse(waiting=False, burst=stamps.get("burst", 1))

    async def pulse(self, waiting, burst=1):
        await self.socket.send_json({"type": "pulse", "burst": burst, "at": now_ms(), "waiting": waiting})
