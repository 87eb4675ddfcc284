import aiohttp
import pytest
from playwright.async_api import expect

from ink2mqtt.integrations.pad import relay
from support.pad import BarePage, Site, chromium, wait_online
from support.processes import PATIENCE_S

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(autouse=True)
def _patient_relay(monkeypatch):
    """A loaded test machine is not a stalled network."""
    monkeypatch.setattr(relay, "STALE_MS", PATIENCE_S * 1000)


@pytest.fixture
async def core(serve, request):
    """A test gives its settings by parametrizing this indirectly."""
    return await serve(**{"pad": {"port": 0}, **getattr(request, "param", {})})


@pytest.fixture
def site(core):
    return Site(core.state_dir)


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
def open_socket(site, http):
    async def connect(token=None, tablet="desk", welcome=True, **hello):
        page = BarePage(await http.ws_connect(site.url + "ws", origin=site.origin))
        token = site.tokens.issue() if token is None else token
        await page.socket.send_json({"type": "hello", "token": token, "tablet": tablet, **hello})
        if welcome:
            page.welcome = await page.next("welcome")
        return page

    return connect


@pytest.fixture
async def open_page():
    """Open a link in a browser profile of its own. An error on any page fails the test."""
    errors = []
    async with chromium() as browser:

        async def open_link(link, online=True, **options):
            profile = await browser.new_context(**{"viewport": {"width": 1100, "height": 760}, **options})
            page = await profile.new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
            await page.goto(link)
            if online:
                await wait_online(page)
            return page

        yield open_link
    assert not errors
