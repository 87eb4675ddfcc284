"""Puts each event on its tablet's topic."""

import logging
import time

from ink2mqtt.core.events import Events, ResultEvent
from ink2mqtt.mqtt.link import Link
from ink2mqtt.mqtt.outbox import Outbox
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.results import ErrorMessage, ResultMessage, as_preview, as_recognition
from ink2mqtt.protocol.topics import Topics
from inkmatch import Preview

log = logging.getLogger(__name__)


def publish_events(events: Events, topics: Topics, output: wire.Format, link: Link, outbox: Outbox) -> None:
    def result(event: ResultEvent) -> None:
        tablet, reason = event.tablet, event.reason
        message: ResultMessage = {
            "id": event.id,
            "tablet": tablet,
            **as_recognition(event.symbol),
            "label": None if reason else event.symbol.label,
            "reason": reason,
            "strokes": event.symbol.strokes,
            "time": round(time.time(), 3),
            "late_ms": round(event.late_ms, 1),
        }
        outbox.put(topics.result(tablet, accepted=not reason), wire.encode(message, output), event.due_ms)
        log.debug("%r drew %r (%s)", tablet, message["label"], reason or message["score"])

    def preview(tablet: str, guess: Preview) -> None:
        link.send(topics.preview(tablet), wire.encode(as_preview(tablet, guess), output))

    def error(tablet: str, text: str, suppressed: int) -> None:
        message = ErrorMessage(tablet=tablet, error=text, suppressed=suppressed)
        link.send(topics.error(tablet), wire.encode(message, output))

    events.on_result.connect(result)
    events.on_preview.connect(preview)
    events.on_error.connect(error)
