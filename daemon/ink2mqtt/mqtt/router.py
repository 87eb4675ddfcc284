"""Hands each message to whoever subscribed to its topic."""

import contextlib
import logging
from collections.abc import Callable, Iterator

from ink2mqtt.mqtt import OnMessage
from ink2mqtt.protocol.topics import matches, split_share
from ink2mqtt.system.signals import Signal

log = logging.getLogger(__name__)

# Above the number of tablets, so that each one's topic is matched against the filters only once.
MAX_ROUTES = 4096


class Router:
    def __init__(self) -> None:
        self.on_changed: Signal[[]] = Signal()
        self.qos: dict[str, int] = {}
        """The filters that are wanted."""
        self._callbacks: dict[str, list[OnMessage]] = {}
        self._passing: dict[str, OnMessage] = {}
        self._routes: dict[str, tuple[OnMessage, ...]] = {}

    def subscribe(self, topic_filter: str, callback: OnMessage, qos: int = 1) -> Callable[[], None]:
        """Returns the function that ends the subscription."""
        callbacks = self._callbacks.setdefault(topic_filter, [])
        callbacks.append(callback)
        self.qos.setdefault(topic_filter, qos)
        self._changed()

        def cancel() -> None:
            if callback in callbacks:
                callbacks.remove(callback)
                if not callbacks:
                    del self._callbacks[topic_filter], self.qos[topic_filter]
                self._changed()

        return cancel

    @contextlib.contextmanager
    def listening(self, topics: list[str], callback: OnMessage) -> Iterator[None]:
        """For a short while, route topics, whose last level may be +, that the caller subscribes to by itself."""
        for topic in topics:
            self._passing[topic] = callback
        self._routes.clear()
        try:
            yield
        finally:
            for topic in topics:
                del self._passing[topic]

    def dispatch(self, topic: str, payload: bytes, retained: bool) -> None:
        callbacks = self._routes.get(topic)
        if callbacks is None:
            callbacks = self._route(topic)
        for callback in callbacks:
            try:
                callback(topic, payload, retained)
            except Exception:
                log.exception("a message on %r could not be handled", topic[:200])

    def _route(self, topic: str) -> tuple[OnMessage, ...]:
        if passing := self._passing.get(topic) or self._passing.get(topic.rpartition("/")[0] + "/+"):
            return (passing,)
        found = (callbacks for each, callbacks in self._callbacks.items() if matches(split_share(each)[1], topic))
        route = tuple(dict.fromkeys(callback for callbacks in found for callback in callbacks))
        if len(self._routes) >= MAX_ROUTES:
            self._routes.clear()
        if len(topic) < 256:
            self._routes[topic] = route
        return route

    def _changed(self) -> None:
        self._routes.clear()
        self.on_changed()
