"""What a change to one symbol must not do to it, or to its sets, unseen."""

import pytest

from ink2mqtt.errors import UserError
from inkmatch import PACKS
from support.ink import NEW_SYMBOL, shape, timed
from support.writing import turned

MEANDER = timed([[[0, 100], [0, 0], [33, 0], [33, 100], [66, 100], [66, 0], [100, 0], [100, 100]]])


async def fired(ask, strokes, **options):
    return (await ask("recognize", strokes=strokes, **options))["label"]


async def give_set(ask, *members):
    await ask("set", name="hall", labels=list(members))
    await ask("assign", tablet="hall", set="hall")


async def test_a_built_in_symbol_that_is_off_stays_off_when_an_example_is_added_or_restored(ask):
    await ask("enable", labels=["star"], enabled=False)
    taught = await ask("teach", label="star", strokes=MEANDER)
    assert "switched off" in taught["warning"]
    await ask("delete", example=taught["example"])
    await ask("undo")
    assert [await fired(ask, each) for each in (MEANDER, shape("star"))] == [None, None]


async def test_my_own_star_fires_in_a_set_of_its_whole_pack_until_it_is_taken_out(ask):
    await give_set(ask, "pack:gestures")
    await ask("teach", label="star", strokes=MEANDER)
    await ask("builtin", labels=["star"], enabled=False)
    assert await fired(ask, MEANDER, tablet="hall") == "star"
    await ask("set", name="hall", remove=["star"])
    assert [await fired(ask, each, tablet="hall") for each in (MEANDER, shape("heart"))] == [None, "heart"]


async def test_a_symbol_of_a_pack_that_is_off_can_be_added_to_a_set(ask):
    await ask("set", name="board", labels=["pack:shapes"])
    await give_set(ask)
    await ask("set", name="hall", add=["ellipse"])
    assert (await ask("info", tablet="hall"))["labels"] == ["ellipse"]


async def test_a_merge_does_not_bring_the_other_symbol_into_a_set_and_can_be_undone(ask):
    await give_set(ask, "house")
    assert "hall" in (await ask("rename", label="house", to="star", merge=True))["warning"]
    assert await fired(ask, shape("star"), tablet="hall") is None
    await ask("undo")
    assert (await fired(ask, NEW_SYMBOL, tablet="hall"), (await ask("show", label="star"))["examples"]) == ("house", [])


async def test_a_new_symbol_does_not_inherit_the_sets_of_a_deleted_one(ask):
    await give_set(ask, "house")
    assert (await ask("delete", label="house"))["sets"] == ["hall"]
    await ask("teach", label="house", strokes=MEANDER)
    assert await fired(ask, MEANDER, tablet="hall") is None
    await ask("undo")
    assert [await fired(ask, each, tablet="hall") for each in (MEANDER, NEW_SYMBOL)] == [None, "house (old)"]


async def test_a_renamed_arrow_is_found_in_every_direction(ask, open_with):
    await ask("pack", name="gestures", enabled=False)
    await ask("pack", name="shapes", enabled=True)
    await ask("rename", label="arrow", to="pfeil")
    ask, arrow = await open_with(), timed(PACKS["shapes"].forms["arrow"][0])
    assert {await fired(ask, turned(arrow, angle)) for angle in range(0, 360, 45)} == {"pfeil"}


async def test_a_character_keeps_its_name(ask):
    await ask("pack", name="digits", enabled=True)
    with pytest.raises(UserError, match="is a character"):
        await ask("rename", label="7", to="seven")


async def test_teaching_says_when_a_counter_example_blocks_it_and_which_drawing_is_like_another(ask):
    await ask("teach", nothing=True, strokes=MEANDER)
    taught = await ask("teach", label="maze", strokes=MEANDER)
    assert taught["blocked"] and "counter-example" in taught["warning"]
    bars = timed([[[0, y], [100, y]] for y in (0, 50, 100)])
    assert (await ask("confusions", label="new", drawings=[bars, NEW_SYMBOL]))["by_drawing"] == [[], ["house"]]
