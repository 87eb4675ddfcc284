"""A tablet's latest results, kept while it has pages and a while longer, so that one which lost its connection can
learn what became of its ink."""

import asyncio
import collections
import contextlib
import secrets
from collections.abc import Iterator

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError
from ink2mqtt.integrations.pad.messages import MAX_PAGES, Heard, Result
from ink2mqtt.protocol import wire
from ink2mqtt.system.signals import Signal

# As many as a page lists. A copy of a result, as QoS 1 allows, follows within far fewer.
RESULTS = 30
# Whoever drew has long gone by then.
LINGER_S = 600.0


class Journal:
    def __init__(self, core: Core, tablet: str) -> None:
        self.on_result: Signal[[Result]] = Signal()
        self._id = secrets.token_hex(8)
        self._count = 0
        self._results: collections.deque[Result] = collections.deque(maxlen=RESULTS)
        topics = (core.topics.symbol(tablet), core.topics.text(tablet), core.topics.rejected(tablet))
        self._subscriptions = [core.subscribe(topic, self._hear) for topic in topics]
        self._subscriptions.append(core.on_offline.connect(self._leave_gap))

    def since(self, heard: Heard | None) -> tuple[Heard, list[Result], bool]:
        """Where a page now stands, the results that follow on that, and whether those are all that it missed."""
        if heard is None or heard[0] != self._id:
            return (self._id, self._count), [], False
        missed = [result for result in self._results if result["heard"][1] > heard[1]]
        return heard, missed, len(missed) == self._count - heard[1]

    def close(self) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()

    def _leave_gap(self) -> None:
        """A result may have reached the broker, and not come back."""
        self._count += 1

    def _hear(self, _topic: str, payload: bytes, retained: bool) -> None:
        try:
            data = wire.decode(payload)
        except UserError:
            return
        if retained or any(result["data"].get("id") == data.get("id") for result in self._results):
            return
        self._count += 1
        self._results.append({"type": "result", "data": data, "heard": (self._id, self._count)})
        self.on_result(self._results[-1])


class Journals:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._journals: dict[str, Journal] = {}
        self._pages: collections.Counter[str] = collections.Counter()
        self._lingering: dict[str, asyncio.TimerHandle] = {}

    @contextlib.contextmanager
    def open(self, tablet: str) -> Iterator[Journal]:
        if tablet in self._lingering:
            self._lingering.pop(tablet).cancel()
        elif tablet not in self._journals:
            self._journals[tablet] = Journal(self._core, tablet)
        self._pages[tablet] += 1
        try:
            yield self._journals[tablet]
        finally:
            self._pages -= collections.Counter([tablet])
            if tablet not in self._pages:
                self._lingering[tablet] = asyncio.get_running_loop().call_later(LINGER_S, self._end, tablet)
            if len(self._lingering) > MAX_PAGES:
                self._end(next(iter(self._lingering)))

    def close(self) -> None:
        for tablet in list(self._lingering):
            self._end(tablet)

    def _end(self, tablet: str) -> None:
        self._lingering.pop(tablet).cancel()
        self._journals.pop(tablet).close()
