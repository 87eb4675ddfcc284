"""One open page: its hello, then its ink and requests in, and its tablet's results out.

Whatever the page does wrong closes its socket, with the reason.
"""

import asyncio
import contextlib
import logging
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import ValidationError

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError
from ink2mqtt.integrations.pad import messages
from ink2mqtt.integrations.pad.address import Address
from ink2mqtt.integrations.pad.answers import Answers
from ink2mqtt.integrations.pad.journal import Journal, Journals
from ink2mqtt.integrations.pad.mirror import Mirror
from ink2mqtt.integrations.pad.notices import read_notice
from ink2mqtt.integrations.pad.pictures import describe_tablet
from ink2mqtt.integrations.pad.relay import Relay
from ink2mqtt.integrations.pad.tokens import Role, Tokens, check_page_tablet
from ink2mqtt.protocol import wire
from ink2mqtt.system.clock import now_ms
from ink2mqtt.system.rate import RateLimit

log = logging.getLogger(__name__)

# A revoked token is noticed at the next beat.
BEAT_S = 2.0
# A script that changes the library in a loop must not have every page list it each time.
BETWEEN_CHANGES_S = 0.05
# Nor must a site with hundreds of busy tablets.
BETWEEN_OTHERS_S = 1.0
CLOSE_REFUSED = 4401


@dataclass
class Pad:
    """What the sessions share."""

    core: Core
    address: Address
    tokens: Tokens
    journals: Journals
    build: str
    turns: dict[str, Relay] = field(default_factory=dict)
    connections: dict[str, asyncio.Event] = field(default_factory=dict)
    """For each page, what ends its present connection."""


class _Closing(Exception):
    def __init__(self, code: int, reason: str, last_word: messages.Refused | None = None) -> None:
        self.code, self.reason, self.last_word = code, reason, last_word


def _refusal(cause: Literal["token", "name"], message: str) -> _Closing:
    return _Closing(CLOSE_REFUSED, f"wrong {cause}", {"type": "refused", "cause": cause, "message": message})


async def converse(pad: Pad, socket: web.WebSocketResponse, ingress_host: str | None) -> None:
    """Serve a page until its socket closes. `ingress_host` is given where Home Assistant has signed the user in."""
    closing = _Closing(WSCloseCode.OK, "")
    try:
        await Session(pad, socket, await _hello(socket), ingress_host).run()
    except* _Closing as raised:
        closing = next(error for error in raised.exceptions if isinstance(error, _Closing))
    except* ValidationError:
        closing = _Closing(WSCloseCode.POLICY_VIOLATION, "that is not a message of the pad, or has too many points")
    except* ConnectionError:
        log.debug("a page went away while it was being written to")
    if closing.last_word:
        with contextlib.suppress(ConnectionError, TimeoutError):
            await asyncio.wait_for(socket.send_json(closing.last_word), BEAT_S)
    await socket.close(code=closing.code, message=closing.reason.encode(), drain=False)


async def _hello(socket: web.WebSocketResponse) -> messages.Hello:
    try:
        async with asyncio.timeout(messages.HELLO_S):
            return messages.Hello.model_validate_json(await _receive(socket))
    except TimeoutError:
        raise _Closing(WSCloseCode.POLICY_VIOLATION, "no hello came") from None


async def _receive(socket: web.WebSocketResponse) -> str:
    message = await socket.receive()
    if message.type is not WSMsgType.TEXT:
        # If the socket has closed, or aiohttp has closed it over a message that is too large, this code goes unsent.
        raise _Closing(WSCloseCode.UNSUPPORTED_DATA, "messages are JSON text")
    text: str = message.data
    return text


class Session:
    def __init__(
        self, pad: Pad, socket: web.WebSocketResponse, hello: messages.Hello, ingress_host: str | None
    ) -> None:
        self._pad, self._socket, self._hello = pad, socket, hello
        self._signed_in = ingress_host is not None
        self._role = self._check_token()
        self._relay = Relay(pad.core, hello.tablet, pad.turns, self._report_lost)
        self._answers = Answers(pad.core, pad.address.reached_by(ingress_host or ""), pad.tokens, hello.tablet)
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue(messages.MAX_UNSENT)
        self._requests: asyncio.Queue[messages.Request] = asyncio.Queue(messages.MAX_REQUESTS)
        self._library_changed = asyncio.Event()
        self._activity, self._own_activity = asyncio.Event(), asyncio.Event()
        self._behind = False
        self._rate = RateLimit(1000 / messages.MESSAGES_PER_S, messages.BURST_MESSAGES)

    def _check_token(self) -> Role:
        token = self._hello.token
        # A kiosk's link gives a kiosk's rights through the ingress too.
        role = "owner" if self._signed_in and not token else self._pad.tokens.role(token, self._hello.tablet)
        if role is None:
            raise _refusal("token", "the token is wrong, or was revoked")
        return role

    async def run(self) -> None:
        core, tablet = self._pad.core, self._hello.tablet
        try:
            await core.vet_tablet(check_page_tablet(tablet))
        except UserError as error:
            raise _refusal("name", str(error)) from None
        with contextlib.ExitStack() as listening:
            listening.callback(self._relay.cancel)
            journal = listening.enter_context(self._pad.journals.open(tablet))
            self._welcome(journal)
            for stop in (
                journal.on_result.connect(self._post),
                core.subscribe(core.topics.preview(tablet), partial(self._pass_on, "preview")),
                core.subscribe(core.topics.error(tablet), partial(self._pass_on, "error")),
                core.subscribe(core.topics.notify(tablet), self._notify),
                core.on_online.connect(self._beat),
                core.on_offline.connect(self._beat),
                core.on_activity.connect(self._note_activity),
                core.on_library_changed.connect(self._library_changed.set),
            ):
                listening.callback(stop)
            jobs = (self._follow_library, self._keep_beating, self._give_way, self._read, self._answer, self._write)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(Mirror(core, tablet, self._send_in_turn).run())
                for job in (*jobs, self._follow_activity) if self._role == "owner" else jobs:
                    tasks.create_task(job())

    def _welcome(self, journal: Journal) -> None:
        tablet = self._hello.tablet
        heard, missed, resumed = journal.since(self._hello.heard)
        self._post(
            {
                "type": "welcome",
                "tablet": tablet,
                "role": self._role,
                "topic": self._pad.core.topics.symbol(tablet),
                "max_bytes": messages.MAX_MESSAGE_BYTES,
                "build": self._pad.build,
                "heard": heard,
                "resumed": resumed,
            }
        )
        for result in missed:
            self._post(result)

    async def _give_way(self) -> None:
        """Once a page has connected again, nothing that is stuck in its old connection may come of it."""
        page, connections = self._hello.page, self._pad.connections
        if page is None:
            return
        if page in connections:
            connections[page].set()
        connections[page] = replaced = asyncio.Event()
        try:
            await replaced.wait()
            raise _Closing(WSCloseCode.OK, "the page has connected again")
        finally:
            if connections.get(page) is replaced:
                del connections[page]

    async def _read(self) -> None:
        while True:
            text = await _receive(self._socket)
            if not self._rate.admit(now_ms(), 1 + len(text) / messages.BYTES_PER_MESSAGE):
                raise _Closing(WSCloseCode.POLICY_VIOLATION, f"more than {messages.MESSAGES_PER_S} messages a second")
            message = messages.FROM_PAGE.validate_json(text)
            if isinstance(message, messages.Request):
                await self._requests.put(message)
            elif isinstance(message, messages.Ping):
                self._post({"type": "pong"})
            elif isinstance(message, messages.Mend):
                self._relay.mend(message)
            else:
                self._relay.take(message)

    async def _answer(self) -> None:
        """Apart from reading, so that ink and pings never wait for a slow request."""
        while True:
            request = await self._requests.get()
            response: messages.Response = {"type": "response", "id": request.id, "status": "ok", "data": None}
            try:
                if self._role != "owner":
                    raise UserError("a kiosk can only draw", "forbidden")
                response["data"] = await self._answers.answer(request.op, request.data)
            except UserError as error:
                response |= {"status": "error", "data": error.data, "error": str(error), "code": error.code}
            await self._send_in_turn(response)

    async def _send_in_turn(self, message: messages.ToPage) -> None:
        """It can be large, so a page that doesn't take it gets no other."""
        self._post(message)
        await self._outbox.join()

    async def _write(self) -> None:
        while True:
            await self._socket.send_frame(await self._outbox.get(), WSMsgType.TEXT)
            self._outbox.task_done()

    async def _follow_library(self) -> None:
        told = None
        while True:
            if (tablet := describe_tablet(self._pad.core.library, self._hello.tablet, self._role)) != told:
                self._post(told := tablet)
            await asyncio.sleep(BETWEEN_CHANGES_S)
            await self._library_changed.wait()
            self._library_changed.clear()
            if self._role == "owner":
                self._post({"type": "library"})

    def _note_activity(self, tablet: str) -> None:
        self._activity.set()
        if tablet == self._hello.tablet:
            self._own_activity.set()

    async def _follow_activity(self) -> None:
        while await self._activity.wait():
            await asyncio.sleep(BETWEEN_CHANGES_S)  # the result itself goes first
            self._post({"type": "activity", "own": self._own_activity.is_set()})
            self._activity.clear()
            self._own_activity.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._own_activity.wait(), BETWEEN_OTHERS_S)

    async def _keep_beating(self) -> None:
        while not self._behind:
            self._check_token()
            self._beat()
            if self._role == "owner" and (fetched := self._pad.core.library.handwriting.fetched):
                self._post({"type": "download", "share": fetched[0] / max(1, fetched[1])})
            await asyncio.sleep(BEAT_S)
        raise _Closing(WSCloseCode.POLICY_VIOLATION, "the page is not reading")

    def _beat(self) -> None:
        self._post({"type": "beat", "clock": now_ms(), "broker": self._pad.core.online})

    def _report_lost(self, burst: int, reason: str) -> None:
        self._post({"type": "dropped", "burst": burst, "reason": reason})

    def _pass_on(self, kind: Literal["preview", "error"], _topic: str, payload: bytes, retained: bool) -> None:
        if not retained:
            with contextlib.suppress(UserError):
                self._post({"type": kind, "data": wire.decode(payload)})

    def _notify(self, _topic: str, payload: bytes, retained: bool) -> None:
        if not retained:
            self._post(read_notice(payload))

    def _post(self, message: messages.ToPage) -> None:
        try:
            self._outbox.put_nowait(wire.encode(message))
        except asyncio.QueueFull:
            self._behind = True
