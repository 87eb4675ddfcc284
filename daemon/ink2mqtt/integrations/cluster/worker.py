"""A named worker's side: follows the library that the main daemon publishes, and hands it ink for teaching."""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import AsyncIterator
from typing import Unpack

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError
from ink2mqtt.integrations.cluster import BATCH, EXAMPLES, INDEX, TO_OWNER, TO_WORKERS
from ink2mqtt.library.catalog import Change, Example, Setup, digest_of
from ink2mqtt.mqtt import BrokerError
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.cluster import ToOwner

log = logging.getLogger(__name__)

# Between attempts at a library that the broker doesn't have all of.
RETRY_S = 5


class _Follower:
    def __init__(self, core: Core) -> None:
        self._core, self._topic = core, core.topics.own(INDEX)
        self._index = b""
        self._outdated = asyncio.Event()
        self._fetched: dict[str, bytes] = {}
        core.subscribe(self._topic, self._hear_index, qos=0, needed=True)

    async def run(self) -> None:
        complaint = None
        while True:
            with contextlib.suppress(TimeoutError):
                current = self._core.library.loaded.is_set() and not complaint
                await asyncio.wait_for(self._outdated.wait(), None if current else RETRY_S)
            self._outdated.clear()
            try:
                await self._follow()
                complaint = None
            except UserError as error:
                if str(error) != complaint and not isinstance(error, BrokerError) and not self._outdated.is_set():
                    log.warning("%s", error)
                    self._core.on_trouble(str(error))
                complaint = str(error)

    def _hear_index(self, topic: str, payload: bytes, retained: bool) -> None:
        if payload:
            self._index = payload
            self._outdated.set()

    def _hear_ink(self, topic: str, payload: bytes, retained: bool) -> None:
        if payload:
            self._fetched[digest_of(payload)] = payload

    async def _follow(self) -> None:
        """The library changes only when all of the new one is here."""
        if not self._index:
            raise UserError(f"waiting for the main daemon to publish its library on {self._topic}")
        library, catalog = self._core.library, self._core.library.catalog
        try:
            index = wire.decode(self._index)
            setup = Setup.from_document(index)
            wanted = dict.fromkeys((label, digest) for label, each in index["symbols"].items() for digest in each)
            if not all(isinstance(label, str) and digest.isalnum() for label, digest in wanted):
                raise ValueError
        except (UserError, KeyError, TypeError, ValueError, AttributeError):
            raise UserError(f"{self._topic} can't be read: is the main daemon of another version?") from None
        inks = {example.digest: example.ink for example in catalog.examples.values()}
        await self._fetch({digest for _, digest in wanted} - inks.keys())
        inks, self._fetched = inks | self._fetched, {}
        new = (key for key in wanted if key[1] not in catalog.symbols.get(key[0], ()))
        add = [Example(number, *key, inks[key[1]]) for number, key in enumerate(new, catalog.next_id)]
        remove = [example for example in catalog.examples.values() if (example.label, example.digest) not in wanted]
        async with library.lock:
            await library.commit(Change(setup, add, remove))
        await library.load()

    async def _fetch(self, digests: set[str]) -> None:
        lacking = iter(digests - self._fetched.keys())
        while batch := [self._core.topics.own(EXAMPLES + digest) for digest in itertools.islice(lacking, BATCH)]:
            await self._core.read_retained(batch, self._hear_ink)
        if missing := digests - self._fetched.keys():
            _tell(self._core, missing=list(missing))
            raise UserError(f"waiting for {len(missing)} example(s) that the broker doesn't have, or its ACL withholds")


def _tell(core: Core, **note: Unpack[ToOwner]) -> None:
    core.send(core.topics.own(TO_OWNER), wire.encode(note, "msgpack"), qos=1)


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    tablets = core.tablets
    # A capture ends by itself, in case the main daemon dies before it calls it off.
    expiries: dict[str, asyncio.TimerHandle] = {}

    def release(tablet: str) -> None:
        tablets.release(tablet)
        if expiry := expiries.pop(tablet, None):
            expiry.cancel()

    def hear_note(topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError):
            match {} if retained else wire.decode(payload):
                case {"capture": str(tablet), "seconds": float(seconds)}:
                    release(tablet)
                    tablets.capture(tablet)
                    expiries[tablet] = asyncio.get_running_loop().call_later(seconds, release, tablet)
                case {"release": str(tablet)}:
                    release(tablet)
                case {"recall": str(result)} if ink := core.teaching.recent.get(result):
                    _tell(core, kind="result", name=result, ink=ink)
                case {"forget": str(tablet)}:
                    tablets.forget(tablet)

    core.teaching.on_drawn.connect(lambda tablet, ink: _tell(core, kind="tablet", name=tablet, ink=ink))
    core.on_tablet_seen.connect(lambda tablet: _tell(core, seen=tablet))
    core.subscribe(core.topics.own(TO_WORKERS), hear_note)
    # The main daemon may have missed the news of some tablets while it was away.
    core.subscribe(core.topics.state, lambda *message: tablets.report_again())
    core.spawn(_Follower(core).run())
    yield
