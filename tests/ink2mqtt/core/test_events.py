import asyncio
import dataclasses

import pytest

from support.ink import shape
from support.processes import until


async def test_a_listener_hears_each_result_once_as_it_is_published(serve, client):
    core, heard = await serve(), []
    core.events.on_result.connect(lambda result: 1 / 0)
    core.events.on_result.connect(heard.append)
    await client.draw("desk", shape("star"))
    accepted = await client.next("ink/desk/symbol")
    teaching = asyncio.create_task(client.request("teach", label="love", tablet="desk"))
    await until(lambda: core.tablets.for_teaching)
    await client.draw("desk", shape("heart"))
    captured = await client.next("ink/desk/rejected")
    await teaching
    assert [(each.id, each.reason) for each in heard] == [(accepted["id"], None), (captured["id"], "captured")]
    assert (captured["label"], core.counters.symbols, core.counters.rejected) == (None, 1, {"captured": 1})
    with pytest.raises(dataclasses.FrozenInstanceError):
        heard[1].for_teaching = False
