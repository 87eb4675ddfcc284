"""The pauses between attempts to connect."""

import asyncio
import random

FIRST_S = 0.1
# Half of the time that a result stays fresh, so that one made late in an outage is still delivered.
LONGEST_S = 5.0


class Backoff:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._pause = FIRST_S

    async def wait(self) -> None:
        # The jitter keeps a building's worth of clients from returning in the same instant.
        await asyncio.sleep(self._pause * random.uniform(0.7, 1.0))
        self._pause = min(self._pause * 1.6, LONGEST_S)
