"""Home Assistant's MQTT discovery: `payloads` says what a tablet is, and `announcer` when to say it."""

from ink2mqtt.integrations.homeassistant.announcer import serve

__all__ = ["serve"]
