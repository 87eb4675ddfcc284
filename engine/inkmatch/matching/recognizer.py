"""The library of examples, and the way in for whole drawings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple, Self

from inkmatch.errors import InkError
from inkmatch.ink.cleaning import cleaned
from inkmatch.ink.drawing import Ink, Strokes, as_strokes
from inkmatch.ink.segments import SegmentParams
from inkmatch.limits import Size, check_size
from inkmatch.matching.classifier import Classifier
from inkmatch.matching.confusions import confusions
from inkmatch.matching.library import Entry, Example, built_in
from inkmatch.matching.methods import METHODS
from inkmatch.matching.options import (
    DEFAULT_OPTIONS,
    DEFAULT_STRICTNESS,
    Direction,
    Rotation,
    SymbolOptions,
    check_choice,
    check_strictness,
)
from inkmatch.matching.prefixes import with_prefixes
from inkmatch.packs import PACKS
from inkmatch.packs.pack import Pack
from inkmatch.packs.shapes import SHAPES
from inkmatch.packs.words import WORDS
from inkmatch.results import Candidate, Result
from inkmatch.words.reader import WordParams, word_reader

_DEFAULT_SEGMENTING, _DEFAULT_WORDS = SegmentParams(), WordParams()


class SymbolSet(ABC):
    """Symbols to recognise: all of a recogniser's, or some of them."""

    segmenting: SegmentParams

    @property
    @abstractmethod
    def classifier(self) -> Classifier:
        """For the symbols as they are now."""

    @abstractmethod
    def entries(self) -> Iterator[Entry]:
        """The symbols as they are now, and the counter-examples."""

    def prepare(self) -> Iterator[None]:
        """Do now, a symbol at each step, the work that a stream's first pen-up would do all at once."""
        entries = []
        for entry in self.entries():
            entries.append(entry)
            yield from entry.prepare()
        for entry in with_prefixes(entries):
            yield from entry.begin()

    def recognize(self, strokes: Strokes, *, size: Size | None = None) -> Result:
        """Recognise one whole drawing. `size` is the surface's [width, height], which tells a tap from a swipe."""
        check_size(size)
        return self.classifier.classify(cleaned(Ink(as_strokes(strokes), self.segmenting)), size).result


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
        self._shape_names: dict[str, str] = {}
        self._word_params = _DEFAULT_WORDS
        self._owners: dict[int, str] = {}
        self._handles = count()
        self._classifiers: dict[_Choice | None, Classifier] = {}

    @classmethod
    def starter(
        cls,
        method: str = "auto",
        packs: Iterable[str] = ("gestures",),
        *,
        strictness: float = DEFAULT_STRICTNESS,
        segmenting: SegmentParams = _DEFAULT_SEGMENTING,
        words: WordParams = _DEFAULT_WORDS,
    ) -> Self:
        """A recogniser that holds these packs of built-in symbols."""
        recognizer = cls(method, strictness=strictness, segmenting=segmenting)
        recognizer.word_params = words
        for pack in _packs(packs):
            recognizer.use_pack(pack.name)
        return recognizer

    @property
    def labels(self) -> list[str]:
        built_in = (self._name(pack, form) for pack, on in self._on.items() for form in pack.labels if form in on)
        return list(dict.fromkeys([*built_in, *self._taught]))

    @property
    def word_params(self) -> WordParams:
        """How the `words` pack reads."""
        return self._word_params

    @word_params.setter
    def word_params(self, params: WordParams) -> None:
        if params != self._word_params:
            if self._on.get(WORDS):
                word_reader(params)
            self._word_params = params
            self._classifiers.clear()

    @property
    def classifier(self) -> Classifier:
        return self._classifiers.get(None) or self._new_classifier(None)

    def entries(self) -> Iterator[Entry]:
        return self._entries(None)

    def only(self, labels: Iterable[str], packs: Iterable[str] = (), without: Iterable[str] = ()) -> SymbolSet:
        """A view of these symbols that follows later changes. A label may name a symbol that isn't taught yet.

        It also has these packs, whether they are on or not, but for the labels in `without`.
        """
        labels, without = _labels(labels), _labels(without)
        whole = {pack: frozenset(pack.labels) - without for pack in _packs(packs)}
        return _View(self, _Choice(labels, labels, frozenset(whole.items())))

    def exactly(self, taught: Iterable[str], built_in: Mapping[str, Iterable[str]]) -> SymbolSet:
        """A view of these taught symbols, and of these of each pack's, whatever packs are on."""
        forms = frozenset(_forms(name, labels) for name, labels in built_in.items())
        return _View(self, _Choice(_labels(taught), frozenset(), forms))

    def use_pack(self, name: str, labels: Iterable[str] | None = None) -> None:
        """Say which of a pack's symbols are on: all of them by default."""
        pack, chosen = _forms(name, labels)
        if chosen != self._on.get(pack, frozenset()):
            if pack is WORDS and chosen:
                word_reader(self._word_params)  # if words can't be read, the pack stays off
            self._on[pack] = chosen
            self._classifiers.clear()

    def name_shapes(self, names: Mapping[str, str]) -> None:
        """Give these of the shapes other labels, and the rest their own."""
        _forms(SHAPES.name, names)
        _labels(names.values())
        if names != self._shape_names:
            self._shape_names = dict(names)
            self._classifiers.clear()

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
        options = self._options.get(label, DEFAULT_OPTIONS)
        options = replace(options, **{name: value for name, value in given.items() if value is not None})
        self._taught.setdefault(label, Entry(self._method, label, options, {}))
        self.configure(label, options)
        handle = next(self._handles)
        self._taught[label].examples[handle] = Example(ink, self._method, options.rotation == "any")
        self._owners[handle] = label
        return handle

    def add_counter_example(self, strokes: Strokes) -> int:
        """Teach that ink like this is nothing, in every set, and return a handle for `remove`."""
        example, handle = Example(_example_ink(strokes, self.segmenting), self._method, False), next(self._handles)
        self._counter_examples[handle] = Entry(self._method, None, DEFAULT_OPTIONS, {handle: example})
        self._classifiers.clear()
        return handle

    def remove(self, handle: int) -> None:
        """Forget one example or counter-example, and a taught symbol with its last example."""
        if handle not in self._owners and handle not in self._counter_examples:
            raise InkError(f"there is no example {handle!r}")
        self._classifiers.clear()
        if self._counter_examples.pop(handle, None):
            return
        label = self._owners.pop(handle)
        entry = self._taught[label] = replace(self._taught[label])
        del entry.examples[handle]
        if not entry.examples:
            del self._taught[label]
            if not self._holds(label):
                del self._options[label]

    def remove_symbol(self, label: str) -> None:
        if not self._holds(label):
            raise InkError(f"there is no symbol {label!r}")
        if entry := self._taught.pop(label, None):
            for handle in entry.examples:
                del self._owners[handle]
        for pack, form in self._forms_on(label):
            self._on[pack] -= {form}
        self._options.pop(label, None)
        self._classifiers.clear()

    def rename(self, old: str, new: str) -> None:
        """A shape keeps its fitter. Any other built-in symbol becomes a taught one, with its ideal drawings."""
        _check_label(new)
        options = self.options(old)
        if new == old:
            return
        if self._holds(new):
            raise InkError(f"there is already a symbol {new!r}")
        forms, entry = self._forms_on(old), self._taught.get(old)
        self.remove_symbol(old)
        self._options[new] = options
        if entry is not None:
            self._taught[new] = replace(entry, label=new)
            self._owners.update(dict.fromkeys(entry.examples, new))
        for pack, form in forms:
            if pack is SHAPES:
                self._shape_names[form] = new
                self._on[pack] |= {form}
            for drawing in () if pack is SHAPES else pack.forms[form]:
                self.add(new, drawing)

    def options(self, label: str) -> SymbolOptions:
        """Of a symbol that is taught or built in, since a view may have a pack that isn't on."""
        built_in = label in self._shape_names.values() or any(label in pack.forms for pack in PACKS.values())
        if label not in self._taught and not built_in:
            raise InkError(f"there is no symbol {label!r}")
        return self._options.get(label, DEFAULT_OPTIONS)

    def configure(self, label: str, options: SymbolOptions) -> None:
        self.options(label)
        self._options[label] = options
        if before := self._taught.get(label):
            entry = self._taught[label] = replace(before, options=options)
            if entry.turning != before.turning:
                for handle, example in entry.examples.items():
                    entry.examples[handle] = Example(example.ink, self._method, entry.turning)
        self._classifiers.clear()

    def confusions(self, label: str, strokes: Strokes, options: SymbolOptions | None = None) -> list[Candidate]:
        """The other symbols that would accept this example of `label`, or whose examples it would accept, best first.

        The example needn't have been added. `options` are those that the symbol will have, by default its present ones.
        """
        ink = cleaned(Ink(as_strokes(strokes), self.segmenting))
        if not ink.extent:
            return []
        options = options or self._options.get(label, DEFAULT_OPTIONS)
        example = Example(ink, self._method, options.rotation == "any")
        return confusions(self.classifier, Entry(self._method, label, options, {0: example}))

    def _holds(self, label: str) -> bool:
        return label in self._taught or bool(self._forms_on(label))

    def _name(self, pack: Pack, form: str) -> str:
        return self._shape_names.get(form, form) if pack is SHAPES else form

    def _forms_on(self, label: str) -> list[tuple[Pack, str]]:
        return [(pack, form) for pack, on in self._on.items() for form in on if self._name(pack, form) == label]

    def _new_classifier(self, choice: "_Choice | None") -> Classifier:
        library = None if choice is None else self.classifier
        entries = list(self._entries(choice))
        classifier = Classifier(
            self._method, (each for each in entries if each.pack is not WORDS), self._strictness, library
        )
        if any(each.pack is WORDS for each in entries):
            classifier.words = word_reader(self._word_params)
        self._classifiers[choice] = classifier
        return classifier

    def _entries(self, choice: "_Choice | None") -> Iterator[Entry]:
        named, given = set(choice.taught if choice else ()), dict(choice.forms if choice else ())
        for pack in dict.fromkeys([*self._on, *(pack for pack in PACKS.values() if pack in given)]):
            forms = self._on.get(pack, frozenset())
            if choice:
                wanted = given.get(pack, frozenset())
                forms = wanted.union(form for form in forms if self._name(pack, form) in choice.if_on)
                named.update(self._name(pack, form) for form in wanted)
            for form in filter(forms.__contains__, pack.labels):
                label = self._name(pack, form)
                options = self._options.get(label, DEFAULT_OPTIONS)
                yield built_in(self._method, self.segmenting, pack, form, label, options)
            if forms and pack.near_misses and not self._method.published:
                yield built_in(self._method, self.segmenting, pack, None, None, DEFAULT_OPTIONS)
        if choice is None:
            yield from self._taught.values()
        else:
            yield from (self._taught[label] for label in sorted(named) if label in self._taught)
        yield from self._counter_examples.values()


class _Choice(NamedTuple):
    taught: frozenset[str]
    if_on: frozenset[str]
    """Built-in symbols that count while their pack is on."""
    forms: frozenset[tuple[Pack, frozenset[str]]]
    """And those that always do, with what is taught under their labels."""


class _View(SymbolSet):
    def __init__(self, recognizer: Recognizer, choice: _Choice) -> None:
        self.segmenting = recognizer.segmenting
        self._recognizer = recognizer
        self._choice = choice
        if dict(choice.forms).get(WORDS):
            word_reader(recognizer.word_params)  # any fault is told now, and not at a pen-up

    @property
    def classifier(self) -> Classifier:
        return self._recognizer._classifiers.get(self._choice) or self._recognizer._new_classifier(self._choice)

    def entries(self) -> Iterator[Entry]:
        return self._recognizer._entries(self._choice)


def _labels(labels: Iterable[str]) -> frozenset[str]:
    """A string would be taken letter by letter."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InkError(f"labels must be a list of names, not {labels!r}")
    chosen = list(labels)
    for label in chosen:
        _check_label(label)
    return frozenset(chosen)


def _forms(name: str, labels: Iterable[str] | None) -> tuple[Pack, frozenset[str]]:
    (pack,) = _packs([name])
    chosen = frozenset(pack.labels if labels is None else labels)
    if strangers := chosen - set(pack.labels):
        raise InkError(f"the pack {name} has no symbol {min(strangers)!r}")
    return pack, chosen


def _packs(names: Iterable[str]) -> tuple[Pack, ...]:
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        check_choice("a pack", name, tuple(PACKS))
    return tuple(pack for name, pack in PACKS.items() if name in names)


def check_example(strokes: Strokes) -> None:
    """Raise InkError if `Recognizer.add` would refuse this ink."""
    _example_ink(strokes, _DEFAULT_SEGMENTING)


def _example_ink(strokes: Strokes, segmenting: SegmentParams) -> Ink:
    ink = cleaned(Ink([stroke.copy() for stroke in as_strokes(strokes)], segmenting))
    if not ink.extent:
        raise InkError("a single dot can't be an example: it is too little ink")
    return ink


def _check_label(label: str) -> None:
    if not isinstance(label, str) or not label:
        raise InkError(f"a label is text of at least one character, not {label!r}")
