"""Puts each event on its tablet's topic."""

import logging
from typing import Any

from ink2mqtt.core.events import Events, ResultEvent
from ink2mqtt.mqtt.link import Link
from ink2mqtt.mqtt.outbox import Outbox
from ink2mqtt.pages.keeper import Page, Pages
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.pages import as_shape
from ink2mqtt.protocol.results import ErrorMessage, as_preview
from ink2mqtt.protocol.topics import Topics
from ink2mqtt.system import clock
from inkmatch import PageChange, Preview

log = logging.getLogger(__name__)


def publish_events(
    events: Events, pages: Pages, topics: Topics, output: wire.Format, link: Link, outbox: Outbox
) -> None:
    def result(event: ResultEvent) -> None:
        message, reason = event.message, event.reason
        topic = topics.result(event.tablet, accepted=not reason, is_text="text" in message)
        outbox.put(topic, wire.encode(message, output), event.due_ms)
        # What is written may be a code, so text stays out of the log.
        log.debug("%r drew %r (%s)", event.tablet, message["label"], reason or message["score"])

    def preview(tablet: str, guess: Preview) -> None:
        link.send(topics.preview(tablet), wire.encode(as_preview(tablet, guess), output))

    def page(tablet: str, number: int, **change: Any) -> None:
        message = {
            "tablet": tablet,
            "page": number,
            "strokes": (),
            "erased": (),
            "replaces": (),
            "shapes": [],
            **change,
        }
        # In line with the results, which it may withdraw.
        outbox.put(topics.page(tablet), wire.encode(message, output), clock.now_ms())

    def page_change(tablet: str, change: PageChange, replaces: list[str]) -> None:
        details = {"strokes": change.strokes, "erased": change.erased, "shapes": list(map(as_shape, change.shapes))}
        page(tablet, pages.open(tablet).entry.id, change=change.kind, replaces=replaces, **details)

    def turn(shown: Page) -> None:
        page(shown.entry.tablet, shown.entry.id, change="open" if shown.board.strokes else "new")

    def error(tablet: str, text: str, suppressed: int) -> None:
        message = ErrorMessage(tablet=tablet, error=text, suppressed=suppressed)
        link.send(topics.error(tablet), wire.encode(message, output))

    events.on_result.connect(result)
    events.on_preview.connect(preview)
    events.on_page_change.connect(page_change)
    pages.on_turn.connect(turn)
    events.on_error.connect(error)
