"""The MQTT client. Nothing outside this package knows of aiomqtt or paho."""

from ink2mqtt.mqtt.backoff import Backoff
from ink2mqtt.mqtt.connection import BrokerError, Connection, LoginRefused, SubscriptionRefused, connect
from ink2mqtt.mqtt.framing import OnMessage, publish_packet
from ink2mqtt.mqtt.tls import tls_context

__all__ = [
    "Backoff",
    "BrokerError",
    "Connection",
    "LoginRefused",
    "OnMessage",
    "SubscriptionRefused",
    "connect",
    "publish_packet",
    "tls_context",
]
