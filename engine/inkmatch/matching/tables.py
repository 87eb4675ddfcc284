"""A table of copied examples is quickest to match, but a thousand sets can't each have one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from inkmatch.matching.methods.base import Match, Method

Matcher: TypeAlias = Callable[[Any], Match]

# All of one library's tables together: about 12 MB, which take 10 ms to copy.
MOST_ROWS = 8000


class Tables:
    """Shared by a library's classifiers. The first to ask get tables, and the rest match the symbols where they lie."""

    def __init__(self, method: type[Method]) -> None:
        self.method = method
        self._room = MOST_ROWS

    def matcher(self, symbols: Sequence[Any], rows: int) -> Matcher:
        """`rows` is about how many drawings the symbols hold, counting each angle."""
        if rows > self._room:
            return partial(self.method.match_in_place, symbols)
        self._room -= rows
        return self.method(symbols).match
