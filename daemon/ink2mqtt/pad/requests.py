"""What the owner's page may ask: the daemon's own requests that its views need, and a few made for it."""

import asyncio
import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ink2mqtt.errors import UserError, quote
from ink2mqtt.pad import qr
from ink2mqtt.pad.address import Address, link
from ink2mqtt.pad.tokens import check_page_tablet

if TYPE_CHECKING:
    from ink2mqtt.core import Core

_DAEMONS_OWN = frozenset({"teach", "show", "confusions", "rename", "configure", "delete", "builtin"})
# Thumbnails are whole numbers up to this, about a pixel each; points closer than that would not show.
THUMBNAIL_GRID = 160
# A stroke's share of these is enough for a smooth spiral.
THUMBNAIL_POINTS = 240
# Thumbnails made between turns of the event loop: about 2 ms of work, which pen traffic waits for.
THUMBNAILS_PER_TURN = 25
# The page sends three.
MAX_DRAWINGS = 10


class Requests:
    def __init__(self, core: "Core", address: Address, token: str) -> None:
        self._core = core
        self._address = address
        self._token = token

    async def answer(self, op: str, data: dict[str, Any]) -> object:
        if op == "thumbnails":
            return await self._listing()
        if op == "teach_all":
            return await self._teach_all(data.get("label"), data.get("drawings"))
        if op == "check_tablet":
            return {"tablet": check_page_tablet(data.get("tablet"))}
        if op == "invitation":
            return self._invitation()
        # Teaching from a tablet is answered only when someone draws, and this page's ink would wait behind it.
        if op not in _DAEMONS_OWN or "tablet" in data:
            raise UserError(f"the pad has no such request: {quote(op)}")
        return await self._core.request(op, data)

    async def _listing(self) -> dict[str, Any]:
        library = self._core.library
        listing = library.listing()
        symbols = []
        for number, symbol in enumerate(listing["symbols"], 1):
            # One that was deleted between turns is left out; the page hears of the change and asks again.
            with contextlib.suppress(UserError):
                symbols.append({**symbol, "thumbnail": thumbnail(library.sample(symbol["label"]))})
            if number % THUMBNAILS_PER_TURN == 0:
                await asyncio.sleep(0)
        return {"symbols": symbols, "builtin_off": listing["builtin_off"]}

    async def _teach_all(self, label: object, drawings: object) -> dict[str, Any]:
        """Teach every drawing or none, and gather what any of them is confused with."""
        if not isinstance(drawings, list) or not 0 < len(drawings) <= MAX_DRAWINGS:
            raise UserError(f"drawings must be a list of 1 to {MAX_DRAWINGS}")
        answers: list[dict[str, Any]] = []
        try:
            for strokes in drawings:
                answers.append(await self._core.request("teach", {"label": label, "strokes": strokes}))
        except UserError as error:
            for answer in answers:
                if answer["added"]:
                    await self._core.request("delete", {"example": answer["example"]})
            raise UserError(f"Drawing {len(answers) + 1} was not taught: {error}") from None
        rivals = sorted((rival for answer in answers for rival in answer["confused_with"]), key=lambda r: -r["score"])
        closest: dict[str, object] = {}
        for rival in rivals:
            closest.setdefault(rival["label"], rival)
        return {"label": answers[0]["label"], "confused_with": list(closest.values())}

    def _invitation(self) -> dict[str, Any]:
        urls = self._address.remote_urls()
        if not urls:
            return {"link": None}
        invitation = link(urls[0], self._token)
        return {"link": invitation, "modules": qr.as_modules(invitation)}


def thumbnail(strokes: Sequence[Any]) -> list[list[list[int]]]:
    """The strokes on a small grid, with few points, in their order and direction."""
    lines = [np.asarray(stroke, dtype=float)[:, :2] for stroke in strokes if len(stroke)]
    if not lines:
        return []
    points = np.concatenate(lines)
    corner = points.min(axis=0)
    scale = THUMBNAIL_GRID / ((points.max(axis=0) - corner).max() or 1)
    step = -(-len(points) // THUMBNAIL_POINTS)
    thinned = (np.concatenate([line[:-1:step], line[-1:]]) for line in lines)
    return [np.rint((line - corner) * scale).astype(int).tolist() for line in thinned]
