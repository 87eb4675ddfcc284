"""The view of all tablets, their sets, and their names."""

from playwright.async_api import expect

from support.ink import shape
from support.pad import button, tap


async def open_tablets(open_page, site, **options):
    page = await open_page(site.link(), **options)
    await page.get_by_role("link", name="Tablets").click()
    return page


async def test_a_wall_panel_is_given_a_new_set_and_options_from_another_device(site, core, client, open_page):
    page = await open_tablets(open_page, site)
    await client.draw("hall", shape("heart"))
    row = page.get_by_role("row", name="hall")
    await expect(row.locator("td")).to_have_text(["just now", "heart", "All symbols (17)", "Gestures", "", "When sure"])
    await tap(button(page, "hall"))
    await tap(page.locator("dialog").get_by_role("button", name="New set"))
    await page.get_by_label("Set", exact=True).fill("door")
    await page.keyboard.press("Enter")
    await tap(page.locator(".member", has_text="star"))
    await tap(button(page, "All digits"))
    await tap(button(page, "Delete set"))
    await expect(page.locator("dialog[open]").last).to_contain_text("still given to the tablet")
    await tap(button(page, "Done").last)
    await expect(page.locator("dialog[open]")).to_have_count(1)
    await tap(button(page, "At once"))
    await page.get_by_label("Expects").fill("5 to 30")
    await tap(button(page, "Done"))
    await expect(row.locator("td")).to_contain_text(["door (18)", "Gestures", "5..30", "At once"])
    assert (core.library.set_of("hall"), core.library.set_of("pad")) == ("door", None)

    await core.request("assign", {"tablet": "hall", "set": None})
    await tap(page.locator("#sets .card"))
    await expect(page.locator("dialog")).to_contain_text("No tablet has it")
    await tap(button(page, "Delete set"))
    await tap(button(page, "Delete"))
    await expect(page.locator("#sets .card")).to_have_count(0)


async def test_a_set_that_is_made_after_typing_a_name_goes_to_that_name(site, core, open_page):
    page = await open_page(site.link())
    await page.locator("#status").click()
    await page.get_by_label("Tablet", exact=True).fill("kitchen")
    await tap(button(page, "New set"))
    await page.get_by_label("Set", exact=True).fill("cooking")
    await page.keyboard.press("Enter")
    await expect(page.locator("dialog[open]").last).to_contain_text("Given to kitchen")
    assert core.library.setup.tablets == {"kitchen": "cooking"}


async def test_a_locked_tablet_stays_locked_under_a_new_name(site, core, open_page):
    await core.request("assign", {"tablet": "pad", "set": "no symbols"})
    await core.request("configure_tablet", {"tablet": "pad", "eager": True})
    page = await open_page(site.link(), viewport={"width": 320, "height": 640})
    assert await page.locator("#tablet-name").evaluate("name => name.scrollWidth <= name.clientWidth")
    await page.locator("#status").click()
    await page.get_by_label("Tablet", exact=True).fill("porch")
    await tap(button(page, "Done"))
    await expect(page.locator("#tablet-name")).to_have_text("porch")
    assert (core.library.heard_by("porch").labels, core.library.tablet("porch").eager) == ([], True)


async def test_a_link_is_never_shown_under_another_name(site, open_page):
    page = await open_page(site.link())
    await tap(button(page, "Pair a device"))
    await tap(button(page, "A wall panel"))
    await page.get_by_label("Kiosk").fill("hall")
    await tap(button(page, "Make a link"))
    await expect(page.locator("dialog")).to_contain_text("signs you out")
    await page.get_by_label("Kiosk").fill("porch")
    await tap(button(page, "Shown"))
    await expect(page.get_by_label("Link", exact=True)).to_have_count(0)


async def test_a_long_notice_fits_a_small_panel_in_any_view(site, client, open_page):
    page = await open_tablets(open_page, site, viewport={"width": 800, "height": 480})
    client.send("ink/pad/notify", b"The washing is done.\n" * 14)
    await expect(page.locator("#notice")).to_be_in_viewport(ratio=1)
    await page.get_by_role("link", name="Draw").click()
    await expect(page.locator("#notice")).to_be_in_viewport(ratio=1)
