"""Finds the ink that a `teach` request names: a tablet's next drawing, or an earlier result's.

The ink may be with a worker. The signals ask for it there, and `deliver` brings it back.
"""

import asyncio
import contextlib
from collections import OrderedDict

from ink2mqtt.core.events import ResultEvent
from ink2mqtt.core.tablets import Tablets
from ink2mqtt.errors import UserError, quote
from ink2mqtt.history.keeper import History
from ink2mqtt.history.record import Record, result_of
from ink2mqtt.library.dispatch import operation
from ink2mqtt.protocol import requests, responses
from ink2mqtt.protocol.topics import TRIAL_PREFIX
from ink2mqtt.system.signals import Signal

# A worker that has the result answers within a round trip.
RECALL_TIMEOUT_S = 2
# A mistake is corrected within minutes; this is hours of a household's drawings.
RECENT_RESULTS = 500
RECENT_BYTES = 4 * 1024 * 1024
# Larger drawings take milliseconds to copy, and are no one's symbols.
RECENT_POINTS = 5000


def _no_result(name: str) -> UserError:
    return UserError(f"there is no recent result {quote(name)} with a whole drawing", "not_found")


class Teaching:
    def __init__(self, tablets: Tablets, history: History) -> None:
        self.on_capture: Signal[[str, float]] = Signal()
        self.on_release: Signal[[str]] = Signal()
        self.on_recall: Signal[[str]] = Signal()
        self.on_drawn: Signal[[str, bytes]] = Signal()
        self.has_workers = False
        self._recent: OrderedDict[str, Record] = OrderedDict()  # by id; they can be corrected without a history
        self._recent_bytes = 0
        self._tablets, self._history = tablets, history
        self._wanted: dict[tuple[str, str], asyncio.Future[bytes | UserError]] = {}
        """What is waited for, by kind and name. It ends with the ink, or with the reason why none will come."""

    def hear_result(self, result: ResultEvent) -> None:
        worth_keeping = result.points <= RECENT_POINTS and not result.tablet.startswith(TRIAL_PREFIX)
        if not result.teachable or not (result.for_teaching or worth_keeping):
            return
        self._recent[result.id] = record = result.record
        self._recent_bytes += record.size
        while len(self._recent) > RECENT_RESULTS or self._recent_bytes > RECENT_BYTES:
            self._recent_bytes -= self._recent.popitem(last=False)[1].size
        if result.for_teaching:
            self._tablets.release(result.tablet)
            self.deliver("tablet", result.tablet, record.ink)
            self.on_drawn(result.tablet, record.ink)

    def recent_ink(self, name: str) -> bytes | None:
        record = self._recent.get(result_of(name))
        return record and record.ink_of(name)

    async def record_of(self, name: str) -> Record:
        record = self._recent.get(name) or await self._history.find(name)
        if record is None or not record.teachable:
            raise _no_result(name)
        return record

    def forget(self, tablet: str) -> None:
        for record in [each for each in self._recent.values() if each.tablet == tablet]:
            self._recent_bytes -= self._recent.pop(record.id).size

    async def find_ink(self, request: requests.InkSource) -> bytes:
        if request.tablet:
            return await self._next_drawing(request.tablet, request.timeout_s)
        result = request.result or ""
        with contextlib.suppress(UserError):
            if ink := (await self.record_of(result_of(result))).ink_of(result):
                return ink
        missing = _no_result(result)
        if not self.has_workers or ("result", result) in self._wanted:
            raise missing
        self.on_recall(result)
        return await self._wait("result", result, RECALL_TIMEOUT_S, missing)

    def wants(self, kind: str, name: str) -> bool:
        return (kind, name) in self._wanted

    def deliver(self, kind: str, name: str, outcome: bytes | UserError) -> bool:
        wanted = self._wanted.get((kind, name))
        if wanted is None or wanted.done():
            return False
        wanted.set_result(outcome)
        return True

    @operation("cancel_teach", requests.OfTablet)
    async def _cancel(self, request: requests.OfTablet) -> responses.Cancelled:
        cancelled = self.deliver("tablet", request.tablet, UserError("the teaching was cancelled", "cancelled"))
        return {"tablet": request.tablet, "cancelled": cancelled}

    def stop(self) -> None:
        for kind, name in self._wanted:
            self.deliver(kind, name, UserError("the daemon is stopping", "unavailable"))

    async def _next_drawing(self, tablet: str, seconds: float) -> bytes:
        # The newer request wins: whoever made the older one may well have gone.
        while ("tablet", tablet) in self._wanted:
            replaced = UserError(f"a newer request is waiting for a drawing on {quote(tablet)}", "cancelled")
            self.deliver("tablet", tablet, replaced)
            await asyncio.sleep(0)
        self._tablets.capture(tablet)
        self.on_capture(tablet, seconds)
        try:
            too_late = UserError(f"nothing was drawn on {quote(tablet)} in {seconds:g} s", "timeout")
            return await self._wait("tablet", tablet, seconds, too_late)
        finally:
            self._tablets.release(tablet)
            self.on_release(tablet)

    async def _wait(self, kind: str, name: str, seconds: float, too_late: UserError) -> bytes:
        wanted = self._wanted[kind, name] = asyncio.get_running_loop().create_future()
        timer = asyncio.get_running_loop().call_later(seconds, self.deliver, kind, name, too_late)
        try:
            outcome: bytes | UserError = await wanted
        finally:
            timer.cancel()
            del self._wanted[kind, name]
        if isinstance(outcome, UserError):
            raise outcome
        return outcome
