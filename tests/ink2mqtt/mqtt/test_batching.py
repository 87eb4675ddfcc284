import asyncio
from types import SimpleNamespace

import pytest

from ink2mqtt.mqtt import batching


@pytest.mark.parametrize(
    ("gap_s", "waiting", "naps"), [(0.0005, False, 5), (0.0005, True, 0), (0.016, False, 0)], ids=str
)
async def test_it_naps_only_in_heavy_traffic_once_all_is_read_and_nothing_waits(monkeypatch, gap_s, waiting, naps):
    now, delivered, napped_at = [0.0], [], []
    monkeypatch.setattr(batching, "clock", SimpleNamespace(seconds=lambda: now[0]))
    monkeypatch.setattr(batching, "time", SimpleNamespace(sleep=lambda _: napped_at.append(len(delivered))))
    batcher = batching.Batcher(lambda *message: delivered.append(message), lambda: waiting)

    async def burst(count):
        for _ in range(count):
            now[0] += gap_s
            batcher.on_message("ink/desk/pen", b"", False)
            await asyncio.sleep(0)
        for _ in range(3):
            await asyncio.sleep(0)

    for _ in range(5):
        await burst(batching.HEAVY_MESSAGES)
    now[0] += 1
    await burst(1)
    assert napped_at == [batching.HEAVY_MESSAGES * (n + 1) for n in range(naps)]
    assert len(delivered) == 5 * batching.HEAVY_MESSAGES + 1
