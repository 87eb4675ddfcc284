"""The requests that read and change the library. They are the same over MQTT and on a stopped daemon's folder."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import Any

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import Change, Example, digest_of, pack_example, pack_ink, unpack_ink
from ink2mqtt.library.dispatch import Dispatcher, operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.matcher import TimeSlice
from ink2mqtt.library.transfer import Transfer, page
from ink2mqtt.protocol import requests, responses
from ink2mqtt.protocol.results import Recognition, Scored, as_recognition
from inkmatch import BUILTIN, Strokes, SymbolOptions

LiveInk = Callable[[requests.Teach], Awaitable[bytes]]

# Enough examples to show a symbol's neighbours, and enough neighbours to act on.
CONFUSION_EXAMPLES = 20
MAX_CONFUSIONS = 5


async def _no_live_ink(request: requests.Teach) -> bytes:
    raise UserError("teaching from a tablet or a result needs a running daemon", "unavailable")


def dispatcher_for(library: Library, live_ink: LiveInk = _no_live_ink) -> Dispatcher:
    dispatcher = Dispatcher(library.lock)
    dispatcher.add(_Operations(library, live_ink), Transfer(library))
    return dispatcher


class _Operations:
    def __init__(self, library: Library, live_ink: LiveInk) -> None:
        self._library, self._catalog, self._live_ink = library, library.catalog, live_ink

    async def _commit(self, add: Iterable[Example] = (), remove: Iterable[Example] = (), **setup: Any) -> None:
        await self._library.commit(Change(replace(self._catalog.setup, **setup), list(add), list(remove)))

    def _options_with(self, request: requests.Configure) -> dict[str, SymbolOptions]:
        setup = self._catalog.setup
        return setup.options | {request.label: replace(setup.options_of(request.label), **request.given())}

    @operation("teach", requests.Teach, on_pad=True)
    async def _teach(self, request: requests.Teach) -> responses.Taught:
        label = request.label
        ink = pack_example(unpack_ink(await self._live_ink(request)) if request.strokes is None else request.strokes)
        await self._library.load()
        async with self._library.lock:
            example = Example(self._catalog.next_id, label, digest_of(ink), ink)
            existing = self._catalog.symbols.get(label, {}).get(example.digest)
            await self._commit([] if existing else [example], options=self._options_with(request))
            confused = await self._confused_with(label, [unpack_ink(ink)])
            others = " and ".join(quote(other["label"]) for other in confused)
            return {
                "label": label,
                "example": (existing or example).id,
                "added": not existing,
                "examples": len(self._catalog.symbols[label]),
                "confused_with": confused,
                "warning": f"this example is easily confused with {others}" if confused else None,
            }

    async def _confused_with(self, label: str, examples: list[Strokes]) -> list[Scored]:
        turn = TimeSlice()
        scores: dict[str, float] = {}
        for strokes in examples:
            for other in self._library.recognizer.confusions(label, strokes):
                scores[other.label] = max(other.score, scores.get(other.label, 0))
            await turn.breathe()
        closest = sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_CONFUSIONS]
        return [{"label": other, "score": round(scores[other], 4)} for other in closest]

    @operation("confusions", requests.OfSymbol, read_only=True, on_pad=True)
    async def _confusions(self, request: requests.OfSymbol) -> responses.Confusions:
        label = self._library.known(request.label)
        await self._library.load()
        taught = [unpack_ink(example.ink) for example in self._catalog.examples_of(label)[-CONFUSION_EXAMPLES:]]
        examples = [*self._library.builtin_examples(label)[:1], *taught]
        return {"label": label, "confused_with": await self._confused_with(label, examples)}

    @operation("list", read_only=True)
    async def _list(self, request: requests.Request) -> responses.Listing:
        return self._library.listing()

    @operation("show", requests.Show, read_only=True, on_pad=True)
    async def _show(self, request: requests.Show) -> responses.Shown:
        label = self._library.known(request.label)
        examples = page(self._catalog.examples_of(label), request.after, self._catalog.revision)
        return {**self._library.entry(label), "builtin_examples": BUILTIN.get(label, []), **examples}

    @operation("rename", requests.Rename, exclusive=True, slow=True, on_pad=True)
    async def _rename(self, request: requests.Rename) -> responses.Renamed:
        old, new, setup = self._library.known(request.label), request.to, self._catalog.setup
        if old == new:
            return {**self._library.entry(new), "warning": None}
        if not self._library.entry(old)["enabled"]:
            raise UserError(f"{quote(old)} is switched off, so there is nothing to rename", "conflict")
        taken = new in self._catalog.symbols or bool(self._library.builtin_examples(new))
        if taken and not request.merge:
            raise UserError(f"there is already a symbol {quote(new)}; merge joins the two", "exists")
        # A built-in symbol's shapes go with it, as examples of the user's own.
        shapes = [pack_ink(strokes) for strokes in self._library.builtin_examples(old)]
        copies = [Example(number, new, digest_of(ink), ink) for number, ink in enumerate(shapes, self._catalog.next_id)]
        taught = self._catalog.examples_of(old)
        moved = {example.digest: example._replace(label=new) for example in copies + taught}
        options = {label: each for label, each in setup.options.items() if label != old}
        await self._commit(
            [example for digest, example in moved.items() if digest not in self._catalog.symbols.get(new, ())],
            taught,
            options=options if taken else options | {new: setup.options_of(old)},
            builtin_off=setup.builtin_off | ({old} & BUILTIN.keys()),
            sets={
                name: list(dict.fromkeys(new if label == old else label for label in labels))
                for name, labels in setup.sets.items()
            },
        )
        stale = ", ".join(quote(name) for name, labels in self._library.fixed.sets.items() if old in labels)
        warning = f"symbols.sets in the settings still names {quote(old)}, in {stale}" if stale else None
        return {**self._library.entry(new), "warning": warning}

    @operation("configure", requests.Configure, exclusive=True, slow=True, on_pad=True)
    async def _configure(self, request: requests.Configure) -> responses.Entry:
        self._library.known(request.label)
        await self._commit(options=self._options_with(request))
        return self._library.entry(request.label)

    @operation("delete", requests.Delete, exclusive=True, on_pad=True)
    async def _delete(self, request: requests.Delete) -> responses.Deleted:
        if request.example is not None:
            example = self._catalog.examples.get(request.example)
            if example is None or request.label not in (None, example.label):
                owner = f" of {quote(request.label)}" if request.label else ""
                raise UserError(f"there is no example {request.example}{owner}", "not_found")
            await self._commit(remove=[example])
            return {"label": example.label, "deleted": 1}
        label, setup = self._library.known(request.label or ""), self._catalog.setup
        examples = self._catalog.examples_of(label)
        options = {other: each for other, each in setup.options.items() if other != label}
        await self._commit(remove=examples, options=options, builtin_off=setup.builtin_off | ({label} & BUILTIN.keys()))
        return {"label": label, "deleted": len(examples)}

    @operation("builtin", requests.Builtin, exclusive=True, on_pad=True)
    async def _builtin(self, request: requests.Builtin) -> responses.SwitchedOff:
        labels, off = set(BUILTIN if request.labels is None else request.labels), self._catalog.setup.builtin_off
        if unknown := labels - BUILTIN.keys():
            raise UserError(f"{quote(min(unknown))} is not a built-in symbol", "not_found")
        fixed = labels & self._library.fixed.builtin_off
        if request.enabled and fixed and (request.labels or fixed == labels):
            raise UserError(f"{quote(min(fixed))} is switched off under [symbols] in the settings", "conflict")
        await self._commit(builtin_off=off - labels if request.enabled else off | labels)
        return {"builtin_off": sorted(self._library.setup.builtin_off)}

    @operation("set", requests.DefineSet, exclusive=True)
    async def _define_set(self, request: requests.DefineSet) -> responses.DefinedSet:
        name, sets = request.name, dict(self._catalog.setup.sets)
        if name in self._library.fixed.sets:
            raise UserError(f"the set {quote(name)} is defined under [symbols.sets] in the settings", "conflict")
        if request.labels is not None:
            sets[name] = list(dict.fromkeys(request.labels))
        elif users := [tablet for tablet, used in self._library.setup.tablets.items() if used == name]:
            # Without its set the tablet would listen for everything.
            raise UserError(f"the set {quote(name)} is still given to the tablet {quote(users[0])}", "conflict")
        elif sets.pop(name, None) is None:
            raise UserError(f"there is no set {quote(name)}", "not_found")
        await self._commit(sets=sets)
        unknown = sorted(set(sets.get(name, ())).difference(self._library.labels()))
        warning = f"not taught yet: {', '.join(map(quote, unknown[:10]))}" if unknown else None
        return {"name": name, "labels": sets.get(name), "warning": warning}

    @operation("assign", requests.Assign, exclusive=True)
    async def _assign(self, request: requests.Assign) -> responses.Assigned:
        if request.tablet in self._library.fixed.tablets:
            raise UserError(f"the set of {quote(request.tablet)} is given under [tablets] in the settings", "conflict")
        tablets = {tablet: name for tablet, name in self._catalog.setup.tablets.items() if tablet != request.tablet}
        if request.set is not None:
            if request.set not in self._library.setup.sets:
                raise UserError(f"there is no set {quote(request.set)}", "not_found")
            tablets[request.tablet] = request.set
        await self._commit(tablets=tablets)
        return {"tablet": request.tablet, "set": request.set}

    @operation("recognize", requests.Recognize, read_only=True)
    async def _recognize(self, request: requests.Recognize) -> Recognition:
        await self._library.load()
        size = self._library.settings.tablet(request.tablet or "").size or request.size
        return as_recognition(self._library.symbols_for(request.tablet).recognize(request.strokes, size=size))

    @operation("info", requests.Info, read_only=True, on_pad=True)
    async def _info(self, request: requests.Info) -> responses.Description:
        from importlib.metadata import version

        return {
            "version": version("ink2mqtt"),
            "recognition": self._library.settings.recognition.model_dump(mode="json"),
            "tablet": self._library.settings.tablet(request.tablet or "").model_dump(mode="json"),
            "labels": self._library.labels_for(request.tablet),
            "builtin_off": sorted(self._library.setup.builtin_off),
        }
