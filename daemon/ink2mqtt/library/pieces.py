"""Holds requests and answers that travel in pieces, because the broker would refuse them whole."""

import asyncio
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ink2mqtt.errors import UserError
from ink2mqtt.protocol import requests, responses, wire
from ink2mqtt.protocol.pieces import piece_of

# For a client that has gone.
HELD_S = 60
# The largest set-up that a library can have is about 13 MB of JSON.
MAX_REQUEST_BYTES = 16 * 1024 * 1024
MAX_HELD_BYTES = 64 * 1024 * 1024
MAX_HELD = 100


@dataclass
class _Held:
    text: bytearray
    max_bytes: int = 0
    expiry: asyncio.TimerHandle | None = None


class Pieces:
    def __init__(self) -> None:
        self._held: dict[str, _Held] = {}

    def first(self, data: Mapping[str, Any], max_bytes: int) -> responses.Piece:
        return self._piece(uuid.uuid4().hex, _Held(bytearray(wire.encode(data)), max_bytes), 0)

    def read(self, request: requests.ReadPiece) -> responses.Piece:
        name, _, offset = request.rest.partition(":")
        return self._piece(name, self._find(name), int(offset))

    def write(self, request: requests.WritePiece) -> responses.Staged:
        name = f"in/{request.pieces}"
        held = self._find(name) if request.offset else _Held(bytearray())
        if request.offset > len(held.text):
            raise UserError(f"a piece is missing before offset {request.offset}", "conflict")
        piece = request.piece.encode()
        if request.offset + len(piece) > MAX_REQUEST_BYTES:
            raise UserError(f"a request has at most {MAX_REQUEST_BYTES:,} bytes", "limit")
        held.text[request.offset : request.offset + len(piece)] = piece
        self._hold(name, held)
        return {"received": len(held.text)}

    def joined(self, pieces: str) -> dict[str, Any]:
        text = bytes(self._find(f"in/{pieces}").text)
        self._drop(f"in/{pieces}")
        return wire.decode(text, MAX_REQUEST_BYTES)

    def _piece(self, name: str, held: _Held, offset: int) -> responses.Piece:
        piece, end = piece_of(held.text, offset, held.max_bytes)
        if end >= len(held.text):
            self._drop(name)
            return {"piece": piece, "rest": None}
        self._hold(name, held)
        return {"piece": piece, "rest": f"{name}:{end}"}

    def _find(self, name: str) -> _Held:
        if name not in self._held:
            raise UserError("those pieces are no longer held; start again", "not_found")
        return self._held[name]

    def _hold(self, name: str, held: _Held) -> None:
        self._drop(name)
        held.expiry = asyncio.get_running_loop().call_later(HELD_S, self._drop, name)
        self._held[name] = held
        while len(self._held) > MAX_HELD or sum(len(each.text) for each in self._held.values()) > MAX_HELD_BYTES:
            self._drop(next(iter(self._held)))

    def _drop(self, name: str) -> None:
        if (held := self._held.pop(name, None)) and held.expiry:
            held.expiry.cancel()
