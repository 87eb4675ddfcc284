"""JSON that is too large for one message, cut to fit whatever a broker allows."""

# Passes the 128 KiB that is the lowest limit among hosted brokers.
DEFAULT_MAX_BYTES = 120_000
# Below this, the rest of the message would leave no room for its piece.
LEAST_MAX_BYTES = 4096
# For the topic, the transaction and the keys around a piece.
_ENVELOPE_BYTES = 2048


def piece_of(text: bytes | bytearray, offset: int, max_bytes: int) -> tuple[str, int]:
    """The piece that starts at this offset, and the next one's offset."""
    room = max_bytes - _ENVELOPE_BYTES
    rest = text[offset : offset + room]
    # Inside another JSON text, each of these takes two bytes.
    room = max(room // 2, room - rest.count(b'"') - rest.count(b"\\"))
    # A character that is cut in two is left for the next piece.
    piece = rest[:room].decode(errors="ignore")
    return piece, offset + len(piece.encode())
