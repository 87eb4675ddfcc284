"""Notices results that the broker acknowledges and then drops, as it does where its ACL forbids them.

A probe on a result's topic would fire automations. So the daemon listens for its real results to come back.
"""

import asyncio
import logging

from ink2mqtt.mqtt import Connection
from ink2mqtt.mqtt.gate import OutgoingMessage
from ink2mqtt.mqtt.link import Link
from ink2mqtt.mqtt.router import Router
from ink2mqtt.protocol.topics import Topics, matches, tablet_of
from ink2mqtt.settings.model import Settings
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)

# For a broker that answers a round trip sooner than it passes on a message sent before it.
GRACE_S = 1.0


class PublishCheck:
    def __init__(self, settings: Settings, router: Router, link: Link) -> None:
        self.trouble: str | None = None
        """Set while no result is known to get through."""
        self.on_changed: Signal[[]] = Signal()
        self._link = link
        self._awaited: OutgoingMessage | None = None
        self._sent = asyncio.Event()
        self._last_heard = self._last_missed = ""
        topics, tablets = Topics(settings.base_topic), {tablet_of(each) for each in settings.pen_filters}
        wanted = settings.broker.verify_subscriptions and not settings.uses_embedded
        self._filters = [topic(each) for each in tablets for topic in (topics.symbol, topics.text) if wanted]
        for topic_filter in self._filters:
            router.subscribe(topic_filter, self._hear, qos=0)

    def expect(self, message: OutgoingMessage) -> None:
        """One result at a time is followed."""
        if self._awaited is None and any(
            matches(each, message.topic) and each not in self._link.refused for each in self._filters
        ):
            self._awaited = message
            self._sent.set()

    async def watch(self, connection: Connection) -> None:
        while True:
            await self._sent.wait()
            await asyncio.sleep(GRACE_S / 2)
            self._sent.clear()
            if message := self._awaited:
                await self._link.sync(connection)
                await asyncio.sleep(GRACE_S / 2)
                if self._awaited is message:
                    self._awaited = None
                    if not message.refusal and not self._link.overloaded:
                        self._miss(message.topic)

    def reset(self) -> None:
        self.trouble = self._awaited = None
        self._last_heard = self._last_missed = ""

    def _hear(self, topic: str, payload: bytes, retained: bool) -> None:
        if self._awaited and self._awaited.topic == topic and self._awaited.payload == payload:
            self._awaited, self._last_heard = None, topic
            if self.trouble:
                self.trouble = None
                self.on_changed()

    def _miss(self, topic: str) -> None:
        why = (
            f"a result on {topic} did not come back. The broker's ACL must let this daemon write that topic, and "
            "read it, by which it tests that (or set broker.verify_subscriptions = false). Then draw again"
        )
        # One tablet that is shut out must not take the others offline.
        if self._last_heard in ("", topic):
            self.trouble = f"not online: {why}"
            self.on_changed()
        elif topic != self._last_missed:
            log.error("%s", why)
        self._last_missed = topic
