"""The broker that is used when none is named: amqtt, in this process, on the loopback address only."""

import contextlib
import logging
from collections.abc import AsyncIterator

from amqtt.broker import Broker
from amqtt.errors import BrokerError

from ink2mqtt.errors import UserError


@contextlib.asynccontextmanager
async def serve(port: int) -> AsyncIterator[None]:
    # It logs a traceback for every client that hangs up rudely, and whole packets at lower levels.
    for name in ("amqtt", "transitions"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    broker = Broker(
        {
            "listeners": {"default": {"type": "tcp", "bind": f"127.0.0.1:{port}"}},
            "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
        }
    )
    try:
        await broker.start()
    except BrokerError as error:
        cause = getattr(error.__cause__, "strerror", error)
        raise UserError(
            f"the embedded broker can't listen on port {port}: {cause}.\nIf a broker is running there, name it: "
            f"--broker mqtt://127.0.0.1:{port}. Otherwise choose another port with --embedded-port"
        ) from None
    try:
        yield
    finally:
        await broker.shutdown()
