"""Which symbols there are, and who listens for which: all that follows from the set-up and the taught labels."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from ink2mqtt.library.catalog import NOTHING, Setup
from ink2mqtt.protocol.limits import MAX_SYMBOLS
from inkmatch import PACKS

# What a tablet in sketch mode listens for, with the taught symbols, unless it has a set.
SHAPES = "shapes"


class Form(NamedTuple):
    """One symbol of one pack, by the pack's own name for it."""

    pack: str
    name: str

    @property
    def member(self) -> str:
        return f"pack:{self.pack}/{self.name}"

    @property
    def character(self) -> bool:
        return PACKS[self.pack].characters


FORMS = {pack: [Form(pack, name) for name in each.labels] for pack, each in PACKS.items()}
# How a set names a whole pack, or one symbol of it, whether the pack is on or not.
MEMBERS = {f"pack:{pack}": forms for pack, forms in FORMS.items()} | {
    form.member: [form] for forms in FORMS.values() for form in forms
}


class Heard(NamedTuple):
    """What a tablet listens for."""

    labels: list[str]
    """The built-in ones, then the others by name."""
    characters: list[str]
    """Those of them that make text, and never fire."""
    taught: frozenset[str]
    forms: dict[str, list[str]]
    """By pack."""


class Vocabulary:
    """For one state of the library."""

    def __init__(self, setup: Setup, taught: Collection[str], unavailable: Collection[str] = ()) -> None:
        """Nobody listens for the `unavailable` packs."""
        self.setup, self._unavailable = setup, unavailable
        self.taught = frozenset(taught) - {NOTHING}
        self.members = {member: forms for member, forms in MEMBERS.items() if member not in self.taught}
        """A symbol that was stored under the name of one keeps it."""
        self.forms: dict[str, list[Form]] = {}
        """Of each label that some pack has, in use or not."""
        for form in (form for forms in FORMS.values() for form in forms):
            self.forms.setdefault(self.label_of(form), []).append(form)
        self._heard: dict[tuple[str | None, bool], Heard] = {}

    def label_of(self, form: Form) -> str:
        return self.setup.shape_names.get(form.name, form.name) if form.pack == SHAPES else form.name

    @cached_property
    def packs(self) -> list[str]:
        """Those that some tablet may listen for. Only their symbols count as built in."""
        setup = self.setup
        members = self.members.keys() & {member for members in setup.sets.values() for member in members}
        named = {self.members[member][0].pack for member in members}
        if any(options.get("mode") == "sketch" for options in setup.tablet_options.values()):
            named.add(SHAPES)
        return [name for name in PACKS if name in setup.packs_on or name in named]

    @cached_property
    def builtin(self) -> dict[str, list[Form]]:
        labels = (self.label_of(form) for pack in self.packs for form in FORMS[pack])
        return {label: [form for form in self.forms[label] if form.pack in self.packs] for label in labels}

    @cached_property
    def labels(self) -> list[str]:
        """Every symbol, switched off or not: the built-in ones, then the others by name."""
        return [*self.builtin, *sorted(self.taught - self.builtin.keys())]

    def __contains__(self, label: str) -> bool:
        return label in self.taught or label in self.builtin

    def forms_in_use(self, label: str) -> list[Form]:
        """Those that count beside its examples."""
        return [] if label in self.setup.builtin_off else self.builtin.get(label, [])

    def enabled(self, label: str) -> bool:
        return label not in self.setup.off and (label in self.taught or label not in self.setup.builtin_off)

    def is_character(self, label: str) -> bool:
        return any(form.character for form in self.forms_in_use(label))

    def heard(self, set_name: str | None = None, sketching: bool = False) -> Heard:
        """The one answer to what a tablet listens for. The engine, the pad and Home Assistant all go by it."""
        key = set_name, sketching and set_name is None
        if key not in self._heard:
            if set_name is not None:
                self._heard[key] = self._resolved(*self._split(self.setup.sets.get(set_name, ())))
            elif sketching:
                self._heard[key] = self._resolved(self.taught.difference(self.heard().characters), set(FORMS[SHAPES]))
            else:
                self._heard[key] = self._resolved(self.taught, {f for pack in self.setup.packs_on for f in FORMS[pack]})
        return self._heard[key]

    def held_by(self, members: Iterable[str]) -> frozenset[str]:
        """The labels that these members of a set stand for, switched on or not."""
        labels, forms = self._split(members)
        return labels.union(map(self.label_of, forms))

    def sets_holding(self, label: str) -> set[str]:
        forms = set(self.forms.get(label, ()))
        names = {label, *(member for member, named in self.members.items() if forms.intersection(named))}
        return {name for name, members in self.setup.sets.items() if not names.isdisjoint(members)}

    def similar(self, label: str) -> list[str]:
        """The other labels that a person would take for this one."""
        folded = _folded(label)
        return [other for other in self.labels if _folded(other) == folded and other != label]

    def _split(self, members: Iterable[str]) -> tuple[frozenset[str], set[Form]]:
        given = frozenset(members)
        return given.difference(self.members), {
            form for each in self.members.keys() & given for form in self.members[each]
        }

    def _resolved(self, labels: frozenset[str], named: set[Form]) -> Heard:
        """A label brings its examples, and its built-in forms from the packs that are on."""
        setup, forms, built_in, characters = self.setup, dict[str, list[str]](), set[str](), list[str]()
        taught = labels.union(map(self.label_of, named)).intersection(self.taught) - setup.off
        for label, own in self.forms.items():
            for form in () if label in setup.off or label in setup.builtin_off else own:
                wanted = form in named or (label in labels and form.pack in setup.packs_on)
                if wanted and form.pack not in self._unavailable:
                    forms.setdefault(form.pack, []).append(form.name)
                    built_in.add(label)
                    characters += [label] * form.character
        first = [label for label in self.forms if label in built_in or (label in taught and label in self.builtin)]
        return Heard([*first, *sorted(taught.difference(first))], characters, taught, forms)


@lru_cache(2 * MAX_SYMBOLS)
def _folded(label: str) -> str:
    """Without letter case, accents, and what stands between words."""
    letters = unicodedata.normalize("NFKD", label.casefold())
    return "".join(char for char in letters if char not in " _-" and not "\u0300" <= char <= "\u036f") or label
