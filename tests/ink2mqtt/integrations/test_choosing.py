from support.ink import shape
from support.processes import until

SETS = {"sets": {"night": ["heart"]}}


async def test_a_set_all_symbols_and_no_symbols_can_be_chosen(serve, client):
    core, heard = await serve(symbols=SETS), []
    for choice, stored in [("night", "night"), ("no symbols", "no symbols"), ("all symbols", None)]:
        client.send("ink/desk/choose", f"{choice}\n".encode())
        await until(lambda: core.library.set_of("desk") == stored)  # noqa: B023
        async with core.library.lock:
            pass
        for label in ("heart", "star"):
            await client.draw("desk", shape(label))
        await client.request("health")
        heard.append([each["label"] for each in client.seen("ink/desk/symbol")][sum(map(len, heard)) :])
    assert heard == [["heart"], [], ["heart", "star"]]


async def test_a_bad_or_retained_choice_changes_nothing(serve, client):
    await client.connection.publish("ink/desk/choose", b"night", retain=True)
    core = await serve(symbols=SETS, tablets={"hall": {"set": "night"}})
    client.send("ink/desk/choose", b"day\xff")
    client.send("ink/hall/choose", b"all symbols")
    assert "there is no set" in (await client.next("ink/desk/error"))["error"]
    assert "in the settings" in (await client.next("ink/hall/error"))["error"]
    assert (core.library.set_of("desk"), core.library.set_of("hall")) == (None, "night")
