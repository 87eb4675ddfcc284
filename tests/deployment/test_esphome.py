"""config/esphome.yaml's messages, as ESPHome's touchscreen component calls for them."""

import json
import re
from pathlib import Path

import pytest

from support.ink import shape

PACKAGE = (Path(__file__).parents[2] / "config/esphome.yaml").read_text()


class Panel:
    def __init__(self, boot):
        self.boot, self.seq = boot, 0

    def touch(self, stroke, fingers=1):
        """A message for each reading that differs from the last, and one on release."""
        last = None
        for x, y, t in stroke[::3] + stroke[-1:]:
            if (place := (int(x), int(y))) != last:
                self.seq += 100 * (fingers > 1 and last is not None)
                first = {} if last else {"boot": self.boot, "size": [320, 240]}
                yield self._write(x=place[0], y=place[1], t=t, pressed=True, **first)
                last = place
        yield self._write(pressed=False)

    def _write(self, **fields):
        self.seq += 1
        return json.dumps({"seq": self.seq - 1, **fields}, separators=(",", ":")).encode()


def test_the_panel_here_sends_what_the_package_does():
    first, *_, release = map(json.loads, Panel(1).touch(shape("star")[0]))
    keys = [list(dict.fromkeys(re.findall(r'root\["(\w+)"\]', part))) for part in PACKAGE.split("on_release")]
    assert keys == [list(first), list(release)]
    assert "id(ink_seq) += 100;" in PACKAGE


@pytest.mark.parametrize("label", ["star", "plus"])
async def test_a_drawing_is_recognised_also_after_a_reboot(serve, client, label):
    await serve()
    for boot in (2**32 - 1, 7):
        panel = Panel(boot)
        for stroke in shape(label, offset=(20, 20)):
            for message in panel.touch(stroke):
                client.send("ink/hall/pen", message)
        assert (await client.next("ink/hall/symbol"))["label"] == label
    assert client.seen("ink/hall/error") == []


async def test_a_pinch_is_rejected(serve, client):
    await serve()
    for message in Panel(1).touch(shape("swipe_right", offset=(20, 20))[0], fingers=2):
        client.send("ink/hall/pen", message)
    assert (await client.next("ink/hall/rejected"))["reason"] == "incomplete"
