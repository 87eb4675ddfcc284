"""Home Assistant's MQTT discovery: `payloads` says what a tablet is, and `discovery` when to say it."""
