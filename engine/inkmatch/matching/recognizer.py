"""The library of examples, and the way in for whole drawings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple, Self

from inkmatch.errors import InkError
from inkmatch.ink.drawing import Ink, Strokes, as_strokes
from inkmatch.ink.segments import SegmentParams
from inkmatch.limits import Size, check_size
from inkmatch.matching.candidates import Judge
from inkmatch.matching.foresight import FORESIGHT
from inkmatch.matching.library import Entry, Example
from inkmatch.matching.methods import METHODS
from inkmatch.matching.methods.base import Method
from inkmatch.matching.options import (
    DEFAULT_STRICTNESS,
    Direction,
    Rotation,
    SymbolOptions,
    check_choice,
    check_strictness,
)
from inkmatch.packs import PACKS
from inkmatch.packs.pack import Pack
from inkmatch.results import Candidate, Result

_DEFAULT_SEGMENTING = SegmentParams()
_DEFAULT_OPTIONS = SymbolOptions()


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
        self._options: dict[str, SymbolOptions] = {}
        self._taught: dict[str, Entry] = {}
        self._counter_examples: dict[int, Entry] = {}
        self._on: dict[Pack, frozenset[str]] = {}
        self._owners: dict[int, str] = {}
        self._handles = count()
        self._judges: dict[_Choice | None, Judge] = {}

    @classmethod
    def starter(
        cls,
        method: str = "auto",
        packs: Iterable[str] = ("gestures",),
        *,
        strictness: float = DEFAULT_STRICTNESS,
        segmenting: SegmentParams = _DEFAULT_SEGMENTING,
    ) -> Self:
        """A recogniser that holds these packs of built-in symbols."""
        recognizer = cls(method, strictness=strictness, segmenting=segmenting)
        for pack in _packs(packs):
            recognizer.use_pack(pack.name)
        return recognizer

    @property
    def labels(self) -> list[str]:
        return list(self._options)

    @property
    def judge(self) -> Judge:
        return self._judge_of(None)

    def only(self, labels: Iterable[str], packs: Iterable[str] = ()) -> SymbolSet:
        """A view of these symbols, and of these whole packs whether they are on or not, that follows later changes.

        A label may name a symbol that isn't taught yet.
        """
        return _View(self, _Choice(frozenset(labels), _packs(packs)))

    def use_pack(self, name: str, labels: Iterable[str] | None = None) -> None:
        """Say which of a pack's symbols are on: all of them by default."""
        (pack,) = _packs([name])
        chosen = frozenset(pack.labels if labels is None else labels)
        if strangers := chosen - set(pack.labels):
            raise InkError(f"the pack {name} has no symbol {min(strangers)!r}")
        if chosen != self._on.get(pack, frozenset()):
            self._on[pack] = chosen
            for label in pack.labels:
                self._changed(label)

    def add(
        self,
        label: str,
        strokes: Strokes,
        *,
        rotation: Rotation | None = None,
        direction: Direction | None = None,
        strictness: float | None = None,
        eager: bool | None = None,
    ) -> int:
        """Teach one example, and return its handle for `remove`. An option given here holds for the whole symbol."""
        _check_label(label)
        ink = _example_ink(strokes, self.segmenting)
        given: dict[str, Any] = {"rotation": rotation, "direction": direction, "strictness": strictness, "eager": eager}
        options = self._options.get(label, _DEFAULT_OPTIONS)
        options = replace(options, **{name: value for name, value in given.items() if value is not None})
        self._options[label] = options
        self._taught.setdefault(label, Entry(self._method, label, options, {}))
        self.configure(label, options)
        handle = next(self._handles)
        self._taught[label].examples[handle] = Example(ink, self._method, options.rotation == "any")
        self._owners[handle] = label
        if len(self._options) <= FORESIGHT.most_symbols:
            self._taught[label].beginnings()  # now, rather than in some tablet's first pen-up
        return handle

    def add_counter_example(self, strokes: Strokes) -> int:
        """Teach that ink like this is nothing, in every set, and return a handle for `remove`."""
        example, handle = Example(_example_ink(strokes, self.segmenting), self._method, False), next(self._handles)
        self._counter_examples[handle] = Entry(self._method, None, _DEFAULT_OPTIONS, {handle: example})
        self._judges.clear()
        return handle

    def remove(self, handle: int) -> None:
        """Forget one example or counter-example, and a taught symbol with its last example."""
        if self._counter_examples.pop(handle, None):
            self._judges.clear()
            return
        if handle not in self._owners:
            raise InkError(f"there is no example {handle!r}")
        label = self._owners.pop(handle)
        entry = self._taught[label] = replace(self._taught[label])
        del entry.examples[handle]
        if not entry.examples:
            del self._taught[label]
        self._changed(label)

    def remove_symbol(self, label: str) -> None:
        self.options(label)
        if entry := self._taught.pop(label, None):
            for handle in entry.examples:
                del self._owners[handle]
        self._on = {pack: labels - {label} for pack, labels in self._on.items()}
        self._changed(label)

    def rename(self, old: str, new: str) -> None:
        """A built-in symbol becomes a taught one, with its ideal drawings as examples."""
        _check_label(new)
        options = self.options(old)
        if new == old:
            return
        if new in self._options:
            raise InkError(f"there is already a symbol {new!r}")
        forms = [form for pack, labels in self._on.items() if old in labels for form in pack.forms[old]]
        entry = self._taught.get(old)
        self.remove_symbol(old)
        self._options[new] = options
        if entry is not None:
            self._taught[new] = replace(entry, label=new)
            self._owners.update(dict.fromkeys(entry.examples, new))
        for form in forms:
            self.add(new, form)

    def options(self, label: str) -> SymbolOptions:
        if label not in self._options:
            raise InkError(f"there is no symbol {label!r}")
        return self._options[label]

    def configure(self, label: str, options: SymbolOptions) -> None:
        self.options(label)
        self._options[label] = options
        if before := self._taught.get(label):
            entry = self._taught[label] = replace(before, options=options)
            if entry.turning != before.turning:
                for handle, example in entry.examples.items():
                    entry.examples[handle] = Example(example.ink, self._method, entry.turning)
        self._judges.clear()

    def confusions(self, label: str, strokes: Strokes, options: SymbolOptions | None = None) -> list[Candidate]:
        """The other symbols that would accept this example of `label`, or whose drawings it would accept, best first.

        The example needn't have been added. `options` are those that the symbol will have, by default its present ones.
        """
        candidates = self.recognize(strokes).candidates
        return [other for other in candidates if other.label != label and other.score >= self._strictness]

    def _changed(self, label: str) -> None:
        """A symbol has its options for as long as it is taught or on."""
        if label in self._taught or any(label in labels for labels in self._on.values()):
            self._options.setdefault(label, _DEFAULT_OPTIONS)
        else:
            self._options.pop(label, None)
        self._judges.clear()

    def _judge_of(self, choice: "_Choice | None") -> Judge:
        if choice not in self._judges:
            library = None if choice is None else self.judge
            self._judges[choice] = Judge(self._method, self._entries(choice), self._strictness, library)
        return self._judges[choice]

    def _entries(self, choice: "_Choice | None") -> Iterator[Entry]:
        whole = choice.packs if choice else ()
        wanted = choice.labels.union(*(pack.labels for pack in whole)) if choice else self._options
        for pack in dict.fromkeys([*self._on, *whole]):
            on = pack.labels if pack in whole else self._on[pack]
            for label in pack.labels:
                if label in on and label in wanted:
                    yield _built_in(self._method, self.segmenting, pack, label, self._options.get(label))
        yield from (entry for label, entry in self._taught.items() if label in wanted)
        yield from self._counter_examples.values()


class _Choice(NamedTuple):
    labels: frozenset[str]
    packs: tuple[Pack, ...]


class _View(SymbolSet):
    def __init__(self, recognizer: Recognizer, choice: _Choice) -> None:
        self.segmenting = recognizer.segmenting
        self._recognizer = recognizer
        self._choice = choice

    @property
    def judge(self) -> Judge:
        return self._recognizer._judge_of(self._choice)


@lru_cache(512)
def _built_in(
    method: type[Method], segmenting: SegmentParams, pack: Pack, label: str, options: SymbolOptions | None
) -> Entry:
    options = options or _DEFAULT_OPTIONS
    inks = () if pack.reader else (_example_ink(form, segmenting) for form in pack.forms[label])
    examples = {place: Example(ink, method, options.rotation == "any") for place, ink in enumerate(inks)}
    return Entry(method, label, options, examples, pack)


def _packs(names: Iterable[str]) -> tuple[Pack, ...]:
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        check_choice("a pack", name, tuple(PACKS))
    return tuple(pack for name, pack in PACKS.items() if name in names)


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
