"""The requests that only look."""

import asyncio
from collections.abc import Mapping
from typing import Any

from ink2mqtt.library.catalog import NOTHING
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.operations.transfer import page
from ink2mqtt.library.reading import read
from ink2mqtt.protocol import requests, responses
from ink2mqtt.settings.engine import stream_params
from inkmatch import InkStream


class Asking:
    def __init__(self, library: Library) -> None:
        self._library, self._catalog = library, library.catalog
        self._turn = asyncio.Lock()

    @operation("list", read_only=True, on_pad=True)
    async def _list(self, request: requests.Request) -> responses.Listing:
        return self._library.listing()

    @operation("show", requests.Show, read_only=True, on_pad=True)
    async def _show(self, request: requests.Show) -> responses.Shown | responses.Page:
        library = self._library
        label = library.known(request.label) if request.label else NOTHING
        examples = page(self._catalog.examples_of(label), request.after, self._catalog.revision_of(label))
        if label == NOTHING:
            return examples
        return {**library.entry(label), "builtin_examples": library.shapes(label), **examples}

    @operation("recognize", requests.Recognize, read_only=True)
    async def _recognize(self, request: requests.Recognize) -> Mapping[str, Any]:
        library = self._library
        await library.load()
        tablet = library.tablet(request.tablet).model_copy(update=request.given())
        params = stream_params(library.settings.recognition, tablet)
        # One at a time, or each turn of the loop would have a slice of every one.
        async with self._turn:
            stream = InkStream(library.symbols_for(request.tablet, tablet.mode), params)
            return await read(
                stream, request.strokes, request.size, library.handwriting.read, request.diagram, library.word_reader()
            )

    @operation("download", read_only=True)
    async def _download(self, request: requests.Request) -> responses.Download:
        return {"fetched": self._library.handwriting.fetched}

    @operation("info", requests.Info, read_only=True, on_pad=True)
    async def _info(self, request: requests.Info) -> responses.Description:
        from importlib.metadata import version

        library = self._library
        tablet = library.tablet(request.tablet).model_copy(update=request.given())
        heard = library.heard_by(request.tablet, tablet.mode)
        return {
            "version": version("ink2mqtt"),
            "recognition": library.settings.recognition.model_dump(mode="json"),
            "tablet": tablet.model_dump(mode="json"),
            "set": library.set_of(request.tablet),
            "labels": heard.labels,
            "characters": heard.characters,
            "builtin_off": sorted(library.setup.builtin_off),
            "packs": sorted(library.setup.packs_on),
            "shape_names": library.setup.shape_names,
            "words": library.settings.words.model_dump(mode="json"),
            "choice": None
            if heard is library.heard_by(None)
            else {"taught": sorted(heard.taught), "built_in": heard.forms},
        }
