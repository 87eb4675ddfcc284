"""The library as the broker holds it: pieces that any broker takes, each retained under its digest.

The index names the pieces of the contents, and the contents name those of each example. They are fetched by
subscribing to their exact topics, a few at a time, because brokers drop what they can't queue.
"""

import asyncio
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError
from ink2mqtt.integrations.cluster import INDEX, PIECES
from ink2mqtt.library.catalog import digest_of
from ink2mqtt.protocol import wire

# Holds an ordinary example whole, and is an eighth of the lowest packet limit that brokers come with.
PIECE_BYTES = 16_000
# Well below the 1,000 messages that Mosquitto queues for one client.
BATCH = 50


class Missing(UserError):
    def __init__(self, digests: set[str]) -> None:
        super().__init__(
            f"waiting for {len(digests)} piece(s) of the library that the broker doesn't have, or its ACL withholds"
        )
        self.digests = digests


def cut(whole: bytes) -> list[bytes]:
    return [whole[start : start + PIECE_BYTES] for start in range(0, len(whole), PIECE_BYTES)]


def in_batches(items: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(items)
    return iter(lambda: list(itertools.islice(remaining, BATCH)), [])


async def store(core: Core, digests: Iterable[str], pieces: dict[str, bytes]) -> None:
    """A digest that has no piece is cleared."""
    for batch in in_batches(digests):
        await asyncio.gather(
            *(core.publish(core.topics.own(PIECES + each), pieces.get(each, b""), retain=True) for each in batch)
        )


async def fetch(core: Core, digests: Iterable[str], pieces: dict[str, bytes]) -> None:
    """Add those that are lacking."""

    def hear(topic: str, payload: bytes, retained: bool) -> None:
        pieces[digest_of(payload)] = payload

    lacking = set(digests) - pieces.keys()
    if not all(digest.isalnum() for digest in lacking):
        raise ValueError
    for batch in in_batches(lacking):
        await core.read_retained([core.topics.own(PIECES + digest) for digest in batch], hear)
    if missing := lacking - pieces.keys():
        raise Missing(missing)


async def read_contents(core: Core, index: bytes, pieces: dict[str, bytes]) -> dict[str, Any]:
    digests = wire.decode(index)["pieces"]
    await fetch(core, digests, pieces)
    whole = b"".join(pieces[digest] for digest in digests)
    return wire.decode(whole, len(whole))


def pieces_of(contents: dict[str, Any], example: str) -> list[str]:
    digests: list[str] = contents["long"].get(example, [example])
    return digests


async def sweep(core: Core) -> None:
    """Clear every piece, whether an index names it or not."""
    found: set[str] = set()
    index, folder = core.topics.own(INDEX), core.topics.own(PIECES)

    def hear(topic: str, payload: bytes, retained: bool) -> None:
        if payload and topic == index:
            core.send(index, b"", qos=1, retain=True)
        elif payload:
            found.add(topic.removeprefix(folder))

    cleared: set[str] = set()
    # The broker may give only as many as it can queue, so this asks until none is new.
    while True:
        await core.read_retained([index, folder + "+"], hear)
        if found == cleared:
            return
        await store(core, found - cleared, {})
        cleared |= found
