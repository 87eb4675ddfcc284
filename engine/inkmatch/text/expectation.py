"""What a tablet can be told to expect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from inkmatch.errors import InkError
from inkmatch.text.numbers import begins_number, number_of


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
    """One of these, or one of the `numbers`. Case and spaces don't count, and a word is published as it is listed."""

    words: Sequence[str]
    numbers: NumberRange | None = None

    def __post_init__(self) -> None:
        if isinstance(self.words, str) or not isinstance(self.words, Sequence) or not self.words:
            raise InkError(f"the expected words must be a list of at least one, not {self.words!r}")
        if not isinstance(self.numbers, NumberRange | None):
            raise InkError(f"the numbers that are expected beside words must be a NumberRange, not {self.numbers!r}")
        object.__setattr__(self, "words", tuple(self.words))
        for word in self.words:
            if not isinstance(word, str) or not any(map(str.isalnum, word)):
                raise InkError(f"an expected word must have a letter or a digit, unlike {word!r}")
        for word in self.words:
            if (other := self.match(word)) != word:
                raise InkError(f"the expected words {word!r} and {other!r} are written alike")

    def begins(self, text: str) -> bool:
        return (
            written(text) in self._beginnings
            or written(text) in self._listed
            or bool(self.numbers and self.numbers.begins(text))
        )

    def awaits(self, text: str) -> bool:
        return written(text) in self._beginnings or bool(self.numbers and self.numbers.awaits(text))

    def match(self, text: str) -> str | None:
        return self._listed.get(written(text)) or (self.numbers.match(text) if self.numbers else None)

    @cached_property
    def _listed(self) -> dict[str, str]:
        return {written(word): word for word in self.words}

    @cached_property
    def _beginnings(self) -> frozenset[str]:
        return frozenset(word[:end] for word in self._listed for end in range(1, len(word)))


def written(text: str) -> str:
    """What two texts share if only case, spaces and the kind of decimal point tell them apart."""
    return text.lower().replace(" ", "").replace(",", ".")


Expectation: TypeAlias = NumberRange | Words
