import pytest

from ink2mqtt.errors import UserError
from ink2mqtt.library.offline import stream_from
from support.ink import NEW_SYMBOL, NEW_SYMBOL_OUTLINE, shape, timed

TURNED = [[[-y, x, t] for x, y, t in stroke] for stroke in NEW_SYMBOL]
OTHER = timed(NEW_SYMBOL_OUTLINE, scale=3)


async def label_of(ask, strokes, **payload):
    return (await ask("recognize", strokes=strokes, **payload))["label"]


async def test_teaching_warns_of_a_symbol_that_it_is_confused_with(ask):
    taught = await ask("teach", label="ring", strokes=shape("circle"))
    assert taught["confused_with"][0]["label"] == "circle"
    assert "'circle'" in taught["warning"]
    assert (await ask("confusions", label="circle"))["confused_with"][0]["label"] == "ring"
    assert "house" not in ((await ask("teach", label="house", strokes=OTHER))["warning"] or "")


async def test_options_take_effect_at_once_and_are_kept(ask, open_with):
    assert await label_of(ask, TURNED) != "house"
    await ask("configure", label="house", rotation="any", direction="never", strictness=0.6)
    assert await label_of(ask, TURNED) == "house"
    ask = await open_with()
    assert await label_of(ask, TURNED) == "house"
    entry = await ask("configure", label="house", strictness=None)
    assert (entry["rotation"], entry["direction"], entry["strictness"]) == ("any", "never", None)


async def test_a_rename_carries_examples_options_and_sets(ask):
    await ask("configure", label="house", rotation="any")
    await ask("set", name="s", labels=["house", "star"])
    assert (await ask("rename", label="house", to="home"))["rotation"] == "any"
    assert await label_of(ask, NEW_SYMBOL) == "home"
    assert (await ask("list"))["sets"] == {"s": ["home", "star"]}


async def test_a_built_in_symbol_can_be_renamed_and_merged(ask):
    await ask("rename", label="star", to="lights")
    await ask("rename", label="house", to="lights", merge=True)
    assert [await label_of(ask, strokes) for strokes in (shape("star"), NEW_SYMBOL)] == ["lights", "lights"]
    assert (await ask("list"))["builtin_off"] == ["star"]


async def test_deleting_the_last_example_deletes_the_symbol_and_ids_are_never_reused(ask, open_with):
    second = (await ask("teach", label="house", strokes=OTHER, rotation="any"))["example"]
    for example in (second - 1, second):
        assert await label_of(ask, NEW_SYMBOL) == "house"
        await ask("delete", example=example)
    assert await label_of(ask, NEW_SYMBOL) != "house"
    ask = await open_with()
    assert (await ask("teach", label="house", strokes=OTHER))["example"] == second + 1
    assert (await ask("show", label="house"))["rotation"] == "upright"


async def test_built_in_symbols_are_added_to_and_switched_off(ask):
    await ask("rename", label="house", to="star", merge=True)
    assert [await label_of(ask, strokes) for strokes in (shape("star"), NEW_SYMBOL)] == ["star", "star"]
    await ask("builtin", enabled=False)
    assert [await label_of(ask, strokes) for strokes in (shape("heart"), NEW_SYMBOL)] == [None, "star"]
    await ask("builtin", enabled=True, labels=["heart"])
    assert (await ask("info"))["labels"] == ["star", "heart"]
    await ask("delete", label="heart")
    assert await label_of(ask, shape("heart")) is None


async def test_the_settings_win_over_requests(open_with):
    ask = await open_with(symbols={"builtin_off": ["star"], "sets": {"s": ["heart"]}}, tablets={"t": {"set": "s"}})
    for op, payload in [
        ("builtin", {"enabled": True, "labels": ["star"]}),
        ("set", {"name": "s", "labels": []}),
        ("assign", {"tablet": "t", "set": None}),
        ("enable", {"enabled": True, "labels": ["star"]}),
        ("teach", {"label": "house", "strokes": OTHER, "set": "s"}),
    ]:
        with pytest.raises(UserError, match="in the settings"):
            await ask(op, **payload)
    assert "still names 'heart'" in (await ask("rename", label="heart", to="love"))["warning"]


async def test_a_stream_rebuilt_from_the_answers_is_the_tablets_own(open_with):
    ask = await open_with(symbols={"builtin_off": ["star"]}, tablets={"t": {"wait_ms": 70}})
    stream = stream_from(await ask("export"), await ask("info", tablet="t"))()
    stream.up(shape("star")[0], 0)
    assert (stream.deadline, stream.tick(70)[0].label) == (70, await label_of(ask, shape("star")))


@pytest.mark.parametrize(
    ("op", "payload", "cause", "code"),
    [
        ("teach", {"label": "dot", "strokes": [[[1, 1], [1, 1]]]}, "dot", "invalid"),
        (
            "teach",
            {"label": "a", "strokes": OTHER, "rotation": "some"},
            "rotation: must be 'upright' or 'any'",
            "invalid",
        ),
        ("teach", {"label": "a", "stroke": OTHER}, "did you mean strokes", "invalid"),
        ("teach", {"label": "a\n\x1bb", "strokes": OTHER}, "control characters", "invalid"),
        ("teach", {"label": "a", "tablet": "desk"}, "needs a running daemon", "unavailable"),
        ("rename", {"label": "house", "to": "star"}, "already a symbol 'star'", "exists"),
        ("rename", {"label": "mouse", "to": "x"}, "no symbol 'mouse'", "not_found"),
        ("delete", {"label": "house", "example": None}, "example must be an id", "invalid"),
        ("delete", {"label": "star", "example": 1}, "no example 1 of 'star'", "not_found"),
        ("builtin", {"enabled": False, "labels": ["house"]}, "not a built-in", "not_found"),
        ("assign", {"tablet": "desk", "set": "none"}, "no set 'none'", "not_found"),
        ("set", {"name": "no symbols", "labels": ["star"]}, "always empty", "conflict"),
        ("set", {"name": "used"}, "either labels", "invalid"),
        ("set", {"name": "new", "add": ["star"]}, "no set 'new'", "not_found"),
        ("teach", {"label": "a", "strokes": OTHER, "set": "new"}, "no set 'new'", "not_found"),
        ("teach", {"label": "a", "nothing": True, "strokes": OTHER}, "either label", "invalid"),
        ("teach", {"label": "pack:digits", "strokes": OTHER}, "can't be a symbol", "invalid"),
        ("delete", {"examples": []}, "at least 1", "invalid"),
        ("delete", {"nothing": True, "example": 1}, "no example 1", "not_found"),
        ("show", {"label": "House"}, "did you mean 'house'", "not_found"),
        ("show", {"label": "7"}, "its pack, digits, is off", "not_found"),
        ("undo", {}, "no deletion", "not_found"),
        ("configure_tablet", {"tablet": "t", "expect": {"min": 9, "max": 1}}, "above max", "invalid"),
        ("configure_tablet", {"tablet": "t", "expect": [5, 30]}, "a range, with min and max", "invalid"),
        ("set", {"name": "used", "labels": None}, "still given to the tablet 'wall'", "conflict"),
    ],
)
async def test_a_refused_request_names_its_cause_and_changes_nothing(ask, op, payload, cause, code):
    await ask("import", sets={"used": ["star"]}, tablets={"wall": "used"})
    before = await ask("export")
    with pytest.raises(UserError, match=cause) as refusal:
        await ask(op, **payload)
    assert refusal.value.code == code
    assert await ask("export") == before
