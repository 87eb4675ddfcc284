"""What a recogniser has been taught."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from inkmatch.ink.drawing import Floats, Ink
from inkmatch.ink.pauses import log_pauses
from inkmatch.matching.beginnings import beginnings
from inkmatch.matching.methods.base import Method
from inkmatch.matching.options import SymbolOptions
from inkmatch.packs.pack import Pack

# A few examples show how a symbol begins; more would only slow teaching down.
BEGINNING_EXAMPLES = 3
# The newest examples are enough to show which ways a symbol is drawn.
FLOW_EXAMPLES = 20


class Beginning(NamedTuple):
    description: Any
    gathered: Any
    """As a symbol of its own."""


class Example:
    def __init__(self, ink: Ink, method: type[Method], turning: bool) -> None:
        self.ink, self._method, self._turning = ink, method, turning
        self.description = method.describe(ink, turning)
        strokes = ink.strokes if ink.timed else []
        self.log_pauses = log_pauses(float(after[0, 2] - before[-1, 2]) for before, after in pairwise(strokes))

    @cached_property
    def beginnings(self) -> list[Beginning]:
        descriptions = (self._method.describe(part, self._turning) for part in beginnings(self.ink))
        return [Beginning(description, self._method.gather([description])) for description in descriptions]


@dataclass(frozen=True, eq=False)
class Entry:
    """What one source, the user or a pack, says of one symbol.

    A change makes another, so that what is worked out from its examples can be kept.
    """

    method: type[Method]
    label: str | None
    """None for counter-examples."""
    options: SymbolOptions
    examples: dict[int, Example]
    """Empty where the pack has a reader."""
    pack: Pack | None = None

    @property
    def turning(self) -> bool:
        return self.options.rotation == "any"

    @cached_property
    def gathered(self) -> Any:
        return self.method.gather([example.description for example in self.examples.values()])

    @cached_property
    def stroke_counts(self) -> Counter[int]:
        return Counter(len(example.ink.strokes) for example in self.examples.values())

    @cached_property
    def swipe(self) -> bool:
        return (
            not self.turning and bool(self.examples) and all(example.ink.straight for example in self.examples.values())
        )

    @cached_property
    def flows(self) -> Floats:
        return np.array([example.ink.flow for example in islice(reversed(self.examples.values()), FLOW_EXAMPLES)])

    def likeness(self, motion: Floats) -> float:
        """Of a flow to that of the nearest example."""
        return float((self.flows @ motion).max())

    def beginnings(self) -> list[Beginning]:
        examples = islice(self.examples.values(), 1 if self.turning else BEGINNING_EXAMPLES)  # each angle costs as much
        return [part for example in examples for part in example.beginnings]
