"""The library's views follow the daemon, and can be read and worked on any screen."""

import pytest
from playwright.async_api import expect

from support.ink import NEW_SYMBOL_OUTLINE, shape, timed
from support.pad import Hand, button, double_tap, tap

# Elements that stick out of the window sideways, or whose text is cut off.
UNREADABLE = """() => [...document.querySelectorAll("bdi, button, strong, small, h1, h2, input, select")]
    .filter((node) => node.checkVisibility() && !node.closest("#history li + li"))
    .filter((node) => {
        const { left, right } = node.getBoundingClientRect();
        const cut = node.localName !== "input" && node.scrollWidth > node.clientWidth + 6;
        return left < 0 || right > innerWidth || cut;
    })
    .map((node) => node.outerHTML)"""


async def teach(core, label, *scales):
    drawings = [timed(NEW_SYMBOL_OUTLINE, scale) for scale in scales]
    await core.request("teach", {"label": label, "drawings": drawings})


@pytest.fixture
def open_library(site, open_page):
    async def open_at(label=None, **options):
        page = await open_page(site.link(), **options)
        await page.get_by_role("link", name="Library").click()
        if label:
            await tap(page.locator(".card", has_text=label).first)
        return page

    return open_at


def pressed(page):
    return page.locator("dialog [aria-pressed=true]")


async def test_an_open_sheet_follows_changes_made_elsewhere(core, open_library):
    await teach(core, "music", 1, 2, 3)
    page = await open_library("music")
    await expect(page.get_by_label("Delete this example")).to_have_count(3)
    await tap(button(page, "Delete symbol"))
    await teach(core, "music", 4, 5, 6)
    await core.request("rename", {"label": "music", "to": "radio"})
    await expect(page.locator(".question h2")).to_have_text("Delete radio and its 6 examples?")
    await tap(button(page, "Keep"))

    await core.request("configure", {"label": "radio", "rotation": "any", "eager": True})
    await core.request("enable", {"labels": ["radio"], "enabled": False})
    await expect(pressed(page)).to_have_text(["Off", "At once", "Any angle", "Auto", "Default"])
    await core.request("delete", {"label": "radio"})
    await expect(page.locator("dialog")).to_contain_text("Deleted radio and its 6 examples")


async def test_options_are_saved_and_keep_the_focus_and_off_never_fires(core, open_library):
    await core.request("teach", {"label": "heart", "strokes": shape("heart", scale=3)})
    page = await open_library("heart")
    for option in ("Mine only", "At once", "Any angle", "Always", "Strict", "Off"):
        control = button(page.locator("dialog"), option)
        await tap(control)
        await expect(control).to_have_attribute("aria-pressed", "true")
        await expect(control).to_be_focused()
    entry = core.library.entry("heart")
    assert [entry[key] for key in ("eager", "rotation", "direction", "strictness")] == [True, "any", "always", 0.75]
    assert (await core.request("recognize", {"strokes": shape("heart", scale=3)}))["label"] != "heart"

    assert not core.library.builtin_examples("heart")
    await tap(page.get_by_label("Delete this example"))
    await expect(page.get_by_label("Add examples")).to_be_focused()
    await page.keyboard.press("Escape")
    await expect(page.locator(".card", has_text="heart")).to_be_focused()
    await expect(page.locator(".card", has_text="heart")).to_contain_text("Switched off")
    await page.keyboard.press("Enter")
    await tap(button(page.locator("dialog"), "On"))
    await expect(page.locator(".card", has_text="heart")).to_contain_text("Any angle")
    assert (await core.request("recognize", {"strokes": shape("heart")}))["label"] == "heart"


async def test_done_keeps_a_new_name_and_a_taken_one_offers_a_merge(core, open_library):
    await teach(core, "hut", 1)
    await teach(core, "home", 2)
    page = await open_library("hut")
    await expect(page.locator(".rivals li").first).to_contain_text("home")
    await page.get_by_label("Name", exact=True).fill("shed")
    await tap(button(page, "Done"))
    await tap(page.locator("body:not(:has(dialog)) .card", has_text="shed"))
    await page.get_by_label("Name", exact=True).fill("home")
    await page.keyboard.press("Enter")
    await tap(button(page, "Merge"))
    await expect(page.locator("dialog h2")).to_have_text(["home"])
    assert {label: len(each) for label, each in core.library.catalog.symbols.items()} == {"home": 2}


async def test_a_double_tap_deletes_one_example_and_deleting_is_undone_after_a_reload(core, open_library):
    await teach(core, "home", 1, 2, 3, 4)
    page = await open_library("home")
    box = await page.get_by_label("Delete this example").first.bounding_box()
    assert min(box["width"], box["height"]) >= 44
    await tap(page.get_by_label("Delete this example").first)
    await expect(page.locator("dialog")).to_contain_text("Deleted 1 example of home")
    await expect(page.get_by_label("Delete this example")).to_have_count(3)
    # The next example slides under the finger.
    await double_tap(page.get_by_label("Delete this example").first, page.locator(".examples > .more:nth-child(3)"))
    await tap(button(page, "Delete symbol"))
    await expect(page.locator(".question h2")).to_contain_text("2 examples")
    await tap(button(page, "Delete"))
    await expect(page.locator("dialog")).to_have_count(0)

    await page.reload()
    for count in (2, 3, 4):
        await tap(button(page, "Undo").first)
        await expect(page.locator(".card", has_text="home")).to_contain_text(f"{count} examples")


async def test_search_and_order_go_by_the_words_and_a_large_library_shows_in_parts(core, open_library):
    named = ["apple", "café", "İstanbul", "scene 11", "scene 100", "Zebra"]
    labels = [*named, *(f"zz {number}" for number in range(130))]
    await core.request("import", {"examples": [{"label": label, "strokes": shape("star")} for label in labels]})
    page = await open_library()
    await tap(page.get_by_role("button", name="Show more"))
    taught = page.get_by_role("region", name="Taught")
    await expect(taught.locator(".card strong")).to_have_text(labels)
    await expect(taught.locator(".card .start")).to_have_count(len(labels))
    for typed, found in [("cafe", "café"), ("istanbul", "İstanbul"), ("Arrow right", "arrow_right")]:
        await page.get_by_label("Search the library").fill(typed)
        await expect(page.locator(".card strong")).to_have_text([found])


async def test_back_closes_a_sheet_then_leaves_the_view_and_full_screen(open_library):
    page = await open_library("star")
    await page.go_back()
    await expect(page.locator("body[data-view=library]:not(:has(dialog))")).to_be_visible()
    await page.get_by_label("Canvas alone").click()
    await page.wait_for_function("() => document.fullscreenElement")
    await page.go_back()
    await page.wait_for_function("() => !document.fullscreenElement && document.body.dataset.view === 'library'")
    await page.go_back()
    await expect(page.locator("#canvas")).to_be_visible()


@pytest.mark.parametrize(("width", "height"), [(320, 568), (740, 340)])
async def test_every_name_and_button_can_be_read_on_a_small_screen(core, open_library, width, height):
    outlines = [timed(NEW_SYMBOL_OUTLINE[:1], scale, (40, 40)) for scale in (1, 1.5)]
    await core.request("teach", {"label": "bedroom_ceiling_lights_off", "drawings": outlines})
    page = await open_library("bedroom", viewport={"width": width, "height": height}, has_touch=True)
    await expect(page.get_by_label("Delete this example")).to_have_count(2)
    assert await page.evaluate(UNREADABLE) == []
    await tap(page.get_by_label("Add examples"))
    await expect(page.locator(".hints", has_text="This symbol exists")).to_be_visible()
    await expect(button(page, "Save")).to_be_in_viewport(ratio=1)
    assert await page.evaluate(UNREADABLE) == []

    for _ in range(2):
        await page.keyboard.press("Escape")
    await page.get_by_role("link", name="Draw").click()
    await (await Hand.on(page)).draw(outlines[1])
    await expect(page.locator("#history li", has_text="bedroom_ceiling_lights_off")).to_be_visible()
    assert await page.evaluate(UNREADABLE) == []
