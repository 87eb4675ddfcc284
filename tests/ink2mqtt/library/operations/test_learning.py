import pytest

from ink2mqtt.errors import UserError
from support.ink import NEW_SYMBOL, NEW_SYMBOL_OUTLINE, shape, timed

OTHER = timed(NEW_SYMBOL_OUTLINE, scale=3)
SLIP = [[[300, 200, 0], [302, 200, 40]]]
LEANING_TRIANGLE = timed([[[85, 0], [100, 100], [0, 100], [85, 0]]])


async def label_of(ask, strokes):
    return (await ask("recognize", strokes=strokes))["label"]


async def test_a_counter_example_is_in_effect_at_once_kept_listed_and_removable(ask, open_with):
    assert await label_of(ask, LEANING_TRIANGLE) == "triangle"
    taught = await ask("teach", nothing=True, strokes=LEANING_TRIANGLE)
    assert (taught["label"], taught["examples"], taught["warning"]) == (None, 1, None)
    assert await label_of(ask, LEANING_TRIANGLE) is None
    ask = await open_with()
    assert [await label_of(ask, each) for each in (LEANING_TRIANGLE, shape("triangle"))] == [None, "triangle"]
    listing = await ask("list")
    assert listing["counter_examples"] == 1
    assert all(symbol["label"] for symbol in listing["symbols"])
    assert (await ask("show", nothing=True))["examples"][0]["strokes"] == LEANING_TRIANGLE
    await ask("delete", example=taught["example"])
    assert await label_of(ask, LEANING_TRIANGLE) == "triangle"


async def test_a_counter_example_that_takes_a_whole_symbol_is_warned_of(ask):
    assert "'house' may be rejected" in (await ask("teach", nothing=True, strokes=NEW_SYMBOL))["warning"]


@pytest.mark.parametrize("counter_first", [False, True])
async def test_ink_that_is_both_an_example_and_a_counter_example_is_warned_of_and_silent(serve, client, counter_first):
    await serve()
    await client.request("teach", nothing=True, strokes=LEANING_TRIANGLE)
    targets = [{"label": "house"}, {"nothing": True}]
    first, second = [
        await client.request("teach", strokes=NEW_SYMBOL, **each) for each in targets[:: -1 if counter_first else 1]
    ]
    assert first["data"]["warning"] is None
    assert "rejected" in second["data"]["warning"]
    await client.draw("desk", NEW_SYMBOL)
    assert (await client.next("ink/desk/rejected"))["reason"] == "unknown"
    assert client.seen("ink/desk/symbol") == []


async def test_a_counter_example_comes_from_a_result_or_a_tablet(serve, client):
    await serve()
    await client.draw("desk", LEANING_TRIANGLE)
    result = await client.next("ink/desk/symbol")
    assert (await client.request("confusions", label="tent", result=result["id"]))["data"]["confused_with"]
    assert (await client.request("teach", nothing=True, result=result["id"]))["data"]["added"]
    await client.draw("desk", LEANING_TRIANGLE)
    assert (await client.next("ink/desk/rejected"))["reason"] == "unknown"
    client.send("ink/bridge/request/teach", {"nothing": True, "tablet": "desk", "transaction": 1}, qos=1)
    await client.request("list")
    await client.draw("desk", NEW_SYMBOL)
    answers = [await client.next("ink/bridge/response/teach") for _ in range(2)]
    assert answers[1]["data"]["examples"] == 2


async def test_confusions_are_known_before_saving_and_follow_the_options(ask):
    before = await ask("list")
    left = [[[-x, y, t] for x, y, t in stroke] for stroke in shape("arrow_right")]
    assert (await ask("confusions", label="back", drawings=[left]))["confused_with"] == []
    turning = await ask("confusions", label="back", drawings=[left], rotation="any")
    assert (turning["confused_with"][0]["label"], turning["exists"]) == ("arrow_right", False)
    assert (await ask("confusions", strokes=OTHER))["confused_with"][0]["label"] == "house"
    assert [each["label"] for each in (await ask("list"))["symbols"]] == [each["label"] for each in before["symbols"]]


@pytest.mark.parametrize("op", ["teach", "confusions"])
@pytest.mark.parametrize(
    ("payload", "blame"),
    [
        ({"label": "a", "drawings": [OTHER, SLIP]}, {"blame": "drawing", "drawing": 1}),
        (
            {"label": "a", "strokes": timed([[[0, 0], [7, 4]]]), "size": [2000, 2000]},
            {"blame": "drawing", "drawing": 0},
        ),
        ({"label": "a", "strokes": "ink"}, {"blame": "drawing"}),
        ({"label": "a" * 101, "drawings": [OTHER]}, {"blame": "name"}),
    ],
)
async def test_a_refusal_blames_the_name_or_the_drawing_and_saves_nothing(ask, op, payload, blame):
    with pytest.raises(UserError) as refusal:
        await ask(op, **payload)
    assert (refusal.value.code, refusal.value.data) == ("invalid", blame)
    assert len((await ask("export"))["examples"]) == 1


async def test_several_drawings_are_taught_into_a_set_in_one_change(ask):
    await ask("set", name="s", labels=["star"])
    before = (await ask("list"))["revision"]
    taught = await ask("teach", label="hut", drawings=[NEW_SYMBOL, OTHER, OTHER], set="s", eager=True)
    listing = await ask("list")
    assert (taught["ids"], listing["sets"], listing["revision"]) == ([2, 3], {"s": ["star", "hut"]}, before + 1)
    assert listing["symbols"][-1]["eager"]


async def test_a_name_that_differs_only_in_spelling_gets_a_hint(ask):
    assert "also 'house'" in (await ask("teach", label="House", strokes=OTHER))["warning"]
    assert (await ask("check_name", label=" Arrow Ríght"))["similar"] == ["arrow_right"]
    assert await ask("check_name", label="house ") == {"label": "house", "exists": True, "similar": ["House"]}
