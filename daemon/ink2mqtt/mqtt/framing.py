"""Bytes from the broker → MQTT 3.1.1 packets, in bulk and without I/O.

paho makes three system calls and a dozen objects for each message, and keeps a message of any size in memory. A pen
message costs less to recognise than that. So the connection reads all that has arrived and cuts it up here: messages
go straight to their handler, and the rare other packets go on to paho, which still runs the protocol.
"""

from collections.abc import Callable

from ink2mqtt.protocol.limits import MAX_MESSAGE_BYTES

OnMessage = Callable[[str, bytes, bool], None]

_PUBLISH = 0x30
# The largest topic and a packet id, then one byte more than any payload may have: what is cut to this length is
# still too large for `wire.decode`, which tells the sender so.
_KEPT_BYTES = 2 + 0xFFFF + 2 + MAX_MESSAGE_BYTES + 1


class Framer:
    def __init__(
        self, on_message: OnMessage, acknowledge: Callable[[int], object], on_other: Callable[[bytes], None]
    ) -> None:
        self.on_message = on_message
        self._acknowledge = acknowledge
        self._on_other = on_other
        self._partial = bytearray()
        self._needed = 0
        self._to_skip = 0

    def feed(self, data: bytes) -> None:
        if self._to_skip:
            skipped = min(self._to_skip, len(data))
            self._to_skip -= skipped
            data = data[skipped:]
        if self._partial:
            self._partial += data
            if len(self._partial) < self._needed:
                return
            data = bytes(self._partial)
            self._partial.clear()
        start, size = 0, len(data)
        while start + 1 < size:
            length, body = data[start + 1], start + 2
            if length > 0x7F:
                length, body = _long_length(data, start + 1)
            end = stop = body + length
            if length > _KEPT_BYTES:
                stop = body + _KEPT_BYTES
            if stop > size:
                self._needed = stop - start
                break
            flags = data[start]
            if flags & 0xF0 == _PUBLISH:
                payload = body + 2 + (data[body] << 8 | data[body + 1])
                topic = data[body + 2 : payload].decode(errors="replace")
                # No subscription asks for more than QoS 1.
                if flags & 0x06:
                    self._acknowledge(data[payload] << 8 | data[payload + 1])
                    payload += 2
                self.on_message(topic, data[payload:stop], flags & 1 == 1)
            else:
                self._on_other(data[start:stop])
            start = end
        else:
            self._needed = 0
        if start > size:
            self._to_skip = start - size
        elif start < size:
            self._partial += data[start:]


def publish_packet(topic: str, payload: bytes) -> bytes:
    """A QoS 0 message, framed for `Connection.send_packets`."""
    name = topic.encode()
    header, length = bytearray([_PUBLISH]), 2 + len(name) + len(payload)
    while length > 0x7F:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    header.append(length)
    return b"".join((header, len(name).to_bytes(2), name, payload))


def _long_length(data: bytes, start: int) -> tuple[int, int]:
    """A packet's length and where its body starts. A length that has not all arrived asks for one more byte."""
    length = 0
    for place, byte in enumerate(data[start : start + 4]):
        length |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return length, start + place + 1
    if len(data) >= start + 4:
        raise ValueError("the server doesn't speak MQTT")
    return 1, len(data)
