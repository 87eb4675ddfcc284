"""Adding to a set and taking from it, so that its tablets really gain or lose the symbol."""

from collections.abc import Iterable

from ink2mqtt.library.vocabulary import Vocabulary


def added(vocabulary: Vocabulary, members: list[str], new: Iterable[str]) -> list[str]:
    """A built-in symbol whose pack is off is named with its pack, since its label alone would bring nothing."""
    result = dict.fromkeys(members)
    for member in new:
        forms = vocabulary.builtin.get(member, [])
        # A taught 7 stays a symbol.
        by_label = not forms or any(
            form.pack in vocabulary.setup.packs_on or (form.character and member in vocabulary.taught) for form in forms
        )
        result[member if by_label else forms[0].member] = None
    return list(result)


def removed(vocabulary: Vocabulary, members: list[str], unwanted: Iterable[str]) -> list[str]:
    """A whole pack that loses a symbol is spelt out as its others."""
    unwanted = set(unwanted)
    forms = {form for each in unwanted for form in vocabulary.members.get(each, vocabulary.forms.get(each, []))}
    result = []
    for member in members:
        named = vocabulary.members.get(member, [])
        if not forms.isdisjoint(named):
            result += [form.member for form in named if form not in forms]
        elif member not in unwanted:
            result.append(member)
    return list(dict.fromkeys(result))
