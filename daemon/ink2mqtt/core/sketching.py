"""The requests about a tablet's pages."""

import asyncio
import base64
from collections.abc import Mapping
from typing import Any

from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.pages.keeper import Pages
from ink2mqtt.protocol import requests
from ink2mqtt.protocol.pages import as_diagram
from inkmatch import diagram_of


class Sketching:
    def __init__(self, pages: Pages, library: Library) -> None:
        self._pages, self._library = pages, library
        self._turn = asyncio.Lock()

    @operation("page", requests.Page, read_only=True, slow=True, on_pad=True)
    async def _page(self, request: requests.Page) -> Mapping[str, Any]:
        def answer() -> Mapping[str, Any]:
            diagram = as_diagram(diagram_of(strokes, shapes, words, page.texts))
            if request.format is None:
                return diagram
            from ink2mqtt.formats.diagrams import export

            data = export([(strokes, diagram)], request.format)
            return {
                "format": request.format,
                "data": (base64.b64encode(data) if request.format == "png" else data).decode(),
            }

        await self._library.load()
        async with self._turn:
            page, words = await self._pages.read(request.tablet, request.page), self._library.word_reader()
            strokes, shapes = dict(page.board.strokes), list(page.board.shapes.values())
            return {"tablet": request.tablet, "page": page.entry.id or None, **await asyncio.to_thread(answer)}

    @operation("pages", requests.OfTablet, read_only=True, on_pad=True)
    async def _list(self, request: requests.OfTablet) -> Mapping[str, Any]:
        listed = self._pages.of(request.tablet)
        return {"pages": [{"page": each.id, "changed": each.changed, "strokes": each.strokes} for each in listed]}

    @operation("new_page", requests.OfTablet, on_pad=True)
    async def _new(self, request: requests.OfTablet) -> Mapping[str, Any]:
        return {"tablet": request.tablet, "page": self._pages.turn(request.tablet).entry.id}

    @operation("open_page", requests.OfPage, on_pad=True)
    async def _open(self, request: requests.OfPage) -> Mapping[str, Any]:
        return {"tablet": request.tablet, "page": self._pages.turn(request.tablet, request.page).entry.id}

    @operation("delete_page", requests.OfPage, on_pad=True)
    async def _delete(self, request: requests.OfPage) -> Mapping[str, Any]:
        await self._pages.delete(request.tablet, request.page)
        return {"tablet": request.tablet, "page": request.page}
