"""What the owner's page may ask: the daemon's own requests that its views need, and a few made for it."""

from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import Field

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError, quote
from ink2mqtt.integrations.pad import qr
from ink2mqtt.integrations.pad.address import Address, link
from ink2mqtt.integrations.pad.overview import Overview
from ink2mqtt.integrations.pad.pictures import thumbnail
from ink2mqtt.integrations.pad.tokens import Tokens, check_page_tablet
from ink2mqtt.library.catalog import unpack_ink
from ink2mqtt.library.dispatch import OPERATIONS
from ink2mqtt.library.words import WORDS
from ink2mqtt.protocol.requests import History, Request, parse

# A few milliseconds of work, which pen traffic waits for, and about 50 KiB, which the page's own results wait for.
MAX_THUMBNAILS = 64
# Of stored ink, for one page of results.
MAX_RESULT_BYTES = 1024 * 1024


class _Thumbnails(Request):
    labels: list[str] = Field(max_length=MAX_THUMBNAILS)


class _OfExample(Request):
    example: int


class _OfKiosk(Request):
    kiosk: str


class _Invitation(Request):
    kiosk: str | None = None
    guide: bool = False


class Answers:
    def __init__(self, core: Core, address: Address, tokens: Tokens, tablet: str) -> None:
        self._core, self._address, self._tokens, self._tablet = core, address, tokens, tablet
        self._own: dict[str, tuple[type[Request], Callable[[Any], Awaitable[object]]]] = {
            "library": (Request, self._library),
            "thumbnails": (_Thumbnails, self._thumbnails),
            "example": (_OfExample, self._example),
            "invitation": (_Invitation, self._invitation),
            "kiosks": (Request, self._kiosks),
            "revoke": (_OfKiosk, self._revoke),
            "results": (History, self._results),
            **Overview(core, tokens, tablet).handlers,
        }

    async def answer(self, op: str, data: dict[str, Any]) -> object:
        if op in self._own:
            schema, handler = self._own[op]
            return await handler(parse(schema, data))
        # Teaching from a tablet is answered only when someone draws, and this page's other requests would wait.
        if op not in OPERATIONS or not OPERATIONS[op].on_pad or (op == "teach" and "tablet" in data):
            raise UserError(f"the pad has no such request: {quote(op)}", "unknown_request")
        return await self._core.request(op, data)

    async def _library(self, _request: Request) -> dict[str, Any]:
        """The listing as this page's tablet sees it. Other tablets' sets can be far larger than all the rest."""
        library, tablet = self._core.library, self._tablet
        listing: dict[str, Any] = dict(library.listing())
        name = library.set_of(tablet)
        return {
            **{
                key: listing[key] for key in ("symbols", "builtin_off", "packs", "words", "deleted", "counter_examples")
            },
            "listening": library.heard_by(tablet).labels,
            "set_names": library.set_names(),
            "words_trouble": library.handwriting.trouble if WORDS in library.vocabulary.packs else None,
            "history": self._core.history.enabled,
            "packs_fixed": listing["fixed"]["packs"],
            "tablet": {
                "mode": library.tablet(tablet).mode or "gestures",
                "set": name,
                "members": listing["sets"].get(name),
                "held": sorted(library.vocabulary.held_by(listing["sets"].get(name, ()))),
                "members_fixed": name in library.fixed.sets,
            },
        }

    async def _thumbnails(self, request: _Thumbnails) -> dict[str, Any]:
        """A symbol that has gone since the page listed it has no strokes."""
        library = self._core.library
        known = set(library.vocabulary.labels)
        return {"thumbnails": [thumbnail(library.sample(label)) if label in known else [] for label in request.labels]}

    async def _example(self, request: _OfExample) -> dict[str, Any]:
        """Whose example it is now. A counter-example is nobody's."""
        example = self._core.library.catalog.examples.get(request.example)
        return {"found": example is not None, "label": (example and example.label) or None}

    async def _results(self, request: History) -> object:
        """A page of the history, with thumbnails for ink."""
        return await self._core.recalling.page(request, lambda ink: thumbnail(unpack_ink(ink)), MAX_RESULT_BYTES)

    async def _kiosks(self, _request: Request) -> object:
        return {"kiosks": self._tokens.kiosks()}

    async def _revoke(self, request: _OfKiosk) -> object:
        return {"revoked": self._tokens.revoke(request.kiosk)}

    async def _invitation(self, request: _Invitation) -> dict[str, Any]:
        kiosk = None if request.kiosk is None else check_page_tablet(request.kiosk)
        guide = request.guide and kiosk is not None
        urls = self._address.remote_urls()
        invitation = link(urls[0] if urls else self._address.local_url, self._tokens.issue(kiosk, guide=guide), kiosk)
        return {"link": invitation, "guide": guide, "modules": qr.as_modules(invitation) if urls else None}
