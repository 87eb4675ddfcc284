"""Real people's ink, where a corpus lies beside the checkout. bench/end_to_end.py does this at the ink's own pace."""

import itertools
from pathlib import Path

import pytest

from ink2mqtt.formats import read_drawings
from ink2mqtt.protocol.frames import pace
from inkmatch import Recognizer
from support.processes import until

CORPUS = Path(__file__).parents[4] / "shared/corpus/mmg.jsonl.gz"
BUILT_IN = {"five_point_star": "star", "X": "cross"}


@pytest.fixture(scope="module")
def drawings():
    if not CORPUS.exists():
        pytest.skip("the corpus is not here")
    return list(read_drawings(CORPUS))


async def replay(client, drawings):
    """Each on a tablet of its own, all at once. Returns their labels."""

    def labels(number):
        return [each["label"] for kind in ("symbol", "rejected") for each in client.seen(f"ink/t{number}/{kind}")]

    scripts = [[*pace(drawing.strokes), (0, "commit", [])] for drawing in drawings]
    for seq, steps in enumerate(itertools.zip_longest(*scripts)):
        for number, step in enumerate(steps):
            if step:
                client.send(f"ink/t{number}/pen", {"type": step[1], "points": step[2], "seq": seq})
    await until(lambda: all(map(labels, range(len(drawings)))))
    return [labels(number)[0] for number in range(len(drawings))]


async def test_stars_and_crosses_come_back_as_the_engine_gives_them(drawings, serve, client):
    await serve(recognition={"wait_ms": 60_000})
    drawings = [drawing for drawing in drawings if drawing.label in BUILT_IN][::5]
    labels, recognizer = await replay(client, drawings), Recognizer.starter()
    assert labels == [recognizer.recognize(drawing.strokes).label for drawing in drawings]
    assert sum(label == BUILT_IN[each.label] for label, each in zip(labels, drawings, strict=True)) >= 0.8 * len(labels)


async def test_three_examples_outlive_kill_9_and_carry_over_to_other_writers(drawings, start_daemon, client):
    daemon = await start_daemon("[recognition]\nwait_ms = 60000")
    forks = [drawing for drawing in drawings if drawing.label == "pitchfork"]
    for drawing in [each for each in forks if each.writer == forks[0].writer][:3]:
        assert (await client.request("teach", label="fork", strokes=drawing.strokes))["status"] == "ok"
    daemon.kill()
    daemon.start()
    await daemon.online()
    labels = await replay(client, [each for each in forks if each.writer != forks[0].writer][::2])
    assert labels.count("fork") >= 0.9 * len(labels)
