"""What a tablet can be told to expect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class NumberRange:
    low: float
    high: float


@dataclass(frozen=True)
class Words:
    words: Sequence[str]


Expectation: TypeAlias = NumberRange | Words
