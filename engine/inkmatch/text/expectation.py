"""What a tablet can be told to expect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from inkmatch.errors import InkError
from inkmatch.packs.characters import DIGITS, LETTERS
from inkmatch.text.numbers import begins_number, number_of

_WRITABLE = frozenset(DIGITS.labels + LETTERS.labels)


@dataclass(frozen=True)
class NumberRange:
    """Any number from `low` to `high`, both included."""

    low: float
    high: float

    def __post_init__(self) -> None:
        for end in (self.low, self.high):
            if isinstance(end, bool) or not isinstance(end, int | float) or math.isnan(end):
                raise InkError(f"the ends of an expected range must be numbers, not {end!r}")
        if self.low > self.high:
            raise InkError(f"an expected range must run from low to high, not from {self.low} to {self.high}")

    def begins(self, text: str) -> bool:
        """Whether these characters may be the first of what is expected."""
        return begins_number(text)

    def awaits(self, text: str) -> bool:
        """Whether one more digit, after this number, would bring it into the range."""
        return any(self.match(text + digit) for digit in "0123456789")

    def match(self, text: str) -> str | None:
        """What to publish for this text, if it is expected."""
        number = number_of(text)
        return text if number is not None and self.low <= number <= self.high else None


@dataclass(frozen=True)
class Words:
    """One of these. Case and spaces don't count in the writing, and the word is published as it is listed."""

    words: Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.words, str) or not isinstance(self.words, Sequence) or not self.words:
            raise InkError(f"the expected words must be a list of at least one, not {self.words!r}")
        object.__setattr__(self, "words", tuple(self.words))
        for word in self.words:
            if not isinstance(word, str) or not _written(word) or not _WRITABLE.issuperset(_written(word)):
                raise InkError(f"an expected word must be made of A to Z, 0 to 9, '.', '-' and spaces, not {word!r}")
        for word in self.words:
            if (other := self.match(word)) != word:
                raise InkError(f"the expected words {word!r} and {other!r} are written alike")

    def begins(self, text: str) -> bool:
        return text in self._beginnings

    awaits = begins

    def match(self, text: str) -> str | None:
        return self._listed.get(_written(text))

    @cached_property
    def _listed(self) -> dict[str, str]:
        return {_written(word): word for word in self.words}

    @cached_property
    def _beginnings(self) -> frozenset[str]:
        return frozenset(word[:end] for word in self._listed for end in range(1, len(word) + 1))


def _written(word: str) -> str:
    return word.upper().replace(" ", "").replace(",", ".")


Expectation: TypeAlias = NumberRange | Words
