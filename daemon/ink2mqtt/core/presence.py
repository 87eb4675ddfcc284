"""Decides when the daemon is `online`: subscribed, hearing, alone under its name, and with its library loaded.

Hearing: Mosquitto grants any subscription and then withholds what its ACL forbids, so the daemon sends a probe to
each of its pen filters and waits for it. Alone: each daemon announces a claim to its name. Of two that hear each
other, the one that has served already, or else the one that started first, answers; the other stops.
"""

import asyncio
import contextlib
import logging
import secrets
import socket
import time

from ink2mqtt import wire
from ink2mqtt.core.link import RETRY_S, Link
from ink2mqtt.core.router import Router
from ink2mqtt.errors import SetupError, UserError, quote
from ink2mqtt.mqtt import Connection
from ink2mqtt.settings import Settings
from ink2mqtt.signals import Signal
from ink2mqtt.topics import PROBE_TABLET, Topics, matches

log = logging.getLogger(__name__)

# An ACL can be changed under a live connection.
PROBE_INTERVAL_S = 60
# For a broker that answers a round trip sooner than it passes on a message sent before it.
PROBE_GRACE_S = 1.0
PROBE = wire.encode({"type": "probe"})


class Presence:
    def __init__(self, settings: Settings, router: Router, link: Link, loaded: asyncio.Event) -> None:
        self.online = False
        self.serving = asyncio.Event()
        """Set while results and answers may be published. A deaf daemon serves, but isn't online."""
        self.on_serving: Signal[[]] = Signal()
        self.on_ready: Signal[[]] = Signal()
        """Just before `online` is published, for what must be there by then."""
        self.on_online: Signal[[]] = Signal()
        self.on_offline: Signal[[]] = Signal()
        self.on_trouble: Signal[[str]] = Signal()
        self.on_displaced: Signal[[SetupError]] = Signal()
        self.needed: list[str] = []
        """The subscriptions without which the daemon is no use."""
        topics, worker = Topics(settings.base_topic), settings.cluster.worker
        self._settings, self._link, self._loaded = settings, link, loaded
        self._state_topic, self._claim_topic = topics.own("state", worker), topics.own("claim", worker)
        self._offline, self._online = (wire.encode({"state": each}, settings.output) for each in ("offline", "online"))
        self._rank = (1, time.time(), secrets.token_hex(8))
        self.unheard: set[str] = set()
        self._all_heard = asyncio.Event()
        self._leaving = False
        # A share or a broker's own mapping may send a probe to another worker. Such brokers refuse outright.
        direct = (each for each in settings.pen_filters if matches(topics.pen("+"), each))
        self._probed = list(direct) if settings.broker.verify_subscriptions else []
        router.subscribe(self._claim_topic, self._hear_claim)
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
        await self._link.update_subscriptions(connection)
        self._claim()
        await asyncio.gather(asyncio.sleep(self.settle_s), self._loaded.wait())
        await connection.sync()
        if self._leaving:
            return
        self._rank = (0, *self._rank[1:])
        self.serving.set()
        self.on_serving()
        complaint, probed = None, self._probed
        while not self._leaving:
            trouble = await self._find_trouble(connection, probed)
            if trouble is None:
                self._go_online(connection)
                await asyncio.sleep(PROBE_INTERVAL_S)
            else:
                if trouble != complaint:
                    log.error("%s", trouble)
                    self._go_offline()
                    self.on_trouble(trouble)
                    connection.send(self._state_topic, self._offline, qos=1, retain=True)
                if await connection.wait(self._all_heard.wait(), RETRY_S):
                    probed = []  # Real ink has come, so it is only the probe that the ACL forbids.
            complaint = trouble

    def hear(self, pen_topic: str) -> None:
        """Any message will do as well as a probe."""
        self.unheard = {each for each in self.unheard if not matches(each, pen_topic)}
        if not self.unheard:
            self._all_heard.set()

    async def leave(self) -> None:
        """A daemon that never served says nothing: the state may be another's."""
        self._leaving = True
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
        if not self.unheard or await connection.wait(self._all_heard.wait(), PROBE_GRACE_S):
            return None
        deaf = min(self.unheard)
        return (
            f"not online: nothing is heard on {deaf}. The broker's ACL must let this daemon read it, and write "
            f"{deaf.replace('+', PROBE_TABLET)}, where it tests that (or set broker.verify_subscriptions = false)"
        )

    def _go_online(self, connection: Connection) -> None:
        if not self.online and not self._leaving:
            self.online = True
            self.on_ready()
            connection.send(self._state_topic, self._online, qos=1, retain=True)
            self.on_online()

    def _go_offline(self) -> None:
        if self.online:
            self.online = False
            self.on_offline()

    def _lose(self) -> None:
        self.serving.clear()
        self._go_offline()

    def _hear_state(self, topic: str, payload: bytes, retained: bool) -> None:
        # The will of an earlier connection comes when the broker notices that it is dead, which may be now.
        if self.online and not retained and payload != self._online:
            self._link.send(topic, self._online, qos=1, retain=True)

    def _claim(self) -> None:
        claim = {"rank": self._rank, "host": socket.gethostname()}
        self._link.send(self._claim_topic, wire.encode(claim), qos=1)

    def _hear_claim(self, topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError, KeyError, TypeError, ValueError):
            claim = wire.decode(payload)
            served, started, instance = claim["rank"]
            if retained or self._leaving or instance == self._rank[2]:
                return
            worker, host = self._settings.cluster.worker, quote(claim["host"])
            who = f"the worker {quote(worker)}" if worker else f"the base topic {quote(self._settings.base_topic)}"
            if (served, started, instance) > self._rank:
                log.warning("a second daemon for %s was started on %s, and is told to stop", who, host)
                self._claim()
                return
            self._leaving = True
            self._lose()
            advice = "Stop that one first, or give this one another base_topic or cluster.worker"
            self.on_displaced(SetupError(f"another ink2mqtt, on {host}, is already running for {who}. {advice}"))
