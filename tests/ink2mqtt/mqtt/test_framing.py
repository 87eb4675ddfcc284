import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ink2mqtt.mqtt.framing import Framer, publish_packet
from ink2mqtt.protocol.limits import MAX_MESSAGE_BYTES

PINGRESP = b"\xd0\x00"
RETAINED_QOS_1 = b"\x33\x07\x00\x01t\x01\x02hi"


def framer_into(heard):
    return Framer(lambda *message: heard.append(message), heard.append, heard.append)


@given(st.lists(st.sampled_from([0, 1, 120, 130, 20_000]), max_size=5), st.lists(st.integers(1, 200), min_size=1))
def test_packets_are_the_same_however_the_bytes_arrive(sizes, steps):
    data = b"".join(publish_packet("é/t", b"x" * size) + PINGRESP for size in sizes) + RETAINED_QOS_1
    heard = []
    framer = framer_into(heard)
    for step in steps * 3:
        framer.feed(data[:step])
        data = data[step:]
    framer.feed(data)
    expected = [each for size in sizes for each in (("é/t", b"x" * size, False), PINGRESP)]
    assert heard == [*expected, 0x0102, ("t", b"hi", True)]


def test_a_huge_message_is_cut_short_without_being_held():
    data = memoryview(publish_packet("huge", bytes(40_000_000)) + publish_packet("next", b"1"))
    heard = []
    framer = framer_into(heard)
    tracemalloc.start()
    for start in range(0, len(data), 16_384):
        framer.feed(bytes(data[start : start + 16_384]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * MAX_MESSAGE_BYTES
    assert len(heard[0][1]) > MAX_MESSAGE_BYTES
    assert heard[1] == ("next", b"1", False)


def test_a_length_that_never_ends_is_refused():
    with pytest.raises(ValueError, match="MQTT"):
        framer_into([]).feed(b"\x30\xff\xff\xff\xff\xff")
