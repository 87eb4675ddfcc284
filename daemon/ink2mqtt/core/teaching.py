"""Finds the ink that a `teach` request names: a tablet's next drawing, or a recent result's.

The ink may be with a worker. The signals ask for it there, and `deliver` brings it back.
"""

import asyncio
from functools import partial
from typing import Any

from ink2mqtt.core.tablets import Tablets
from ink2mqtt.errors import UserError, quote
from ink2mqtt.library import schemas
from ink2mqtt.library.catalog import unpack_ink
from ink2mqtt.system.signals import Signal
from inkmatch import Strokes

# A worker that has the result answers within a round trip.
RECALL_TIMEOUT_S = 2


class Teaching:
    def __init__(self, tablets: Tablets) -> None:
        self.on_capture: Signal[[str, float]] = Signal()
        self.on_release: Signal[[str]] = Signal()
        self.on_recall: Signal[[str]] = Signal()
        self.has_workers = False
        self._tablets = tablets
        self._wanted: dict[tuple[str, str], asyncio.Future[bytes | str]] = {}
        """What is waited for, by kind and name. It ends with the ink, or with the reason why none will come."""

    async def find_ink(self, request: schemas.Teach) -> Strokes:
        if request.tablet:
            return unpack_ink(await self._next_drawing(request.tablet, request.timeout_s))
        return unpack_ink(await self._recall(request.result or ""))

    def deliver(self, kind: str, name: str, outcome: bytes | str) -> bool:
        wanted = self._wanted.get((kind, name))
        if wanted is None or wanted.done():
            return False
        wanted.set_result(outcome)
        return True

    async def cancel(self, request: schemas.OfTablet) -> dict[str, Any]:
        cancelled = self.deliver("tablet", request.tablet, "the teaching was cancelled")
        return {"tablet": request.tablet, "cancelled": cancelled}

    def stop(self) -> None:
        for kind, name in self._wanted:
            self.deliver(kind, name, "the daemon is stopping")

    async def _next_drawing(self, tablet: str, seconds: float) -> bytes:
        # The newer request wins: whoever made the older one may well have gone.
        while ("tablet", tablet) in self._wanted:
            self.deliver("tablet", tablet, f"a newer request is waiting for a drawing on {quote(tablet)}")
            await asyncio.sleep(0)
        self._tablets.capture(tablet, lambda ink: self.deliver("tablet", tablet, ink))
        self.on_capture(tablet, seconds)
        try:
            return await self._wait("tablet", tablet, seconds, f"nothing was drawn on {quote(tablet)} in {seconds:g} s")
        finally:
            self._tablets.release(tablet)
            self.on_release(tablet)

    async def _recall(self, result: str) -> bytes:
        if ink := self._tablets.announcer.recall(result):
            return ink
        missing = f"there is no recent result {quote(result)} with a whole drawing"
        if not self.has_workers or ("result", result) in self._wanted:
            raise UserError(missing)
        self.on_recall(result)
        return await self._wait("result", result, RECALL_TIMEOUT_S, missing)

    async def _wait(self, kind: str, name: str, seconds: float, too_late: str) -> bytes:
        loop = asyncio.get_running_loop()
        wanted: asyncio.Future[bytes | str] = loop.create_future()
        self._wanted[kind, name] = wanted
        timer = loop.call_later(seconds, partial(self.deliver, kind, name, too_late))
        try:
            outcome = await wanted
        finally:
            timer.cancel()
            del self._wanted[kind, name]
        if isinstance(outcome, str):
            raise UserError(outcome)
        return outcome
