import asyncio

import pytest

from ink2mqtt.protocol import wire
from support.client import listen
from support.ink import NEW_SYMBOL, NEW_SYMBOL_OUTLINE, shape, timed
from support.processes import until

HOUSE = timed(NEW_SYMBOL_OUTLINE, scale=3, offset=(7, 40))


async def test_a_symbol_taught_survives_kill_9(start_daemon, client):
    daemon = await start_daemon()
    response = await client.request("teach", label="Haus/家 <b>", strokes=NEW_SYMBOL, transaction=7)
    daemon.kill()
    assert (response["status"], response["error"], response["transaction"]) == ("ok", None, 7)
    daemon.start()
    await daemon.online()
    await client.draw("desk", HOUSE)
    assert (await client.next("ink/desk/symbol"))["label"] == "Haus/家 <b>"


async def test_the_list_is_retained_and_follows_changes(serve, client, mosquitto):
    await serve()
    await client.request("teach", label="house", strokes=NEW_SYMBOL)
    async with listen(mosquitto.settings, "ink/bridge/symbols") as newcomer:
        listing = await newcomer.next("ink/bridge/symbols")
    assert (len(listing["symbols"]), listing["symbols"][-1]["label"]) == (18, "house")


async def test_a_captured_drawing_is_taught_whole_and_triggers_nothing(serve, client):
    core = await serve()
    request = {"label": "two stars", "tablet": "desk", "transaction": "once"}
    teaching = asyncio.create_task(client.request("teach", **request))
    await until(lambda: core.tablets.for_teaching)
    client.send("ink/bridge/request/teach", request, qos=1)
    await client.draw("desk", [[[1, 1, 0]]])
    await client.draw("desk", shape("star") + shape("star", offset=(600, 100), start=2000))
    assert (await teaching)["data"]["examples"] == 1
    assert len((await client.request("show", label="two stars"))["data"]["examples"][0]["strokes"]) == 2
    client.send("ink/bridge/request/teach", request, qos=1)
    await until(lambda: len(client.seen("ink/bridge/response/teach")) == 2)
    await client.draw("desk", shape("heart"))
    assert (await client.next("ink/desk/symbol"))["label"] == "heart"
    assert [each["reason"] for each in client.seen("ink/desk/rejected")] == ["too_little_ink", "captured"]


async def test_a_capture_ends_by_timeout_cancellation_a_newer_one_or_shutdown(serve, client):
    core = await serve()
    assert (await client.request("teach", label="a", tablet="desk", timeout_s=0.01))["code"] == "timeout"
    older, newer = (asyncio.create_task(client.request("teach", label=label, tablet="desk")) for label in "ab")
    assert "newer request" in (await older)["error"]
    assert (await client.request("cancel_teach", tablet="desk"))["data"]["cancelled"]
    assert (await newer)["code"] == "cancelled"
    await client.draw("desk", shape("star"))
    assert (await client.next("ink/desk/symbol"))["label"] == "star"
    last = asyncio.create_task(client.request("teach", label="a", tablet="desk"))
    await until(lambda: core.tablets.for_teaching)
    await serve.stop(core)
    assert (await last)["code"] == "unavailable"


async def test_a_mistake_is_corrected_by_the_results_id(serve, client):
    await serve(symbols={"builtin": False})
    await client.draw("desk", NEW_SYMBOL)
    rejected = await client.next("ink/desk/rejected")
    assert (await client.request("teach", label="house", result=rejected["id"]))["status"] == "ok"
    assert (await client.request("export"))["data"]["examples"][0]["strokes"] == NEW_SYMBOL
    assert "no recent result" in (await client.request("teach", label="house", result="0"))["error"]


async def test_a_redelivered_request_is_carried_out_once(serve, client):
    await serve()
    for _ in range(2):
        client.send("ink/bridge/request/teach", {"label": "house", "strokes": NEW_SYMBOL}, qos=1)
    assert [(await client.next("ink/bridge/response/teach"))["data"]["added"] for _ in range(2)] == [True, False]
    first = await client.request("delete", label="house", transaction="t")
    await client.request("teach", label="house", strokes=HOUSE)
    assert await client.request("delete", label="house", transaction="t") == first
    assert (await client.request("show", label="house"))["data"]["examples"][0]["strokes"] == HOUSE


async def test_a_retained_request_is_ignored(serve, client):
    await client.connection.publish("ink/bridge/request/delete", wire.encode({"label": "star"}), retain=True)
    await serve()
    assert (await client.request("list"))["data"]["builtin_off"] == []
    assert client.seen("ink/bridge/response/delete") == []


@pytest.mark.parametrize(
    ("op", "payload", "cause"),
    [
        ("teach", b"{", "valid JSON"),
        ("teach", b'{"label": "a"}', "exactly one of strokes, tablet"),
        ("teach", b'{"label": "a", "strokes": [[[0, NaN], [1, 1]]]}', "finite"),
        ("teach", b'{"transaction": {}}', "transaction must be"),
        ("dance", b"{}", "there is no request 'dance'"),
    ],
)
async def test_a_bad_request_is_answered_with_its_cause(serve, client, op, payload, cause):
    await serve()
    client.send(f"ink/bridge/request/{op}", payload)
    response = await client.next(f"ink/bridge/response/{op}")
    assert (response["status"], response["code"]) == ("error", "unknown_request" if op == "dance" else "invalid")
    assert cause in response["error"]


async def test_tablets_listen_for_their_own_sets(serve, client):
    await serve(symbols={"sets": {"cooking": ["heart"]}}, tablets={"kitchen": {"set": "cooking"}})
    await client.draw("desk", shape("heart"))
    await client.next("ink/desk/symbol")
    await client.request("set", name="stars", labels=["star"])
    await client.request("assign", tablet="desk", set="stars")
    for tablet, wanted, unwanted in [("kitchen", "heart", "star"), ("desk", "star", "heart")]:
        await client.draw(tablet, shape(unwanted))
        await client.draw(tablet, shape(wanted))
        assert (await client.next(f"ink/{tablet}/symbol"))["label"] == wanted
        assert len(client.seen(f"ink/{tablet}/rejected")) == 1
