"""Keeps the engine's recogniser equal to a catalog, in slices short enough that pen traffic doesn't notice."""

import asyncio
import logging
import time
from collections.abc import Iterator

from ink2mqtt.library.catalog import Catalog, Setup, unpack_ink
from inkmatch import BUILTIN, InkError, Recognizer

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


class Matcher:
    def __init__(self, recognizer: Recognizer) -> None:
        self.recognizer = recognizer
        # Label, then a taught example's digest or a built-in one's place. None stands for one that the engine refused.
        self._handles: dict[str, dict[str | int, int | None]] = {}

    async def sync(self, catalog: Catalog, setup: Setup) -> None:
        """The catalog must not change until this returns."""
        turn = TimeSlice()
        builtin = [label for label in BUILTIN if label not in setup.builtin_off]
        for label in dict.fromkeys([*builtin, *catalog.symbols, *self._handles]):
            for _ in self._steps(label, catalog, setup):
                await turn.breathe()

    def _steps(self, label: str, catalog: Catalog, setup: Setup) -> Iterator[None]:
        taught, options = catalog.symbols.get(label, {}), setup.options_of(label)
        builtin = () if label in setup.builtin_off else BUILTIN.get(label, ())
        handles = self._handles.setdefault(label, {})
        unwanted = handles.keys() - taught.keys() - set(range(len(builtin)))
        # The engine would work through all the examples at once for a new rotation, so they are added again instead.
        if self._holds(label) and self.recognizer.options(label).rotation != options.rotation:
            unwanted = set(handles)
        for key in unwanted:
            if (handle := handles.pop(key)) is not None:
                self.recognizer.remove(handle)
        if self._holds(label) and self.recognizer.options(label) != options:
            self.recognizer.configure(label, options)
        if len(handles) < len(builtin) + len(taught):
            keys: list[str | int] = [*range(len(builtin)), *taught]
            for key in (key for key in keys if key not in handles):
                strokes = builtin[key] if isinstance(key, int) else unpack_ink(taught[key].ink)
                try:
                    handles[key] = self.recognizer.add(label, strokes, **vars(options))
                except InkError as error:
                    handles[key] = None
                    log.warning("an example of %r is kept but not used: %s", label, error)
                yield
        if not handles:
            del self._handles[label]

    def _holds(self, label: str) -> bool:
        return any(handle is not None for handle in self._handles[label].values())
