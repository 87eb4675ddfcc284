"""Giving a symbol another name, or merging it into one that has that name."""

from dataclasses import replace

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import Change, Example, Setup, digest_of, pack_ink
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.membership import removed
from ink2mqtt.library.operations.deleting import deletion_of, with_shapes
from ink2mqtt.library.operations.warnings import named, said
from ink2mqtt.library.vocabulary import SHAPES
from ink2mqtt.protocol import requests, responses
from inkmatch import PACKS


class Renaming:
    def __init__(self, library: Library) -> None:
        self._library = library

    @operation("rename", requests.Rename, exclusive=True, slow=True, on_pad=True)
    async def _rename(self, request: requests.Rename) -> responses.Renamed:
        library, before = self._library, self._library.vocabulary
        old, new = library.known(request.label), library.usable(request.to)
        move = _Move(library, old, new)
        if old != new:
            move.check(request.merge)
            await library.commit(move.change())
        had, has = before.sets_holding(old), library.vocabulary.sets_holding(new)
        gained = has - had - (before.sets_holding(new) if move.merging else set())
        stale = {name for name in had - has if old in library.fixed.sets.get(name, ())}
        lost = had - has - stale
        similar = library.vocabulary.similar(new)
        warning = said(
            {
                f"symbols.sets in the settings still names {quote(old)}, in {named(stale)}": stale,
                f"the set {named(lost)} had {quote(old)}, and doesn't have {quote(new)}": lost,
                f"it is in the set {named(gained)} now, which has that name": gained,
                f"there is also {named(similar[:1])}, which is another symbol": similar,
            }
        )
        return {**library.entry(new), "similar": similar, "warning": warning}


class _Move:
    """A gesture's drawings become examples, a shape keeps its fitter, and a character stays what it is."""

    def __init__(self, library: Library, old: str, new: str) -> None:
        self._catalog, self._vocabulary, self._old, self._new = library.catalog, library.vocabulary, old, new
        forms = library.vocabulary.forms_in_use(old)
        self._shapes = [form.name for form in forms if form.pack == SHAPES]
        gestures = [PACKS[form.pack].forms[form.name] for form in forms if not PACKS[form.pack].reader]
        self._drawings = [pack_ink(strokes) for drawings in gestures for strokes in drawings]
        self.merging = new in library.vocabulary.taught or bool(library.vocabulary.forms_in_use(new))

    def check(self, merge: bool) -> None:
        old, new, vocabulary = quote(self._old), quote(self._new), self._vocabulary
        if not (self._shapes or self._drawings or self._old in vocabulary.taught):
            why = "is a character" if vocabulary.is_character(self._old) else "is switched off"
            raise UserError(f"{old} {why}, so there is nothing to rename", "conflict")
        if self.merging and not merge:
            raise UserError(f"there is already a symbol {new}; merge joins the two", "exists")
        if self._shapes and self._new in vocabulary.setup.builtin_off and self._new not in self._shapes:
            raise UserError(f"the built-in shape of {new} is switched off, and {old} would be too", "conflict")

    def change(self) -> Change:
        catalog, old, new, setup = self._catalog, self._old, self._new, self._setup()
        copies = [Example(n, new, digest_of(ink), ink) for n, ink in enumerate(self._drawings, catalog.next_id)]
        taught = catalog.examples_of(old)
        moved = {example.digest: example._replace(label=new) for example in copies + taught}
        add = [example for digest, example in moved.items() if digest not in catalog.symbols.get(new, ())]
        if self.merging:
            record = deletion_of(catalog, old, taught, True, setup)
            record = record._replace(merged_into=new, moved=[each.id for each in add], shapes=self._shapes)
            return Change(setup, add, taught, [*catalog.deletions, record])
        # An example that is brought back belongs with the others.
        deletions = [
            each._replace(label=new) if each.label == old and not each.whole else each for each in catalog.deletions
        ]
        return Change(setup, add, taught, deletions)

    def _setup(self) -> Setup:
        """In a merge, the symbol that was there keeps its options, its switch and its sets."""
        old, new, setup = self._old, self._new, with_shapes(self._catalog.setup, self._shapes, self._new)
        options = {label: each for label, each in setup.options.items() if label != old}
        off = setup.off if self._vocabulary.is_character(old) else setup.off - {old}
        if not self.merging:
            options[new], off = setup.options_of(old), off | {new} if old in setup.off else off - {new}
        unused = setup.builtin_off | ({old} if self._drawings else set())
        return replace(
            setup,
            options=options,
            off=off,
            builtin_off=unused - {new} if self._shapes else unused,
            sets={name: self._members(members) for name, members in setup.sets.items()},
        )

    def _members(self, members: list[str]) -> list[str]:
        old, new, held = self._old, self._new, self._vocabulary.held_by(members)
        if old not in held:
            return members
        if self.merging and new not in held:
            return (
                removed(self._vocabulary, members, [old]) if self._shapes else [each for each in members if each != old]
            )
        # A gesture leaves its pack, which may be how the set had it.
        return list(dict.fromkeys([*(new if each == old else each for each in members), *[new] * bool(self._drawings)]))
