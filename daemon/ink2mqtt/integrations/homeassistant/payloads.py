"""A tablet as one device discovery message: an event entity, and a device trigger for each of its symbols.

Both listen to the tablet's `symbol` topic, which is never retained. So the discovery message is all that the broker
keeps, and a restart has nothing to replay.
"""

import hashlib
import re
from collections.abc import Iterable
from importlib.metadata import version
from urllib.parse import quote

from ink2mqtt.protocol.topics import Topics

EVENT_TEMPLATE = (
    "{{ {'event_type': value_json.label, 'score': value_json.score, 'angle': value_json.angle,"
    " 'result': value_json.id} | to_json }}"
)
# Home Assistant runs a trigger's `payload` as a template, so a label goes there percent-encoded, as plain text.
TRIGGER_TEMPLATE = "{{ value_json.label | urlencode }}"
_TRIGGER = "device_automation"
_VERSION = version("ink2mqtt")


def device_id(topics: Topics, tablet: str) -> str:
    return _identifier(f"ink2mqtt_{tablet}", f"{topics.base}/{tablet}")


def config_topic(prefix: str, topics: Topics, tablet: str) -> str:
    return f"{prefix}/device/{device_id(topics, tablet)}/config"


def device(topics: Topics, tablet: str, labels: list[str], removed: Iterable[str] = ()) -> dict[str, object]:
    """Home Assistant keeps a trigger that is merely left out: it has to be named once as `removed`."""
    identifier = device_id(topics, tablet)
    components: dict[str, object] = {
        "symbol": {
            "platform": "event",
            "unique_id": f"{identifier}_symbol",
            "name": "Symbol",
            "icon": "mdi:draw",
            "event_types": labels,
            "state_topic": topics.symbol(tablet),
            "value_template": EVENT_TEMPLATE,
            "availability": [{"topic": topics.state, "value_template": "{{ value_json.state }}"}],
        }
    }
    for label in labels:
        components[_identifier(label, label)] = {
            "platform": _TRIGGER,
            "automation_type": "trigger",
            "type": "drawn",
            "subtype": label,
            "topic": topics.symbol(tablet),
            "payload": quote(label),
            "value_template": TRIGGER_TEMPLATE,
        }
    for label in removed:
        components[_identifier(label, label)] = {"platform": _TRIGGER}
    return {
        "device": {"identifiers": [identifier], "name": tablet, "manufacturer": "ink2mqtt", "model": "Tablet"},
        "origin": {"name": "ink2mqtt", "sw_version": _VERSION},
        # At QoS 1 the broker could keep a result for Home Assistant while it is away, and deliver it much later.
        "qos": 0,
        "components": components,
    }


def _identifier(readable: str, unique: str) -> str:
    """Identifiers may hold only ASCII letters, digits, _ and -. The hash keeps names apart that differ in the rest."""
    return re.sub(r"[^a-zA-Z0-9_-]+", "_", readable)[:40] + "_" + hashlib.sha256(unique.encode()).hexdigest()[:12]
