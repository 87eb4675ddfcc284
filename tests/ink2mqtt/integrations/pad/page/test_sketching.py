"""A whiteboard in two browsers."""

from pathlib import Path

from playwright.async_api import expect

from support.ink import timed
from support.pad import Hand, Wifi, button, tap, wait_online, with_settings

BOX = timed([[[0, 0], [100, 2], [101, 60], [1, 61], [0, 1]]])
SHAFT, HEAD = timed([[[10, 150], [200, 151]]]), timed([[[180, 138], [200, 151], [180, 164]]])
FINGER = 12
sketching = with_settings(tablets={"pad": {"mode": "sketch"}})


async def shows(page, *labels):
    shapes = page.locator("#sketch .shape")
    await expect(shapes).to_have_count(len(labels))
    for place, label in enumerate(labels):
        await expect(shapes.nth(place)).to_have_attribute("data-label", label)


async def test_one_page_is_drawn_mended_turned_and_exported_and_a_kiosk_follows(site, core, open_page):
    page = await open_page(site.link())
    await page.get_by_title("This tablet").click()
    await tap(button(page, "Sketch"))
    await expect(button(page, "Sketch")).to_have_attribute("aria-pressed", "true")
    await page.keyboard.press("Escape")
    hand = await Hand.on(page)
    await hand.draw(BOX + SHAFT)
    await shows(page, "rectangle", "line")
    await hand.draw(HEAD)
    await expect(page.locator("#history strong")).to_have_text(["arrow", "rectangle"])
    await expect(page.locator("#sketch .ink")).to_have_count(0)

    kiosk = await open_page(site.link("pad"), viewport={"width": 360, "height": 640})
    await shows(kiosk, "rectangle", "arrow")
    for size in ({"width": 360, "height": 640}, {"width": 640, "height": 300}):
        await kiosk.set_viewport_size(size)
        await expect(kiosk.locator("#sketch .shape").last).to_be_in_viewport(ratio=0.99)
    await expect(button(kiosk, "Pages and export")).to_have_count(0)
    await tap(button(kiosk, "Undo"))
    await shows(page, "rectangle", "line")
    await page.keyboard.press("Control+Shift+Z")
    await shows(kiosk, "rectangle", "arrow")

    await tap(button(page, "Change it…").last)
    await tap(button(page, "Plain ink"))
    await shows(kiosk, "arrow")
    await tap(page.get_by_label("Move the page"))
    await hand.draw([[[200, 102], [201, 102]]])
    await tap(button(page, "ellipse"))
    await expect(kiosk.locator("[data-label=ellipse]")).to_have_count(1)
    assert not core.library.catalog.examples
    await tap(button(page, "Eraser"))
    await hand.draw([[[300, 350], [300, 400], [300, 450]]])
    await page.reload()
    await wait_online(page)
    await shows(page, "ellipse")

    await tap(button(kiosk, "New page"))
    await tap(button(kiosk.locator("dialog"), "New page"))
    await shows(page)
    await tap(button(page, "Pages and export"))
    await tap(button(page, "Open"))
    await shows(kiosk, "ellipse")
    await tap(button(page, "Pages and export"))
    async with page.expect_download() as download:
        await tap(button(page, "PNG"))
    assert Path(await (await download.value).path()).read_bytes().startswith(b"\x89PNG")  # noqa: ASYNC240


@sketching
async def test_ink_around_a_pinch_and_a_cut_snaps_where_it_was_drawn(site, core, open_page):
    async with Wifi(site.address.port) as wifi:
        page = await open_page(site.link(url=wifi.url), has_touch=True)
        await expect(button(page, "Eraser")).to_be_visible()
        hand = await Hand.on(page)
        await hand.touch("Start", (0, [200, 200], FINGER), (1, [400, 200], FINGER))
        for step in range(1, 11):
            await hand.touch("Move", (0, [200 - 10 * step, 200], FINGER), (1, [400 + 10 * step, 200], FINGER))
        await hand.touch("End")
        wifi.up.clear()
        await hand.draw(BOX + SHAFT + HEAD)
        await expect(page.locator("#sketch .ink")).to_have_count(3)
        wifi.reconnect()
        await shows(page, "rectangle", "arrow")
        await expect(page.locator("#sketch .ink")).to_have_count(0)
        board = core.pages.open("pad").board
        left, _, right, _ = board.shapes[min(board.shapes)].bbox
        assert len(board.strokes) == 3 and 95 < right - left < 125
        assert abs((await page.locator("#sketch .shape").first.bounding_box())["x"] - hand.left - 100) < 10
