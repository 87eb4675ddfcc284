"""Pen events in over MQTT, recognised symbols out."""
