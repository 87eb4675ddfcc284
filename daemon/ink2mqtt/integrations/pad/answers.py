"""What the owner's page may ask: the daemon's own requests that its views need, and a few made for it."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError, quote
from ink2mqtt.integrations.pad import qr
from ink2mqtt.integrations.pad.address import Address, link
from ink2mqtt.integrations.pad.pictures import thumbnail
from ink2mqtt.integrations.pad.tokens import Tokens, check_page_tablet
from ink2mqtt.library.dispatch import OPERATIONS
from ink2mqtt.protocol.requests import Request, parse

# A few milliseconds of work, which pen traffic waits for, and about 50 KiB, which the page's own results wait for.
MAX_THUMBNAILS = 64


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
        self._own: dict[str, tuple[type[Request], Callable[[Any], object]]] = {
            "library": (Request, self._library),
            "thumbnails": (_Thumbnails, self._thumbnails),
            "example": (_OfExample, self._example),
            "invitation": (_Invitation, self._invitation),
            "kiosks": (Request, lambda _: {"kiosks": tokens.kiosks()}),
            "revoke": (_OfKiosk, lambda request: {"revoked": tokens.revoke(request.kiosk)}),
        }

    async def answer(self, op: str, data: dict[str, Any]) -> object:
        if op in self._own:
            schema, handler = self._own[op]
            return handler(parse(schema, data))
        if op == "check_tablet":
            tablet = check_page_tablet(data.get("tablet"))
            await self._core.vet_tablet(tablet)
            return {"tablet": tablet}
        # Teaching from a tablet is answered only when someone draws, and this page's other requests would wait.
        if op not in OPERATIONS or not OPERATIONS[op].on_pad or (op == "teach" and "tablet" in data):
            raise UserError(f"the pad has no such request: {quote(op)}", "unknown_request")
        return await self._core.request(op, data)

    def _library(self, _request: Request) -> dict[str, Any]:
        """The listing as this page's tablet sees it. Other tablets' sets can be far larger than all the rest."""
        library, tablet = self._core.library, self._tablet
        listing: dict[str, Any] = dict(library.listing())
        name = library.set_of(tablet)
        return {
            **{key: listing[key] for key in ("symbols", "builtin_off", "packs", "deleted", "counter_examples")},
            "listening": library.labels_for(tablet),
            "set_names": library.set_names(),
            "packs_fixed": listing["fixed"]["packs"],
            "tablet": {
                "mode": library.tablet(tablet).mode or "gestures",
                "mode_fixed": "mode" in listing["fixed"]["tablet_options"].get(tablet, ()),
                "set": name,
                "set_fixed": tablet in library.fixed.tablets,
                "members": listing["sets"].get(name),
                "members_fixed": name in library.fixed.sets,
            },
        }

    def _thumbnails(self, request: _Thumbnails) -> dict[str, Any]:
        """A symbol that has gone since the page listed it has no strokes."""
        library = self._core.library
        known = set(library.labels())
        return {"thumbnails": [thumbnail(library.sample(label)) if label in known else [] for label in request.labels]}

    def _example(self, request: _OfExample) -> dict[str, Any]:
        """Whose example it is now. A counter-example is nobody's."""
        example = self._core.library.catalog.examples.get(request.example)
        return {"found": example is not None, "label": (example and example.label) or None}

    def _invitation(self, request: _Invitation) -> dict[str, Any]:
        kiosk = None if request.kiosk is None else check_page_tablet(request.kiosk)
        guide = request.guide and kiosk is not None
        urls = self._address.remote_urls()
        invitation = link(urls[0] if urls else self._address.local_url, self._tokens.issue(kiosk, guide=guide), kiosk)
        return {"link": invitation, "guide": guide, "modules": qr.as_modules(invitation) if urls else None}
