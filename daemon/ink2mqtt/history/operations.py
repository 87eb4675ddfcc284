"""The requests that read the history."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from typing import Any

from ink2mqtt.history.keeper import History
from ink2mqtt.history.record import Kind, Record
from ink2mqtt.history.retries import TRIES, may_be_retried, retry_of
from ink2mqtt.history.store import Count, Query, Store
from ink2mqtt.library.catalog import ink_as_lists
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.matcher import TimeSlice
from ink2mqtt.library.operations.transfer import JSON_PER_BYTE
from ink2mqtt.protocol import requests, responses
from ink2mqtt.protocol.limits import PART_BYTES

# A chart has a bar for each, and a list a row for each pair of a symbol and a tablet.
MAX_DAYS, MAX_PAIRS = 31, 100
# Several pages' worth.
REMEMBERED_RETRIES = 1000


class Recalling:
    def __init__(self, history: History, library: Library) -> None:
        self._history, self._library = history, library
        self._retries: dict[tuple[str, ...], str | None] = {}

    @operation("history", requests.History, read_only=True, private=True)
    async def _page(self, request: requests.History) -> responses.HistoryPage:
        return await self.page(request, ink_as_lists, PART_BYTES / JSON_PER_BYTE)

    async def page(
        self, request: requests.History, shown: Callable[[bytes], Any], max_bytes: float
    ) -> responses.HistoryPage:
        """`shown` gives a result's `ink`. The page ends early if its records would come to more than `max_bytes`."""
        query = Query(request.tablet, request.label, request.near_misses, request.before, request.until)

        def fetch(store: Store) -> tuple[list[tuple[Record, list[Record]]], int | None]:
            found: list[tuple[Record, list[Record]]] = []
            rows, size, last = store.page(query, request.limit + 1), 0, None
            for place, record in rows:
                size += record.size
                if found and (len(found) == request.limit or size > max_bytes):
                    return found, last
                found.append((record, store.following(place, record.tablet, TRIES) if may_be_retried(record) else []))
                last = place
            return found, None

        (found, following), results, turn = await self._history.read(fetch), [], TimeSlice()
        for record, later in found:
            result = record.result
            example = self._library.catalog.with_ink(record.ink)
            result["taught"] = {"example": example.id, "label": example.label or None} if example else None
            suggestion = None if result["taught"] else self._suggestion(record, later)
            results.append(result | {"ink": shown(record.ink), "teachable": record.teachable, "suggestion": suggestion})
            await turn.breathe()
        return {"results": results, "next": following}

    def _suggestion(self, record: Record, later: list[Record]) -> str | None:
        if not later:
            return None
        key = tuple(each.id for each in (record, *later))
        if key not in self._retries:
            if len(self._retries) >= REMEMBERED_RETRIES:
                self._retries.clear()
            self._retries[key] = retry.symbol if (retry := retry_of(record, later)) else None
        label = self._retries[key]
        return label if label and label in self._library.vocabulary else None

    @operation("history_counts", requests.HistoryCounts, read_only=True, private=True, on_pad=True)
    async def _counts(self, request: requests.HistoryCounts) -> responses.HistoryCounts:
        today = date.today().toordinal()
        days = range(today + 1 - min(MAX_DAYS, int(self._history.settings.days) + 1), today + 1)
        query = Query(request.tablet, request.label)
        return await self._history.read(lambda store: _tallied(store.counts(query), days))


def _tallied(counts: list[Count], days: range) -> responses.HistoryCounts:
    def empty() -> responses.Tally:
        return {"fired": [0] * len(days), "near_misses": [0] * len(days)}

    total, pairs = empty(), defaultdict[tuple[str, str], responses.Tally](empty)
    for tablet, symbol, day, kind, results in counts:
        for tally in (total, pairs[tablet, symbol]) if day in days else ():
            tally["fired" if kind == Kind.FIRED else "near_misses"][day - days[0]] += results
    busiest = sorted(pairs, key=lambda pair: (-sum(pairs[pair]["fired"]) - sum(pairs[pair]["near_misses"]), pair))
    return {
        "days": [date.fromordinal(day).isoformat() for day in days],
        "total": total,
        "counts": [{"tablet": tablet, "label": label, **pairs[tablet, label]} for tablet, label in busiest[:MAX_PAIRS]],
        "more": len(busiest[MAX_PAIRS:]),
    }
