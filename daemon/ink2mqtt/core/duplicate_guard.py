"""Finds a daemon that was started by mistake, which would double every trigger.

On connecting, each daemon announces its name and its pen filters. Two clash if they have the same name or would both
get some tablet's ink. The one that has served already, or else the one that started first, answers; the other stops.
"""

import contextlib
import logging
import secrets
import socket
import time

from ink2mqtt.errors import SetupError, UserError, quote
from ink2mqtt.mqtt.link import Link
from ink2mqtt.mqtt.router import Router
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.status import Claim
from ink2mqtt.protocol.topics import Topics, split_share
from ink2mqtt.settings.model import Settings
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)


class DuplicateGuard:
    def __init__(self, settings: Settings, router: Router, link: Link) -> None:
        self.on_displaced: Signal[[SetupError]] = Signal()
        self.standing = True
        self._echoed = False
        self._settings, self._link = settings, link
        self._topic = Topics(settings.base_topic).own("claim")
        # The lowest wins. Both sides compare the same two ranks, so their clocks need not agree.
        self._rank = (1, time.time(), secrets.token_hex(8))
        router.subscribe(self._topic, self._hear)

    def announce(self) -> None:
        worker, filters = self._settings.cluster.worker, self._settings.pen_filters
        claim = Claim(worker=worker, filters=filters, rank=self._rank, host=socket.gethostname())
        self._link.send(self._topic, wire.encode(claim), qos=1)

    def begin_serving(self) -> None:
        self._rank = (0, *self._rank[1:])

    def warn_if_unheard(self) -> None:
        if not self._echoed:
            self._echoed = True
            log.warning("the ACL withholds %s, so a second daemon would not be noticed", self._topic)

    def _hear(self, topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(UserError, KeyError, TypeError, ValueError, AttributeError):
            claim = wire.decode(payload)
            _, _, instance = rank = tuple(claim["rank"])
            self._echoed = True
            clash = self._clash(claim["worker"], claim["filters"])
            if retained or not self.standing or instance == self._rank[2] or not clash:
                return
            if rank > self._rank:
                log.warning(
                    "a second daemon was started on %s for %s, and is told to stop", quote(claim["host"]), clash
                )
                self.announce()
                return
            self.standing = False
            advice = "Stop that one first, or give each its own base_topic, or its own [cluster] worker and filters"
            self.on_displaced(
                SetupError(f"another ink2mqtt, on {quote(claim['host'])}, is already running for {clash}. {advice}")
            )

    def _clash(self, worker: str | None, filters: list[str]) -> str | None:
        if worker == self._settings.cluster.worker:
            return f"the worker {quote(worker)}" if worker else f"the base topic {quote(self._settings.base_topic)}"
        both = (theirs for theirs in filters for ours in self._settings.pen_filters if _overlap(theirs, ours))
        return next((f"the tablets of {quote(each)}" for each in both), None)


def _overlap(one: str, other: str) -> bool:
    """Whether a message can go to both filters. Within one shared subscription it goes to only one."""
    share, levels = split_share(one)[0], [split_share(each)[1].split("/") for each in (one, other)]
    if (share and one == other) or len(levels[0]) != len(levels[1]):
        return False
    return all(a == b or "+" in (a, b) for a, b in zip(*levels, strict=True))
