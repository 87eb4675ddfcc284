"""Requests in, responses out, as in Zigbee2MQTT.

QoS 1 may deliver a request twice. One that changes the library and comes again with the same transaction and
content gets its first answer again, and is not carried out again.
"""

import asyncio
import contextlib
import hashlib
import logging
from collections import OrderedDict
from typing import Any

from ink2mqtt.core.counters import Counters
from ink2mqtt.errors import UserError
from ink2mqtt.library.dispatch import OPERATIONS, Dispatcher
from ink2mqtt.mqtt.link import Link
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.limits import MAX_TOKEN_LENGTH
from ink2mqtt.protocol.responses import Response
from ink2mqtt.protocol.topics import Topics
from ink2mqtt.settings.model import Settings
from ink2mqtt.system import clock

log = logging.getLogger(__name__)

Data = dict[str, Any]

# A client redelivers as soon as it has reconnected. These cover a long outage and a busy import.
REMEMBERED_S = 600
REMEMBERED_REQUESTS = 2000
# Requests under way, which are held in memory.
MAX_PENDING = 1000
MAX_PENDING_BYTES = 8 * 1024 * 1024
_MAX_OP_LENGTH = 64


class Responder:
    def __init__(
        self, settings: Settings, link: Link, serving: asyncio.Event, counters: Counters, operations: Dispatcher
    ) -> None:
        self.pending: set[asyncio.Task[None]] = set()
        self._topics, self._output = Topics(settings.base_topic), settings.output
        self._link, self._serving, self._counters, self._run = link, serving, counters, operations.run
        self._fresh_s = settings.limits.fresh_s + settings.broker.settle_s
        self._shares_history = settings.history.over_mqtt
        self._pending_bytes = 0
        self._turn = asyncio.Lock()
        self._answers: OrderedDict[bytes, tuple[float, bytes | None]] = OrderedDict()

    def on_message(self, topic: str, payload: bytes, retained: bool) -> None:
        op = topic.rpartition("/")[2]
        # An empty message may be someone clearing a retained request, unless it can do no harm.
        if retained or len(op) > _MAX_OP_LENGTH or (not payload and not _is_read_only(op)):
            return
        if len(self.pending) >= MAX_PENDING or self._pending_bytes + len(payload) > MAX_PENDING_BYTES:
            transaction = None
            with contextlib.suppress(UserError):
                transaction = _transaction(wire.decode(payload, 4096))
            self._send(op, self._response(UserError("too many requests are under way; try again", "busy"), transaction))
            return
        self._pending_bytes += len(payload)
        self.pending.add(task := asyncio.create_task(self._answer(op, payload)))
        task.add_done_callback(self.pending.discard)

    async def _answer(self, op: str, payload: bytes) -> None:
        try:
            # One request starts in each turn of the loop, so that a flood of them can't hold up the pens.
            async with self._turn:
                await asyncio.sleep(0)
            # Until then, this may be a second daemon that is about to stop.
            if await self._is_serving():
                response = await self._respond(op, payload)
                if response and await self._is_serving():
                    self._send(op, response)
        finally:
            self._pending_bytes -= len(payload)

    async def _is_serving(self) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._fresh_s):
                await self._serving.wait()
        return self._serving.is_set()

    async def _respond(self, op: str, payload: bytes) -> bytes | None:
        transaction = key = None
        try:
            request = wire.decode(payload) if payload else {}
            transaction = _transaction(request)
            if op in OPERATIONS and OPERATIONS[op].private and not self._shares_history:
                raise UserError("only the pad shows the history: history.over_mqtt is false", "forbidden")
            if transaction is not None and not _is_read_only(op):
                key = hashlib.sha256(op.encode() + b"/" + payload).digest()
                self._forget_old()
                if key in self._answers:
                    return self._answers[key][1]  # None while the first is under way; its answer serves both
                self._answers[key] = clock.seconds(), None
            response = self._response(await self._run(op, request), transaction)
        except Exception as error:
            # It changed nothing, so it may be tried again.
            self._answers.pop(key or b"", None)
            if isinstance(error, UserError):
                return self._response(error, transaction)
            log.exception("the request %r failed", op)
            return self._response(UserError("the daemon failed; its log says why", "failed"), transaction)
        if key:
            self._answers[key] = clock.seconds(), response
        return response

    def _forget_old(self) -> None:
        answers, since = self._answers, clock.seconds() - REMEMBERED_S
        while answers and (len(answers) > REMEMBERED_REQUESTS or next(iter(answers.values()))[0] < since):
            answers.popitem(last=False)

    def _response(self, outcome: Data | UserError, transaction: str | float | None) -> bytes:
        self._counters.requests += 1
        if isinstance(outcome, UserError):
            self._counters.failed_requests += 1
            message = Response(
                status="error", data=outcome.data, error=str(outcome), code=outcome.code, transaction=transaction
            )
        else:
            message = Response(status="ok", data=outcome, error=None, code=None, transaction=transaction)
        return wire.encode(message, self._output)

    def _send(self, op: str, response: bytes) -> None:
        def explain(refusal: UserError) -> bytes:
            why = f"the answer is too large, so ask with max_bytes; {refusal}" if refusal.code == "limit" else refusal
            return self._response(
                UserError(str(why), refusal.code), wire.decode(response, len(response))["transaction"]
            )

        self._link.send(self._topics.response(op), response, qos=1, instead=[explain])


def _is_read_only(op: str) -> bool:
    return op in OPERATIONS and OPERATIONS[op].read_only


def _transaction(request: Data) -> str | float | None:
    transaction = request.pop("transaction", None)
    if isinstance(transaction, str):
        if len(transaction) <= MAX_TOKEN_LENGTH:
            return transaction
    elif transaction is None or (isinstance(transaction, int | float) and abs(transaction) < 2**63):
        return transaction
    raise UserError(f"transaction must be a number, or text of at most {MAX_TOKEN_LENGTH} characters")
