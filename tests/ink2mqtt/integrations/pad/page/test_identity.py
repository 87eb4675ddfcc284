"""Whose page it is: the owner's, a kiosk's, one in a dashboard's frame, or Home Assistant's."""

import asyncio
import contextlib

import aiohttp
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from playwright.async_api import expect

from ink2mqtt.integrations.pad import session
from support.ink import shape
from support.pad import Hand, Site, button, tap, wait_online, with_settings
from support.processes import free_port

STAR = shape("star")
# Any address of 127.0.0.0/8 is this machine, and can stand in for the Supervisor's.
SUPERVISOR = "127.0.0.2"
PREFIX = "/api/hassio_ingress/abc/"


def framing(source):
    async def page(_request):
        return web.Response(text=f'<iframe src="{source()}" width=700 height=500></iframe>', content_type="text/html")

    return page


async def draw_in_frame(page, client, tablet):
    await page.frame_locator("iframe").locator("body[data-state=online] #canvas").wait_for()
    await (await Hand.on(page, "iframe")).draw(STAR)
    assert (await client.next(f"ink/{tablet}/symbol"))["label"] == "star"
    await expect(page.frame_locator("iframe").locator("#verdict-title")).to_have_text("star")


async def test_a_wrong_token_and_a_foreign_page_are_refused(site, open_page):
    page = await open_page(site.url + "#token=wrong", online=False)
    await expect(page.get_by_role("heading", name="This link isn't valid")).to_be_visible()
    await expect(page.locator("#canvas")).to_be_hidden()
    await page.get_by_label("Link").fill(site.link())
    await button(page, "Connect").click()
    await wait_online(page)

    attempt = """url => new Promise(resolve => {
        Object.assign(new WebSocket(url), { onopen: () => resolve("open"), onerror: () => resolve("refused") });
    })"""
    socket_url = site.url.replace("http", "ws") + "ws"
    assert await page.evaluate(attempt, socket_url) == "open"
    async with RawTestServer(framing(lambda: "about:blank")) as server:
        await page.goto(str(server.make_url("/")))
        assert await page.evaluate(attempt, socket_url) == "refused"


async def test_a_kiosk_keeps_no_owners_token_and_once_revoked_asks_for_a_kiosks(site, open_page, monkeypatch):
    monkeypatch.setattr(session, "BEAT_S", 0.05)
    page = await open_page(site.link())
    await page.get_by_label("Pair a device").click()
    await tap(button(page, "A wall panel"))
    await page.get_by_label("Kiosk").fill("front hall")
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Link", exact=True)).to_have_value(site.link("front hall"))

    await page.goto(site.link("front hall"))
    await page.wait_for_selector("body[data-view=kiosk][data-state=online]")
    assert site.tokens.issue() not in await page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    site.tokens.revoke("front hall")
    await expect(page.locator("#locked code")).to_have_text(["ink2mqtt pair --kiosk 'front hall'"])
    await page.reload()
    await expect(page.locator("#locked code")).to_have_text(["ink2mqtt pair --kiosk 'front hall'"])


async def test_a_kiosk_that_can_not_connect_shows_no_controls_and_keeps_its_link(site, open_page):
    page = await open_page("about:blank", online=False)
    await page.route_web_socket("**/ws", lambda socket: socket.close())
    await page.goto(site.link("hall"))
    await expect(page.locator("#offline")).to_be_visible()
    await expect(page.locator("a:visible, button:visible")).to_have_count(0)
    assert page.url == site.link("hall")


async def test_a_kiosk_shows_its_gestures_only_by_the_link_made_for_that(site, core, open_page):
    await core.request("set", {"name": "hall", "labels": ["star", "heart"]})
    await core.request("assign", {"tablet": "hall", "set": "hall"})
    page = await open_page(site.link("hall", guide=True))
    await expect(page.locator("#guide li")).to_have_text(["star", "heart"])
    await core.request("enable", {"labels": ["star"], "enabled": False})
    await expect(page.locator("#guide li")).to_have_text(["heart"])


async def test_an_old_tab_keeps_its_name_to_itself_and_signing_out_ends_every_tab(serve, open_page):
    pad = {"port": free_port()}
    core = await serve(pad=pad)
    site = Site(core.state_dir)
    old = await open_page(site.link())
    new = await old.context.new_page()
    await new.goto(site.url)
    await new.get_by_title("This tablet").click()
    await new.get_by_label("Tablet", exact=True).fill("a/b")
    await new.keyboard.press("Enter")
    await expect(new.locator("dialog .problem")).to_contain_text("can't hold /")
    await new.get_by_label("Tablet", exact=True).fill("kitchen")
    await tap(button(new, "Done"))
    await expect(new.locator("#recent code")).to_have_text("ink/kitchen/symbol")

    await serve.stop(core)
    await expect(old.locator("#offline")).to_be_visible()
    await serve(pad=pad)
    await wait_online(old)
    await new.reload()
    await expect(new.locator("#tablet-name")).to_have_text("kitchen")
    await expect(old.locator("#tablet-name")).to_have_text("pad")

    await new.get_by_title("This tablet").click()
    await tap(button(new, "Sign out"))
    await tap(button(new.locator(".question"), "Sign out"))
    await expect(old.get_by_role("heading", name="Signed out")).to_be_visible()
    await new.reload()
    await expect(new.get_by_role("heading", name="Pair this device")).to_be_visible()


async def test_a_kiosk_works_in_the_frame_of_a_named_origin_and_of_no_other(serve, client, open_page):
    dashboard = framing(lambda: site.link("hall"))
    async with RawTestServer(dashboard) as named, RawTestServer(dashboard) as stranger:
        # Another site than 127.0.0.1, so the frame's storage is partitioned.
        origin = f"http://localhost:{named.port}"
        site = Site((await serve(pad={"port": 0, "frame_origins": [origin]})).state_dir)
        page = await open_page(origin, online=False)
        await draw_in_frame(page, client, "hall")

        page = await page.context.new_page()
        async with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
            await page.goto(f"http://localhost:{stranger.port}")
        await expect(page.frame_locator("iframe").locator("#canvas")).to_have_count(0)


@contextlib.asynccontextmanager
async def home_assistant(site):
    """Its sidebar and its ingress, which takes the prefix off, keeps the headers, and passes on no close code."""

    async def forward(source, sink):
        async for message in source:
            await sink.send_str(message.data)

    async def handle(request):
        if not request.path.startswith(PREFIX):
            return await framing(lambda: PREFIX)(request)
        url = site.url + request.path.removeprefix(PREFIX)
        headers = {name: request.headers[name] for name in ("Host", "Origin") if name in request.headers}
        headers |= {"X-Ingress-Path": PREFIX[:-1], "X-Forwarded-Host": request.host}
        if "Upgrade" not in request.headers:
            async with http.get(url, headers=headers) as answer:
                return web.Response(body=await answer.read(), status=answer.status, headers=answer.headers)
        near = web.WebSocketResponse()
        await near.prepare(request)
        async with http.ws_connect(url, headers=headers) as far:
            ways = [asyncio.create_task(forward(*ends)) for ends in ((near, far), (far, near))]
            await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
        return near

    connector = aiohttp.TCPConnector(local_addr=(SUPERVISOR, 0))
    async with aiohttp.ClientSession(connector=connector) as http, RawTestServer(handle) as server:
        yield f"http://localhost:{server.port}"


@with_settings(pad={"port": 0, "ingress": True, "ingress_from": SUPERVISOR})
async def test_through_the_ingress_the_page_needs_no_token_and_beside_it_one(site, client, open_page):
    async with home_assistant(site) as url:
        page = await open_page(url, online=False)
        await draw_in_frame(page, client, "pad")
        await page.frame_locator("iframe").get_by_role("link", name="Library").click()
        await expect(page.frame_locator("iframe").locator(".card .start").first).to_be_attached()

        await page.goto(f"{url}{PREFIX}#token=revoked&tablet=hall")
        await expect(page.get_by_role("heading", name="This link isn't valid")).to_be_visible()
    await page.goto(site.url)
    await expect(page.get_by_role("heading", name="Pair this device")).to_be_visible()
