"""What a pack of built-in symbols is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from inkmatch.ink.drawing import Floats, Ink

Drawing: TypeAlias = list[list[list[float]]]


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    forms: Mapping[str, Sequence[Drawing]]
    """Each label's ideal drawings: its thumbnail first and, unless there is a reader, its examples."""
    characters: bool = False
    """Whether its symbols are written in a row, to make a text."""
    words: bool = False
    """Whether its one symbol stands for all handwriting, which `inkmatch.words` reads."""
    reader: Callable[[Ink], Floats] | None = None
    """Gives the evidence for each of `labels`, as log-odds: above 0 accepts."""
    near_misses: Mapping[str, Sequence[Drawing]] = field(default_factory=dict)
    """Counter-examples, by what they show. Ink that is more like one of them is none of this pack's symbols."""
    before_characters: frozenset[str] = frozenset()
    """Symbols that look just like a character, and win where both are on."""
    gives_way: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For a general label, the more specific ones of other packs that win where both are on."""
    reversible_labels: frozenset[str] = frozenset()
    """Symbols that people turn either way. Where one way is taught as a symbol, the other stays with these."""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.forms)
