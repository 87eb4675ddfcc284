"""What a tablet's `notify` topic carries: plain text, or a map with `message` and `level`."""

from typing import get_args

from ink2mqtt.errors import UserError
from ink2mqtt.integrations.pad.messages import Level, Notice
from ink2mqtt.protocol import wire

# Some lines on a phone. More would hide the canvas.
MAX_CHARACTERS = 300
# With more, the lines are run together, or they would not fit on a wall panel.
MAX_LINES = 6


def read_notice(payload: bytes) -> Notice:
    """An empty message takes the last one away."""
    try:
        fields = wire.decode(payload)
    except UserError:
        fields = {}
    message = fields["message"] if "message" in fields else payload.decode("utf-8-sig", "replace")
    text = "" if message is None else str(message).strip()
    level: Level = next((each for each in get_args(Level) if each == str(fields.get("level")).lower()), "info")
    if len(text.splitlines()) > MAX_LINES:
        text = " ".join(text.split())
    shown = text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 1] + "…"
    return {"type": "notice", "message": shown, "level": level}
