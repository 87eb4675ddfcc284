"""The canvas in real Chromium, on a real daemon and broker: what fires, and what must not."""

import time

import pytest
from playwright.async_api import expect

from support.ink import shape, timed
from support.pad import Hand, button, tap, with_settings
from support.processes import until

STAR = shape("star")
UPRIGHT, LEVEL = timed([[[50, 0], [50, 100]], [[0, 50], [100, 50]]])
FINGER, PALM = 12, 80


def pen_steps(client, tablet="pad"):
    return [event["type"] for event in client.seen(f"ink/{tablet}/pen") if event["type"] not in ("move", "pulse")]


async def is_inked(page, point):
    read = """async ([x, y]) => {
        await new Promise(requestAnimationFrame);
        return canvas.getContext("2d").getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data[3] > 0;
    }"""
    return await page.evaluate(read, point[:2])


async def slide(hand, stroke, *resting):
    await hand.touch("Start", *resting, (9, stroke[0], FINGER))
    for point in stroke[3::3] + stroke[-1:]:
        await hand.touch("Move", *resting, (9, point, FINGER))


async def test_a_star_drawn_with_a_pen_shows_on_the_page_and_on_mqtt(site, client, open_page):
    page = await open_page(site.link(), device_scale_factor=2)
    hand = await Hand.on(page)
    await hand.press(STAR[0])
    assert await is_inked(page, STAR[0][40]) and not await is_inked(page, [50, 50])
    assert await page.evaluate("canvas.width === 2 * canvas.clientWidth")
    # A resting pen keeps saying so.
    await until(lambda: client.seen("ink/pad/pen")[-1:] and "points" not in client.seen("ink/pad/pen")[-1])
    await hand.pen("move", STAR[0][1])
    await expect(page.locator("#verdict.guess #verdict-title")).to_have_text("star")
    await hand.pen("up", STAR[0][-1])

    await expect(page.locator("#verdict.good #verdict-title")).to_have_text("star")
    assert (await client.next("ink/pad/symbol"))["label"] == "star"
    points = [point for event in client.seen("ink/pad/pen") for point in event.get("points", [])]
    assert len(points) >= len(STAR[0]), "coalesced events were lost"
    assert points[5][3] == 0.6
    await until(lambda: (last := client.seen("ink/pad/pen")[-1])["type"] == "pulse" and not last.get("pulse"))

    assert "token" not in page.url
    await page.reload()
    await expect(page.locator("#history li strong")).to_have_text("star")
    loaded = await page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(name.startswith(site.url) for name in loaded)


@with_settings(recognition={"wait_ms": 1500})
async def test_a_kiosk_shows_what_is_about_to_fire_and_the_time_running_out(site, client, open_page):
    page = await open_page(site.link("hall"))
    await (await Hand.on(page)).draw(shape("circle"))
    watch = """() => {
        const ring = document.querySelector(".countdown circle");
        return ring && [verdict.textContent, ring.getAnimations()[0].effect.getTiming().duration];
    }"""
    words, duration = await (await page.wait_for_function(watch)).json_value()
    assert words.startswith("circleAbout to be sent") and 1000 < duration <= 1500
    await expect(page.locator("#verdict.good:not(:has(.countdown))")).to_contain_text("circle")


async def test_a_kiosk_names_every_symbol_that_is_about_to_fire(site, client, open_page):
    page = await open_page(site.link("hall"))
    await (await Hand.on(page)).draw([*shape("caret"), *shape("circle", offset=(400, 100))])
    await expect(page.locator("#verdict.guess #verdict-title")).to_have_text("caret, circle")
    assert [(await client.next("ink/hall/symbol"))["label"] for _ in range(2)] == ["caret", "circle"]


async def test_the_first_stroke_after_cancelled_ink_says_how_long_ago_that_was(site, client, open_page):
    page = await open_page(site.link(), has_touch=True)
    hand = await Hand.on(page)
    await slide(hand, UPRIGHT)
    await hand.touch("Cancel")
    await expect(page.locator("#verdict-title")).to_have_text("Not sent")
    await page.wait_for_timeout(2100)
    await slide(hand, STAR[0])
    await hand.touch("End")
    await client.next("ink/pad/symbol")
    first, second = (event for event in client.seen("ink/pad/pen") if event["type"] == "down")
    assert "lost_ms" not in first
    assert second["lost_ms"] > 2000


async def test_a_kiosk_is_the_canvas_alone_and_a_resting_palm_does_not_draw(site, client, open_page):
    page = await open_page(site.link("hall"), has_touch=True)
    assert await page.locator("#canvas").bounding_box() == {"x": 0, "y": 0, "width": 1100, "height": 760}
    await expect(page.locator("a:visible, button:visible, #guide")).to_have_count(0)
    assert await page.evaluate("localStorage.length") == 0

    hand = await Hand.on(page)
    await hand.touch("Start", (0, (700, 500), PALM))
    await hand.touch("Move", (0, (900, 500), PALM))
    resting = (0, (900, 500), PALM), (1, (800, 600), FINGER)
    await hand.touch("Start", *resting)
    await slide(hand, STAR[0], *resting)
    await hand.touch("End")

    assert (await client.next("ink/hall/symbol"))["label"] == "star"
    assert pen_steps(client, "hall") == ["down", "up"]


async def test_a_stray_touch_does_not_hide_what_has_just_fired(site, client, open_page):
    page = await open_page(site.link())
    await (await Hand.on(page)).draw([*STAR, [[600, 500], [601, 500]]])
    assert (await client.next("ink/pad/rejected"))["reason"] == "too_little_ink"
    client.send("ink/pad/notify", b"This comes after both results", qos=1)
    await expect(page.locator("#notice")).to_be_visible()
    await expect(page.locator("#verdict")).to_have_text("Too little inkIt was ignored. Just before it, star was sent")
    await expect(page.locator("#history strong")).to_have_text(["Too little ink", "star"])


async def turn_the_screen(page, hand):
    await hand.touch("End")
    await page.set_viewport_size({"width": 760, "height": 1100})


async def take_the_pointer(page, hand):
    await hand.touch("Cancel")


async def add_a_finger(page, hand):
    for x in (400, 450, 500):
        await hand.touch("Start" if x == 400 else "Move", (9, UPRIGHT[-1], FINGER), (1, (x, 300), FINGER))
    await hand.touch("End")


@with_settings(recognition={"wait_ms": 2000})
@pytest.mark.parametrize("interrupt", [turn_the_screen, take_the_pointer, add_a_finger])
async def test_the_second_bar_of_a_plus_is_not_sent_without_the_first(site, client, open_page, interrupt):
    page = await open_page(site.link("hall"), has_touch=True)
    hand = await Hand.on(page)
    await slide(hand, UPRIGHT)
    await interrupt(page, hand)
    await expect(page.locator("#verdict-title")).to_have_text("Not sent")
    await slide(hand, LEVEL)
    await hand.touch("End")
    await expect(page.locator("#verdict")).to_contain_text("too soon after ink that was lost")

    # What came before a pen was the hand that holds it.
    await hand.draw(STAR)
    assert (await client.next("ink/hall/symbol"))["label"] == "star"
    assert [step for step in pen_steps(client, "hall") if step != "up"] == ["down", "cancel", "down"]


async def test_a_spread_of_two_fingers_sends_nothing_even_if_one_stays_still(site, client, open_page):
    page = await open_page(site.link(), has_touch=True)
    hand = await Hand.on(page)
    for speed in (1, 0):
        await hand.touch("Start", (0, (300, 300), FINGER), (1, (340, 300), FINGER), timestamp=time.time())
        for step in range(10, 200, 20):
            await hand.touch("Move", (0, (300 - speed * step, 300), FINGER), (1, (340 + step, 300), FINGER))
        await hand.touch("End")
    await hand.draw(STAR)
    assert (await client.next("ink/pad/symbol"))["label"] == "star"
    assert pen_steps(client) == ["down", "up"]


async def test_a_tip_that_lifts_with_the_barrel_button_held_ends_its_stroke(site, client, open_page):
    page = await open_page(site.link())
    hand = await Hand.on(page)
    await hand.press(STAR[0])
    await hand.pen("down", STAR[0][-1], button="right", buttons=3)
    await hand.pen("up", STAR[0][-1], buttons=2)
    await hand.pen("move", (600, 600), button="right", buttons=2)
    result = await client.next("ink/pad/symbol")
    assert result["label"] == "star" and result["bbox"][2] < 400


async def test_a_notice_shows_as_text_on_its_own_tablet(site, client, open_page):
    page = await open_page(site.link("hall"))
    await client.draw("hall", STAR)
    await expect(page.locator("#verdict-title")).to_have_text("star")
    client.send("ink/hall/notify", b"<b>Hall</b> light on")
    client.send("ink/door/notify", b"Not for the hall")
    await expect(page.locator("#notice")).to_have_text("<b>Hall</b> light on")
    client.send("ink/hall/notify", {"message": "Lock failed", "level": "error"})
    await expect(page.locator("#notice.bad")).to_have_text("Lock failed")


@with_settings(recognition={"wait_ms": 1500})
async def test_digits_are_switched_on_and_a_text_is_corrected_by_retyping(site, core, client, open_page):
    page = await open_page(site.link())
    await page.get_by_role("link", name="Library").click()
    await page.get_by_role("group", name="digits for all tablets").get_by_text("On").click()
    await expect(page.get_by_role("region", name="Digits").locator(".card:not(.off)")).to_have_count(17)
    await page.get_by_role("link", name="Draw").click()

    seven, four = [[0, 0], [60, 0], [20, 100]], [[125, 0], [85, 65], [150, 65]]
    await (await Hand.on(page)).draw(timed([seven, four, [[132, 25], [132, 100]]], scale=1.2))
    await expect(page.locator("#verdict.guess #verdict-title")).to_have_text("74")
    await expect(page.locator("#history li strong")).to_have_text("74")
    assert (await client.next("ink/pad/text"))["number"] == 74

    await tap(button(page, "Retype…"))
    await page.get_by_label("Text", exact=True).fill("79")
    await page.keyboard.press("Enter")
    await expect(page.locator("#history .learnt")).to_have_text("Learnt as 79")
    [example] = (await core.request("show", {"label": "9"}))["examples"]
    assert len(example["strokes"]) == 2
