"""What the owner's page asks for its view of the tablets and the sets."""

from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from ink2mqtt.core import Core
from ink2mqtt.errors import UserError, quote
from ink2mqtt.integrations.pad.tokens import Tokens, check_page_tablet
from ink2mqtt.protocol.requests import OfTablet, Request, Token
from ink2mqtt.protocol.validation import Label


class _Search(Request):
    search: Token = ""


class _OfSet(Request):
    name: Label


class Overview:
    def __init__(self, core: Core, tokens: Tokens, tablet: str) -> None:
        self._core, self._library, self._tokens, self._tablet = core, core.library, tokens, tablet
        self.handlers: dict[str, tuple[type[Request], Callable[[Any], Awaitable[object]]]] = {
            "tablets": (_Search, self._tablets),
            "tablet": (OfTablet, self._one_tablet),
            "take_name": (OfTablet, self._take_name),
            "sets": (Request, self._sets),
            "members": (_OfSet, self._members),
        }

    async def _tablets(self, request: _Search) -> dict[str, Any]:
        """Also this page's, and the kiosks that have a link but have never drawn."""
        named = [self._tablet, *filter(None, self._tokens.kiosks())]
        return await self._core.request("status", {"search": request.search, "tablets": named})

    async def _one_tablet(self, request: OfTablet) -> object:
        name, library = request.tablet, self._library
        status = await self._core.request("status", {"search": name, "tablets": [name]})
        fixed = [*library.fixed.tablet_options.get(name, ()), *["set"] * (name in library.fixed.tablets)]
        row = next((each for each in status["tablets"] if each["name"] == name), None)
        return row and {**row, "fixed": fixed, "reads_text": bool(library.heard_by(name).characters)}

    async def _take_name(self, request: OfTablet) -> object:
        """A new name gets this tablet's set and options. One that is in use keeps its own, which may differ."""
        library, old, new = self._library, self._tablet, check_page_tablet(request.tablet)
        await self._core.vet_tablet(new)
        if all(each["name"] != new for each in (await self._tablets(_Search(search=new)))["tablets"]):
            async with library.lock:
                stored, name, options = (
                    library.catalog.setup,
                    library.set_of(old),
                    library.setup.tablet_options.get(old),
                )
                await library.change(
                    tablets=stored.tablets | ({new: name} if name else {}),
                    tablet_options=stored.tablet_options | ({new: options} if options else {}),
                )
        ours, theirs = ((library.set_of(each), library.setup.tablet_options.get(each)) for each in (old, new))
        return {"tablet": new, "differs": ours != theirs}

    async def _sets(self, _request: Request) -> object:
        library, users = self._library, Counter(self._library.setup.tablets.values())
        held_by = library.vocabulary.held_by
        return [
            {"name": name, "symbols": len(held_by(members)), "tablets": users[name]}
            for name, members in sorted(library.setup.sets.items())
        ]

    async def _members(self, request: _OfSet) -> object:
        library, name = self._library, request.name
        if name not in library.setup.sets:
            raise UserError(f"there is no set {quote(name)}", "not_found")
        return {
            "members": (members := library.setup.sets[name]),
            "held": sorted(library.vocabulary.held_by(members)),
            "heard": library.vocabulary.heard(name).labels,
            "tablets": [tablet for tablet, its in library.setup.tablets.items() if its == name],
            "fixed": name in library.fixed.sets,
        }
