"""The words pack in a daemon: its model is loaded, and words are read, in a thread apart from the event loop."""

import asyncio
from collections.abc import Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from ink2mqtt.errors import UserError
from ink2mqtt.settings.engine import word_params
from ink2mqtt.settings.model import Settings
from inkmatch import InkError, Symbol, Text, Unread, WordParams, word_reader
from inkmatch.words.model import FOLDER_VARIABLE

WORDS = "words"
# Seconds of work on a small machine. Whoever wrote the next would have given up.
MAX_WAITING = 32


class Handwriting:
    def __init__(self, settings: Settings) -> None:
        self.ready = False
        self.trouble: str | None = None
        self.fetched: tuple[int, int] | None = None
        """While the model is being fetched, how many of its bytes have come, and of how many."""
        self.tasks: set[asyncio.Task[None]] = set()
        """Those that wait for words."""
        self._params, self._waiting = word_params(settings), 0
        self._thread = ThreadPoolExecutor(1, "words")

    def params(self, favoured: Iterable[str]) -> WordParams:
        return replace(self._params, favoured=tuple(favoured))

    async def load(self) -> None:
        def note(done: int, total: int) -> None:
            self.fetched = done, total

        try:
            await asyncio.get_running_loop().run_in_executor(self._thread, word_reader, self._params, note)
        except InkError as error:
            self.trouble = f"the pack words stays off: {error}".replace(
                f"in {FOLDER_VARIABLE}", "as model under [words]"
            )
            raise UserError(self.trouble, "failed") from None
        finally:
            self.fetched = None
        self.ready, self.trouble = True, None

    async def read(self, unread: Unread) -> Symbol | Text:
        if self._waiting >= MAX_WAITING:
            raise UserError("too many words are waiting to be read; try again", "busy")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, unread.read)
        finally:
            self._waiting -= 1

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self.tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self.tasks.discard)
        return task
