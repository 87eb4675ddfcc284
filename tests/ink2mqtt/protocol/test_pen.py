import contextlib
import json

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.limits import MAX_PEN_BYTES
from ink2mqtt.protocol.pen import PenEvent, PenWriter, decode_event

DOWN = {"type": "down", "points": [[1, 2.5, 3]], "seq": 17, "boot": "a", "size": [800, 600], "preview": True}


@pytest.mark.parametrize(
    "payload",
    [
        msgpack.packb(DOWN),
        json.dumps(DOWN).encode(),
        b"\xef\xbb\xbf\r\n " + json.dumps(DOWN, indent=2).encode() + b"\r\n",
        json.dumps({**DOWN, "seq": 17.0, "extra": {"is": "ignored"}}).encode(),
        json.dumps({**DOWN, "points": None, "x": 1, "y": 2.5, "t": 3}).encode(),
    ],
)
def test_every_way_to_write_an_event_gives_the_same(payload):
    assert decode_event(payload) == PenEvent("down", [[1, 2.5, 3]], 17, "a", (800, 600), True)


@pytest.mark.parametrize(("yes", "no"), [("true", "false"), ("1", "0")])
def test_pressed_stands_for_the_type_and_a_release_has_no_position(yes, no):
    assert decode_event(f'{{"x": 3, "y": 4, "pressed": {yes}}}'.encode()) == PenEvent("move", [[3, 4]])
    assert decode_event(f'{{"x": 0, "y": null, "pressed": {no}, "seq": 1}}'.encode()) == PenEvent("up", [], 1)


def test_all_but_the_type_is_optional():
    assert decode_event(b'{"type": "move"}') == PenEvent("move", [])


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b"", "empty"),
        (b"down", "neither a MessagePack map nor valid JSON"),
        (b"[1, 2]", "must be a map"),
        (b"\x81\xa4type", "not valid MessagePack"),
        (b"\x81\x01\x02", "not valid MessagePack"),
        (b"\x81\xa1p\xdd\xff\xff\xff\xff", "not valid MessagePack"),
        (b"\x81\xa1p" + b"\x91" * 100_000, "nested too deeply"),
        (b'{"p": ' + b"[" * 100_000, "recursion limit"),
        (b'{"type": "move", "seq": ' + b"9" * 100_000 + b"}", "out of range"),
        (b" " * (MAX_PEN_BYTES + 1), "larger than 256 KiB"),
        (b'{"type": "hover"}', "type must be down, move, up, cancel, commit or pulse, not 'hover'"),
        (b'{"type": ["down"]}', "not a list"),
        (b'{"type": "move", "points": "1,2"}', "points must be a list"),
        (b'{"type": "move", "x": 1}', "both x and y"),
        (b'{"type": "move", "seq": -1}', "seq must be"),
        (b'{"type": "move", "seq": true}', "seq must be"),
        (b'{"type": "down", "size": [0, 1]}', "size must be"),
        (b'{"type": "down", "size": [NaN, 1]}', "size must be"),
        (b'{"type": "down", "boot": []}', "boot must be"),
        (b'{"x": 1, "y": 2}', "needs a type, or else x, y and pressed"),
        (b'{"x": 1, "y": 2, "pressed": "false"}', "pressed must be true or false"),
        (b'{"type": "up", "pulse": true}', "needs clock_ms"),
        (b'{"type": "pulse", "clock_ms": NaN}', "clock_ms must be"),
        (b'{"type": "up", "boot": []}', "boot must be"),
        (b'{"type": "down", "preview": "no"}', "preview must be"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_message_says_what_is_wrong(payload, cause):
    with pytest.raises(UserError, match=cause):
        decode_event(payload)


@given(st.sampled_from([msgpack.packb(DOWN), json.dumps(DOWN).encode()]), st.integers(0, 90), st.binary(max_size=6))
def test_damaged_bytes_are_decoded_or_refused(payload, place, damage):
    with contextlib.suppress(UserError):
        event = decode_event(payload[:place] + damage + payload[place + len(damage) :])
        assert isinstance(event.points, list)
        assert event.seq is None or event.seq >= 0


@pytest.mark.parametrize("output", ["json", "msgpack"])
def test_what_a_writer_writes_is_read_back_numbered(output):
    pen = PenWriter(output)
    down, up = (decode_event(pen.write(kind, [[1, 2]], (8, 6), preview=True)) for kind in ("down", "up"))
    assert down == PenEvent("down", [[1, 2]], 0, down.boot, (8, 6), True)
    assert up == PenEvent("up", [[1, 2]], 1, down.boot)
    pulse = decode_event(pen.write("pulse", clock_ms=50.2, pulse=True))
    assert pulse == PenEvent("pulse", [], 1, down.boot, clock_ms=50, pulse=True)
    assert decode_event(pen.write("move")).seq == 2
    assert down.boot not in (None, decode_event(PenWriter(output).write("down")).boot)
