"""Which symbols there are, and who listens for which: all that follows from the set-up and the taught labels."""

import unicodedata
from collections.abc import Collection, Mapping
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from ink2mqtt.library.catalog import NOTHING, Setup
from ink2mqtt.protocol.limits import MAX_SYMBOLS
from ink2mqtt.protocol.listening import PACK_MEMBERS
from inkmatch import PACKS

# What a tablet in sketch mode listens for, with the taught symbols, unless it has a set.
SKETCH_PACK = "shapes"


class Choice(NamedTuple):
    """Symbols by name, and packs that are listened for whole, whether they are on or not."""

    labels: frozenset[str]
    packs: frozenset[str] = frozenset()


@cache
def packs_by_label() -> Mapping[str, list[str]]:
    packs: dict[str, list[str]] = {}
    for name, pack in PACKS.items():
        for label in pack.labels:
            packs.setdefault(label, []).append(name)
    return packs


class Vocabulary:
    """For one state of the library."""

    def __init__(self, setup: Setup, taught: Collection[str]) -> None:
        self._setup = setup
        self.taught = frozenset(taught) - {NOTHING}
        self.silent = setup.builtin_off | setup.off
        """The labels whose built-in shapes are not used."""
        self.pack_members = {member: pack for member, pack in PACK_MEMBERS.items() if member not in self.taught}
        """How a set names whole packs. A symbol that was stored under such a name keeps it."""

    @cached_property
    def packs(self) -> list[str]:
        """Those that some tablet may listen for. Only their symbols count as built in."""
        setup = self._setup
        named = {pack for members in setup.sets.values() for each, pack in self.pack_members.items() if each in members}
        if any(options.get("mode") == "sketch" for options in setup.tablet_options.values()):
            named.add(SKETCH_PACK)
        return [name for name in PACKS if name in setup.packs_on or name in named]

    @cached_property
    def builtin(self) -> dict[str, list[str]]:
        """Each built-in label's packs."""
        labels = (label for name in self.packs for label in PACKS[name].labels)
        return {label: [name for name in packs_by_label()[label] if name in self.packs] for label in labels}

    @cached_property
    def labels(self) -> list[str]:
        """Every symbol, switched off or not: the built-in ones, then the others by name."""
        return [*self.builtin, *sorted(self.taught - self.builtin.keys())]

    def __contains__(self, label: str) -> bool:
        return label in self.taught or label in self.builtin

    def enabled(self, label: str) -> bool:
        return label not in (self._setup.off if label in self.taught else self.silent)

    def is_character(self, label: str) -> bool:
        return label not in self._setup.builtin_off and any(PACKS[n].characters for n in self.builtin.get(label, ()))

    def choice(self, set_name: str | None, sketching: bool) -> Choice | None:
        """None stands for all that is on."""
        if set_name is not None:
            members = frozenset(self._setup.sets.get(set_name, ()))
            packs = frozenset(pack for member, pack in self.pack_members.items() if member in members)
            return Choice(members.difference(self.pack_members), packs)
        if sketching:
            return Choice(self.taught.difference(self.characters(None)), frozenset([SKETCH_PACK]))
        return None

    def heard(self, choice: Choice | None) -> list[str]:
        """The labels that can be recognised."""
        whole = {label for name in choice.packs for label in PACKS[name].labels} if choice else set()
        wanted = self.labels if choice is None else choice.labels | whole
        heard = {label for label in wanted if label not in self._setup.off and label in self.taught}
        heard.update(self._shapes(choice))
        builtin = [label for label in packs_by_label() if label in heard and (label in self.builtin or label in whole)]
        return [*builtin, *sorted(heard.difference(builtin))]

    def characters(self, choice: Choice | None) -> list[str]:
        """Those of them that make text, and never fire."""
        return [label for label, pack in self._shapes(choice).items() if PACKS[pack].characters]

    def similar(self, label: str) -> list[str]:
        """The other labels that a person would take for this one."""
        folded = _folded(label)
        return [other for other in self.labels if _folded(other) == folded and other != label]

    def _shapes(self, choice: Choice | None) -> dict[str, str]:
        """The labels whose built-in shapes are listened for, each with a pack that has them."""
        return {
            label: name
            for name, pack in PACKS.items()
            for label in pack.labels
            if label not in self.silent
            and (
                (choice is not None and name in choice.packs)
                or (name in self._setup.packs_on and (choice is None or label in choice.labels))
            )
        }


@lru_cache(2 * MAX_SYMBOLS)
def _folded(label: str) -> str:
    """Without letter case, accents, and what stands between words."""
    letters = unicodedata.normalize("NFKD", label.casefold())
    return "".join(char for char in letters if char not in " _-" and not "\u0300" <= char <= "\u036f") or label
