"""What a recogniser has been taught."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from inkmatch.ink.drawing import Floats, Ink, Positions, as_strokes
from inkmatch.ink.pauses import log_pauses
from inkmatch.ink.plainness import is_plain, outline_share
from inkmatch.ink.segments import SegmentParams
from inkmatch.matching.angles import harmonics
from inkmatch.matching.beginnings import beginnings
from inkmatch.matching.methods.base import Method
from inkmatch.matching.motion import centred, flow, order, proportions
from inkmatch.matching.options import SymbolOptions
from inkmatch.packs.pack import Pack

# A few examples show how a symbol begins and what it resembles; more would only slow teaching down.
TYPICAL_EXAMPLES = 3
# The newest examples are enough to show which ways a symbol is drawn.
MOTION_EXAMPLES = 12
# A stroke there and back is a line if it stays this close to one, as a share of its length.
THIN = 0.2
# Lines go one way if the mean of their unit moves is this long.
SAME_HEADING = 0.9


class Beginning(NamedTuple):
    description: Any
    gathered: Any
    """As a symbol of its own."""


class Example:
    def __init__(self, ink: Ink, method: type[Method], turning: bool) -> None:
        self.ink, self._method, self._turning = ink, method, turning
        self.description = method.describe(ink, turning)
        self.beginnings: list[Beginning] | None = None
        strokes = ink.strokes if ink.timed else []
        self.log_pauses = log_pauses(float(after[0, 2] - before[-1, 2]) for before, after in pairwise(strokes))

    def begin(self) -> Iterator[None]:
        """Work out `beginnings`, one at each step."""
        if self.beginnings is None:
            found = []
            for part in beginnings(self.ink, self._turning):
                description = self._method.describe(part, self._turning)
                found.append(Beginning(description, self._method.gather([description])))
                yield
            self.beginnings = found

    @cached_property
    def motion(self) -> tuple[Floats, Floats]:
        path = centred(self.ink)
        return flow(path), order(path)

    @cached_property
    def line(self) -> bool:
        """Whether it is one straight stroke, or one that goes straight there and back."""
        ink = self.ink
        if len(ink.strokes) > 1 or ink.straight:
            return ink.straight
        offsets = ink.positions - ink.positions[0]
        offsets /= offsets[np.abs(offsets).argmax()]
        return bool(np.abs(offsets.imag).max() < THIN and abs(offsets[-1]) < 0.5 and np.abs(np.diff(offsets)).sum() < 3)


class CueVectors(NamedTuple):
    """One cue, in each of a symbol's examples."""

    vectors: Floats
    agreement: float | None
    """Their mean cosine with each other. None for a single example."""

    @classmethod
    def of(cls, vectors: Iterable[Floats]) -> "CueVectors":
        rows = np.array(list(vectors))
        count, total = len(rows), rows.sum(0)
        return cls(rows, (float(total.dot(total)) - count) / (count * (count - 1)) if count > 1 else None)

    def likeness(self, vector: Floats) -> float:
        """To the nearest example."""
        return float(max(self.vectors.dot(vector).tolist()))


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
    form: str | None = None
    """What its pack calls it, whatever it has been renamed to."""

    @cached_property
    def turning(self) -> bool:
        return self.options.rotation == "any"

    @cached_property
    def angles(self) -> int:
        """At how many each example is kept."""
        return self.method.rows_for_turning if self.turning else 1

    @cached_property
    def gathered(self) -> Any:
        return self.method.gather([example.description for example in self.examples.values()], self.pack is not None)

    @cached_property
    def typical(self) -> list[Example]:
        return list(islice(self.examples.values(), TYPICAL_EXAMPLES))

    @cached_property
    def beginnings(self) -> list[Beginning]:
        for _ in self.begin():
            pass
        return [part for example in self._beginners for part in example.beginnings or ()]

    def begin(self) -> Iterator[None]:
        for example in self._beginners:
            yield from example.begin()

    @property
    def _beginners(self) -> list[Example]:
        return self.typical[:1] if self.turning else self.typical  # each angle costs as much

    @cached_property
    def stroke_counts(self) -> Counter[int]:
        return Counter(len(example.ink.strokes) for example in self.examples.values())

    @cached_property
    def log_pauses(self) -> list[float]:
        return [pause for example in self.examples.values() for pause in example.log_pauses]

    @cached_property
    def plain(self) -> bool:
        if self.pack and self.form:
            return is_plain(Ink(as_strokes(self.pack.forms[self.form][0]), SegmentParams()))
        return 2 * sum(is_plain(example.ink) for example in self.typical) >= len(self.typical)

    @cached_property
    def outline_share(self) -> float:
        """How much of its taught examples' ink lies on their outline."""
        return 0 if self.pack else sum(outline_share(each.ink) for each in self.typical) / len(self.typical)

    @cached_property
    def swipe(self) -> bool:
        examples = self.typical[:1] if self.pack else self.examples.values()
        return not self.turning and bool(examples) and all(example.line for example in examples)

    @cached_property
    def heading(self) -> complex:
        """The sum of its examples' unit moves from end to end, if they are straight lines that go one way. Else 0."""
        if not (self.swipe and all(example.ink.straight for example in self.typical)):
            return 0
        moves = [complex(each.ink.positions[-1] - each.ink.positions[0]) for each in self.typical]
        total = sum(move / abs(move) for move in moves)
        return total if abs(total) > SAME_HEADING * len(moves) else 0

    @cached_property
    def flows(self) -> CueVectors:
        return CueVectors.of(example.motion[0] for example in self._newest)

    @cached_property
    def orders(self) -> CueVectors:
        return CueVectors.of(example.motion[1] for example in self._newest)

    @cached_property
    def proportions(self) -> tuple[float, float]:
        """The least and the greatest."""
        each = [proportions(example.ink) for example in self._newest]
        return min(each), max(each)

    @property
    def _newest(self) -> Iterator[Example]:
        return islice(reversed(self.examples.values()), MOTION_EXAMPLES)

    @cached_property
    def harmonics(self) -> Positions:
        """Angles count from the first example."""
        return harmonics(centred(self.typical[0].ink))

    def prepare(self) -> Iterator[None]:
        """Work out what a classifier would ask for."""
        if self.examples and "gathered" not in vars(self):
            for name in (
                "gathered",
                "angles",
                "swipe",
                "stroke_counts",
                "log_pauses",
                "flows",
                "orders",
                "proportions",
            ):
                getattr(self, name)
            yield


@lru_cache(256)
def built_in(
    method: type[Method],
    segmenting: SegmentParams,
    pack: Pack,
    form: str | None,
    label: str | None,
    options: SymbolOptions,
) -> Entry:
    """One of a pack's symbols or, with no label, its near misses. Every recogniser shares these."""
    if form is None:
        drawings = [each for some in pack.near_misses.values() for each in some]
    else:
        drawings = [] if pack.reader or pack.words else list(pack.forms[form])
    examples = (Example(Ink(as_strokes(each), segmenting), method, options.rotation == "any") for each in drawings)
    return Entry(method, label, options, dict(enumerate(examples)), pack, form)
