"""On a bad network the page says what happened to the ink, or that it doesn't know."""

import pytest
from playwright.async_api import expect

from ink2mqtt.integrations.pad import server
from support.ink import shape
from support.pad import Hand, Site, Wifi, button, tap, wait_online
from support.processes import free_port, until

STAR = shape("star")


@pytest.fixture
async def wifi(site):
    async with Wifi(site.address.port) as proxy:
        yield proxy


async def test_a_result_that_the_page_missed_is_not_sure_until_it_reconnects(site, wifi, client, open_page):
    page = await open_page(site.link(url=wifi.url))
    hand = await Hand.on(page)
    await hand.press(STAR[0])
    wifi.down.clear()
    await hand.pen("up", STAR[0][-1])
    assert (await client.next("ink/pad/symbol"))["label"] == "star"
    await expect(page.locator("#verdict-title")).to_have_text("Not sure")
    await expect(page.locator("#offline")).to_be_visible()
    await expect(page.locator("#verdict-title, #history strong")).to_have_text(["Not sure"] * 2)

    wifi.reconnect()
    await expect(page.locator("#verdict-title, #history strong")).to_have_text(["star"] * 2)
    assert len(client.seen("ink/pad/symbol")) == 1


async def test_ink_that_is_held_up_on_its_way_is_not_sure_and_then_not_sent(site, wifi, client, open_page):
    page = await open_page(site.link(url=wifi.url))
    wifi.up.clear()
    await (await Hand.on(page)).draw(STAR)
    await expect(page.locator("#verdict-title")).to_have_text("Not sure")
    wifi.reconnect()
    await expect(page.locator("#verdict-title, #history strong")).to_have_text(["Not sent"] * 2)
    assert not client.seen("ink/pad/pen")


async def test_ink_stays_not_sure_if_the_broker_went_away_meanwhile(site, core, wifi, mosquitto, open_page):
    page = await open_page(site.link(url=wifi.url))
    wifi.up.clear()
    await (await Hand.on(page)).draw(STAR)
    mosquitto.kill()
    await until(lambda: not core.online)
    mosquitto.start()
    await until(lambda: core.online)
    wifi.reconnect()
    await expect(page.locator("#history .what")).to_have_text("Not sureThe daemon can't tell whether it was sent")


async def test_a_stall_between_the_bars_of_a_plus_fires_nothing(site, wifi, client, open_page):
    page = await open_page(site.link(url=wifi.url))
    hand = await Hand.on(page)
    first, second = shape("plus")
    await hand.draw([first])
    await page.wait_for_selector(".countdown")
    wifi.up.clear()
    await hand.draw([second])
    assert (await client.next("ink/pad/rejected"))["reason"] == "incomplete"
    await expect(page.locator("#history strong").last).to_have_text("Incomplete")
    assert not client.seen("ink/pad/symbol")


async def test_offline_nothing_is_sent_or_shown_as_saved_and_a_sheet_fills_on_reconnecting(serve, client, open_page):
    pad = {"port": free_port()}
    core = await serve(pad=pad)
    await core.request("teach", {"label": "heart", "strokes": shape("heart", scale=3)})
    page = await open_page(Site(core.state_dir).link())
    hand = await Hand.on(page)
    await expect(page.locator("#samples svg")).to_have_count(5)
    await page.get_by_role("link", name="Library").click()
    await expect(page.locator(".card").first).to_be_visible()
    await serve.stop(core)
    await expect(page.locator("#status-text")).to_have_text("Offline")
    await page.get_by_role("link", name="Draw").click()
    await hand.draw(STAR)
    await expect(page.locator("#verdict")).to_have_text("Not sentThe pad is offline")

    await page.get_by_role("link", name="Library").click()
    await page.locator(".card", has_text="heart").click()
    await expect(page.locator("dialog")).to_contain_text("This will show when the pad is online again")
    await tap(button(page, "Strict"))
    await expect(page.locator("dialog .problem")).to_contain_text("nothing was changed")
    await expect(button(page, "Strict")).to_have_attribute("aria-pressed", "false")

    core = await serve(pad=pad)
    await wait_online(page)
    await expect(page.get_by_label("Delete this example")).to_have_count(1)
    await tap(button(page, "Strict"))
    await expect(button(page, "Strict")).to_have_attribute("aria-pressed", "true")
    assert core.library.entry("heart")["strictness"] == 0.75
    assert not client.seen("ink/pad/pen")


async def test_a_kiosk_loads_itself_again_after_an_upgrade(serve, open_page, monkeypatch):
    pad = {"port": free_port()}
    core = await serve(pad=pad)
    page = await open_page(Site(core.state_dir).link("hall"))
    await serve.stop(core)
    monkeypatch.setattr(server, "_build", lambda: "a later one")
    async with page.expect_event("load"):
        await serve(pad=pad)
    await wait_online(page)
