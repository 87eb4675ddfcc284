"""The library as plain data: raw examples, and everything that the user has said about the symbols."""

import hashlib
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, cast

import msgpack
import numpy as np

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.listening import DEFAULT_PACKS
from ink2mqtt.protocol.responses import OptionValues, SetupDocument, Undoable
from inkmatch import InkError, Strokes, SymbolOptions, as_strokes, check_example

DEFAULT_OPTIONS = SymbolOptions()
# The label of counter-examples. No symbol's can be empty.
NOTHING = ""


def pack_ink(strokes: Strokes) -> bytes:
    """Ink as it is stored: a MessagePack list with [columns, little-endian doubles] for each stroke."""
    return pack_arrays(as_strokes(strokes))


def pack_example(strokes: Strokes) -> bytes:
    try:
        check_example(arrays := as_strokes(strokes))
    except InkError as error:
        raise UserError(str(error)) from None
    return pack_arrays(arrays)


def pack_arrays(arrays: list[Any]) -> bytes:
    """For strokes that the engine has checked."""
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


class Deletion(NamedTuple):
    """All that it takes to bring back a symbol that was deleted or merged, or some of its examples."""

    id: int
    label: str
    time: float
    whole: bool
    inks: list[tuple[int, bytes]]
    options: OptionValues
    had_shapes: bool
    was_off: bool
    sets: Sequence[str] = ()
    """Those that lost it."""
    merged_into: str | None = None
    moved: Sequence[int] = ()
    """The examples that a merge gave to the other symbol."""
    shapes: Sequence[str] = ()
    """And the shapes."""

    def examples(self) -> list[Example]:
        return [Example(number, self.label, digest_of(ink), ink) for number, ink in self.inks]

    def summary(self) -> Undoable:
        label, examples = self.label or None, len(self.inks)
        summary: Undoable = {
            "id": self.id,
            "label": label,
            "examples": examples,
            "whole": self.whole,
            "time": self.time,
        }
        return summary | {"merged_into": self.merged_into} if self.merged_into else summary


@dataclass(frozen=True)
class Setup:
    """All but the examples. It is replaced whole, never changed."""

    options: dict[str, SymbolOptions] = field(default_factory=dict)
    builtin_off: frozenset[str] = frozenset()
    """Labels whose built-in shapes are not used. What is taught under them is."""
    sets: dict[str, list[str]] = field(default_factory=dict)
    tablets: dict[str, str] = field(default_factory=dict)
    off: frozenset[str] = frozenset()
    """Symbols that never fire."""
    packs: frozenset[str] | None = None
    """None until somebody has chosen."""
    tablet_options: dict[str, dict[str, Any]] = field(default_factory=dict)
    shape_names: dict[str, str] = field(default_factory=dict)
    """The label of each of the shapes that was renamed."""
    words: list[str] = field(default_factory=list)
    """Those that the words pack favours."""

    @property
    def packs_on(self) -> frozenset[str]:
        return frozenset(DEFAULT_PACKS) if self.packs is None else self.packs

    def options_of(self, label: str) -> SymbolOptions:
        return self.options.get(label, DEFAULT_OPTIONS)

    def values_of(self, label: str) -> OptionValues:
        return cast(OptionValues, dict(vars(self.options_of(label))))

    def joined(self, newer: "Setup") -> "Setup":
        tablets = {name: self.tablet_options.get(name, {}) | given for name, given in newer.tablet_options.items()}
        return Setup(
            self.options | newer.options,
            self.builtin_off | newer.builtin_off,
            self.sets | newer.sets,
            self.tablets | newer.tablets,
            self.off | newer.off,
            self.packs if newer.packs is None else newer.packs,
            self.tablet_options | tablets,
            self.shape_names | newer.shape_names,
            list({word.casefold(): word for word in (*self.words, *newer.words)}.values()),
        )

    def as_document(self) -> SetupDocument:
        document: SetupDocument = {
            "options": {label: self.values_of(label) for label in self.options},
            "builtin_off": sorted(self.builtin_off),
            "sets": self.sets,
            "tablets": self.tablets,
        }
        if self.off:
            document["off"] = sorted(self.off)
        if self.packs is not None:
            document["packs"] = sorted(self.packs)
        if self.tablet_options:
            document["tablet_options"] = self.tablet_options
        if self.shape_names:
            document["shape_names"] = self.shape_names
        if self.words:
            document["words"] = self.words
        return document

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> Self:
        return cls(
            {label: SymbolOptions(**options) for label, options in document["options"].items()},
            frozenset(document["builtin_off"]),
            dict(document["sets"]),
            dict(document["tablets"]),
            frozenset(document.get("off", ())),
            frozenset(document["packs"]) if "packs" in document else None,
            dict(document.get("tablet_options", {})),
            dict(document.get("shape_names", {})),
            list(document.get("words", ())),
        )


@dataclass(frozen=True)
class Change:
    """Made whole or not at all. Removals come first, so an example is renamed by being in both lists."""

    setup: Setup
    add: list[Example] = field(default_factory=list)
    remove: list[Example] = field(default_factory=list)
    deletions: list[Deletion] | None = None
    """All that can be undone afterwards. None leaves them as they are."""


class Catalog:
    def __init__(self, after_revision: int = 0) -> None:
        self.setup = Setup()
        self.examples: dict[int, Example] = {}
        self.symbols: dict[str, dict[str, Example]] = {}
        """Label, then digest: a symbol never holds the same ink twice."""
        self.deletions: list[Deletion] = []
        self.next_id = 1
        self.ink_bytes = 0
        # From the clock, so that no revision comes again after a restart or a restore.
        self.revision = max(time.time_ns() // 1_000_000, after_revision + 1)
        self._revisions: dict[str, int] = {}
        self._by_digest: dict[str, Example] | None = None

    def examples_of(self, label: str) -> list[Example]:
        return sorted(self.symbols.get(label, {}).values())

    def with_ink(self, ink: bytes) -> Example | None:
        """The newest example that has this ink."""
        if self._by_digest is None:
            self._by_digest = {example.digest: example for example in sorted(self.examples.values())}
        return self._by_digest.get(digest_of(ink))

    def revision_of(self, label: str) -> int:
        """A number that changes when its examples do."""
        if label not in self._revisions:
            examples = "".join(f"{each.id}{each.digest}" for each in self.examples_of(label))
            self._revisions[label] = zlib.crc32(examples.encode())
        return self._revisions[label]

    def apply(self, change: Change) -> None:
        self.revision, self._by_digest = self.revision + 1, None
        for example in change.remove:
            del self.examples[example.id], self.symbols[example.label][example.digest]
            self._revisions.pop(example.label, None)
            if not self.symbols[example.label]:
                del self.symbols[example.label]
            self.ink_bytes -= len(example.ink)
        for example in change.add:
            self.examples[example.id] = self.symbols.setdefault(example.label, {})[example.digest] = example
            self._revisions.pop(example.label, None)
            self.next_id = max(self.next_id, example.id + 1)
            self.ink_bytes += len(example.ink)
        self.setup = change.setup
        if change.deletions is not None:
            self.deletions = change.deletions
