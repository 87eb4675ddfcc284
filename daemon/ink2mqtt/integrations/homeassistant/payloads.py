"""A tablet as one device discovery message: its entities, and a device trigger for each of its symbols.

Events and triggers listen to the topics of results, which are never retained, so a restart has nothing to replay.
"""

import hashlib
import re
from collections.abc import Iterable
from importlib.metadata import version
from typing import NamedTuple
from urllib.parse import quote

from ink2mqtt.protocol.topics import Topics

# A template that gives nothing fires nothing. So a sketch's shapes, which come on the same topic, toggle no light.
_IF_GESTURE = "if value_json.get('mode') != 'sketch' else ''"
_IF_SKETCH = "if value_json.get('mode') == 'sketch' else ''"
_SYMBOL = "'event_type': value_json.label, 'angle': value_json.angle, 'geometry': value_json.geometry"
_TEXT = "'event_type': 'text' if value_json.number is none else 'number', 'text': value_json.text"


def _event_template(fields: str, condition: str = "") -> str:
    return "{{ {" + fields + ", 'score': value_json.score, 'result': value_json.id} | to_json " + condition + " }}"


SYMBOL_TEMPLATE = _event_template(_SYMBOL, _IF_GESTURE)
SKETCH_TEMPLATE = _event_template(_SYMBOL + ", 'bbox': value_json.bbox, 'replaces': value_json.replaces", _IF_SKETCH)
TEXT_TEMPLATE = _event_template(_TEXT + ", 'number': value_json.number, 'replaces': value_json.get('replaced_text')")
# Home Assistant runs a trigger's `payload` as a template, so a label goes there percent-encoded, as plain text.
TRIGGER_TEMPLATE = "{{ value_json.label | urlencode " + _IF_GESTURE + " }}"
_TRIGGER = "device_automation"
_VERSION = version("ink2mqtt")


class Offer(NamedTuple):
    """All of a tablet's message that can change."""

    labels: list[str]
    choices: list[str]


def device_id(topics: Topics, tablet: str) -> str:
    return _identifier(f"ink2mqtt_{tablet}", f"{topics.base}/{tablet}")


def config_topic(prefix: str, topics: Topics, tablet: str) -> str:
    return f"{prefix}/device/{device_id(topics, tablet)}/config"


def device(
    topics: Topics, tablet: str, offer: Offer, triggers: Iterable[str], removed: Iterable[str] = ()
) -> dict[str, object]:
    """Home Assistant keeps a trigger that is merely left out: it has to be named once as `removed`."""
    identifier = device_id(topics, tablet)

    def entity(platform: str, name: str, icon: str, **config: object) -> dict[str, object]:
        return {
            "platform": platform,
            "unique_id": f"{identifier}_{name.lower()}",
            "name": name,
            "icon": f"mdi:{icon}",
            "availability": [{"topic": topics.state, "value_template": "{{ value_json.state }}"}],
            **config,
        }

    def event(name: str, icon: str, types: list[str], topic: str, template: str) -> dict[str, object]:
        return entity("event", name, icon, event_types=types, state_topic=topic, value_template=template)

    components: dict[str, object] = {
        "symbol": event("Symbol", "draw", offer.labels, topics.symbol(tablet), SYMBOL_TEMPLATE),
        "sketch": event("Sketch", "shape-outline", offer.labels, topics.symbol(tablet), SKETCH_TEMPLATE),
        "text": event("Text", "format-text", ["number", "text"], topics.text(tablet), TEXT_TEMPLATE),
        "notify": entity("notify", "Notify", "message-text-outline", command_topic=topics.notify(tablet)),
        "set": entity(
            "select",
            "Set",
            "format-list-checks",
            options=offer.choices,
            command_topic=topics.choose(tablet),
            state_topic=topics.chosen(tablet),
        ),
    }
    for label in triggers:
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
