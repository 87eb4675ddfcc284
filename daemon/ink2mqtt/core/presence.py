"""Decides when the daemon is `online`: subscribed, hearing, heard, alone and loaded.

Mosquitto grants any subscription and then withholds what its ACL forbids, so the daemon sends a probe to
each of its pen filters and waits for it.
"""

import asyncio
import logging

from ink2mqtt.core.duplicate_guard import DuplicateGuard
from ink2mqtt.core.publish_check import GRACE_S, PublishCheck
from ink2mqtt.mqtt import Connection
from ink2mqtt.mqtt.link import RETRY_S, Link
from ink2mqtt.mqtt.router import Router
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.status import StateMessage
from ink2mqtt.protocol.topics import PROBE_TABLET, Topics, matches
from ink2mqtt.settings.model import Settings
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)

# An ACL can be changed under a live connection.
PROBE_INTERVAL_S = 60
PROBE = wire.encode({"type": "probe"})


class Presence:
    def __init__(self, settings: Settings, router: Router, link: Link, loaded: asyncio.Event) -> None:
        self.online = False
        self.trouble: str | None = None
        self.serving = asyncio.Event()
        """Set while results and answers may be published. A deaf daemon serves, but isn't online."""
        self.on_serving: Signal[[]] = Signal()
        self.on_ready: Signal[[]] = Signal()
        """Just before `online` is published, for what must be there by then."""
        self.on_online: Signal[[]] = Signal()
        self.on_offline: Signal[[]] = Signal()
        self.on_trouble: Signal[[str]] = Signal()
        self.duplicate_guard = DuplicateGuard(settings, router, link)
        self.publish_check = PublishCheck(settings, router, link)
        self.needed: list[str] = []
        """The subscriptions without which the daemon is no use."""
        topics, worker = Topics(settings.base_topic), settings.cluster.worker
        self._settings, self._link, self._loaded = settings, link, loaded
        self._state_topic = topics.own("state", worker)
        self._offline = wire.encode(StateMessage(state="offline"), settings.output)
        self._online = wire.encode(StateMessage(state="online"), settings.output)
        self.unheard: set[str] = set()
        self._all_heard = asyncio.Event()
        self._look_again = asyncio.Event()
        self.publish_check.on_changed.connect(self._look_again.set)
        # A share or a broker's own mapping may send a probe to another worker. Such brokers refuse outright.
        direct = (each for each in settings.pen_filters if matches(topics.pen("+"), each))
        self._probed = list(direct) if settings.broker.verify_subscriptions else []
        self.duplicate_guard.on_displaced.connect(lambda error: self._lose())
        router.subscribe(self._state_topic, self._hear_state)
        link.on_lost.connect(self._lose)

    @property
    def will(self) -> tuple[str, bytes]:
        return self._state_topic, self._offline

    @property
    def settle_s(self) -> float:
        # No tablet can have been drawing on a broker that has only just been started.
        return 0 if self._settings.uses_embedded else self._settings.broker.settle_s

    async def session(self, connection: Connection) -> None:
        self.publish_check.reset()
        await self._link.update_subscriptions(connection)
        self.duplicate_guard.announce()
        await asyncio.gather(asyncio.sleep(self.settle_s), self._loaded.wait())
        await connection.sync()
        if not self.duplicate_guard.standing:
            return
        self.duplicate_guard.begin_serving()
        self.serving.set()
        self.on_serving()
        probed = self._probed
        while self.duplicate_guard.standing:
            self._look_again.clear()
            deaf = await self._find_trouble(connection, probed)
            complaint: str | None = self.trouble
            self.trouble = trouble = deaf or self.publish_check.trouble
            if trouble is None:
                self._go_online()
                await connection.wait(self._look_again.wait(), PROBE_INTERVAL_S)
                self.duplicate_guard.warn_if_unheard()
            else:
                if trouble != complaint:
                    log.error("%s", trouble)
                    self._go_offline()
                    self.on_trouble(trouble)
                    self._link.send(self._state_topic, self._offline, qos=1, retain=True)
                if await connection.wait((self._all_heard if deaf else self._look_again).wait(), RETRY_S) and deaf:
                    probed = []  # Real ink has come, so it is only the probe that the ACL forbids.

    def hear(self, pen_topic: str) -> None:
        """Any message will do as well as a probe."""
        self.unheard = {each for each in self.unheard if not matches(each, pen_topic)}
        if not self.unheard:
            self._all_heard.set()

    async def leave(self) -> None:
        """A daemon that never served says nothing: the state may be another's."""
        self.duplicate_guard.standing = False
        self._go_offline()
        if self.serving.is_set():
            await self._link.publish(self._state_topic, self._offline, retain=True)

    async def _find_trouble(self, connection: Connection, probed: list[str]) -> str | None:
        self._all_heard.clear()
        if refused := self._link.refused.intersection(self.needed):
            return f"not online: the broker refuses the subscription to {min(refused)}"
        self.unheard = set(probed)
        for topic_filter in probed:
            connection.send(topic_filter.replace("+", PROBE_TABLET), PROBE)
        await connection.sync()
        if not self.unheard or await connection.wait(self._all_heard.wait(), GRACE_S):
            return None
        deaf = min(self.unheard)
        return (
            f"not online: nothing is heard on {deaf}. The broker's ACL must let this daemon read it, and write "
            f"{deaf.replace('+', PROBE_TABLET)}, where it tests that (or set broker.verify_subscriptions = false)"
        )

    def _go_online(self) -> None:
        if not self.online and self.duplicate_guard.standing:
            self.online = True
            self.on_ready()
            self._link.send(self._state_topic, self._online, qos=1, retain=True)
            self.on_online()

    def _go_offline(self) -> None:
        if self.online:
            self.online = False
            self.on_offline()

    def _lose(self) -> None:
        self.serving.clear()
        self.trouble = None
        self._go_offline()

    def _hear_state(self, topic: str, payload: bytes, retained: bool) -> None:
        # The will of an earlier connection comes when the broker notices that it is dead, which may be now.
        if self.online and not retained and payload != self._online:
            self._link.send(topic, self._online, qos=1, retain=True)
