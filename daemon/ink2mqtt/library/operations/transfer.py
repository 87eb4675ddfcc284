"""Export and import, in parts small enough to decode between two pen messages.

An import's parts are checked and held in memory as they come. The last one commits them all, as one change.
"""

import asyncio
import bisect
from dataclasses import dataclass, field, replace
from typing import Any

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import NOTHING, Change, Example, Setup, digest_of, ink_as_lists, pack_example
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.matcher import TimeSlice
from ink2mqtt.library.vocabulary import SHAPES
from ink2mqtt.protocol import requests, responses
from ink2mqtt.protocol.limits import MAX_LIBRARY_BYTES, PART_BYTES
from ink2mqtt.protocol.listening import NO_SYMBOLS
from inkmatch import PACKS

# An upload whose sender has gone is dropped after this long.
UPLOAD_TIMEOUT_S = 60
MAX_UPLOADS = 4
# As JSON, a stored number's 8 bytes become up to 20, and each example gains its keys.
JSON_PER_BYTE = 2.5
_JSON_PER_EXAMPLE = 60


def page(examples: list[Example], after: int | None, revision: int) -> responses.Page:
    """The examples whose ids follow `after`, as many as fit in one part."""
    examples = sorted(examples)
    start = end = bisect.bisect_right(examples, after or 0, key=lambda example: example.id)
    size = 0.0
    while end < len(examples):
        size += JSON_PER_BYTE * len(examples[end].ink) + len(examples[end].label.encode()) + _JSON_PER_EXAMPLE
        if size > PART_BYTES and end > start:
            break
        end += 1
    return {
        "revision": revision,
        "examples": [
            {"id": each.id, "label": each.label or None, "strokes": ink_as_lists(each.ink)}
            for each in examples[start:end]
        ],
        "next": examples[end - 1].id if end < len(examples) else None,
    }


@dataclass
class _Upload:
    inks: list[tuple[str, str, bytes]] = field(default_factory=list)
    size: int = 0
    parts: int = 0
    expiry: asyncio.TimerHandle | None = None


class Transfer:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._uploads: dict[str | None, _Upload] = {}

    @operation("export", requests.Export, read_only=True)
    async def _export(self, request: requests.Export) -> responses.Exported:
        catalog, setup = self._library.catalog, self._library.catalog.setup
        examples = list(catalog.examples.values())
        if request.labels is not None:
            labels = dict.fromkeys(map(self._library.known, request.labels))
            examples = [example for label in labels for example in catalog.examples_of(label)]
            options = {label: options for label, options in setup.options.items() if label in labels}
            shapes = {shape: label for shape, label in setup.shape_names.items() if label in labels}
            off = setup.off.intersection(labels)
            setup = Setup(options, setup.builtin_off.intersection(labels), off=off, shape_names=shapes)
        first: responses.SetupDocument = setup.as_document() if request.after is None else {}
        mixed = page(examples, request.after, catalog.revision)
        counter_examples = [each for each in mixed["examples"] if not each["label"]]
        mixed["examples"] = [each for each in mixed["examples"] if each["label"]]
        return {**first, **mixed, "counter_examples": counter_examples}

    @operation("import", requests.Import, slow=True)
    async def _import(self, request: requests.Import) -> responses.Staged | responses.Imported:
        # Taken out while it is worked on, so that any error ends the whole upload.
        upload = self._uploads.pop(request.upload, None) or _Upload()
        if upload.expiry:
            upload.expiry.cancel()
        if request.part != upload.parts:
            raise UserError(f"the import was interrupted before part {request.part}; nothing was imported", "conflict")
        await self._stage(upload, request.examples, requests.ImportedExample)
        await self._stage(upload, request.counter_examples, requests.ImportedInk)
        if not request.more:
            async with self._library.lock:
                return await self._commit(upload, request)
        if request.upload is None or request.model_fields_set & responses.SetupDocument.__optional_keys__:
            raise UserError("a part that has more to follow needs an upload id, and holds only examples")
        if len(self._uploads) >= MAX_UPLOADS:
            raise UserError("too many imports are under way; try again in a minute", "busy")
        upload.parts += 1
        upload.expiry = asyncio.get_running_loop().call_later(UPLOAD_TIMEOUT_S, self._uploads.pop, request.upload, None)
        self._uploads[request.upload] = upload
        return {"received": len(upload.inks)}

    async def _stage(self, upload: _Upload, examples: list[Any], schema: type[requests.ImportedInk]) -> None:
        turn, limit = TimeSlice(), self._library.settings.limits.examples
        if len(upload.inks) + len(examples) > limit:
            raise UserError(
                f"the library holds at most {limit:,} examples (limits.examples); nothing was imported", "limit"
            )
        for given in examples:
            try:
                example = requests.parse(schema, given)
                ink = pack_example(example.strokes)
            except UserError as error:
                raise UserError(f"example {len(upload.inks)}: {error}", "bad_example") from None
            upload.inks.append((getattr(example, "label", NOTHING), digest_of(ink), ink))
            upload.size += len(ink)
            await turn.breathe()
        if upload.size + sum(other.size for other in self._uploads.values()) > MAX_LIBRARY_BYTES:
            raise UserError(
                f"the library holds at most {MAX_LIBRARY_BYTES:,} bytes of ink; nothing was imported", "limit"
            )

    async def _commit(self, upload: _Upload, request: requests.Import) -> responses.Imported:
        catalog = self._library.catalog
        wanted = {(label, digest): ink for label, digest, ink in upload.inks}
        new = [(*key, ink) for key, ink in wanted.items() if key[1] not in catalog.symbols.get(key[0], ())]
        add = [Example(number, *fields) for number, fields in enumerate(new, catalog.next_id)]
        old = catalog.examples.values() if request.replace else ()
        remove = [example for example in old if (example.label, example.digest) not in wanted]
        await self._library.commit(Change(self._setup_after(request), add, remove))
        symbols = len({label for label, _ in wanted} - {NOTHING})
        return {"added": len(add), "skipped": len(upload.inks) - len(add), "removed": len(remove), "symbols": symbols}

    def _setup_after(self, request: requests.Import) -> Setup:
        before = Setup() if request.replace else self._library.catalog.setup
        options = {label: replace(before.options_of(label), **each.given()) for label, each in request.options.items()}
        builtin_off, off = frozenset(request.builtin_off), frozenset(request.off)
        # A file from another version may rename a shape that this one doesn't have.
        shapes = {shape: label for shape, label in request.shape_names.items() if shape in PACKS[SHAPES].forms}
        packs = None if request.packs is None else frozenset(request.packs)
        tablets = {
            name: given
            for name, each in request.tablet_options.items()
            if (given := each.model_dump(exclude_none=True))
        }
        setup = before.joined(
            Setup(options, builtin_off, request.sets, request.tablets, off, packs, tablets, shapes, request.words)
        )
        for tablet, name in request.tablets.items():
            if name not in setup.sets and name not in self._library.fixed.sets and name != NO_SYMBOLS:
                raise UserError(
                    f"tablet {quote(tablet)} is given the set {quote(name)}, which doesn't exist", "not_found"
                )
        return setup
