"""A symbol's options and switches."""

from dataclasses import replace

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.protocol import requests, responses


class Editing:
    def __init__(self, library: Library) -> None:
        self._library, self._catalog = library, library.catalog

    @operation("configure", requests.Configure, exclusive=True, slow=True, on_pad=True)
    async def _configure(self, request: requests.Configure) -> responses.Entry:
        label, setup = self._library.known(request.label), self._catalog.setup
        await self._library.change(options=setup.options | {label: replace(setup.options_of(label), **request.given())})
        return self._library.entry(label)

    @operation("enable", requests.Enable, exclusive=True, slow=True, on_pad=True)
    async def _enable(self, request: requests.Enable) -> responses.Switched:
        library, setup = self._library, self._catalog.setup
        labels = set(map(library.known, request.labels))
        if not request.enabled:
            await library.change(off=setup.off | labels)
        else:
            # A symbol that is only built in needs its shapes. A taught one keeps what was said of them.
            self._refuse_fixed(untaught := labels - library.vocabulary.taught)
            await library.change(off=setup.off - labels, builtin_off=setup.builtin_off - untaught)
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
            untaught = labels - library.vocabulary.taught
            await library.change(builtin_off=setup.builtin_off - labels, off=setup.off - untaught)
        return {"builtin_off": library.builtin_off()}

    def _refuse_fixed(self, labels: set[str]) -> None:
        if fixed := labels & self._library.fixed.builtin_off:
            raise UserError(f"{quote(min(fixed))} is switched off under [symbols] in the settings", "conflict")
