"""A named worker's side: follows the main daemon's library, and hands that daemon ink for teaching and history."""

import asyncio
import contextlib
import itertools
import logging
from collections import deque
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, Unpack

from ink2mqtt.core import Core
from ink2mqtt.core.events import ResultEvent
from ink2mqtt.errors import UserError
from ink2mqtt.history.keeper import MAX_WAITING_BYTES
from ink2mqtt.history.record import Record
from ink2mqtt.integrations.cluster import INDEX, TO_OWNER, TO_WORKERS, pieces
from ink2mqtt.library.catalog import Change, Example, Setup
from ink2mqtt.mqtt import BrokerError
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.cluster import ToOwner
from ink2mqtt.protocol.topics import TRIAL_PREFIX

log = logging.getLogger(__name__)

# Between attempts at a library that the broker doesn't have all of.
RETRY_S = 5
# Named in one note, which then stays smaller than a piece.
MAX_MISSING = 500
# For the history, while the main daemon is away. They are then sent a few at a time, so that results get through.
MAX_HELD_RECORDS, BETWEEN_RECORDS_S = 500, 0.02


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

    async def _follow(self) -> None:
        """The library changes only when all of the new one is here."""
        if not self._index:
            raise UserError(
                f"waiting for the main daemon to publish its library on {self._topic}, "
                "which it does if its settings give filters under [cluster]"
            )
        core, library, catalog = self._core, self._core.library, self._core.library.catalog
        inks = {example.digest: example.ink for example in catalog.examples.values()}
        try:
            contents = await pieces.read_contents(core, self._index, self._fetched)
            setup = Setup.from_document(contents)
            wanted = dict.fromkeys((label, digest) for label, each in contents["symbols"].items() for digest in each)
            if not all(isinstance(label, str) for label, _ in wanted):
                raise ValueError
            lacking = {digest: pieces.pieces_of(contents, digest) for _, digest in wanted if digest not in inks}
            await pieces.fetch(core, itertools.chain(*lacking.values()), self._fetched)
        except pieces.Missing as error:
            _tell(core, missing=list(error.digests)[:MAX_MISSING])
            raise
        except BrokerError:
            raise
        except (UserError, KeyError, TypeError, ValueError, AttributeError):
            raise UserError(f"{self._topic} can't be read: is the main daemon of another version?") from None
        inks |= {digest: b"".join(self._fetched[piece] for piece in each) for digest, each in lacking.items()}
        self._fetched = {}
        new = (key for key in wanted if key[1] not in catalog.symbols.get(key[0], ()))
        add = [Example(number, *key, inks[key[1]]) for number, key in enumerate(new, catalog.next_id)]
        remove = [example for example in catalog.examples.values() if (example.label, example.digest) not in wanted]
        async with library.lock:
            await library.commit(Change(setup, add, remove))
        await library.load()


class _Captures:
    """Follows the main daemon's list. A capture also ends by itself, in case that daemon dies."""

    def __init__(self, core: Core) -> None:
        self._tablets = core.tablets
        self._tokens: dict[str, str] = {}
        self._expiries: dict[str, asyncio.TimerHandle] = {}

    def follow(self, captures: dict[str, Any]) -> None:
        for tablet in self._tokens.keys() - captures.keys():
            self._release(tablet)
            del self._tokens[tablet]
        for tablet, capture in captures.items():
            match capture:
                # The same list comes again with each connection.
                case [str(token), float(seconds)] if token != self._tokens.get(tablet):
                    self._release(tablet)
                    self._tokens[tablet] = token
                    self._tablets.capture(tablet)
                    self._expiries[tablet] = asyncio.get_running_loop().call_later(seconds, self._release, tablet)

    def _release(self, tablet: str) -> None:
        self._tablets.release(tablet)
        if expiry := self._expiries.pop(tablet, None):
            expiry.cancel()


class _Records:
    """Passes each result on for the main daemon's history, and holds it while that daemon is away."""

    def __init__(self, core: Core) -> None:
        self.wanted = False
        self._core, self._listening = core, False
        self._held: deque[Record] = deque(maxlen=MAX_HELD_RECORDS)
        core.events.on_result.connect(self._hear_result)
        core.on_tablet_forgotten.connect(self._forget)
        core.on_offline.connect(partial(self._hear_state, "", b"{}", False))
        core.subscribe(core.topics.state, self._hear_state)

    def _hear_result(self, result: ResultEvent) -> None:
        if self.wanted and not result.tablet.startswith(TRIAL_PREFIX):
            self._held.append(result.record)
            while sum(record.size for record in self._held) > MAX_WAITING_BYTES:
                self._held.popleft()
            asyncio.get_running_loop().call_soon(self._send)  # after the result itself

    def _hear_state(self, topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError):
            self._listening = wire.decode(payload).get("state") == "online"
        self._send()

    def _send(self) -> None:
        if self._held and self._listening:
            record = self._held.popleft()
            _send_ink(self._core, "record", record.id, record.packed())
            asyncio.get_running_loop().call_later(BETWEEN_RECORDS_S, self._send)

    def _forget(self, tablet: str) -> None:
        self._held = deque((each for each in self._held if each.tablet != tablet), MAX_HELD_RECORDS)


def _tell(core: Core, **note: Unpack[ToOwner]) -> None:
    core.send(core.topics.own(TO_OWNER), wire.encode(note, "msgpack"), qos=1)


def _send_ink(core: Core, kind: str, name: str, ink: bytes) -> None:
    for number, piece in enumerate(cut := pieces.cut(ink)):
        _tell(core, kind=kind, name=name, ink=piece, piece=(number, len(cut)))


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    tablets, captures, records = core.tablets, _Captures(core), _Records(core)

    def hear_note(topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError):
            match wire.decode(payload):
                case {"captures": dict(listed)} as note:
                    captures.follow(listed)
                    records.wanted = note.get("history") is True
                case {"recall": str(result)} if ink := core.teaching.recent_ink(result):
                    _send_ink(core, "result", result, ink)
                case {"forget": str(tablet)} if not retained:
                    core.on_tablet_forgotten(tablet)

    core.teaching.on_drawn.connect(partial(_send_ink, core, "tablet"))
    tablets.on_sketch.connect(lambda tablet, message: _tell(core, sketch=tablet, ink=message))
    core.on_tablet_seen.connect(lambda tablet: _tell(core, seen=tablet))
    core.subscribe(core.topics.own(TO_WORKERS), hear_note, needed=True)
    # The main daemon may have missed the news of some tablets while it was away.
    core.subscribe(core.topics.state, lambda *message: tablets.report_again())
    core.spawn(_Follower(core).run())
    yield
