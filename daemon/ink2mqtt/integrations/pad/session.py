"""One open page: its hello, then its ink and requests in, and its tablet's results out.

To the page go `welcome` once; `beat` (the daemon's clock, and whether the broker is there); `result`, `preview` and
`error` as the tablet's topics carry them; `dropped` for ink that was not published; `response`; and `library` when that
has changed. Whatever the page does wrong closes its socket, with the reason.
"""

import asyncio
import collections
import contextlib
import logging
from dataclasses import dataclass, field
from functools import partial

from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import ValidationError

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError
from ink2mqtt.integrations.pad import messages
from ink2mqtt.integrations.pad.address import Address
from ink2mqtt.integrations.pad.answers import Answers
from ink2mqtt.integrations.pad.relay import Relay
from ink2mqtt.integrations.pad.tokens import Role, Tokens, check_page_tablet
from ink2mqtt.protocol import wire
from ink2mqtt.system.clock import now_ms
from ink2mqtt.system.rate import RateLimit

log = logging.getLogger(__name__)

# The page calls itself offline after five silent seconds. A revoked token is noticed at the next beat.
BEAT_S = 2.0
# Tells the page not to try again.
CLOSE_REFUSED = 4401
# A result can come twice: at QoS 1, and where the daemon's subscriptions overlap. The copy follows closely.
_REMEMBERED_RESULTS = 32


@dataclass
class Pad:
    """What the sessions share."""

    core: Core
    address: Address
    tokens: Tokens
    turns: dict[str, Relay] = field(default_factory=dict)


class _Closing(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code, self.reason = code, reason


async def converse(pad: Pad, socket: web.WebSocketResponse) -> None:
    """Serve a page until its socket closes."""
    closing = _Closing(WSCloseCode.OK, "")
    try:
        await (await _admit(pad, socket)).run()
    except* _Closing as raised:
        closing = next(error for error in raised.exceptions if isinstance(error, _Closing))
    except* ValidationError:
        closing = _Closing(WSCloseCode.POLICY_VIOLATION, "that is not a message of the pad, or has too many points")
    except* ConnectionError:
        log.debug("a page went away while it was being written to")
    await socket.close(code=closing.code, message=closing.reason.encode(), drain=False)


async def _admit(pad: Pad, socket: web.WebSocketResponse) -> "Session":
    try:
        async with asyncio.timeout(messages.HELLO_S):
            hello = messages.Hello.model_validate_json(await _receive(socket))
        check_page_tablet(hello.tablet)
    except TimeoutError:
        raise _Closing(WSCloseCode.POLICY_VIOLATION, "no hello came") from None
    except UserError:
        raise _Closing(CLOSE_REFUSED, "that can't be a tablet's name") from None
    role = pad.tokens.role(hello.token, hello.tablet)
    if role is None:
        raise _Closing(CLOSE_REFUSED, "wrong token")
    return Session(pad, socket, hello, role)


async def _receive(socket: web.WebSocketResponse) -> str:
    message = await socket.receive()
    if message.type is not WSMsgType.TEXT:
        # If the socket has closed, or aiohttp has closed it over a message that is too large, this code goes unsent.
        raise _Closing(WSCloseCode.UNSUPPORTED_DATA, "messages are JSON text")
    text: str = message.data
    return text


class Session:
    def __init__(self, pad: Pad, socket: web.WebSocketResponse, hello: messages.Hello, role: Role) -> None:
        self._pad, self._socket, self._hello, self._role = pad, socket, hello, role
        self._relay = Relay(pad.core, hello.tablet, pad.turns, self._report_lost)
        self._answers = Answers(pad.core, pad.address, hello.token)
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue(messages.MAX_UNSENT)
        self._behind = False
        self._results: collections.deque[object] = collections.deque(maxlen=_REMEMBERED_RESULTS)
        self._rate = RateLimit(1000 / messages.MESSAGES_PER_S, messages.BURST_MESSAGES)

    async def run(self) -> None:
        core, tablet = self._pad.core, self._hello.tablet
        topics = core.topics
        self._post(
            "welcome", tablet=tablet, role=self._role, topic=topics.symbol(tablet), max_bytes=messages.MAX_MESSAGE_BYTES
        )
        with contextlib.ExitStack() as listening:
            listening.callback(self._relay.cancel)
            for kind, topic in [
                ("result", topics.symbol(tablet)),
                ("result", topics.rejected(tablet)),
                ("preview", topics.preview(tablet)),
                ("error", topics.error(tablet)),
            ]:
                listening.callback(core.subscribe(topic, partial(self._pass_on, kind)))
            listening.callback(core.on_online.connect(self._beat))
            listening.callback(core.on_offline.connect(self._beat))
            if self._role == "owner":
                listening.callback(core.on_library_changed.connect(partial(self._post, "library")))
            async with asyncio.TaskGroup() as tasks:
                for job in (self._read, self._write, self._keep_beating):
                    tasks.create_task(job())

    async def _read(self) -> None:
        while True:
            text = await _receive(self._socket)
            if not self._rate.admit(now_ms(), 1 + len(text) / messages.BYTES_PER_MESSAGE):
                raise _Closing(WSCloseCode.POLICY_VIOLATION, f"more than {messages.MESSAGES_PER_S} messages a second")
            message = messages.FROM_PAGE.validate_json(text)
            if isinstance(message, messages.Request):
                await self._answer(message)
            else:
                self._relay.take(message)

    def _report_lost(self, burst: int, reason: str) -> None:
        self._post("dropped", burst=burst, reason=reason)

    async def _answer(self, request: messages.Request) -> None:
        try:
            if self._role != "owner":
                raise UserError("a kiosk can only draw", "forbidden")
            data = await self._answers.answer(request.op, request.data)
        except UserError as error:
            self._post("response", id=request.id, status="error", error=str(error), code=error.code)
        else:
            self._post("response", id=request.id, status="ok", data=data)
        # An answer can be large, so a page that doesn't take it gets no other.
        await self._outbox.join()

    async def _write(self) -> None:
        while True:
            await self._socket.send_frame(await self._outbox.get(), WSMsgType.TEXT)
            self._outbox.task_done()

    async def _keep_beating(self) -> None:
        while self._pad.tokens.role(self._hello.token, self._hello.tablet) == self._role:
            if self._behind:
                raise _Closing(WSCloseCode.POLICY_VIOLATION, "the page is not reading")
            self._beat()
            await asyncio.sleep(BEAT_S)
        raise _Closing(CLOSE_REFUSED, "the token was revoked")

    def _beat(self) -> None:
        self._post("beat", clock=now_ms(), broker=self._pad.core.online)

    def _pass_on(self, kind: str, _topic: str, payload: bytes, retained: bool) -> None:
        if retained:
            return
        try:
            data = wire.decode(payload)
        except UserError:
            return
        if kind == "result":
            if data.get("id") in self._results:
                return
            self._results.append(data.get("id"))
        self._post(kind, data=data)

    def _post(self, kind: str, **fields: object) -> None:
        try:
            self._outbox.put_nowait(wire.encode({"type": kind, **fields}))
        except asyncio.QueueFull:
            self._behind = True
