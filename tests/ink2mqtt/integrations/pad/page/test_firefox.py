"""Drawing and teaching in a second engine. Firefox is slow to start, so they are one test."""

from support.firefox import firefox
from support.ink import shape, timed

MEANDER = [[(0, 100), (0, 0), (33, 0), (33, 100), (66, 100), (66, 0), (100, 0), (100, 100)]]


def sparse(strokes):
    """Each point takes Firefox a frame or more."""
    return [stroke[:-1:4] + stroke[-1:] for stroke in strokes]


async def test_drawing_cancelling_and_teaching_work_in_firefox(site, client, tmp_path):
    async with firefox(tmp_path / "profile") as page:
        await page.resize(1100, 760)
        await page.open(site.link())
        await page.find("[data-state=online]")
        for label, pointer in [("star", "mouse"), ("heart", "touch")]:
            await page.draw(sparse(shape(label)), pointer=pointer)
            assert (await client.next("ink/pad/symbol"))["label"] == label
            await page.find("#history strong", label)

        await page.draw(sparse(shape("plus"))[:1])
        await page.resize(900, 700)
        await page.find("#verdict", "Not sent")

        await page.click("nav a", "Library")
        await page.click("button", "Teach a symbol")
        await page.draw(sparse(timed(MEANDER, 1.5, (60, 40))), on="dialog canvas")
        await page.find("button.slot")
        await page.click("dialog input")
        await page.type("maze\ue007")
        await page.find("dialog h3", "maze")
        await page.click("button[aria-disabled=false]", "Try it")
        await page.draw(sparse(timed(MEANDER, 2)))
        assert (await client.next("ink/pad/symbol"))["label"] == "maze"
