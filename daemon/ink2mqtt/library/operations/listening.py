"""Who listens for what: packs, sets, and each tablet's own choices."""

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import Setup
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.membership import added, removed
from ink2mqtt.library.operations.warnings import named, said
from ink2mqtt.library.words import WORDS
from ink2mqtt.protocol import requests, responses
from ink2mqtt.protocol.listening import NO_SYMBOLS


def members_of(library: Library, name: str) -> list[str]:
    """Of a set that requests may change."""
    sets = _editable_sets(library, name)
    if name not in sets:
        raise UserError(f"there is no set {quote(name)}", "not_found")
    return sets[name]


def _editable_sets(library: Library, name: str) -> dict[str, list[str]]:
    if name in library.fixed.sets:
        raise UserError(f"the set {quote(name)} is defined under [symbols.sets] in the settings", "conflict")
    if name == NO_SYMBOLS and name not in library.catalog.setup.sets:
        raise UserError(f"the set {quote(name)} is always there, and always empty", "conflict")
    return dict(library.catalog.setup.sets)


class Listening:
    def __init__(self, library: Library) -> None:
        self._library, self._catalog = library, library.catalog

    @operation("pack", requests.Pack, exclusive=True, slow=True, on_pad=True)
    async def _pack(self, request: requests.Pack) -> responses.Packs:
        library, on = self._library, self._library.setup.packs_on
        if request.enabled and not library.settings.symbols.builtin:
            raise UserError("builtin is false under [symbols] in the settings", "conflict")
        if request.enabled and request.name == WORDS and WORDS in library.vocabulary.packs:
            await library.retry_words()
        if request.enabled != (request.name in on):
            if library.fixed.packs is not None:
                raise UserError("the packs are given under [symbols] in the settings", "conflict")
            await library.change(packs=on ^ {request.name})
        # These stop firing, which their automations will miss.
        caught = [label for label in library.heard_by(None).characters if label in library.vocabulary.taught]
        warning = f"taught symbols that are characters now, and give text: {', '.join(map(quote, caught))}"
        return {"packs": library.listing()["packs"], "warning": warning if caught and request.enabled else None}

    @operation("set", requests.DefineSet, exclusive=True, slow=True, on_pad=True)
    async def _define_set(self, request: requests.DefineSet) -> responses.DefinedSet:
        library, name = self._library, request.name
        sets = _editable_sets(library, name)
        if "labels" not in request.model_fields_set:
            members = added(library.vocabulary, members_of(library, name), request.add)
            sets[name] = removed(library.vocabulary, members, request.remove)
        elif request.labels is not None:
            sets[name] = list(dict.fromkeys(request.labels))
        elif users := [tablet for tablet, used in library.setup.tablets.items() if used == name]:
            # Without its set the tablet would listen for everything.
            raise UserError(f"the set {quote(name)} is still given to the tablet {quote(users[0])}", "conflict")
        elif sets.pop(name, None) is None:
            raise UserError(f"there is no set {quote(name)}", "not_found")
        await library.change(sets=sets)
        return {
            "name": name,
            "labels": sets.get(name),
            "warning": self._unheard(name, request.add or request.labels or []),
        }

    def _unheard(self, name: str, given: list[str]) -> str | None:
        """Why some of what was put in a set brings its tablets nothing."""
        vocabulary = self._library.vocabulary
        missing = set(given).difference(vocabulary.heard(name).labels, vocabulary.members)
        off = {label for label in missing if label in vocabulary and not vocabulary.enabled(label)}
        in_packs = [vocabulary.forms[label][0].member for label in sorted(missing - off) if label in vocabulary.forms]
        packs = [member for label in sorted(missing) if (member := f"pack:{label}") in vocabulary.members]
        untaught = [label for label in sorted(missing) if label not in vocabulary]
        return said(
            {
                f"not taught yet: {named(untaught)}": untaught,
                f"switched off: {named(off)}": off,
                f"for the whole pack, name {' '.join(packs)}": packs,
                f"for a symbol of a pack that is off, name {named(in_packs)}": in_packs,
            }
        )

    @operation("words", requests.Favour, exclusive=True, on_pad=True)
    async def _favour(self, request: requests.Favour) -> responses.Favoured:
        unwanted = {word.casefold() for word in request.remove}
        words = self._catalog.setup.joined(Setup(words=request.add)).words
        await self._library.change(words=[word for word in words if word.casefold() not in unwanted])
        return {"words": self._catalog.setup.words}

    @operation("assign", requests.Assign, exclusive=True, on_pad=True)
    async def _assign(self, request: requests.Assign) -> responses.Assigned:
        if request.tablet in self._library.fixed.tablets:
            raise UserError(f"the set of {quote(request.tablet)} is given under [tablets] in the settings", "conflict")
        tablets = {tablet: name for tablet, name in self._catalog.setup.tablets.items() if tablet != request.tablet}
        if request.set is not None:
            if request.set not in self._library.set_names():
                raise UserError(f"there is no set {quote(request.set)}", "not_found")
            tablets[request.tablet] = request.set
        await self._library.change(tablets=tablets)
        return {"tablet": request.tablet, "set": request.set}

    @operation("configure_tablet", requests.ConfigureTablet, exclusive=True, on_pad=True)
    async def _configure_tablet(self, request: requests.ConfigureTablet) -> responses.ConfiguredTablet:
        library, name, given = self._library, request.tablet, request.given()
        if fixed := given.keys() & library.fixed.tablet_options.get(name, ()):
            raise UserError(f"{min(fixed)} of {quote(name)} is given under [tablets] in the settings", "conflict")
        tablets = dict(self._catalog.setup.tablet_options)
        if options := {key: value for key, value in (tablets.pop(name, {}) | given).items() if value is not None}:
            tablets[name] = options
        await library.change(tablet_options=tablets)
        tablet = library.tablet(name)
        deaf = tablet.expect and not library.heard_by(name).characters
        warning = f"{quote(name)} reads no text until digits, letters or words are on, or in its set" if deaf else None
        return {"tablet": name, "mode": tablet.mode, "eager": tablet.eager, "expect": tablet.expect, "warning": warning}
