"""Deleting a symbol or some of its examples, and taking that or a merge back."""

import time
from dataclasses import replace

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import NOTHING, Catalog, Change, Deletion, Example, Setup
from ink2mqtt.library.deletions import is_gone, undoable
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.membership import added
from ink2mqtt.protocol import requests, responses


def deletion_of(catalog: Catalog, label: str, examples: list[Example], whole: bool, after: Setup) -> Deletion:
    before = catalog.setup
    return Deletion(
        id=catalog.revision,
        label=label,
        time=round(time.time(), 3),
        whole=whole,
        inks=[(example.id, example.ink) for example in examples],
        options=before.values_of(label),
        had_shapes=label in after.builtin_off - before.builtin_off,
        was_off=label in before.off,
        sets=[name for name, members in before.sets.items() if members != after.sets[name]],
    )


def with_shapes(setup: Setup, shapes: list[str], label: str) -> Setup:
    names = setup.shape_names | dict.fromkeys(shapes, label)
    return replace(setup, shape_names={shape: name for shape, name in names.items() if shape != name})


class Deleting:
    def __init__(self, library: Library) -> None:
        self._library, self._catalog = library, library.catalog

    @operation("delete", requests.Delete, exclusive=True, on_pad=True)
    async def _delete(self, request: requests.Delete) -> responses.Deleted:
        library, catalog, setup = self._library, self._catalog, self._catalog.setup
        if request.ids:
            examples = self._examples(request)
            label = examples[0].label
        else:
            label = library.known(request.label) if request.label else NOTHING
            examples = catalog.examples_of(label)
        after, built_in = setup, label in library.vocabulary.builtin
        if not request.ids or (len(examples) == len(catalog.symbols[label]) and not built_in):
            after = replace(
                setup,
                options={other: each for other, each in setup.options.items() if other != label},
                builtin_off=setup.builtin_off | ({label} if built_in else set()),
                off=setup.off - {label},
                # Or a later symbol of this name would fire on their tablets.
                sets={name: [each for each in members if each != label] for name, members in setup.sets.items()},
            )
        if not examples and after == setup:
            return {"label": label or None, "deleted": 0, "undo": None, "sets": []}
        deletion = deletion_of(catalog, label, examples, not request.ids, after)
        await library.commit(Change(after, [], examples, [*catalog.deletions, deletion]))
        return {"label": label or None, "deleted": len(examples), "undo": deletion.id, "sets": list(deletion.sets)}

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
        catalog = self._catalog
        deletions = undoable(catalog.deletions, time.time())
        deletion = next((each for each in reversed(deletions) if request.id in (None, each.id)), None)
        if deletion is None:
            raise UserError(
                "there is no such deletion to undo" if request.id else "there is no deletion to undo", "not_found"
            )
        remove = [catalog.examples[number] for number in deletion.moved if number in catalog.examples]
        present, in_use = catalog.symbols.get(deletion.label, {}), catalog.examples.keys() - set(deletion.moved)
        # The other symbol of a merge may since have been given this one's name.
        kept = present.keys() - {each.digest for each in remove if each.label == deletion.label}
        add = [each for each in deletion.examples() if each.digest not in kept and each.id not in in_use]
        rest = [each for each in deletions if each is not deletion]
        await self._library.commit(Change(self._restored(deletion, deletions), add, remove, rest), undoing=True)
        return {"label": deletion.label or None, "restored": len(add)}

    def _restored(self, deletion: Deletion, deletions: list[Deletion]) -> Setup:
        library, label = self._library, deletion.label
        setup = with_shapes(self._catalog.setup, list(deletion.shapes), label)
        if deletion.had_shapes:
            setup = replace(setup, builtin_off=setup.builtin_off - {label})
        if label == NOTHING or not is_gone(label, library.vocabulary, deletions):
            return setup
        # It comes back as it last was, whichever of its deletions is undone first.
        own = [each for each in deletions if each.label == label]
        last = next((each for each in reversed(own) if each.whole), own[-1]) if label in library.vocabulary else own[-1]
        vocabulary = library.vocabulary_with(setup, [*library.vocabulary.taught, *[label] * bool(deletion.inks)])
        return replace(
            setup,
            options=setup.options | {label: replace(setup.options_of(label), **last.options)},
            off=setup.off | ({label} if last.was_off else set()),
            sets=setup.sets
            | {name: added(vocabulary, setup.sets[name], [label]) for name in setup.sets.keys() & last.sets},
        )
