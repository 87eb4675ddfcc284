"""Recent and the charts show what the daemon remembers, whoever drew it and whenever."""

from playwright.async_api import expect

from ink2mqtt.integrations.pad import relay
from support.ink import NEW_SYMBOL, shape
from support.pad import Hand, button, tap, with_settings

STAR = shape("star")


async def test_recent_has_what_was_drawn_before_the_page_opened_and_one_tap_learns_a_retry(
    site, core, client, open_page
):
    await core.request("configure", {"label": "star", "strictness": 0.8})
    await client.draw("pad", [STAR[0][: len(STAR[0]) * 76 // 100]])
    await client.draw("pad", STAR)
    await client.draw("hall", NEW_SYMBOL)
    page = await open_page(site.link())
    await expect(page.locator("#history .what strong")).to_have_text(["star", "Not recognised"])
    await tap(button(page, "Learn it as star"))
    await expect(page.locator("#history .learnt")).to_have_text("Learnt as star")

    await page.get_by_role("link", name="Library").click()
    await page.locator(".card", has_text="star").click()
    await expect(page.locator(".tally")).to_have_text("pad1 fired1 near miss")


async def test_two_devices_of_one_name_each_show_the_ink_that_a_result_really_had(site, open_page, monkeypatch):
    monkeypatch.setattr(relay, "LONGEST_PAUSE_MS", 0)  # each has its turn at once
    first, second = await open_page(site.link()), await open_page(site.link())
    await (await Hand.on(first)).draw(STAR)
    await expect(second.locator("#history .what strong")).to_have_text(["star"])
    await (await Hand.on(second)).draw(shape("heart"))
    for page in first, second:
        await expect(page.locator("#history .what strong")).to_have_text(["heart", "star"])
    await first.reload()
    await expect(first.locator("#history li")).to_have_count(2)
    pictures = await first.locator("#history li > svg").evaluate_all("all => all.map(each => each.innerHTML)")
    assert len(set(pictures)) == 2
    for place, picture in enumerate(pictures):
        await expect(second.locator("#history li > svg").nth(place)).to_have_js_property("innerHTML", picture)


async def test_no_correction_is_offered_that_scored_nothing(site, core, client, open_page):
    await client.draw("pad", NEW_SYMBOL)
    await core.request("builtin", {"enabled": False})
    page = await open_page(site.link())
    await expect(page.locator("#history .corrections")).to_have_text("Teach it…")


@with_settings(history={"enabled": False})
async def test_without_a_history_recent_has_this_visits_results(site, open_page):
    page = await open_page(site.link())
    await (await Hand.on(page)).draw(STAR)
    await tap(button(page, "This was nothing"))
    await expect(page.locator(".learnt")).to_have_text("Learnt as nothing")


async def test_a_kiosk_can_read_none_of_it(site, client, open_socket):
    await client.draw("hall", STAR)
    await client.next("ink/hall/symbol")
    for op in ("results", "history", "history_counts", "tablets"):
        kiosk = await open_socket(site.tokens.issue("hall"), "hall")
        assert (await kiosk.request(op))["code"] == "forbidden"
