import asyncio

import pytest

from ink2mqtt.errors import UserError
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools import client as library_client
from ink2mqtt.tools.client import open_library
from support.ink import NEW_SYMBOL_OUTLINE, shape, timed

# Several parts' worth.
EXAMPLES = [{"label": f"häus/{n % 3}", "strokes": timed(NEW_SYMBOL_OUTLINE, offset=(n / 3, 0))} for n in range(80)]
DOCUMENT = {
    "examples": EXAMPLES,
    "options": {
        "häus/1": {"rotation": "upright", "direction": "always", "strictness": 0.7, "eager": False},
        "star": {"rotation": "any", "direction": "auto", "strictness": None, "eager": True},
    },
    "counter_examples": [{"strokes": timed(NEW_SYMBOL_OUTLINE, offset=(0, n))} for n in range(1, 16)],
    "off": ["häus/2"],
    "packs": ["digits"],
    "tablet_options": {"panel": {"mode": "sketch", "eager": False, "expect": {"min": 5, "max": 30}}},
    "builtin_off": ["heart"],
    "sets": {"kitchen": ["star", "häus/0"]},
    "tablets": {"panel": "kitchen"},
}


def without_ids(document):
    return {
        **document,
        "examples": [{"label": each["label"], "strokes": each["strokes"]} for each in document["examples"]],
        "counter_examples": [{"strokes": each["strokes"]} for each in document["counter_examples"]],
    }


@pytest.fixture(params=["direct", "over MQTT"])
async def library(request, serve, tmp_path):
    direct, limits = request.param == "direct", {"examples": 100}
    settings = (
        Settings(state_dir=tmp_path / "stopped", limits=limits) if direct else (await serve(limits=limits)).settings
    )
    async with open_library(settings, direct) as library:
        yield library


async def test_export_gives_back_what_was_imported_and_a_second_import_adds_nothing(library):
    batches = []
    assert (await library.import_(DOCUMENT, progress=batches.append))["added"] == sum(batches) == 95
    assert len(batches) > 1
    exported = await library.export()
    assert without_ids(exported) == DOCUMENT
    assert await library.import_(exported) == {"added": 0, "skipped": 95, "removed": 0, "symbols": 3}
    assert len((await library.show("häus/1"))["examples"]) == 27
    assert (await library.export(["häus/1"]))["options"].keys() == {"häus/1"}
    await library.import_({"examples": EXAMPLES[:1]}, replace=True)
    empty = {"counter_examples": [], "options": {}, "builtin_off": [], "sets": {}, "tablets": {}}
    assert without_ids(await library.export()) == {"examples": EXAMPLES[:1], **empty}


async def test_an_import_is_all_or_nothing(library):
    with pytest.raises(UserError, match="example 80: a single dot") as refusal:
        await library.import_({**DOCUMENT, "examples": [*EXAMPLES, {"label": "dot", "strokes": [[[0, 0]]]}]})
    assert refusal.value.code == "bad_example"
    with pytest.raises(UserError, match="doesn't exist"):
        await library.import_({**DOCUMENT, "sets": {}})
    with pytest.raises(UserError, match="at most 100 examples"):
        await library.import_({"examples": EXAMPLES * 2})
    with pytest.raises(UserError, match="interrupted"):
        await library.request("import", {"upload": "lost", "part": 3, "examples": EXAMPLES[:1]})
    assert not any((await library.export()).values())


async def test_pens_are_served_while_the_disk_is_busy(serve, client, monkeypatch):
    core, loop, may_write = await serve(), asyncio.get_running_loop(), asyncio.Event()
    write = core.library._store.write

    def slow_write(*change):
        asyncio.run_coroutine_threadsafe(may_write.wait(), loop).result(30)
        write(*change)

    monkeypatch.setattr(core.library._store, "write", slow_write)
    teaching = asyncio.create_task(client.request("teach", **EXAMPLES[0]))
    await client.draw("desk", shape("star"))
    assert (await client.next("ink/desk/symbol"))["label"] == "star"
    assert not teaching.done()
    may_write.set()
    assert (await teaching)["status"] == "ok"


async def test_a_client_says_that_no_daemon_is_online(mosquitto, monkeypatch):
    monkeypatch.setattr(library_client, "ONLINE_TIMEOUT_S", 0.05)
    with pytest.raises(UserError, match="no daemon is online"):
        async with open_library(Settings(broker=mosquitto.settings)):
            pass
