"""Joins the daemon's parts, and is all that an integration sees of them."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from typing import Any

from ink2mqtt.core.correcting import Correcting
from ink2mqtt.core.counters import Counters
from ink2mqtt.core.events import Events, ResultEvent
from ink2mqtt.core.output import publish_events
from ink2mqtt.core.presence import PROBE, Presence
from ink2mqtt.core.responder import Responder
from ink2mqtt.core.sketching import Sketching
from ink2mqtt.core.tablets import Tablets
from ink2mqtt.core.teaching import Teaching
from ink2mqtt.errors import UserError
from ink2mqtt.history.keeper import History
from ink2mqtt.history.operations import Recalling
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.operations import dispatcher_for
from ink2mqtt.library.words import WORDS
from ink2mqtt.mqtt import BrokerError, OnMessage
from ink2mqtt.mqtt.link import Link
from ink2mqtt.mqtt.outbox import Outbox
from ink2mqtt.mqtt.router import Router
from ink2mqtt.pages.keeper import Pages
from ink2mqtt.protocol import requests, responses, wire
from ink2mqtt.protocol.topics import TRIAL_PREFIX, Topics
from ink2mqtt.system.signals import Signal

# Longer than the longest wait after a pen-up.
DRAIN_S = 2.0
# For the last messages to be acknowledged. A frozen broker must not hold up the exit.
GOODBYE_S = 1.0
WORDS_RETRY_S = 600


class Core:
    def __init__(self, library: Library) -> None:
        settings = self.settings = library.settings
        self.library, self.state_dir, self.topics = library, settings.state_dir, Topics(settings.base_topic)
        self.counters = Counters()
        self.stopped: asyncio.Future[BaseException | None] = asyncio.get_running_loop().create_future()
        """Done when the daemon should stop: with None if it was asked to, or else with the error that ends it."""
        self._router = Router()
        # The embedded broker shares our loop, so nothing would gather during a nap.
        self._link = Link(settings.broker, self._router)
        self._presence = presence = Presence(settings, self._router, self._link, library.loaded)
        self.send, self.publish, self.read_retained = self._link.send, self._link.publish, self._link.read_retained
        self.serving = presence.serving
        self.events = Events()
        self._outbox = Outbox(self._link, settings.limits.fresh_s)
        self.pages = Pages(None if settings.cluster.worker else settings.state_dir)
        self.tablets = Tablets(library, self._link, presence, self.events, self.counters, self.pages)
        self.history = History(settings)
        self.recalling = Recalling(self.history, library)
        self.teaching = Teaching(self.tablets, self.history)
        publish_events(self.events, self.pages, self.topics, settings.output, self._link, self._outbox)
        self.events.on_result.connect(self.counters.count_result)
        self.events.on_result.connect(self.teaching.hear_result)
        self.events.on_result.connect(self._keep)
        self.operations = dispatcher_for(library, self.teaching.find_ink)
        self.operations.add(
            self.teaching, self.recalling, Correcting(library, self.teaching), Sketching(self.pages, library), self
        )
        self.request = self.operations.run
        self._responder = Responder(settings, self._link, presence.serving, self.counters, self.operations)
        self._tasks: set[asyncio.Task[None]] = set()

        self.on_online, self.on_offline = presence.on_online, presence.on_offline
        self.on_library_changed, self.on_tablet_seen = library.on_changed, self.tablets.on_seen
        self.on_tablet_forgotten: Signal[[str]] = Signal()
        self.on_activity: Signal[[str]] = Signal()
        """A tablet has been heard for the first time, has a new result, or was forgotten."""
        self.on_trouble: Signal[[str]] = Signal()
        """Why the daemon isn't online, in words."""

        self.on_tablet_seen.connect(self.on_activity)
        self.history.on_record.connect(lambda record: self.on_activity(record.tablet))
        self.on_tablet_forgotten.connect(self.tablets.forget)
        self.on_tablet_forgotten.connect(self.teaching.forget)
        self._link.on_trouble.connect(self.on_trouble)
        self._link.on_lost.connect(self._outbox.close)
        self._link.on_connected.connect(self.counters.count_connection)
        self._outbox.on_expired.connect(self.counters.count_expired)
        presence.on_trouble.connect(self.on_trouble)
        presence.duplicate_guard.on_displaced.connect(self.stop)
        presence.on_serving.connect(self._outbox.open)
        self._outbox.on_sent.connect(presence.publish_check.expect)
        for topic_filter in settings.pen_filters:
            # At QoS 0 nothing waits at the broker for our acknowledgement, and a tablet's messages keep their order.
            self.subscribe(topic_filter, self.tablets.on_message, qos=0, needed=True)
        if not settings.cluster.worker:
            self.subscribe(self.topics.request("+"), self._responder.on_message, needed=True)
            presence.on_ready.connect(self._publish_listing)
            library.on_changed.connect(self._publish_listing)

    @property
    def online(self) -> bool:
        return self._presence.online

    @property
    def trouble(self) -> str | None:
        """Why a daemon that is serving isn't online."""
        return self._presence.trouble

    def subscribe(
        self, topic_filter: str, callback: OnMessage, qos: int = 1, needed: bool = False
    ) -> Callable[[], None]:
        """Holds across reconnections, until the returned function is called. Refusing a `needed` one means offline."""
        if needed:
            self._presence.needed.append(topic_filter)
        return self._router.subscribe(topic_filter, callback, qos)

    async def vet_tablet(self, name: str) -> None:
        """Raise MessageRefused if the broker can't carry the topics of a tablet with this name."""
        await self._link.vet(self.topics.pen(name), PROBE)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run for the daemon's life. If it fails, the daemon stops."""

        def done(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self.stop(error)

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(done)

    def start(self) -> None:
        if not self.settings.cluster.worker:
            self.spawn(self.library.load())
            self.spawn(self.history.run())
            self.spawn(self.pages.run())
        self.spawn(self._load_words())
        self.spawn(self._link.run(self._presence.will, self._presence.session, self._presence.publish_check.watch))
        self.spawn(self._expire_results())

    def stop(self, error: BaseException | None = None) -> None:
        if not self.stopped.done():
            self.stopped.set_result(error)

    async def close(self) -> None:
        """Let the waits that are running end, publish their results, and say offline."""
        if self._presence.serving.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.tablets.all_idle.wait(), DRAIN_S)
        self.tablets.close()
        self.teaching.stop()
        with contextlib.suppress(TimeoutError, BrokerError):
            async with asyncio.timeout(GOODBYE_S):
                if (waiting := self._responder.pending | self.library.handwriting.tasks) and self.serving.is_set():
                    await asyncio.wait(waiting, timeout=GOODBYE_S / 2)
                await self._presence.leave()
        tasks = [*self._tasks, *self._responder.pending, *self.library.handwriting.tasks]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self.tablets.close()
        self._outbox.expire(everything=True)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(self.pages.close(), self.history.close()), GOODBYE_S)

    def _keep(self, result: ResultEvent) -> None:
        if not result.tablet.startswith(TRIAL_PREFIX):
            self.history.keep(result.record)

    async def _load_words(self) -> None:
        """At the start, and when a worker's library switches them on. A failure is tried again now and then."""
        changed = asyncio.Event()
        self.library.on_changed.connect(changed.set)
        await self.library.loaded.wait()
        while not self.library.handwriting.ready:
            changed.clear()
            await self.library.load_words()
            failed = self.library.handwriting.trouble and WORDS in self.library.vocabulary.packs
            await (asyncio.sleep(WORDS_RETRY_S) if failed else changed.wait())

    async def _expire_results(self) -> None:
        while True:
            await asyncio.sleep(max(self.settings.limits.fresh_s, 1))
            self._outbox.expire()

    def _publish_listing(self) -> None:
        if self._presence.serving.is_set():
            listing, output = self.library.listing(), self.settings.output
            short = {**listing, "sets": {}, "tablets": {}, "tablet_options": {}, "partial": True}
            # A part is better than an old listing.
            instead = [lambda _: wire.encode(short, output), lambda _: wire.encode({**short, "symbols": []}, output)]
            self.send(self.topics.symbols, wire.encode(listing, output), qos=1, retain=True, instead=instead)

    @operation("forget", requests.OfTablet, on_pad=True)
    async def _forget(self, request: requests.OfTablet) -> responses.Forgotten:
        await self.library.forget_tablet(request.tablet)
        self.on_tablet_forgotten(request.tablet)
        answer: responses.Forgotten = {"tablet": request.tablet}
        for what, erase in ("pages were", self.pages.delete), ("history was", self.history.forget):
            try:
                await erase(request.tablet)
            except UserError as error:
                answer["warning"] = f"its {what} NOT erased, since {error}"
        self.on_activity(request.tablet)
        return answer
