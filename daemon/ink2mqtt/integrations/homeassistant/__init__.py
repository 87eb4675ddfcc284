"""Home Assistant's MQTT discovery: `payloads` says what a tablet is, and `discovery` when to say it."""

from ink2mqtt.integrations.homeassistant.discovery import serve

__all__ = ["serve"]
