"""The page in real Chromium, on a real daemon and broker."""

import asyncio

from aiohttp import web
from aiohttp.test_utils import RawTestServer
from playwright.async_api import expect

from ink2mqtt.integrations.pad.answers import SYMBOLS_PER_PAGE
from inkmatch import BUILTIN
from support.ink import shape, timed
from support.pad import Hand, Site, wait_online
from support.processes import free_port, until

STAR = shape("star")
# In one stroke, so that a slow test machine can't pause in the middle of it.
MEANDER = [[[0, 100], [0, 0], [33, 0], [33, 100], [66, 100], [66, 0], [100, 0], [100, 100]]]
MARKUP = '<img src=x onerror="window.hacked=1"><b>&amp;'
FINGER, PALM = 12, 80
RECORD_SENDING = """() => {
    const send = WebSocket.prototype.send;
    window.sent = [];
    window.pulsesEnded = new Promise((resolve) => (WebSocket.prototype.send = function (text) {
        sent.push(JSON.parse(text));
        if (sent.at(-1).waiting === false) resolve();
        send.call(this, text);
    }));
}"""


def pen_steps(client, tablet="pad"):
    return [event["type"] for event in client.seen(f"ink/{tablet}/pen") if event["type"] != "move"]


async def is_inked(page, point):
    read = """async ([x, y]) => {
        await new Promise(requestAnimationFrame);
        return canvas.getContext("2d").getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data[3] > 0;
    }"""
    return await page.evaluate(read, point[:2])


async def test_a_star_drawn_with_a_pen_shows_on_the_page_and_on_mqtt(site, client, open_page):
    page = await open_page(site.link(), device_scale_factor=2)
    await page.evaluate(RECORD_SENDING)
    hand = await Hand.on(page)
    await hand.press(STAR[0])
    assert await is_inked(page, STAR[0][40]) and not await is_inked(page, [50, 50])
    assert await page.evaluate("canvas.width === 2 * canvas.clientWidth")
    # A resting pen keeps saying so.
    await until(lambda: client.seen("ink/pad/pen")[-1:] and "points" not in client.seen("ink/pad/pen")[-1])
    await hand.pen("move", STAR[0][1])
    await expect(page.locator("#verdict.guess #verdict-title")).to_have_text("star")
    await hand.pen("up", STAR[0][-1])

    await expect(page.locator("#history li strong")).to_have_text("star")
    await expect(page.locator("#verdict.good #verdict-title")).to_have_text("star")
    assert (await client.next("ink/pad/symbol"))["label"] == "star"
    points = [point for event in client.seen("ink/pad/pen") for point in event.get("points", [])]
    assert len(points) >= len(STAR[0]), "coalesced events were lost"
    assert points[5][3] == 0.6
    pulses = await page.evaluate("pulsesEnded.then(() => sent.filter(({ type }) => type === 'pulse'))")
    assert [pulses[0]["waiting"], pulses[-1]["waiting"]] == [True, False]

    assert "token" not in page.url
    await page.reload()
    await wait_online(page)
    loaded = await page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(name.startswith(site.url) for name in loaded)


async def test_a_symbol_taught_by_three_drawings_is_recognised_and_its_markup_stays_text(site, client, open_page):
    page = await open_page(site.link())
    await page.get_by_role("link", name="Library").click()
    await page.get_by_role("button", name="Teach a symbol").click()
    await page.get_by_label("Name", exact=True).fill(MARKUP)
    hand = await Hand.on(page, "dialog canvas")
    for count, scale in enumerate([1.6, 1.9, 2.2], 1):
        await hand.draw(timed(MEANDER, scale, (60, 40)))
        await expect(page.locator("button.slot")).to_have_count(count)
    await page.get_by_role("button", name="Save").click()
    await expect(page.locator("dialog h3")).to_have_text(MARKUP)
    await expect(page.locator(".card", has_text=MARKUP)).to_contain_text("3 examples")
    assert not client.seen("ink/pad/pen"), "teaching must trigger nothing"

    await page.get_by_role("button", name="Try it").click()
    await expect(page.locator("#canvas")).to_be_visible()
    await (await Hand.on(page)).draw(timed(MEANDER, 2.5))
    await expect(page.locator("#history li strong")).to_have_text(MARKUP)
    await expect(page.locator("#verdict-title")).to_have_text(MARKUP)
    assert (await client.next("ink/pad/symbol"))["label"] == MARKUP

    await page.get_by_role("link", name="Library").click()
    await page.locator(".card", has_text=MARKUP).click()
    await page.get_by_role("button", name="Delete symbol").click()
    await expect(page.locator("dialog.question h2")).to_contain_text(MARKUP)
    assert await page.evaluate("[window.hacked, document.querySelectorAll('b, img[src=x]').length]") == [None, 0]


async def test_a_mistake_is_corrected_with_one_tap_and_that_can_be_undone(site, core, client, open_page):
    page = await open_page(site.link())
    await (await Hand.on(page)).draw(STAR)
    runner_up = (await client.next("ink/pad/symbol"))["candidates"][1]["label"]

    await page.get_by_role("button", name=f"It was {runner_up}").click()
    await expect(page.locator(".learnt")).to_have_text(f"Learnt as {runner_up}")
    assert len((await core.request("show", {"label": runner_up}))["examples"]) == 1

    await page.get_by_role("button", name="Undo").click()
    await page.get_by_role("button", name="Other…").click()
    assert (await core.request("show", {"label": runner_up}))["examples"] == []
    await page.get_by_label("Name", exact=True).fill("pentagram")
    await page.keyboard.press("Enter")
    await expect(page.locator(".learnt")).to_have_text("Learnt as pentagram")


async def test_the_library_view_shows_confusions_and_renames_configures_and_deletes(site, core, open_page):
    page = await open_page(site.link())
    await page.get_by_role("link", name="Library").click()
    await core.request("teach", {"label": "sun", "strokes": shape("circle")})
    await page.locator(".card", has_text="sun").click()
    await expect(page.locator("dialog .note li").first).to_contain_text("circle")

    async def rename(to):
        await page.get_by_label("Name", exact=True).fill(to)
        await page.get_by_role("button", name="Rename").click()

    await rename("x" * 101)
    await expect(page.locator("dialog .problem")).to_contain_text("100 characters")
    await rename("moon")
    await expect(page.locator("dialog h2")).to_have_text("moon")
    for option in ("Any angle", "Always", "Strict"):
        await page.get_by_label(option, exact=True).click()

    def moon():
        return next((symbol for symbol in core.library.listing()["symbols"] if symbol["label"] == "moon"), None)

    await until(lambda: moon()["strictness"])
    assert (moon()["rotation"], moon()["direction"]) == ("any", "always")
    await page.get_by_role("button", name="Delete symbol").click()
    await page.get_by_role("button", name="Delete", exact=True).click()
    await expect(page.locator(".card")).to_have_count(17)
    assert moon() is None

    await page.get_by_label("Search the library").fill("HEART")
    await page.locator(".card").click()
    await page.get_by_label("Off", exact=True).click()
    await expect(page.locator(".card")).to_contain_text("Switched off")
    assert "heart" not in core.library.labels_for("pad")


async def test_a_library_of_several_pages_shows_every_symbol_once(site, core, open_page):
    labels = [f"symbol {number:03}" for number in range(2 * SYMBOLS_PER_PAGE)]
    page = await open_page(site.link())
    await expect(page.locator("#samples svg")).to_have_count(5)
    await core.request("import", {"examples": [{"label": label, "strokes": STAR} for label in labels]})
    await page.get_by_role("link", name="Library").click()
    await expect(page.locator(".card strong")).to_have_text([*labels, *BUILTIN])


async def test_a_wrong_token_and_a_foreign_page_are_refused(site, open_page):
    page = await open_page(site.url + "#token=wrong", online=False)
    await expect(page.get_by_role("heading", name="This link isn't valid")).to_be_visible()
    await expect(page.locator("#canvas")).to_be_hidden()
    await page.get_by_label("Link").fill(site.link())
    await page.get_by_role("button", name="Connect").click()
    await wait_online(page)

    async def elsewhere(_request):
        return web.Response(text="<title>Another page</title>", content_type="text/html")

    attempt = """url => new Promise(resolve => {
        Object.assign(new WebSocket(url), { onopen: () => resolve("open"), onerror: () => resolve("refused") });
    })"""
    socket_url = site.url.replace("http", "ws") + "ws"
    assert await page.evaluate(attempt, socket_url) == "open"
    async with RawTestServer(elsewhere) as server:
        await page.goto(str(server.make_url("/")))
        assert await page.evaluate(attempt, socket_url) == "refused"


async def test_a_kiosk_is_the_canvas_alone_and_a_resting_palm_does_not_draw(site, client, open_page):
    page = await open_page(site.link("hall"), has_touch=True)
    assert await page.locator("#canvas").bounding_box() == {"x": 0, "y": 0, "width": 1100, "height": 760}
    await expect(page.locator("a:visible, button:visible")).to_have_count(0)
    assert await page.evaluate("localStorage.length") == 0

    hand = await Hand.on(page)
    await hand.touch("Start", (0, (700, 500), PALM))
    await hand.touch("Move", (0, (900, 500), PALM))
    resting = (0, (900, 500), PALM), (1, (800, 600), FINGER)
    await hand.touch("Start", *resting)
    await hand.touch("Start", *resting, (2, STAR[0][0], FINGER))
    for point in STAR[0][1::3] + STAR[0][-1:]:
        await hand.touch("Move", *resting, (2, point, FINGER))
    await hand.touch("End")

    assert (await client.next("ink/hall/symbol"))["label"] == "star"
    await expect(page.locator("#verdict-title")).to_have_text("star")
    assert pen_steps(client, "hall") == ["down", "up"]


async def test_cancelled_touches_and_ink_under_a_turning_screen_trigger_nothing(site, client, open_page):
    page = await open_page(site.link(), has_touch=True)
    hand = await Hand.on(page)

    async def slide():
        await hand.touch("Start", (0, (100, 400), FINGER))
        await hand.touch("Move", (0, (400, 400), FINGER))

    await slide()
    await hand.touch("Cancel")
    await until(lambda: pen_steps(client) == ["down", "cancel"])

    await slide()
    await page.set_viewport_size({"width": 760, "height": 1100})
    await until(lambda: pen_steps(client) == ["down", "cancel"] * 2)
    await hand.touch("End")

    # The edge of a hand slides, and then its pen lands.
    await slide()
    await until(lambda: len(pen_steps(client)) == 5)
    await (await Hand.on(page)).draw(STAR)
    await hand.touch("End")
    assert (await client.next("ink/pad/symbol"))["label"] == "star"
    assert pen_steps(client) == ["down", "cancel"] * 3 + ["down", "up"]
    assert not client.seen("ink/pad/rejected")


async def test_the_page_says_when_it_is_offline_sends_no_old_ink_and_reconnects(serve, client, open_page):
    pad = {"port": free_port()}
    core = await serve(pad=pad)
    page = await open_page(Site(core.state_dir).link())
    hand = await Hand.on(page)
    await serve.stop(core)
    await expect(page.locator("#offline")).to_contain_text("Offline")
    await hand.draw(shape("circle"))
    await expect(page.locator("#verdict-title")).to_have_text("Not sent")

    await serve(pad=pad)
    await expect(page.locator("#offline")).to_be_hidden()
    await page.get_by_title("Change this tablet's name").click()
    await page.get_by_label("Tablet", exact=True).fill("a/b")
    await page.keyboard.press("Enter")
    await expect(page.locator("dialog .problem")).to_contain_text("can't hold /")
    await page.get_by_label("Tablet", exact=True).fill("study")
    await page.keyboard.press("Enter")
    await expect(page.locator("#topic")).to_have_text("ink/study/symbol")
    # Strokes that follow lost ones too closely are taken for the rest of the same symbol.
    await asyncio.sleep(2.1)
    await hand.draw(STAR)
    assert (await client.next("ink/study/symbol"))["label"] == "star"
    assert not client.seen("ink/pad/pen")
