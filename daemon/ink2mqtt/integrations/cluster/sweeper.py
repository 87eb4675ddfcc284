"""For a daemon that has no workers: clears from the broker any ink that was shared before."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from ink2mqtt.core import Core
from ink2mqtt.integrations.cluster import pieces
from ink2mqtt.mqtt import BrokerError


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    online = asyncio.Event()

    async def sweep() -> None:
        while await online.wait():
            online.clear()
            with contextlib.suppress(BrokerError):
                await pieces.sweep(core)
                return

    core.on_online.connect(online.set)
    core.spawn(sweep())
    yield
