"""The library of examples, and the way in for whole drawings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import Any, Self

from inkmatch.errors import InkError
from inkmatch.ink.drawing import Ink, Strokes, as_strokes
from inkmatch.ink.segments import SegmentParams
from inkmatch.limits import Size, check_size
from inkmatch.matching.candidates import Judge
from inkmatch.matching.foresight import FORESIGHT
from inkmatch.matching.library import Entry, Example
from inkmatch.matching.methods import METHODS
from inkmatch.matching.options import (
    DEFAULT_STRICTNESS,
    Direction,
    Rotation,
    SymbolOptions,
    check_choice,
    check_strictness,
)
from inkmatch.packs.gestures import BUILTIN
from inkmatch.results import Candidate, Result

_DEFAULT_SEGMENTING = SegmentParams()


class SymbolSet(ABC):
    """Symbols to recognise: all of a recogniser's, or some of them."""

    segmenting: SegmentParams

    @property
    @abstractmethod
    def judge(self) -> Judge:
        """For the symbols as they are now."""

    def recognize(self, strokes: Strokes, *, size: Size | None = None) -> Result:
        """Recognise one whole drawing. `size` is the surface's [width, height], which tells a tap from a swipe."""
        check_size(size)
        return self.judge.judge(Ink(as_strokes(strokes), self.segmenting), size).result


class Recognizer(SymbolSet):
    """Every change takes effect at once. Use it from one thread at a time."""

    def __init__(
        self,
        method: str = "auto",
        *,
        strictness: float = DEFAULT_STRICTNESS,
        segmenting: SegmentParams = _DEFAULT_SEGMENTING,
    ) -> None:
        check_choice("method", method, tuple(METHODS))
        check_strictness(strictness)
        self.segmenting = segmenting
        self._method = METHODS[method]
        self._strictness = strictness
        self._entries: dict[str, Entry] = {}
        self._owners: dict[int, str] = {}
        self._handles = count()
        self._judges: dict[frozenset[str] | None, Judge] = {}

    @classmethod
    def starter(
        cls,
        method: str = "auto",
        *,
        strictness: float = DEFAULT_STRICTNESS,
        segmenting: SegmentParams = _DEFAULT_SEGMENTING,
    ) -> Self:
        """A recogniser that holds the built-in symbols."""
        recognizer = cls(method, strictness=strictness, segmenting=segmenting)
        for label, examples in BUILTIN.items():
            for strokes in examples:
                recognizer.add(label, strokes)
        return recognizer

    @property
    def labels(self) -> list[str]:
        return list(self._entries)

    @property
    def judge(self) -> Judge:
        return self._judge_of(None)

    def only(self, labels: Iterable[str]) -> SymbolSet:
        """A view of these symbols that follows later changes. A label may name a symbol that isn't taught yet."""
        return _View(self, frozenset(labels))

    def add(
        self,
        label: str,
        strokes: Strokes,
        *,
        rotation: Rotation | None = None,
        direction: Direction | None = None,
        strictness: float | None = None,
    ) -> int:
        """Teach one example, and return its handle for `remove`. An option given here holds for the whole symbol."""
        _check_label(label)
        ink = _example_ink(strokes, self.segmenting)
        entry = self._entries.get(label) or Entry(self._method, SymbolOptions(), {})
        given: dict[str, Any] = {"rotation": rotation, "direction": direction, "strictness": strictness}
        options = replace(entry.options, **{name: value for name, value in given.items() if value is not None})
        self._entries[label] = entry
        self.configure(label, options)
        handle = next(self._handles)
        entry.examples[handle] = Example(ink, self._method, options.rotation == "any")
        self._owners[handle] = label
        if len(self._entries) <= FORESIGHT.most_symbols:
            self._entries[label].beginnings()  # now, rather than in some tablet's first pen-up
        return handle

    def remove(self, handle: int) -> None:
        """Forget one example, and its symbol if it was the last."""
        if handle not in self._owners:
            raise InkError(f"there is no example {handle!r}")
        label = self._owners.pop(handle)
        entry = self._entries[label]
        del entry.examples[handle]
        self.configure(label, entry.options)
        if not entry.examples:
            del self._entries[label]

    def remove_symbol(self, label: str) -> None:
        for handle in list(self._entry(label).examples):
            self.remove(handle)

    def rename(self, old: str, new: str) -> None:
        _check_label(new)
        entry = self._entry(old)
        if new != old and new in self._entries:
            raise InkError(f"there is already a symbol {new!r}")
        self._entries[new] = self._entries.pop(old)
        self._owners.update(dict.fromkeys(entry.examples, new))
        self._judges.clear()

    def options(self, label: str) -> SymbolOptions:
        return self._entry(label).options

    def configure(self, label: str, options: SymbolOptions) -> None:
        before = self._entry(label)
        entry = self._entries[label] = replace(before, options=options)
        if entry.turning != before.turning:
            for handle, example in entry.examples.items():
                entry.examples[handle] = Example(example.ink, self._method, entry.turning)
        self._judges.clear()

    def confusions(self, label: str, strokes: Strokes) -> list[Candidate]:
        """The other symbols that would accept this example of `label`, best first."""
        candidates = self.recognize(strokes).candidates
        return [other for other in candidates if other.label != label and other.score >= self._strictness]

    def _entry(self, label: str) -> Entry:
        if label not in self._entries:
            raise InkError(f"there is no symbol {label!r}")
        return self._entries[label]

    def _judge_of(self, labels: frozenset[str] | None) -> Judge:
        if labels not in self._judges:
            entries = {label: entry for label, entry in self._entries.items() if labels is None or label in labels}
            self._judges[labels] = Judge(
                self._method, entries, self._strictness, None if labels is None else self.judge
            )
        return self._judges[labels]


class _View(SymbolSet):
    def __init__(self, recognizer: Recognizer, labels: frozenset[str]) -> None:
        self.segmenting = recognizer.segmenting
        self._recognizer = recognizer
        self._labels = labels

    @property
    def judge(self) -> Judge:
        return self._recognizer._judge_of(self._labels)


def check_example(strokes: Strokes) -> None:
    """Raise InkError if `Recognizer.add` would refuse this ink."""
    _example_ink(strokes, _DEFAULT_SEGMENTING)


def _example_ink(strokes: Strokes, segmenting: SegmentParams) -> Ink:
    ink = Ink([stroke.copy() for stroke in as_strokes(strokes)], segmenting)
    if not ink.extent:
        raise InkError("a single dot can't be an example: it is too little ink")
    return ink


def _check_label(label: str) -> None:
    if not isinstance(label, str) or not label:
        raise InkError(f"a label is text of at least one character, not {label!r}")
