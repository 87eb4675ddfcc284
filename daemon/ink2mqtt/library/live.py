"""The library in use: the catalog, with the settings laid over it, kept in step with the disk and the engine."""

import asyncio
from dataclasses import replace

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import DEFAULT_OPTIONS, Catalog, Change, Setup, ink_as_lists
from ink2mqtt.library.matcher import Matcher
from ink2mqtt.library.store import Store
from ink2mqtt.protocol.limits import MAX_ASSIGNMENTS, MAX_LIBRARY_BYTES, MAX_SET_MEMBERS, MAX_SETS, MAX_SYMBOLS
from ink2mqtt.protocol.responses import Entry, Listing
from ink2mqtt.settings.engine import new_recognizer
from ink2mqtt.settings.model import Settings, TabletSettings
from ink2mqtt.system.signals import Signal
from inkmatch import BUILTIN, Strokes, SymbolSet


class Library:
    """Without a store it follows another daemon's library, and keeps nothing."""

    def __init__(self, settings: Settings, store: Store | None) -> None:
        self.settings = settings
        self.catalog = store.load() if store else Catalog()
        self.fixed = Setup(
            builtin_off=frozenset(settings.symbols.builtin_off if settings.symbols.builtin else BUILTIN),
            sets=settings.symbols.sets,
            tablets={name: tablet.set for name, tablet in settings.tablets.items() if tablet.set},
        )
        """What the settings say. It wins over what is stored, and no request changes it."""
        self.setup = self.catalog.setup.joined(self.fixed)
        self.lock = asyncio.Lock()
        """Held from reading the catalog for a change until that change is committed."""
        self.loaded = asyncio.Event()
        self.on_changed: Signal[[]] = Signal()
        self._store = store
        self.recognizer = new_recognizer(settings.recognition)
        self._matcher = Matcher(self.recognizer)
        self._views: dict[str, SymbolSet] = {}

    async def load(self) -> None:
        """Fill the recogniser. A command that only edits the library never has to."""
        if not self.loaded.is_set():
            async with self.lock:
                await self._matcher.sync(self.catalog, self.setup)
                self.loaded.set()

    async def commit(self, change: Change) -> None:
        labels = self._labels_after(change)
        options = change.setup.options.items()
        kept = {label: each for label, each in options if label in labels and each != DEFAULT_OPTIONS}
        change = replace(change, setup=replace(change.setup, options=kept))
        if not change.add and not change.remove and change.setup == self.catalog.setup:
            return
        if self._store:
            self._check_limits(change, len(labels))
        # A caller that is cancelled must not leave the disk, the catalog and the engine at odds.
        making = asyncio.ensure_future(self._make(change))
        try:
            await asyncio.shield(making)
        finally:
            await asyncio.wait([making])

    async def _make(self, change: Change) -> None:
        if self._store:
            await asyncio.to_thread(self._store.write, change, self.catalog.setup)
        self.catalog.apply(change)
        self.setup = change.setup.joined(self.fixed)
        self._views.clear()
        if self.loaded.is_set():
            await self._matcher.sync(self.catalog, self.setup)
        self.on_changed()

    def symbols_for(self, tablet: str | None) -> SymbolSet:
        name = self.setup.tablets.get(tablet or "")
        if name is None:
            return self.recognizer
        if name not in self._views:
            self._views[name] = self.recognizer.only(self.setup.sets.get(name, ()))
        return self._views[name]

    def tablet(self, name: str | None) -> TabletSettings:
        """Its settings, and where they are silent, what requests have said."""
        return self.settings.tablet(name or "")

    def labels(self) -> list[str]:
        """Every symbol, switched off or not: the built-in ones, then the others by name."""
        return [*BUILTIN, *sorted(self.catalog.symbols.keys() - BUILTIN.keys())]

    def labels_for(self, tablet: str | None) -> list[str]:
        """What the tablet listens for."""
        name = self.setup.tablets.get(tablet or "")
        wanted = None if name is None else set(self.setup.sets.get(name, ()))
        return [label for label in self.labels() if self._enabled(label) and (wanted is None or label in wanted)]

    def known(self, label: str) -> str:
        if label not in self.catalog.symbols and label not in BUILTIN:
            raise UserError(f"there is no symbol {quote(label)}", "not_found")
        return label

    def builtin_examples(self, label: str) -> list[Strokes]:
        return [] if label in self.setup.builtin_off else list(BUILTIN.get(label, ()))

    def sample(self, label: str) -> Strokes:
        """One example, for a thumbnail."""
        taught = self.catalog.symbols.get(self.known(label))
        if taught and not self.builtin_examples(label):
            return ink_as_lists(next(iter(taught.values())).ink)
        return BUILTIN[label][0]

    def entry(self, label: str) -> Entry:
        return {
            "label": label,
            "builtin": label in BUILTIN,
            "enabled": self._enabled(label),
            "examples": len(self.catalog.symbols.get(label, ())),
            **self.setup.values_of(label),
        }

    def listing(self) -> Listing:
        return {
            "revision": self.catalog.revision,
            "symbols": [self.entry(label) for label in self.labels()],
            "builtin_off": sorted(self.setup.builtin_off),
            "sets": self.setup.sets,
            "tablets": self.setup.tablets,
        }

    def _enabled(self, label: str) -> bool:
        return label in self.catalog.symbols or label not in self.setup.builtin_off

    def _labels_after(self, change: Change) -> set[str]:
        counts = {label: len(examples) for label, examples in self.catalog.symbols.items()}
        for example in change.remove:
            counts[example.label] -= 1
        return {*BUILTIN, *(label for label, count in counts.items() if count), *(each.label for each in change.add)}

    def _check_limits(self, change: Change, symbols: int) -> None:
        more_examples = len(change.add) - len(change.remove)
        more_bytes = sum(len(each.ink) for each in change.add) - sum(len(each.ink) for each in change.remove)
        # A library that is over a lowered limit can still be changed in other ways.
        examples = len(self.catalog.examples) + more_examples if more_examples > 0 else 0
        for what, count, limit in (
            ("examples (limits.examples)", examples, self.settings.limits.examples),
            ("bytes of ink", self.catalog.ink_bytes + more_bytes, MAX_LIBRARY_BYTES),
            ("symbols", symbols, MAX_SYMBOLS),
            ("sets", len(change.setup.sets), MAX_SETS),
            ("labels in all its sets", sum(map(len, change.setup.sets.values())), MAX_SET_MEMBERS),
            ("tablets that are given a set", len(change.setup.tablets), MAX_ASSIGNMENTS),
        ):
            if count > limit:
                raise UserError(f"the library holds at most {limit:,} {what}; nothing was changed", "limit")
