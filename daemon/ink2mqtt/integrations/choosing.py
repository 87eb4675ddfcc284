"""A tablet's `choose` topic takes the name of a set. It is the `assign` request, for those who may make no others."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError, quote
from ink2mqtt.protocol.limits import MAX_ASSIGNMENTS
from ink2mqtt.protocol.topics import MAX_LABEL_LENGTH, tablet_of

log = logging.getLogger(__name__)

ALL_SYMBOLS = "all symbols"


def choices(core: Core, tablet: str) -> list[str]:
    if fixed := core.library.fixed.tablets.get(tablet):
        return [fixed]
    return list(dict.fromkeys([ALL_SYMBOLS, *core.library.set_names()]))


def chosen(core: Core, tablet: str) -> str:
    return core.library.set_of(tablet) or ALL_SYMBOLS


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    # Only a tablet's latest choice counts, so a flood of them costs no memory.
    latest: dict[str, str] = {}
    heard = asyncio.Event()

    def hear(topic: str, payload: bytes, retained: bool) -> None:
        if payload and not retained and len(latest) < MAX_ASSIGNMENTS:
            latest[tablet_of(topic)] = payload[: 8 * MAX_LABEL_LENGTH].decode("utf-8-sig", "replace").strip()
            heard.set()

    async def assign(tablet: str, name: str) -> None:
        if name == chosen(core, tablet):
            return
        everything = name == ALL_SYMBOLS and name not in core.library.setup.sets
        try:
            await core.request("assign", {"tablet": tablet, "set": None if everything else name})
        except UserError as error:
            log.warning("the set of %s was not changed: %s", quote(tablet), error)
            core.events.on_error(tablet, f"its set was not changed: {error}", 0)

    async def follow() -> None:
        while await heard.wait():
            heard.clear()
            # Until then, this may be a second daemon that is about to stop.
            await core.serving.wait()
            for tablet in list(latest):
                await assign(tablet, latest.pop(tablet))

    core.subscribe(core.topics.choose("+"), hear)
    core.spawn(follow())
    yield
