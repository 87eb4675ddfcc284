"""Debian's Firefox, through WebDriver BiDi. Playwright drives only a build of its own."""

import asyncio
import contextlib
import itertools
import json
import subprocess

import aiohttp

from support.processes import PATIENCE_S, free_port, listening, require, until


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self.context = None

    async def command(self, method, **params):
        number = next(self._ids)
        await self._socket.send_json({"id": number, "method": method, "params": params})
        while (answer := await self._socket.receive_json(timeout=2 * PATIENCE_S)).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    async def open(self, url):
        await self.command("browsingContext.navigate", context=self.context, url=url, wait="complete")

    async def resize(self, width, height):
        viewport = {"width": width, "height": height}
        await self.command("browsingContext.setViewport", context=self.context, viewport=viewport)

    async def find(self, selector, text=""):
        """Wait for an element that holds the text, and give its box."""
        script = f"""new Promise(function look(resolve) {{
            const found = [...document.querySelectorAll({json.dumps(selector)})]
                .find((node) => node.textContent.includes({json.dumps(text)}) && node.getClientRects().length);
            if (found) resolve(JSON.stringify(found.getBoundingClientRect()));
            else setTimeout(look, 10, resolve);
        }})"""
        target = {"context": self.context}
        answer = await self.command("script.evaluate", expression=script, target=target, awaitPromise=True)
        return json.loads(answer["result"]["value"])

    async def draw(self, strokes, on="#canvas", pointer="mouse"):
        box, actions = await self.find(on), []
        for stroke in strokes:
            places = [{"x": round(box["x"] + point[0]), "y": round(box["y"] + point[1])} for point in stroke]
            first, *moves = ({"type": "pointerMove", **place} for place in places)
            actions += [first, {"type": "pointerDown", "button": 0}, *moves, {"type": "pointerUp", "button": 0}]
        await self._act(type="pointer", id=pointer, parameters={"pointerType": pointer}, actions=actions)

    async def click(self, selector, text=""):
        box = await self.find(selector, text)
        await self.draw([[(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)]], on="body")

    async def type(self, text):
        actions = [{"type": step, "value": key} for key in text for step in ("keyDown", "keyUp")]
        await self._act(type="key", id="keys", actions=actions)

    async def _act(self, **source):
        await self.command("input.performActions", context=self.context, actions=[source])


@contextlib.asynccontextmanager
async def firefox(profile):
    port = free_port()
    profile.mkdir()
    command = [require("firefox-esr"), "--headless", "--profile", profile, f"--remote-debugging-port={port}"]
    process = await asyncio.create_subprocess_exec(*command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        await until(lambda: listening(port), 2 * PATIENCE_S)
        async with aiohttp.ClientSession() as http, http.ws_connect(f"ws://127.0.0.1:{port}/session") as socket:
            browser = Firefox(socket)
            await browser.command("session.new", capabilities={})
            browser.context = (await browser.command("browsingContext.getTree"))["contexts"][0]["context"]
            yield browser
    finally:
        process.terminate()
        await process.wait()
