import asyncio

import pytest

from ink2mqtt.errors import UserError
from ink2mqtt.tools import client
from support.ink import NEW_SYMBOL


async def test_a_refusal_arrives_with_its_code(serve):
    core = await serve()
    async with client.open_library(core.settings) as library:
        with pytest.raises(UserError, match="no symbol 'mouse'") as refusal:
            await library.show("mouse")
    assert refusal.value.code == "not_found"


async def test_only_a_slow_operation_is_waited_for_beyond_the_usual_time(serve, monkeypatch):
    core = await serve()
    monkeypatch.setattr(client, "ANSWER_TIMEOUT_S", 0.01)
    async with client.open_library(core.settings) as library:
        async with core.library.lock:
            slow = asyncio.create_task(library.request("configure", {"label": "star", "rotation": "any"}))
            await asyncio.sleep(0)
            with pytest.raises(UserError, match="didn't answer") as refusal:
                await library.request("teach", {"label": "house", "strokes": NEW_SYMBOL})
        assert refusal.value.code == "timeout"
        assert (await slow)["rotation"] == "any"
