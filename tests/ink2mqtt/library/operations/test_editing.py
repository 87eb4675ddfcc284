import time

import pytest

from ink2mqtt.errors import UserError
from ink2mqtt.library.deletions import MAX_DELETIONS, UNDO_S
from support.ink import NEW_SYMBOL, NEW_SYMBOL_OUTLINE, shape, timed

OTHER = timed(NEW_SYMBOL_OUTLINE, scale=3)


async def labels_of(ask, *drawings, **payload):
    return [(await ask("recognize", strokes=strokes, **payload))["label"] for strokes in drawings]


async def test_off_never_fires_whether_built_in_taught_or_both(ask, open_with):
    await ask("teach", label="star", strokes=shape("star", scale=3))
    await ask("import", sets={"s": ["pack:gestures", "house"]}, tablets={"t": "s"})
    labels, drawings = ["star", "heart", "house"], [shape("star"), shape("heart"), NEW_SYMBOL]
    assert not any(each["enabled"] for each in (await ask("enable", labels=labels, enabled=False))["symbols"])
    for asking in (ask, None):
        ask = asking or await open_with()
        for tablet in (None, "t"):
            assert await labels_of(ask, *drawings, tablet=tablet) == [None] * 3
            assert not set(labels) & set((await ask("info", tablet=tablet))["labels"])
    assert "switched off" in (await ask("teach", label="house", strokes=OTHER))["warning"]
    await ask("enable", labels=labels, enabled=True)
    assert await labels_of(ask, *drawings) == labels


async def test_the_switch_follows_a_rename_and_goes_with_the_symbol(ask):
    await ask("enable", labels=["house"], enabled=False)
    assert not (await ask("rename", label="house", to="home"))["enabled"]
    await ask("delete", label="home")
    await ask("teach", label="home", strokes=NEW_SYMBOL)
    assert await labels_of(ask, NEW_SYMBOL) == ["home"]


@pytest.mark.parametrize(
    "target",
    [{"label": "house"}, {"example": 1}, {"label": "star"}, {"label": "heart"}, {"nothing": True}, {"examples": [2]}],
)
async def test_a_deletion_is_undone_exactly_even_after_a_restart(ask, open_with, target):
    await ask("teach", label="star", strokes=OTHER, strictness=0.7)
    await ask("teach", nothing=True, strokes=shape("plus"))
    await ask("configure", label="house", rotation="any", eager=True)
    await ask("enable", labels=["house"], enabled=False)
    before = await ask("export") | {"revision": 0}
    deleted = await ask("delete", **target)
    assert await ask("export") | {"revision": 0} != before
    ask = await open_with()
    assert [each["id"] for each in (await ask("list"))["deleted"]] == [deleted["undo"]]
    assert await ask("undo", id=deleted["undo"]) == {"label": deleted["label"], "restored": deleted["deleted"]}
    assert await ask("export") | {"revision": 0} == before
    ask = await open_with()
    assert (await ask("list"))["deleted"] == []


async def test_undo_fits_in_with_what_was_done_since(ask, open_with):
    second = (await ask("teach", label="house", strokes=OTHER))["example"]
    first_undo = (await ask("delete", example=second))["undo"]
    await ask("delete", label="heart")
    await ask("rename", label="house", to="home")
    ask = await open_with()
    assert await ask("undo", id=first_undo) == {"label": "home", "restored": 1}
    await ask("delete", label="home")
    await ask("teach", label="home", strokes=OTHER, strictness=0.9)
    assert await ask("undo") == {"label": "home (old)", "restored": 2}
    home, old = await ask("show", label="home"), await ask("show", label="home (old)")
    assert (len(home["examples"]), home["strictness"], len(old["examples"]), old["strictness"]) == (1, 0.9, 2, None)


async def test_deleted_ink_does_not_stay_for_ever(ask, monkeypatch):
    for n in range(MAX_DELETIONS + 2):
        await ask("delete", example=(await ask("teach", label="a", strokes=timed([[[0, 0], [99, n]]])))["example"])
    assert len((await ask("list"))["deleted"]) == MAX_DELETIONS
    later = time.time() + UNDO_S + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert (await ask("list"))["deleted"] == []
    with pytest.raises(UserError, match="no deletion"):
        await ask("undo")


async def test_revisions_show_what_changed(ask, open_with):
    async def revisions():
        listing = await ask("list")
        return listing["revision"], *(each["revision"] for each in listing["symbols"][-2:])

    first = await revisions()
    await ask("teach", label="house", strokes=OTHER)
    second = await revisions()
    assert [a == b for a, b in zip(first, second, strict=True)] == [False, True, False]
    ask = await open_with()
    assert [a == b for a, b in zip(second, await revisions(), strict=True)] == [False, True, True]


@pytest.mark.parametrize("op", ["enable", "builtin"])
async def test_either_switch_says_which_built_in_symbols_are_off(ask, op):
    assert (await ask(op, labels=["star"], enabled=False))["builtin_off"] == ["star"]
    assert (await ask(op, labels=["star"], enabled=True))["builtin_off"] == []
