"""The MQTT client. Nothing outside this package knows of aiomqtt or paho."""

from ink2mqtt.mqtt.connection import (
    BrokerError,
    Connection,
    LoginRefused,
    MessageRefused,
    OnMessage,
    SubscriptionRefused,
    connect,
)
from ink2mqtt.mqtt.reconnect import stay_connected
from ink2mqtt.mqtt.tls import tls_context

__all__ = [
    "BrokerError",
    "Connection",
    "LoginRefused",
    "MessageRefused",
    "OnMessage",
    "SubscriptionRefused",
    "connect",
    "stay_connected",
    "tls_context",
]
