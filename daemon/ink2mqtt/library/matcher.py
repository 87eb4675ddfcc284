"""Keeps the engine's recogniser equal to a catalog, in slices short enough that pen traffic doesn't notice."""

import asyncio
import logging
import time
from collections.abc import Iterator

from ink2mqtt.library.catalog import NOTHING, Catalog, Setup, unpack_ink
from ink2mqtt.library.vocabulary import Vocabulary
from inkmatch import PACKS, InkError, Recognizer, SymbolOptions

log = logging.getLogger(__name__)

# A tenth of the time within which a result is due.
SLICE_S = 0.002


class TimeSlice:
    """`await turn.breathe()` in a long loop lets everything else run every few milliseconds."""

    def __init__(self) -> None:
        self._until = time.perf_counter() + SLICE_S

    async def breathe(self) -> None:
        if time.perf_counter() > self._until:
            await asyncio.sleep(0)
            self._until = time.perf_counter() + SLICE_S


def use_packs(recognizer: Recognizer, vocabulary: Vocabulary) -> None:
    """Switch on the built-in symbols that a tablet without a set listens for."""
    recognizer.name_shapes(vocabulary.setup.shape_names)
    for name in PACKS:
        recognizer.use_pack(name, vocabulary.heard().forms.get(name, ()))


class Matcher:
    def __init__(self, recognizer: Recognizer) -> None:
        self.recognizer = recognizer
        # Label, then digest. None stands for an example that the engine refused.
        self._handles: dict[str, dict[str, int | None]] = {}

    async def sync(self, catalog: Catalog, vocabulary: Vocabulary) -> None:
        """The catalog must not change until this returns."""
        turn = TimeSlice()
        use_packs(self.recognizer, vocabulary)
        for label in dict.fromkeys([*vocabulary.forms, *catalog.symbols, *self._handles]):
            for _ in self._steps(label, catalog, vocabulary.setup):
                await turn.breathe()

    def _steps(self, label: str, catalog: Catalog, setup: Setup) -> Iterator[None]:
        taught, options = {} if label in setup.off else catalog.symbols.get(label, {}), setup.options_of(label)
        handles = self._handles.setdefault(label, {})
        unwanted = handles.keys() - taught.keys()
        # The engine would work through all the examples at once for a new rotation, so they are added again instead.
        if self._options(label, options).rotation != options.rotation:
            unwanted = set(handles)
        for digest in unwanted:
            if (handle := handles.pop(digest)) is not None:
                self.recognizer.remove(handle)
        if self._options(label, options) != options:
            self.recognizer.configure(label, options)
        for digest in [digest for digest in taught if digest not in handles] if len(handles) < len(taught) else ():
            handles[digest] = self._add(label, taught[digest].ink, options)
            yield
        if not handles:
            del self._handles[label]
        yield

    def _add(self, label: str, ink: bytes, options: SymbolOptions) -> int | None:
        try:
            if label == NOTHING:
                return self.recognizer.add_counter_example(unpack_ink(ink))
            return self.recognizer.add(label, unpack_ink(ink), **vars(options))
        except InkError as error:
            log.warning("an example of %r is kept but not used: %s", label, error)
            return None

    def _options(self, label: str, otherwise: SymbolOptions) -> SymbolOptions:
        try:
            return self.recognizer.options(label)
        except InkError:
            return otherwise
