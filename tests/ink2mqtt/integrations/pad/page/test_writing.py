"""A panel that takes numbers or words."""

from playwright.async_api import expect

from support.handwriting import characters, written
from support.pad import Hand, button, tap, with_settings

FINGER = 12


@with_settings(symbols={"packs": ["digits"]}, tablets={"hall": {"expect": {"min": 5, "max": 30}}})
async def test_a_kiosk_says_its_range_takes_a_point_that_is_pressed_and_sends_on_request(site, client, open_page):
    page = await open_page(site.link("hall"), has_touch=True)
    await expect(page.locator("#takes")).to_have_text("Write a number from 5 to 30")
    hand = await Hand.on(page)
    for first, *rest in (stroke for character in characters("21.5") for stroke in character):
        await hand.touch("Start", (0, first, FINGER))
        await (page.wait_for_timeout(300) if len(rest) == 1 else hand.touch("Move", (0, rest[0], FINGER)))
        for point in rest[1:]:
            await hand.touch("Move", (0, point, FINGER))
        await hand.touch("End")
    await tap(button(page, "Send"))
    assert (await client.next("ink/hall/text"))["number"] == 21.5
    assert "commit" in [event["type"] for event in client.seen("ink/hall/pen")]


@with_settings(symbols={"packs": ["digits"]})
async def test_a_number_that_goes_on_says_what_it_replaced(site, client, open_page):
    page = await open_page(site.link())
    hand, (*first, last) = await Hand.on(page), characters("236")
    await hand.draw([stroke for character in first for stroke in character])
    sent = await client.next("ink/pad/text")
    await hand.draw(last)
    await expect(page.locator("#history .what").first).to_have_text("236Sent in place of 23")
    assert (await client.next("ink/pad/text"))["replaces"] == [sent["id"]]


async def test_words_are_switched_on_written_and_retyped(site, core, client, open_page):
    page = await open_page(site.link())
    await page.get_by_role("link", name="Library").click()
    await tap(page.get_by_role("group", name="words for all tablets").get_by_text("On"))
    await page.get_by_role("link", name="Draw").click()
    await expect(page.locator("#takes")).to_have_text("Write a number or words")
    await (await Hand.on(page)).draw(written("milk", gap=14))
    await expect(page.locator("#verdict-title")).to_have_text("Writing")
    assert (await client.next("ink/pad/text"))["text"] == "milk"
    await tap(button(page, "Retype…"))
    await page.get_by_label("Text", exact=True).fill("Milk")
    await page.keyboard.press("Enter")
    await expect(page.locator("#history .learnt")).to_have_text("Learnt as Milk")
    assert core.library.setup.words == ["Milk"]
    await tap(button(page, "Undo"))
    await expect(button(page, "Retype…")).to_be_visible()
    assert core.library.setup.words == []
