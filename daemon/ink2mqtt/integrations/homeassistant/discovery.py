"""Keeps Home Assistant's picture of the tablets up to date.

Everything that happens (a new tablet, a change to the library, a reconnect, Home Assistant's birth) only wakes one
task, which compares what each tablet should be with what was last announced and publishes the difference. What was
announced is kept in the state directory, so changes made while the daemon was stopped are caught up with too.
"""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from functools import partial

from pydantic import TypeAdapter, ValidationError

from ink2mqtt.core import Core
from ink2mqtt.errors import printable
from ink2mqtt.integrations import choosing
from ink2mqtt.integrations.homeassistant import payloads
from ink2mqtt.mqtt import BrokerError, MessageRefused
from ink2mqtt.protocol import wire
from ink2mqtt.system.files import write_private

log = logging.getLogger(__name__)

# A run of teaches or births costs Home Assistant five messages a second for each tablet, at most.
ROUND_S = 0.2
# After a publish that the broker did not acknowledge.
RETRY_S = 5.0

_ANNOUNCED = TypeAdapter(dict[str, list[str]])


@contextlib.asynccontextmanager
async def serve(core: Core) -> AsyncIterator[None]:
    discovery, settings = _Discovery(core), core.settings.homeassistant
    core.on_online.connect(discovery.repeat)
    core.on_library_changed.connect(discovery.wake)
    core.on_tablet_seen.connect(discovery.add)
    core.on_tablet_forgotten.connect(discovery.forget)
    core.subscribe(settings.status_topic, discovery.hear_status)
    core.subscribe(f"{settings.discovery_prefix}/device/+/config", discovery.hear_config)
    core.spawn(discovery.run())
    yield


class _Discovery:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._settings = core.settings.homeassistant
        self._file = core.state_dir / "homeassistant.json"
        # For each tablet that Home Assistant was told of, the triggers that it was told.
        self._announced = self._load()
        self._saved = dict(self._announced)
        self._offered: dict[str, payloads.Offer] = {}
        self._chosen: dict[str, str] = {}
        self._wanted: set[str] = set()
        # Tablets to be published whether or not anything has changed.
        self._due: set[str] = set()
        # Our own removals come back to us, and must not be taken for Home Assistant's.
        self._clearing: set[str] = set()
        self._woken = asyncio.Event()
        self._told_of_limit = False
        # Tablets in the settings are there to build automations on before they have drawn anything.
        for tablet in [*self._announced, *core.settings.tablets]:
            self.add(tablet)

    def wake(self) -> None:
        self._woken.set()

    def repeat(self) -> None:
        self._due |= self._wanted
        self._clearing.clear()
        self.wake()

    def add(self, tablet: str) -> None:
        if tablet in self._wanted:
            return
        if len(self._wanted) < self._settings.max_tablets:
            self._wanted.add(tablet)
            self._due.add(tablet)
            self.wake()
        elif not self._told_of_limit:
            self._told_of_limit = True
            log.warning(
                "%s and later tablets are not announced to Home Assistant: homeassistant.max_tablets is %d",
                printable(tablet),
                self._settings.max_tablets,
            )

    def forget(self, tablet: str) -> None:
        self._wanted.discard(tablet)
        # Even one that is not on record: the broker may hold it from before the state directory was lost.
        self._due.add(tablet)
        self.wake()

    def hear_status(self, _topic: str, payload: bytes, retained: bool) -> None:
        # A retained birth comes with every subscription, when everything is repeated anyway.
        if payload == b"online" and not retained:
            self.repeat()

    def hear_config(self, topic: str, payload: bytes, _retained: bool) -> None:
        """Home Assistant clears a device's message when a user deletes the device."""
        if payload:
            return
        if topic in self._clearing:
            self._clearing.remove(topic)
            return
        for tablet in [tablet for tablet in self._wanted if self._topic(tablet) == topic]:
            # Not the `forget` request: a tablet that lost its set with its device would listen for everything.
            self._core.on_tablet_forgotten(tablet)
            # There is nothing left to clear, and Home Assistant would warn of a second removal.
            self._due.discard(tablet)
            self._drop(tablet)

    async def run(self) -> None:
        while True:
            await self._woken.wait()
            self._woken.clear()
            if not self._core.online:
                continue
            try:
                for tablet in sorted(self._wanted | self._due | self._announced.keys()):
                    await (self._announce(tablet) if tablet in self._wanted else self._clear(tablet))
            except BrokerError as error:
                log.warning("discovery for Home Assistant will be sent again: %s", error)
                asyncio.get_running_loop().call_later(RETRY_S, self.repeat)
            await self._save()
            await asyncio.sleep(ROUND_S)

    async def _announce(self, tablet: str) -> None:
        core, before = self._core, self._offered.get(tablet)
        heard = core.library.heard_by(tablet)
        labels = set(heard.labels).difference(heard.characters)
        offer, chosen = payloads.Offer(sorted(labels), choosing.choices(core, tablet)), choosing.chosen(core, tablet)
        if tablet in self._due:
            self._chosen.pop(tablet, None)
        if offer != before or tablet in self._due:
            self._due.discard(tablet)
            try:
                await self._describe(tablet, offer, offer.labels)
            except MessageRefused:
                log.warning("%s gets no device triggers in Home Assistant: give it a smaller set", printable(tablet))
                with contextlib.suppress(MessageRefused):
                    await self._describe(tablet, offer, [])
            self._offered[tablet] = offer
        if before and chosen not in before.choices:
            # Home Assistant refuses a state until it has taken in the new options.
            self.wake()
        elif chosen != self._chosen.get(tablet):
            self._chosen[tablet] = chosen
            core.send(core.topics.chosen(tablet), chosen.encode(), qos=1, retain=True)

    async def _describe(self, tablet: str, offer: payloads.Offer, triggers: list[str]) -> None:
        message = partial(payloads.device, self._core.topics, tablet, offer, triggers)
        if removed := sorted(set(self._announced.get(tablet, [])) - set(triggers)):
            await self._publish(tablet, wire.encode(message(removed)))
        await self._publish(tablet, wire.encode(message()))
        self._announced[tablet] = triggers

    def _drop(self, tablet: str) -> None:
        for each in (self._announced, self._offered, self._chosen):
            each.pop(tablet, None)
        self._core.send(self._core.topics.chosen(tablet), b"", qos=1, retain=True)

    async def _clear(self, tablet: str) -> None:
        self._clearing.add(self._topic(tablet))
        await self._publish(tablet, b"")
        self._drop(tablet)
        if tablet not in self._wanted:
            self._due.discard(tablet)

    async def _publish(self, tablet: str, payload: bytes) -> None:
        await self._core.publish(self._topic(tablet), payload, retain=True)

    def _topic(self, tablet: str) -> str:
        return payloads.config_topic(self._settings.discovery_prefix, self._core.topics, tablet)

    def _load(self) -> dict[str, list[str]]:
        try:
            return _ANNOUNCED.validate_json(self._file.read_bytes())
        except FileNotFoundError:
            return {}
        except ValidationError:
            log.warning("%s is damaged; each tablet is announced again when it next draws", self._file)
            return {}

    async def _save(self) -> None:
        if self._announced == self._saved:
            return
        announced = dict(self._announced)
        try:
            await asyncio.to_thread(write_private, self._file, wire.encode(announced))
            self._saved = announced
        except OSError as error:
            log.warning("can't note what Home Assistant was told in %s: %s", self._file, error.strerror)
