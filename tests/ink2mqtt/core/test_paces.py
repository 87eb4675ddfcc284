import json

import pytest

from ink2mqtt.core import paces
from ink2mqtt.core.paces import Paces
from support.ink import timed
from support.processes import until

SLOW_PLUS = [*timed([[[0, 50], [100, 50]]]), *timed([[[50, 0], [50, 100]]], start=1100)]


async def test_a_pace_outlives_a_new_boot_and_a_restart_but_not_forget(serve, client):
    core = await serve()
    await client.draw("desk", SLOW_PLUS, boot="a")
    assert (await client.next("ink/desk/symbol"))["label"] == "plus"
    learnt = core.tablets.known["desk"].stream.pauses
    assert learnt

    async def pauses_after(boot):
        client.send("ink/desk/pen", {"type": "cancel", "boot": boot})
        await client.request("list")
        return core.tablets.known["desk"].stream.pauses

    assert await pauses_after("b") == learnt
    await serve.stop(core)
    core = await serve()
    assert await pauses_after("c") == learnt
    await client.request("forget", tablet="desk")
    assert await pauses_after("d") == ()
    await until(lambda: json.loads((core.state_dir / paces.FILE).read_text()) == {})


async def test_many_changes_are_one_bounded_write(tmp_path, monkeypatch):
    writes = []
    monkeypatch.setattr(paces, "SAVE_AFTER_S", 0.01)
    monkeypatch.setattr(paces, "MAX_TABLETS", 2)
    monkeypatch.setattr(paces, "write_private", lambda _, content: writes.append(json.loads(content)))
    kept = Paces(tmp_path)
    for name in ("a", "b", "_bench1", "a", "c"):
        kept.keep(name, (*kept.of(name), 500.0))
    await until(lambda: writes)
    kept.keep("c", (500.0,))
    kept.close()
    assert writes == [{"a": [500, 500], "c": [500]}]


@pytest.mark.parametrize("content", ["", "[1]", '{"desk": ["slow"]}', '{"desk": [-1]}'])
def test_a_damaged_file_is_only_a_warning(tmp_path, caplog, content):
    (tmp_path / paces.FILE).write_text(content)
    assert Paces(tmp_path).of("desk") == ()
    assert "learnt again" in caplog.text
