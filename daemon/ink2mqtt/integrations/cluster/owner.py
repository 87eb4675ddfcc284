"""The main daemon's side: keeps the broker's retained copy of the library current, and asks workers for ink."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Unpack

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError
from ink2mqtt.integrations.cluster import BATCH, EXAMPLES, INDEX, TO_OWNER, TO_WORKERS
from ink2mqtt.mqtt import BrokerError
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.cluster import Index, ToWorkers
from ink2mqtt.protocol.topics import check_tablet


class _Sharer:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._outdated = asyncio.Event()
        self._at_broker: set[str] | None = None
        core.on_library_changed.connect(self._outdated.set)
        core.on_online.connect(self._outdated.set)
        core.on_offline.connect(self._forget)

    async def run(self) -> None:
        while await self._outdated.wait():
            self._outdated.clear()
            if self._core.online:
                try:
                    await self._publish(await self._read_index() if self._at_broker is None else self._at_broker)
                except BrokerError:
                    self._forget()

    def resend(self, digests: set[str]) -> None:
        """For ink that the index lists, but that someone has cleared from the broker."""
        if self._at_broker:
            self._at_broker -= digests
            self._outdated.set()

    def _forget(self) -> None:
        """The broker may come back without what it had retained."""
        self._at_broker = None

    async def _read_index(self) -> set[str]:
        digests: set[str] = set()

        def hear(topic: str, payload: bytes, retained: bool) -> None:
            with contextlib.suppress(UserError, KeyError, TypeError, AttributeError):
                listed = wire.decode(payload)["symbols"].values()
                digests.update(digest for each in listed for digest in each if digest.isalnum())

        await self._core.read_retained([self._core.topics.own(INDEX)], hear)
        return digests

    async def _publish(self, at_broker: set[str]) -> None:
        catalog, setup = self._core.library.catalog, self._core.library.setup
        inks = {example.digest: example.ink for example in catalog.examples.values()}
        symbols = {label: list(examples) for label, examples in catalog.symbols.items()}
        index: Index = {"symbols": symbols, **setup.as_document()}
        # The index goes last, so that it vouches for all the rest.
        changed = [*(inks.keys() - at_broker), *(at_broker - inks.keys())]
        for number, digest in enumerate(changed, 1):
            topic, ink = self._core.topics.own(EXAMPLES + digest), inks.get(digest, b"")
            if number % BATCH == 0 or not self._core.send(topic, ink, qos=1, retain=True):
                await self._core.publish(topic, ink, retain=True)
        await self._core.publish(self._core.topics.own(INDEX), wire.encode(index, "msgpack"), retain=True)
        self._at_broker = set(inks)


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    teaching, sharer = core.teaching, _Sharer(core)

    def tell(**note: Unpack[ToWorkers]) -> None:
        if teaching.has_workers:
            core.send(core.topics.own(TO_WORKERS), wire.encode(note, "msgpack"), qos=1)

    def hear_state(topic: str, payload: bytes, retained: bool) -> None:
        teaching.has_workers = teaching.has_workers or bool(payload)

    def hear_note(topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError):
            match {} if retained else wire.decode(payload):
                case {"seen": str(tablet)}:
                    core.on_tablet_seen(check_tablet(tablet))
                case {"kind": str(kind), "name": str(name), "ink": bytes(ink)}:
                    teaching.deliver(kind, name, ink)
                case {"missing": list(digests)}:
                    sharer.resend({digest for digest in digests if isinstance(digest, str)})

    teaching.on_capture.connect(lambda tablet, seconds: tell(capture=tablet, seconds=float(seconds)))
    teaching.on_release.connect(lambda tablet: tell(release=tablet))
    teaching.on_recall.connect(lambda result: tell(recall=result))
    core.on_tablet_forgotten.connect(lambda tablet: tell(forget=tablet))
    core.subscribe(core.topics.own("state", worker="+"), hear_state)
    core.subscribe(core.topics.own(TO_OWNER), hear_note)
    core.spawn(sharer.run())
    yield
