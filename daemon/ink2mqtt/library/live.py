"""The library in use: the catalog, with the settings laid over it, kept in step with the disk and the engine."""

import asyncio
import logging
import time
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import DEFAULT_OPTIONS, NOTHING, Catalog, Change, Example, Setup, ink_as_lists
from ink2mqtt.library.deletions import set_aside, undoable
from ink2mqtt.library.matcher import Matcher, TimeSlice
from ink2mqtt.library.store import Store
from ink2mqtt.library.vocabulary import FORMS, Heard, Vocabulary
from ink2mqtt.library.words import WORDS, Handwriting
from ink2mqtt.protocol.limits import MAX_ASSIGNMENTS, MAX_LIBRARY_BYTES, MAX_SET_MEMBERS, MAX_SETS, MAX_SYMBOLS
from ink2mqtt.protocol.listening import MAX_FAVOURED, NO_SYMBOLS, TABLET_OPTIONS
from ink2mqtt.protocol.responses import Entry, Listing
from ink2mqtt.settings.engine import expectation, new_recognizer
from ink2mqtt.settings.model import Settings, TabletSettings
from ink2mqtt.system.signals import Signal
from inkmatch import PACKS, Strokes, SymbolSet, word_reader
from inkmatch.words.reader import WordReader

log = logging.getLogger(__name__)


def _fixed_by(settings: Settings) -> Setup:
    symbols, tablets = settings.symbols, settings.tablets.items()
    options = {name: tablet.model_dump(include=set(TABLET_OPTIONS), exclude_none=True) for name, tablet in tablets}
    return Setup(
        builtin_off=frozenset(
            symbols.builtin_off if symbols.builtin else (f.name for each in FORMS.values() for f in each)
        ),
        sets=symbols.sets,
        tablets={name: tablet.set for name, tablet in tablets if tablet.set},
        packs=None if symbols.packs is None else frozenset(symbols.packs),
        tablet_options={name: given for name, given in options.items() if given},
    )


class Library:
    """Without a store it follows another daemon's library, and keeps nothing."""

    def __init__(self, settings: Settings, store: Store | None, *, for_streams: bool = True) -> None:
        self.settings = settings
        self.catalog = store.load() if store else Catalog()
        self.fixed = _fixed_by(settings)
        """What the settings say. It wins over what is stored, and no request changes it."""
        self.lock = asyncio.Lock()
        """Held from reading the catalog for a change until that change is committed."""
        self.loaded = asyncio.Event()
        self.on_changed: Signal[[]] = Signal()
        self._store, self._for_streams = store, for_streams
        self.recognizer = new_recognizer(settings.recognition)
        self._matcher = Matcher(self.recognizer)
        self.handwriting = Handwriting(settings)
        self._follow_catalog()

    async def load(self) -> None:
        """Fill the recogniser. A command that only edits the library never has to."""
        if not self.loaded.is_set():
            async with self.lock:
                await self._sync()
                self.loaded.set()
            if not self._for_streams:
                await self.load_words()

    async def load_words(self) -> None:
        """For a pack that is already on. Until it is loaded, and if it can't be, all else works without it."""
        if WORDS in self.vocabulary.packs and not self.handwriting.ready:
            try:
                await self.handwriting.load()
            except UserError as error:
                log.warning("%s", error)
                return
            async with self.lock:
                await self._follow()
            log.info("words are read in the language %s", self.settings.words.language)

    async def retry_words(self) -> None:
        """The same for a request, which holds the lock."""
        if not self.handwriting.ready:
            await self.handwriting.load()
            await self._follow()

    async def change(self, add: Iterable[Example] = (), remove: Iterable[Example] = (), **setup: Any) -> None:
        """Commit a change that leaves the rest of the set-up as it is."""
        await self.commit(Change(replace(self.catalog.setup, **setup), list(add), list(remove)))

    async def commit(self, change: Change, *, undoing: bool = False) -> None:
        taught = self._taught_after(change)
        after = self.vocabulary_with(change.setup, taught)
        labels = taught.union(after.forms, change.setup.shape_names.values())
        options = change.setup.options.items()
        kept = {label: each for label, each in options if label in labels and each != DEFAULT_OPTIONS}
        shapes_off = change.setup.builtin_off.intersection([*after.forms, *change.setup.shape_names.values()])
        setup = replace(change.setup, options=kept, off=change.setup.off & labels, builtin_off=shapes_off)
        change = replace(change, setup=setup)
        if not change.add and not change.remove and change.setup == self.catalog.setup and change.deletions is None:
            return
        deletions = self.catalog.deletions if change.deletions is None else change.deletions
        if not undoing:
            deletions = set_aside(self.catalog.deletions, deletions, self.vocabulary, after)
        change = replace(change, deletions=undoable(deletions, time.time()))
        if self._store:
            self._check_limits(change, len(taught.union(PACKS["gestures"].labels)))
            for name, given in change.setup.tablet_options.items():
                if "expect" in given and given != self.catalog.setup.tablet_options.get(name):
                    expectation(given["expect"])  # the engine has checks of its own
            if WORDS in after.packs and WORDS not in self.vocabulary.packs:
                await self.handwriting.load()
        # A caller that is cancelled must not leave the disk, the catalog and the engine at odds.
        making = asyncio.ensure_future(self._make(change))
        try:
            await asyncio.shield(making)
        finally:
            await asyncio.wait([making])

    async def forget_tablet(self, name: str) -> None:
        async with self.lock:
            tablets, options = dict(self.catalog.setup.tablets), dict(self.catalog.setup.tablet_options)
            tablets.pop(name, None)
            options.pop(name, None)
            await self.change(tablets=tablets, tablet_options=options)

    async def _make(self, change: Change) -> None:
        if self._store:
            await asyncio.to_thread(self._store.write, change, self.catalog)
        self.catalog.apply(change)
        await self._follow()

    async def _follow(self) -> None:
        self._follow_catalog()
        if self.loaded.is_set():
            await self._sync()
        self.on_changed()

    async def _sync(self) -> None:
        await self._matcher.sync(self.catalog, self.vocabulary)
        if self._for_streams:
            # Or else some tablet's next pen-up would do all this at once, while the others waited.
            turn = TimeSlice()
            tablets = (None, *self.setup.tablets, *self.setup.tablet_options)
            for tablet in {self._listening(tablet, None): tablet for tablet in tablets}.values():
                for _ in self.symbols_for(tablet).prepare():
                    await turn.breathe()
                await turn.breathe()
            await asyncio.sleep(0)
            self.recognizer.classifier  # noqa: B018
            await turn.breathe()

    def _follow_catalog(self) -> None:
        self.vocabulary = self.vocabulary_with(self.catalog.setup, self.catalog.symbols)
        self.setup = self.vocabulary.setup
        self.recognizer.word_params = self.handwriting.params(self.setup.words)
        self._views: dict[tuple[str | None, bool], SymbolSet] = {}

    def vocabulary_with(self, stored: Setup, taught: Collection[str]) -> Vocabulary:
        """As it would be. A shape that the settings switch off is off under any name."""
        names = {shape: label for shape, label in stored.shape_names.items() if shape not in self.fixed.builtin_off}
        return Vocabulary(
            replace(stored, shape_names=names).joined(self.fixed), taught, () if self.handwriting.ready else [WORDS]
        )

    def tablet(self, name: str | None) -> TabletSettings:
        """Its settings, and where they are silent, what requests have said."""
        settings, options = self.settings.tablet(name or ""), self.setup.tablet_options.get(name or "")
        return settings.model_copy(update=options) if options else settings

    def word_reader(self) -> WordReader | None:
        """If the pack is in use."""
        in_use = self.handwriting.ready and WORDS in self.vocabulary.packs
        return word_reader(self.handwriting.params(self.setup.words)) if in_use else None

    def set_of(self, tablet: str | None) -> str | None:
        return self.setup.tablets.get(tablet or "")

    def set_names(self) -> list[str]:
        """All that a tablet can be given."""
        return [*sorted(self.setup.sets.keys() - {NO_SYMBOLS}), NO_SYMBOLS]

    def heard_by(self, tablet: str | None, mode: str | None = None) -> Heard:
        return self.vocabulary.heard(*self._listening(tablet, mode))

    def symbols_for(self, tablet: str | None, mode: str | None = None) -> SymbolSet:
        key = self._listening(tablet, mode)
        if key not in self._views:
            heard = self.vocabulary.heard(*key)
            everything = heard is self.vocabulary.heard()
            self._views[key] = self.recognizer if everything else self.recognizer.exactly(heard.taught, heard.forms)
        return self._views[key]

    def _listening(self, tablet: str | None, mode: str | None) -> tuple[str | None, bool]:
        mode = mode or self.setup.tablet_options.get(tablet or "", {}).get("mode")
        return self.set_of(tablet), mode == "sketch"

    def known(self, label: str) -> str:
        if label in self.vocabulary:
            return label
        similar, forms = self.vocabulary.similar(label), self.vocabulary.forms.get(label)
        hint = (
            f"its pack, {forms[0].pack}, is off" if forms else f"did you mean {quote(similar[0])}?" if similar else ""
        )
        raise UserError(f"there is no symbol {quote(label)}" + (hint and f" ({hint})"), "not_found")

    def usable(self, label: str) -> str:
        """The label, if a symbol may have it."""
        if label in self.vocabulary.members:
            raise UserError(f"{label} is how a set names that pack, so it can't be a symbol", blame="name")
        return label

    def shapes(self, label: str) -> list[Strokes]:
        """Its built-in drawings, in use or not."""
        return [each for form in self.vocabulary.builtin.get(label, ()) for each in PACKS[form.pack].forms[form.name]]

    def builtin_examples(self, label: str) -> list[Strokes]:
        return [] if label in self.setup.builtin_off else self.shapes(label)

    def sample(self, label: str) -> Strokes:
        """One example, for a thumbnail. Any pack's label has one."""
        if shapes := self.builtin_examples(label):
            return shapes[0]
        if taught := self.catalog.symbols.get(label):
            return ink_as_lists(next(iter(taught.values())).ink)
        form = self.vocabulary.forms[label if label in self.vocabulary.forms else self.known(label)][0]
        return PACKS[form.pack].forms[form.name][0]

    def entry(self, label: str) -> Entry:
        vocabulary = self.vocabulary
        return {
            "label": label,
            "builtin": label in vocabulary.builtin,
            "enabled": vocabulary.enabled(label),
            "examples": len(self.catalog.symbols.get(label, ())),
            **self.setup.values_of(label),
            "packs": list(dict.fromkeys(form.pack for form in vocabulary.builtin.get(label, ()))),
            "character": vocabulary.is_character(label),
            "revision": self.catalog.revision_of(label),
        }

    def builtin_off(self) -> list[str]:
        """The built-in symbols whose shapes are not used, unless it is only because all of a taught one is off."""
        unused = self.setup.builtin_off | (self.setup.off - self.vocabulary.taught)
        return sorted(unused.intersection(self.vocabulary.builtin))

    def listing(self) -> Listing:
        setup, fixed = self.setup, self.fixed
        return {
            "revision": self.catalog.revision,
            "symbols": [self.entry(label) for label in self.vocabulary.labels],
            "builtin_off": self.builtin_off(),
            "sets": setup.sets,
            "tablets": setup.tablets,
            "tablet_options": setup.tablet_options,
            "packs": [
                {
                    "name": name,
                    "enabled": name in setup.packs_on,
                    "labels": list(dict.fromkeys(map(self.vocabulary.label_of, forms))),
                }
                for name, forms in FORMS.items()
            ],
            "words": setup.words,
            "counter_examples": len(self.catalog.symbols.get(NOTHING, ())),
            "deleted": [each.summary() for each in reversed(undoable(self.catalog.deletions, time.time()))],
            "fixed": {
                "packs": fixed.packs is not None or not self.settings.symbols.builtin,
                "builtin_off": sorted(fixed.builtin_off.intersection(self.vocabulary.builtin)),
                "sets": list(fixed.sets),
                "tablets": list(fixed.tablets),
                "tablet_options": {name: list(options) for name, options in fixed.tablet_options.items()},
            },
        }

    def _taught_after(self, change: Change) -> set[str]:
        counts = {label: len(examples) for label, examples in self.catalog.symbols.items()}
        for example in change.remove:
            counts[example.label] -= 1
        return {*(label for label, count in counts.items() if count), *(each.label for each in change.add)} - {NOTHING}

    def _check_limits(self, change: Change, symbols: int) -> None:
        setup = change.setup
        more_examples = len(change.add) - len(change.remove)
        more_bytes = sum(len(each.ink) for each in change.add) - sum(len(each.ink) for each in change.remove)
        # A library that is over a lowered limit can still be changed in other ways.
        examples = len(self.catalog.examples) + more_examples if more_examples > 0 else 0
        members = [*setup.sets.values(), *(options.get("expect", ()) for options in setup.tablet_options.values())]
        for what, count, limit in (
            ("examples (limits.examples)", examples, self.settings.limits.examples),
            ("bytes of ink", self.catalog.ink_bytes + more_bytes, MAX_LIBRARY_BYTES),
            ("symbols", symbols, MAX_SYMBOLS),
            ("favoured words", len(setup.words), MAX_FAVOURED),
            ("sets", len(setup.sets), MAX_SETS),
            ("labels in all its sets and expected words", sum(map(len, members)), MAX_SET_MEMBERS),
            ("tablets with a set or options", len(setup.tablets.keys() | setup.tablet_options), MAX_ASSIGNMENTS),
        ):
            if count > limit:
                raise UserError(f"the library holds at most {limit:,} {what}; nothing was changed", "limit")
