"""Leads a request to its handler. All that holds for an operation is said by `@operation`, on that handler."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.pieces import Pieces
from ink2mqtt.protocol.requests import Envelope, ReadPiece, Request, WritePiece, parse
from ink2mqtt.protocol.responses import Piece, Staged
from inkmatch import InkError

Handler = Callable[[Any, Any], Awaitable[Mapping[str, Any]]]
H = TypeVar("H", bound=Handler)


class Operation(NamedTuple):
    handler: Handler
    schema: type[Request]
    read_only: bool = False
    """It changes nothing, so it may come twice, or with an empty payload."""
    exclusive: bool = False
    """It holds the library's lock throughout."""
    slow: bool = False
    """On a large library and a small machine it can take minutes."""
    on_pad: bool = False
    """The owner's pad may ask for it."""
    private: bool = False
    """It reads the history, which the settings may keep off the broker."""


OPERATIONS: dict[str, Operation] = {}


def operation(name: str, schema: type[Request] = Request, **properties: bool) -> Callable[[H], H]:
    """For a method. It answers once its object has been given to a Dispatcher."""

    def register(handler: H) -> H:
        OPERATIONS[name] = Operation(handler, schema, **properties)
        return handler

    return register


class Dispatcher:
    def __init__(self, lock: asyncio.Lock) -> None:
        self._lock = lock
        self._owners: dict[str, object] = {}
        self._pieces = Pieces()
        self.add(self)

    def add(self, *owners: object) -> None:
        for owner in owners:
            methods = vars(type(owner)).values()
            self._owners |= {name: owner for name, each in OPERATIONS.items() if each.handler in methods}

    async def run(self, name: str, payload: dict[str, Any]) -> dict[str, Any]:
        if name not in self._owners:
            raise UserError(
                f"there is no request {quote(name)}; there are {', '.join(self._owners)}", "unknown_request"
            )
        wanted = OPERATIONS[name]
        envelope = Envelope()
        if wanted.schema not in (ReadPiece, WritePiece):
            envelope = parse(Envelope, payload)
            rest = {key: value for key, value in payload.items() if key not in Envelope.model_fields}
            payload = rest | self._pieces.joined(envelope.pieces) if envelope.pieces else rest
        request = parse(wanted.schema, payload)
        try:
            async with self._lock if wanted.exclusive else contextlib.nullcontext():
                data = await wanted.handler(self._owners[name], request)
        except InkError as error:
            raise UserError(str(error)) from None
        return dict(self._pieces.first(data, envelope.max_bytes) if envelope.max_bytes else data)

    @operation("read_piece", ReadPiece, read_only=True)
    async def _read_piece(self, request: ReadPiece) -> Piece:
        return self._pieces.read(request)

    @operation("write_piece", WritePiece)
    async def _write_piece(self, request: WritePiece) -> Staged:
        return self._pieces.write(request)
