"""Changing symbols: their names and options, switching them off, deleting them, and taking that back."""

import time
from dataclasses import replace

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import NOTHING, Change, Deletion, Example, digest_of, pack_ink, undoable
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.protocol import requests, responses


class Editing:
    def __init__(self, library: Library) -> None:
        self._library, self._catalog = library, library.catalog

    @operation("rename", requests.Rename, exclusive=True, slow=True, on_pad=True)
    async def _rename(self, request: requests.Rename) -> responses.Renamed:
        library, catalog = self._library, self._catalog
        old, new = library.known(request.label), library.usable(request.to)
        if old != new:
            taken = new in catalog.symbols or bool(library.builtin_examples(new))
            if old not in catalog.symbols and not library.builtin_examples(old):
                raise UserError(f"{quote(old)} is switched off, so there is nothing to rename", "conflict")
            if taken and not request.merge:
                raise UserError(f"there is already a symbol {quote(new)}; merge joins the two", "exists")
            await library.commit(self._renaming(old, new, merging=taken))
        stale = ", ".join(quote(name) for name, labels in library.fixed.sets.items() if old in labels and old != new)
        similar = library.vocabulary.similar(new)
        warnings = [f"symbols.sets in the settings still names {quote(old)}, in {stale}"] if stale else []
        warnings += [f"there is also {quote(other)}, which is another symbol" for other in similar[:1]]
        return {**library.entry(new), "similar": similar, "warning": "; ".join(warnings) or None}

    def _renaming(self, old: str, new: str, merging: bool) -> Change:
        """In a merge, the symbol that was there keeps its options and its switch."""
        catalog, setup = self._catalog, self._catalog.setup
        # A built-in symbol's shapes go with it, as examples of the user's own.
        shapes = [pack_ink(strokes) for strokes in self._library.builtin_examples(old)]
        copies = [Example(number, new, digest_of(ink), ink) for number, ink in enumerate(shapes, catalog.next_id)]
        taught = catalog.examples_of(old)
        moved = {example.digest: example._replace(label=new) for example in copies + taught}
        options = {label: each for label, each in setup.options.items() if label != old}
        renamed = replace(
            setup,
            options=options if merging else options | {new: setup.options_of(old)},
            builtin_off=setup.builtin_off | ({old} & self._library.vocabulary.builtin.keys()),
            off=(setup.off - {old}) | ({new} if old in setup.off and not merging else set()),
            sets={
                name: list(dict.fromkeys(new if label == old else label for label in labels))
                for name, labels in setup.sets.items()
            },
        )
        # An example that is brought back belongs with the others.
        deletions = [
            each._replace(label=new) if each.label == old and not each.whole else each for each in catalog.deletions
        ]
        add = [example for digest, example in moved.items() if digest not in catalog.symbols.get(new, ())]
        return Change(renamed, add, taught, deletions)

    @operation("configure", requests.Configure, exclusive=True, slow=True, on_pad=True)
    async def _configure(self, request: requests.Configure) -> responses.Entry:
        label, setup = self._library.known(request.label), self._catalog.setup
        await self._library.change(options=setup.options | {label: replace(setup.options_of(label), **request.given())})
        return self._library.entry(label)

    @operation("enable", requests.Enable, exclusive=True, slow=True, on_pad=True)
    async def _enable(self, request: requests.Enable) -> responses.Switched:
        library, setup = self._library, self._catalog.setup
        labels = set(map(library.known, request.labels))
        # A symbol that is only built in has the one switch. A taught one keeps what was said of its built-in shapes.
        taught = labels & library.vocabulary.taught
        if not request.enabled:
            await library.change(off=setup.off | taught, builtin_off=setup.builtin_off | (labels - taught))
        else:
            self._refuse_fixed(labels - taught)
            await library.change(off=setup.off - labels, builtin_off=setup.builtin_off - (labels - taught))
        entries = [library.entry(label) for label in dict.fromkeys(request.labels)]
        return {"symbols": entries, "builtin_off": library.builtin_off()}

    @operation("builtin", requests.Builtin, exclusive=True, on_pad=True)
    async def _builtin(self, request: requests.Builtin) -> responses.SwitchedOff:
        library, setup = self._library, self._catalog.setup
        labels = set(library.vocabulary.builtin if request.labels is None else request.labels)
        if unknown := labels - library.vocabulary.builtin.keys():
            raise UserError(f"{quote(min(unknown))} is not a built-in symbol of a pack in use", "not_found")
        if not request.enabled:
            await library.change(builtin_off=setup.builtin_off | labels)
        else:
            if request.labels or labels <= library.fixed.builtin_off:
                self._refuse_fixed(labels)
            await library.change(builtin_off=setup.builtin_off - labels, off=setup.off - labels)
        return {"builtin_off": library.builtin_off()}

    def _refuse_fixed(self, labels: set[str]) -> None:
        if fixed := labels & self._library.fixed.builtin_off:
            raise UserError(f"{quote(min(fixed))} is switched off under [symbols] in the settings", "conflict")

    @operation("delete", requests.Delete, exclusive=True, on_pad=True)
    async def _delete(self, request: requests.Delete) -> responses.Deleted:
        library, catalog, setup = self._library, self._catalog, self._catalog.setup
        if request.ids:
            examples = self._examples(request)
            label, after = examples[0].label, setup
        else:
            label = library.known(request.label) if request.label else NOTHING
            examples = catalog.examples_of(label)
            after = replace(
                setup,
                options={other: each for other, each in setup.options.items() if other != label},
                builtin_off=setup.builtin_off | ({label} & library.vocabulary.builtin.keys()),
                off=setup.off - {label},
            )
        if not examples and after == setup:
            return {"label": label or None, "deleted": 0, "undo": None}
        deletion = Deletion(
            id=catalog.revision,
            label=label,
            time=round(time.time(), 3),
            whole=not request.ids,
            inks=[(example.id, example.ink) for example in examples],
            options=setup.values_of(label),
            had_shapes=after.builtin_off != setup.builtin_off,
            was_off=label in setup.off,
        )
        await library.commit(Change(after, [], examples, [*catalog.deletions, deletion]))
        return {"label": label or None, "deleted": len(examples), "undo": deletion.id}

    def _examples(self, request: requests.Delete) -> list[Example]:
        """They must all be of one symbol."""
        examples: list[Example] = []
        label = NOTHING if request.nothing else request.label
        for number in dict.fromkeys(request.ids):
            example = self._catalog.examples.get(number)
            if example is None or label not in (None, example.label):
                raise UserError(f"there is no example {number}" + (f" of {quote(label)}" if label else ""), "not_found")
            examples.append(example)
            label = example.label
        return examples

    @operation("undo", requests.Undo, exclusive=True, slow=True, on_pad=True)
    async def _undo(self, request: requests.Undo) -> responses.Restored:
        catalog, setup = self._catalog, self._catalog.setup
        deletions = undoable(catalog.deletions, time.time())
        deletion = next((each for each in reversed(deletions) if request.id in (None, each.id)), None)
        if deletion is None:
            raise UserError(
                "there is no such deletion to undo" if request.id else "there is no deletion to undo", "not_found"
            )
        label = deletion.label
        present = catalog.symbols.get(label, {})
        add = [example for example in deletion.examples() if example.digest not in present]
        # Unless it has been taught anew, the symbol comes back as it was.
        if not present and (deletion.whole or label not in self._library.vocabulary):
            options = replace(setup.options_of(label), **deletion.options)
            off = setup.off | {label} if deletion.was_off else setup.off
            setup = replace(setup, options=setup.options | {label: options}, off=off)
        if deletion.had_shapes:
            setup = replace(setup, builtin_off=setup.builtin_off - {label})
        await self._library.commit(Change(setup, add, [], [each for each in deletions if each is not deletion]))
        return {"label": label or None, "restored": len(add)}
