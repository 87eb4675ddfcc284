"""Teaching and correcting, and each way in which they could go wrong."""

import asyncio

import pytest
from playwright.async_api import expect

from support.ink import shape, timed
from support.pad import Hand, button, tap
from support.processes import until

STAR = shape("star")
# In one stroke, so that a slow test machine can't pause in the middle of it.
MEANDER = [[[0, 100], [0, 0], [33, 0], [33, 100], [66, 100], [66, 0], [100, 0], [100, 100]]]
MARKUP = '<img src=x onerror="window.hacked=1"><b>&amp;'


async def open_teacher(page, name):
    await page.get_by_role("link", name="Library").click()
    await button(page, "Teach a symbol").click()
    await page.get_by_label("Name", exact=True).fill(name)
    return await Hand.on(page, "dialog canvas")


def meander(scale=1.5):
    return timed(MEANDER, scale, (60, 40))


def examples(core, label):
    return len(core.library.catalog.symbols.get(label, ()))


async def test_a_symbol_taught_by_three_drawings_is_recognised_and_its_markup_stays_text(site, client, open_page):
    page = await open_page(site.link())
    hand = await open_teacher(page, MARKUP)
    for count, scale in enumerate([1.6, 1.9, 2.2], 1):
        await hand.draw(meander(scale))
        if count > 1:
            await tap(button(page, "Next"))
        await expect(page.locator("button.slot")).to_have_count(count)
    await button(page, "Save").click()
    await expect(page.locator("dialog h3")).to_have_text(MARKUP)
    await expect(page.locator(".card", has_text=MARKUP)).to_contain_text("3 examples")
    assert not client.seen("ink/pad/pen"), "teaching must trigger nothing"

    await expect(button(page, "Try it")).to_be_enabled()
    await tap(button(page, "Try it"))
    await (await Hand.on(page)).draw(timed(MEANDER, 2.5))
    await expect(page.locator("#verdict-title, #history strong")).to_have_text([MARKUP] * 2)
    assert (await client.next("ink/pad/symbol"))["label"] == MARKUP

    await page.get_by_role("link", name="Library").click()
    await page.locator(".card", has_text=MARKUP).click()
    await tap(button(page, "Delete symbol"))
    await expect(page.locator("dialog.question h2")).to_contain_text(MARKUP)
    assert await page.evaluate("[window.hacked, document.querySelectorAll('b, img[src=x]').length]") == [None, 0]


@pytest.mark.parametrize(("choice", "counts"), [("Redraw", (1, 0)), ("Add to maze", (2, 0)), ("Keep both", (1, 1))])
async def test_a_likeness_is_warned_of_before_anything_is_saved(site, core, open_page, choice, counts):
    await core.request("teach", {"label": "maze", "strokes": meander(2)})
    page = await open_page(site.link())
    await (await open_teacher(page, "river")).draw(meander())
    await tap(button(page, "Save"))
    await expect(page.locator(".rivals li").first).to_contain_text("maze")
    assert (examples(core, "maze"), examples(core, "river")) == (1, 0)
    await tap(button(page, choice))
    await expect(page.locator(".rivals")).to_be_hidden()
    assert (examples(core, "maze"), examples(core, "river")) == counts


async def test_slips_hurried_drawings_and_bad_or_similar_names_get_a_hint(site, core, open_page):
    await core.request("teach", {"label": "lamp", "strokes": shape("heart")})
    page = await open_page(site.link())
    hand = await open_teacher(page, "Lamp")
    await expect(page.locator(".hints")).to_contain_text("There is already lamp")
    await hand.draw([[[100, 100], [102, 100]]])
    await tap(button(page, "Next"))
    await expect(page.locator(".prompt")).to_contain_text("too small")

    for scale in (1.4, 1.6):
        await hand.draw(meander(scale))
        await asyncio.sleep(0.6)
    await page.get_by_label("Name", exact=True).fill("x" * 101)
    await tap(button(page, "Save"))
    await tap(button(page, "Yes, split it"))
    await expect(page.locator("button.slot")).to_have_count(2)

    await tap(button(page, "Save"))
    await expect(page.locator(".hints")).to_contain_text("100 characters")
    await expect(page.get_by_label("Name", exact=True)).to_be_focused()
    await expect(page.locator("dialog .problem")).to_have_count(0)
    await page.get_by_label("Name", exact=True).fill("maze")
    await page.keyboard.press("Enter")
    await expect(page.locator("dialog h2")).to_have_text("Learnt from 2 drawings")


async def test_neither_escape_nor_back_throws_drawings_away_unasked(site, open_page):
    page = await open_page(site.link())
    await (await open_teacher(page, "maze")).draw(meander())
    for leave in (lambda: page.keyboard.press("Escape"), lambda: page.evaluate("history.back()")):
        await leave()
        await expect(page.locator("dialog.question h2")).to_have_text("Discard 1 drawing?")
        await leave()
        await expect(page.locator("dialog[open] h2")).to_have_text(["Teach a symbol"])
    await page.keyboard.press("Escape")
    await tap(button(page, "Discard"))
    await expect(page.locator("dialog")).to_have_count(0)


async def test_on_a_tablet_with_a_set_the_page_says_so_and_offers_to_add_to_it(site, core, open_page):
    await core.request("set", {"name": "cooking", "labels": ["star", "heart"]})
    await core.request("assign", {"tablet": "pad", "set": "cooking"})
    page = await open_page(site.link())
    await (await open_teacher(page, "maze")).draw(meander())
    await expect(page.locator("#library-count")).to_contain_text("pad listens for 2 symbols: the set cooking")
    await tap(button(page, "Save"))
    await tap(button(page, "Add to the set"))
    await expect(page.locator("#library-count")).to_contain_text("3 symbols")
    await tap(button(page, "Done"))

    await tap(page.get_by_role("group", name="digits in the set").get_by_text("On"))
    await expect(page.locator("#library-count")).to_contain_text("20 symbols")
    assert "7" in core.library.heard_by("pad").labels and "7" not in core.library.heard_by("hall").labels


async def test_a_correction_follows_the_daemon_and_its_undo_survives_a_reload(site, core, client, open_page):
    page = await open_page(site.link())
    await (await Hand.on(page)).draw(STAR)
    runner_up = (await client.next("ink/pad/symbol"))["candidates"][1]["label"]
    await tap(button(page, f"It was {runner_up}"))
    await expect(page.locator(".learnt")).to_have_text(f"Learnt as {runner_up}")
    await page.reload()
    assert examples(core, runner_up) == 1
    await tap(button(page, "Undo"))
    await tap(button(page, "Other…"))
    assert examples(core, runner_up) == 0

    await page.get_by_label("Name", exact=True).fill("pentagram")
    await page.keyboard.press("Enter")
    await expect(page.locator("#history .learnt")).to_have_text("Learnt as pentagram")
    await core.request("rename", {"label": "pentagram", "to": "magic"})
    await expect(page.locator(".learnt")).to_have_text("Learnt as magic")
    await core.request("delete", {"label": "magic"})
    await expect(button(page, "Other…")).to_be_visible()


async def test_a_drawing_that_was_nothing_fires_no_more_until_that_is_deleted(site, core, client, open_page):
    page = await open_page(site.link())
    hand = await Hand.on(page)
    lopsided = timed([[[0, 70], [25, 100], [130, 0]]])
    await hand.draw(lopsided)
    await tap(button(page, "This was nothing"))
    await expect(page.locator(".learnt")).to_have_text("Learnt as nothing")
    await hand.draw(lopsided)
    await client.next("ink/pad/rejected")

    await page.get_by_role("link", name="Library").click()
    await page.locator(".card", has_text="1 counter-example").click()
    await tap(page.get_by_label("Delete this example"))
    await expect(page.locator("dialog")).to_contain_text("Deleted 1 counter-example")
    assert (await core.request("recognize", {"strokes": lopsided}))["label"] == "check"


async def test_only_the_drawing_that_is_like_another_symbol_is_redrawn(site, open_page):
    page = await open_page(site.link())
    hand = await open_teacher(page, "maze")
    for drawing in (meander(), shape("star", scale=1.5, offset=(60, 40))):
        await hand.draw(drawing)
        await tap(button(page, "Next"))
    await tap(button(page, "Save"))
    await expect(page.locator("figcaption")).to_have_text(["Fine", "Like star"])
    await tap(button(page, "Redraw drawing 2"))
    await expect(page.locator("button.slot")).to_have_count(1)


async def test_discarding_during_a_slow_save_leaves_nothing_saved(site, core, open_page):
    page, sizes = await open_page(site.link()), []
    core.on_library_changed.connect(lambda: sizes.append(examples(core, "maze")))
    await (await open_teacher(page, "maze")).draw(meander())
    async with core.library.lock:
        await tap(button(page, "Save"))
        await page.keyboard.press("Escape")
        await expect(page.locator("dialog.question")).to_contain_text("takes the Save back")
        await tap(button(page, "Discard"))
    await until(lambda: sizes == [1, 0])


async def test_a_symbol_that_a_counter_example_blocks_is_not_called_learnt(site, core, open_page):
    await core.request("teach", {"nothing": True, "strokes": meander()})
    page = await open_page(site.link())
    await (await open_teacher(page, "maze")).draw(meander())
    await tap(button(page, "Save"))
    await expect(page.locator("dialog h2")).to_have_text("Saved, but it won't fire")
