"""What can be undone. A deletion belongs to one symbol, and never to a later one that has taken its name."""

from collections.abc import Container
from itertools import count

from ink2mqtt.library.catalog import Deletion
from ink2mqtt.library.vocabulary import Vocabulary
from ink2mqtt.protocol.topics import MAX_LABEL_LENGTH

# A wrong deletion is noticed within a day, and deleted ink shouldn't linger.
UNDO_S = 24 * 3600
MAX_DELETIONS = 20
MAX_DELETED_BYTES = 16 * 1024 * 1024


def undoable(deletions: list[Deletion], now: float) -> list[Deletion]:
    """Those that are still kept, oldest first. The newest is kept whatever its size."""
    kept = [each for each in deletions[-MAX_DELETIONS:] if each.time > now - UNDO_S]
    while sum(len(ink) for each in kept[:-1] for _, ink in each.inks) > MAX_DELETED_BYTES:
        del kept[0]
    return kept


def is_gone(label: str, vocabulary: Vocabulary, deletions: list[Deletion]) -> bool:
    """Whether nothing is left of the symbol that these deletions were from."""
    if label in vocabulary.taught:
        return False
    return label not in vocabulary or any(each.whole and each.label == label for each in deletions)


def set_aside(old: list[Deletion], new: list[Deletion], before: Vocabulary, after: Vocabulary) -> list[Deletion]:
    """The new deletions. Where a change reuses the name of a symbol that was gone, that symbol gets a spare one."""
    arrived = (after.taught - before.taught).union(after.forms.keys() - before.forms.keys())
    reused = {each.label for each in old if each.label in arrived and is_gone(each.label, before, old)}
    taken = {*after.taught, *after.forms, *(each.label for each in new)} if reused else set()
    names = {}
    for label in reused:
        names[label] = _spare_name(label, taken)
        taken.add(names[label])
    spare = {each.id: names[each.label] for each in old if each.label in reused}
    return [
        each._replace(label=spare[each.id], had_shapes=False) if each.id in spare else each
        for each in new
        if each.id not in spare or each.inks or each.moved or each.shapes
    ]


def _spare_name(label: str, taken: Container[str]) -> str:
    endings = (" (old)" if number == 1 else f" (old {number})" for number in count(1))
    return next(name for end in endings if (name := label[: MAX_LABEL_LENGTH - len(end)] + end) not in taken)
