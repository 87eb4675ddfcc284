"""The main daemon's side: keeps the broker's retained copy of the library current, and takes ink from workers."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator
from typing import Unpack

from ink2mqtt.core import Core
from ink2mqtt.core.tablet import Complaints
from ink2mqtt.errors import UserError
from ink2mqtt.history.record import Record
from ink2mqtt.integrations.cluster import INDEX, TO_OWNER, TO_WORKERS, pieces
from ink2mqtt.library.catalog import digest_of
from ink2mqtt.mqtt import BrokerError, MessageRefused
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.cluster import Contents, Index, ToWorkers
from ink2mqtt.protocol.topics import check_tablet
from ink2mqtt.system import clock

# The largest drawing has a fraction of these pieces. Each worker sends one drawing at a time.
MAX_PIECES, MAX_ARRIVING = 256, 100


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
                    await self._publish(await self._take_stock() if self._at_broker is None else self._at_broker)
                except (BrokerError, MessageRefused):
                    self._forget()

    def resend(self, digests: set[str]) -> None:
        """For pieces that someone has cleared from the broker."""
        if self._at_broker:
            self._at_broker -= digests
            self._outdated.set()

    def _forget(self) -> None:
        """The broker may come back without what it had retained."""
        self._at_broker = None

    async def _take_stock(self) -> set[str]:
        core, heard, found = self._core, list[bytes](), dict[str, bytes]()
        await core.read_retained([core.topics.own(INDEX)], lambda topic, payload, retained: heard.append(payload))
        try:
            contents = await pieces.read_contents(core, heard[-1], found)
            examples = (digest for each in contents["symbols"].values() for digest in each)
            listed = (piece for digest in examples for piece in pieces.pieces_of(contents, digest))
            return {digest for digest in (*found, *listed) if digest.isalnum()}
        except BrokerError:
            raise
        except (UserError, LookupError, TypeError, ValueError, AttributeError):
            await pieces.sweep(core)
            return set()

    async def _publish(self, at_broker: set[str]) -> None:
        core, catalog = self._core, self._core.library.catalog
        wanted: dict[str, bytes] = {}

        def add(whole: bytes) -> list[str]:
            named = [(digest_of(piece), piece) for piece in pieces.cut(whole)]
            wanted.update(named)
            return [digest for digest, _ in named]

        long = {}
        for example in catalog.examples.values():
            if len(example.ink) > pieces.PIECE_BYTES:
                long[example.digest] = add(example.ink)
            else:
                wanted[example.digest] = example.ink
        symbols = {label: list(examples) for label, examples in catalog.symbols.items()}
        contents: Contents = {**core.library.setup.as_document(), "symbols": symbols, "long": long}
        index = Index(pieces=add(wire.encode(contents, "msgpack")))
        await pieces.store(core, wanted.keys() - at_broker, wanted)
        # The index confirms all the rest.
        await core.publish(core.topics.own(INDEX), wire.encode(index, "msgpack"), retain=True)
        await pieces.store(core, at_broker - wanted.keys(), {})
        self._at_broker = set(wanted)


class _Captures:
    """The tablets that are to draw for teaching. The list is retained, so a worker has it before it serves them."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._ends: dict[str, tuple[str, float]] = {}
        core.teaching.on_capture.connect(self._add)
        core.teaching.on_release.connect(self._remove)
        core.on_online.connect(self._publish)

    def _add(self, tablet: str, seconds: float) -> None:
        self._ends[tablet] = secrets.token_hex(8), clock.seconds() + seconds
        self._publish()

    def _remove(self, tablet: str) -> None:
        self._ends.pop(tablet, None)
        self._publish()

    def _publish(self) -> None:
        captures = {tablet: (token, end - clock.seconds()) for tablet, (token, end) in self._ends.items()}
        _tell(self._core, retain=True, captures=captures, history=self._core.history.enabled)


def _tell(core: Core, retain: bool = False, **note: Unpack[ToWorkers]) -> None:
    core.send(core.topics.own(TO_WORKERS), wire.encode(note, "msgpack"), qos=1, retain=retain)


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    teaching, sharer = core.teaching, _Sharer(core)
    complaints = Complaints(core.events)
    arriving: dict[tuple[str, str], list[bytes]] = {}

    def hear_state(topic: str, payload: bytes, retained: bool) -> None:
        teaching.has_workers = teaching.has_workers or bool(payload)

    def hear_ink(key: tuple[str, str], piece: bytes, number: int, count: int) -> None:
        earlier = arriving.pop(key, [])[:number]
        if len(earlier) != number or count > MAX_PIECES or not (key[0] == "record" or teaching.wants(*key)):
            return
        if number + 1 < count:
            arriving[key] = [*earlier, piece]
            if len(arriving) > MAX_ARRIVING:
                del arriving[next(iter(arriving))]
        elif key[0] != "record":
            teaching.deliver(*key, b"".join([*earlier, piece]))
        elif record := Record.unpacked(b"".join([*earlier, piece])):
            core.history.keep(record)

    def hear_sketch(tablet: str, message: bytes) -> None:
        if core.library.tablet(tablet).mode == "sketch":
            core.tablets.on_message(core.topics.pen(tablet), message, False)
        else:
            complaints.add(tablet, "its worker has it in sketch mode, but the main daemon, which keeps pages, does not")

    def hear_note(topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError):
            match {} if retained else wire.decode(payload):
                case {"seen": str(tablet)}:
                    core.on_tablet_seen(check_tablet(tablet))
                case {"kind": str(kind), "name": str(name), "ink": bytes(ink), "piece": [int(number), int(count)]}:
                    hear_ink((kind, name), ink, number, count)
                case {"sketch": str(tablet), "ink": bytes(message)}:
                    hear_sketch(check_tablet(tablet), message)
                case {"missing": list(digests)}:
                    sharer.resend({digest for digest in digests if isinstance(digest, str)})

    _Captures(core)
    teaching.on_recall.connect(lambda result: _tell(core, recall=result))
    core.on_tablet_forgotten.connect(lambda tablet: _tell(core, forget=tablet))
    core.subscribe(core.topics.own("state", worker="+"), hear_state)
    core.subscribe(core.topics.own(TO_OWNER), hear_note)
    core.spawn(sharer.run())
    yield
