"""The loop that connects again, for the daemon and for every tool."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager

from ink2mqtt.errors import SetupError, UserError
from ink2mqtt.mqtt.connection import BrokerError, Connection
from ink2mqtt.system import clock

FIRST_PAUSE_S = 0.1
# Half of the time that a result stays fresh, so that one made late in an outage is still delivered.
LONGEST_PAUSE_S = 5.0
# After a connection that lasted this long, the pauses start short again. One that ended sooner counts as a failure.
STEADY_S = 2.0
# While the broker stays away, the same complaint is made again this often.
REMINDER_S = 600


async def stay_connected(
    connect: Callable[[], AbstractAsyncContextManager[Connection]],
    session: Callable[[Connection], Awaitable[None]],
    complain: Callable[[str], object],
    fatal_at_first: tuple[type[UserError], ...],
) -> None:
    """Run the session on each connection, until it returns.

    Before the first connection, the errors in `fatal_at_first` are mistakes in the set-up, and are raised. Later,
    they are someone's work on the broker.
    """
    pause_s, complaint, complained_at = FIRST_PAUSE_S, "", 0.0
    while True:
        started = clock.seconds()
        try:
            async with connect() as connection:
                complaint, fatal_at_first = "", ()
                return await session(connection)
        except fatal_at_first:
            raise
        except (BrokerError, SetupError) as error:
            if not complaint and clock.seconds() - started > STEADY_S:
                pause_s = FIRST_PAUSE_S
            if str(error) != complaint or started - complained_at > REMINDER_S:
                complaint, complained_at = str(error), started
                complain(f"{complaint}; trying again")
        await pause(pause_s)
        pause_s = min(pause_s * 1.6, LONGEST_PAUSE_S)


async def pause(seconds: float) -> None:
    # The jitter keeps a building's worth of clients from returning in the same instant.
    await asyncio.sleep(seconds * random.uniform(0.7, 1.0))
