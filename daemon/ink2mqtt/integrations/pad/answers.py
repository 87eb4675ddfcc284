"""What the owner's page may ask: the daemon's own requests that its views need, and a few made for it."""

from typing import Any

import numpy as np

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError, quote
from ink2mqtt.integrations.pad import qr
from ink2mqtt.integrations.pad.address import Address, link
from ink2mqtt.integrations.pad.tokens import check_page_tablet
from ink2mqtt.library.dispatch import OPERATIONS
from inkmatch import Strokes

# Thumbnails are whole numbers up to this, about a pixel each; points closer than that would not show.
THUMBNAIL_GRID = 160
# A stroke's share of these is enough for a smooth spiral.
THUMBNAIL_POINTS = 240
# A few milliseconds of work, which pen traffic waits for, and about 50 KiB, which the page's own results wait for.
SYMBOLS_PER_PAGE = 64
# The page sends three.
MAX_DRAWINGS = 10


class Answers:
    def __init__(self, core: Core, address: Address, token: str) -> None:
        self._core, self._address, self._token = core, address, token

    async def answer(self, op: str, data: dict[str, Any]) -> object:
        if op == "thumbnails":
            return self._thumbnails(data.get("start", 0))
        if op == "teach_all":
            return await self._teach_all(data.get("label"), data.get("drawings"))
        if op == "check_tablet":
            return {"tablet": check_page_tablet(data.get("tablet"))}
        if op == "invitation":
            return self._invitation()
        # Teaching from a tablet is answered only when someone draws, and this page's ink would wait behind it.
        if op not in OPERATIONS or not OPERATIONS[op].on_pad or "tablet" in data:
            raise UserError(f"the pad has no such request: {quote(op)}", "unknown_request")
        return await self._core.request(op, data)

    def _thumbnails(self, start: object) -> dict[str, Any]:
        """A page of the library. If that changes between pages, the browser hears of it and starts again."""
        if type(start) is not int or start < 0:
            raise UserError(f"start must be a whole number, not {quote(start)}")
        library, end = self._core.library, start + SYMBOLS_PER_PAGE
        labels = library.labels()
        symbols = [
            {**library.entry(label), "thumbnail": thumbnail(library.sample(label))} for label in labels[start:end]
        ]
        return {"symbols": symbols, "next": end if end < len(labels) else None}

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
            raise UserError(f"Drawing {len(answers) + 1} was not taught: {error}", error.code) from None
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


def thumbnail(strokes: Strokes) -> list[list[list[int]]]:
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
