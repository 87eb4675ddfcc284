"""The library as plain data: raw examples, and everything that the user has said about the symbols."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, cast

import msgpack
import numpy as np

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.responses import OptionValues, SetupDocument
from inkmatch import InkError, Strokes, SymbolOptions, as_strokes, check_example

DEFAULT_OPTIONS = SymbolOptions()


def pack_ink(strokes: Strokes) -> bytes:
    """Ink as it is stored: a MessagePack list with [columns, little-endian doubles] for each stroke."""
    return _pack(as_strokes(strokes))


def pack_example(strokes: Strokes) -> bytes:
    try:
        check_example(arrays := as_strokes(strokes))
    except InkError as error:
        raise UserError(str(error)) from None
    return _pack(arrays)


def _pack(arrays: list[Any]) -> bytes:
    packed: bytes = msgpack.packb([[stroke.shape[1], stroke.astype("<f8", copy=False).tobytes()] for stroke in arrays])
    return packed


def unpack_ink(ink: bytes) -> list[Any]:
    return [np.frombuffer(numbers, "<f8").reshape(-1, columns) for columns, numbers in msgpack.unpackb(ink)]


def ink_as_lists(ink: bytes) -> list[list[list[float]]]:
    """Whole numbers come back as they were sent, without a decimal point."""
    return [(whole if ((whole := each.astype(int)) == each).all() else each).tolist() for each in unpack_ink(ink)]


def digest_of(ink: bytes) -> str:
    """Names the ink by its content. With 80 bits, no two examples of any library share one by chance."""
    return hashlib.sha256(ink).hexdigest()[:20]


class Example(NamedTuple):
    id: int
    label: str
    digest: str
    ink: bytes


@dataclass(frozen=True)
class Setup:
    """All but the examples. It is replaced whole, never changed."""

    options: dict[str, SymbolOptions] = field(default_factory=dict)
    builtin_off: frozenset[str] = frozenset()
    sets: dict[str, list[str]] = field(default_factory=dict)
    tablets: dict[str, str] = field(default_factory=dict)

    def options_of(self, label: str) -> SymbolOptions:
        return self.options.get(label, DEFAULT_OPTIONS)

    def values_of(self, label: str) -> OptionValues:
        return cast(OptionValues, dict(vars(self.options_of(label))))

    def joined(self, newer: "Setup") -> "Setup":
        return Setup(
            self.options | newer.options,
            self.builtin_off | newer.builtin_off,
            self.sets | newer.sets,
            self.tablets | newer.tablets,
        )

    def as_document(self) -> SetupDocument:
        options = {label: self.values_of(label) for label in self.options}
        return {"options": options, "builtin_off": sorted(self.builtin_off), "sets": self.sets, "tablets": self.tablets}

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> Self:
        options = {label: SymbolOptions(**options) for label, options in document["options"].items()}
        return cls(options, frozenset(document["builtin_off"]), dict(document["sets"]), dict(document["tablets"]))


@dataclass(frozen=True)
class Change:
    """Made whole or not at all. Removals come first, so an example is renamed by being in both lists."""

    setup: Setup
    add: list[Example] = field(default_factory=list)
    remove: list[Example] = field(default_factory=list)


class Catalog:
    def __init__(self) -> None:
        self.setup = Setup()
        self.examples: dict[int, Example] = {}
        self.symbols: dict[str, dict[str, Example]] = {}
        """Label, then digest: a symbol never holds the same ink twice."""
        self.next_id = 1
        self.ink_bytes = 0
        self.revision = 0

    def examples_of(self, label: str) -> list[Example]:
        return list(self.symbols.get(label, {}).values())

    def apply(self, change: Change) -> None:
        for example in change.remove:
            del self.examples[example.id], self.symbols[example.label][example.digest]
            if not self.symbols[example.label]:
                del self.symbols[example.label]
            self.ink_bytes -= len(example.ink)
        for example in change.add:
            self.examples[example.id] = self.symbols.setdefault(example.label, {})[example.digest] = example
            self.next_id = max(self.next_id, example.id + 1)
            self.ink_bytes += len(example.ink)
        self.setup = change.setup
        self.revision += 1
