"""Asks for things from a library: a running daemon's, over MQTT, or a stopped one's, in its state directory."""

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from typing import Any

from ink2mqtt.errors import UserError, quote
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.limits import MAX_MESSAGE_BYTES, PART_BYTES
from ink2mqtt.protocol.pieces import DEFAULT_MAX_BYTES, LEAST_MAX_BYTES, piece_of
from ink2mqtt.protocol.topics import Topics
from ink2mqtt.settings.model import Settings

Data = dict[str, Any]
Ask = Callable[[str, Data], Awaitable[Data]]
Progress = Callable[[int], object] | None

# A daemon that has just been started says that it is online within this time.
ONLINE_TIMEOUT_S = 4
# The largest import keeps a small machine busy for minutes. Any other answer is quick, or something is wrong.
ANSWER_TIMEOUT_S = 30
SLOW_ANSWER_TIMEOUT_S = 900
_GONE = {"error": "the daemon went offline before it answered", "code": "unavailable"}
# As JSON, with a time and a pressure.
_POINT_BYTES = 30
_INK_KEYS = ("examples", "counter_examples")


class LibraryClient:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    async def request(self, op: str, payload: Data | None = None) -> Data:
        return await self._ask(op, payload or {})

    async def export(self, labels: list[str] | None = None, progress: Progress = None) -> Data:
        document = await self._all_pages("export", {"labels": labels}, progress)
        del document["revision"]
        return document

    async def show(self, label: str | None) -> Data:
        """None shows the counter-examples."""
        return await self._all_pages("show", {"nothing": True} if label is None else {"label": label}, None)

    async def history(self, query: Data, count: int) -> list[Data]:
        """The newest results, from as many pages as it takes."""
        results: list[Data] = []
        page: Data = {"next": None}
        while len(results) < count and (page["next"] is not None or not results):
            page = await self.request(
                "history", {**query, "before": page["next"], "limit": min(count - len(results), 200)}
            )
            if not page["results"]:
                break
            results += page["results"]
        return results

    async def import_(self, document: Mapping[str, Any], replace: bool = False, progress: Progress = None) -> Data:
        upload, number = uuid.uuid4().hex, -1
        parts = ((key, part) for key in _INK_KEYS for part in _parts(document.get(key, [])))
        for number, (key, examples) in enumerate(parts):
            await self.request("import", {"upload": upload, "part": number, "more": True, key: examples})
            if progress:
                progress(len(examples))
        setup = {key: value for key, value in document.items() if key not in _INK_KEYS}
        return await self.request("import", {**setup, "upload": upload, "part": number + 1, "replace": replace})

    async def _all_pages(self, op: str, payload: Data, progress: Progress) -> Data:
        whole = latest = await self.request(op, payload)
        while True:
            if progress:
                progress(sum(len(latest.get(key, ())) for key in _INK_KEYS))
            if (after := latest.pop("next")) is None:
                return whole
            latest = await self.request(op, {**payload, "after": after})
            if latest["revision"] != whole["revision"]:
                raise UserError("the library was changed while it was being read; try again", "conflict")
            for key in latest.keys() & _INK_KEYS:
                whole[key] += latest[key]


class _InPieces:
    """Asks in messages that any broker passes, however large the request or its answer."""

    def __init__(self, ask: Ask) -> None:
        self._ask, self._max_bytes = ask, DEFAULT_MAX_BYTES

    async def __call__(self, op: str, payload: Data) -> Data:
        while True:
            try:
                return await self._exchange(op, payload)
            except UserError as error:
                # Only the daemon knows when the broker's limit is lower still. A change's own answer is always small.
                if error.code != "limit" or self._max_bytes // 2 < LEAST_MAX_BYTES or not _is(op, "read_only"):
                    raise
                self._max_bytes //= 2

    async def _exchange(self, op: str, payload: Data) -> Data:
        if piece_of(text := wire.encode(payload), 0, self._max_bytes)[1] < len(text):
            name, offset = uuid.uuid4().hex, 0
            while offset < len(text):
                piece, end = piece_of(text, offset, self._max_bytes)
                await self._ask("write_piece", {"pieces": name, "offset": offset, "piece": piece})
                offset = end
            payload = {"pieces": name}
        answers = [await self._ask(op, {**payload, "max_bytes": self._max_bytes})]
        while rest := answers[-1]["rest"]:
            answers.append(await self._ask("read_piece", {"rest": rest}))
        text = "".join(answer["piece"] for answer in answers).encode()
        return wire.decode(text, len(text))


def _parts(examples: list[Data]) -> Iterator[list[Data]]:
    part: list[Data] = []
    size = 0
    for example in examples:
        more = 200 + _POINT_BYTES * sum(map(len, example["strokes"]))
        if part and size + more > PART_BYTES:
            yield part
            part, size = [], 0
        part.append(example)
        size += more
    if part:
        yield part


def _is(op: str, quality: str) -> bool:
    # Asked only when an answer is late or missing, as the handlers bring numpy with them.
    from ink2mqtt.history import operations as _  # noqa: F401
    from ink2mqtt.library import dispatch

    return op in dispatch.OPERATIONS and getattr(dispatch.OPERATIONS[op], quality)


@contextlib.asynccontextmanager
async def open_library(settings: Settings, direct: bool = False) -> AsyncIterator[LibraryClient]:
    async with (_direct if direct else _remote)(settings) as ask:
        yield LibraryClient(ask)


@contextlib.asynccontextmanager
async def _direct(settings: Settings) -> AsyncIterator[Ask]:
    from ink2mqtt.history.keeper import History
    from ink2mqtt.history.operations import Recalling
    from ink2mqtt.history.record import result_of
    from ink2mqtt.library.live import Library
    from ink2mqtt.library.operations import dispatcher_for
    from ink2mqtt.library.store import Store
    from ink2mqtt.protocol.requests import InkSource

    async def find_ink(request: InkSource) -> bytes:
        if request.result is None:
            raise UserError("ink from a tablet needs a running daemon", "unavailable")
        record = await history.find(result_of(request.result))
        if ink := record and record.ink_of(request.result):
            return ink
        raise UserError(f"the history has no result {quote(request.result)} with a whole drawing", "not_found")

    with contextlib.closing(Store(settings.state_dir)) as store:
        library, history = Library(settings, store, for_streams=False), History(settings)
        dispatcher = dispatcher_for(library, find_ink)
        dispatcher.add(Recalling(history, library))
        try:
            yield dispatcher.run
        finally:
            await history.close()


@contextlib.asynccontextmanager
async def _remote(settings: Settings) -> AsyncIterator[Ask]:
    from ink2mqtt.mqtt import connect

    topics, online = Topics(settings.base_topic), asyncio.Event()
    waiting: dict[str, asyncio.Future[Data]] = {}

    def hear(topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError):
            message = wire.decode(payload, MAX_MESSAGE_BYTES)
            if topic == topics.state and message.get("state") == "online":
                online.set()
            elif topic == topics.state:
                online.clear()
                while waiting:
                    waiting.popitem()[1].set_result(_GONE)
            elif answer := waiting.pop(str(message.get("transaction")), None):
                answer.set_result(message)

    async def ask(op: str, payload: Data) -> Data:
        transaction = uuid.uuid4().hex
        waiting[transaction] = answer = asyncio.get_running_loop().create_future()
        timeout = ANSWER_TIMEOUT_S + (payload.get("timeout_s", 60) if op == "teach" and "tablet" in payload else 0)
        connection.send(topics.request(op), wire.encode({**payload, "transaction": transaction}), qos=1)
        await connection.wait(answer, timeout)
        if not answer.done() and _is(op, "slow") and "more" not in payload:
            await connection.wait(answer, SLOW_ANSWER_TIMEOUT_S)
        if not answer.done():
            why = f"the daemon didn't answer: does the ACL let this user write {topics.request(op)}?"
            raise UserError(why, "timeout")
        response = answer.result()
        if response.get("status") != "ok":
            raise UserError(str(response.get("error")), response.get("code", "failed"), **response.get("data", {}))
        data: Data = response["data"]
        return data

    async with connect(settings.broker, hear, role="cli") as connection:
        await connection.subscribe(topics.state, topics.response("+"))
        if not await connection.wait(online.wait(), ONLINE_TIMEOUT_S):
            raise UserError(
                f"no daemon is online at {connection.address} (base topic {topics.base}). "
                "Start `ink2mqtt run`, or give --state-dir to work on a stopped one",
                "unavailable",
            )
        yield _InPieces(ask)
