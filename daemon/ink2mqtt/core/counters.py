"""What the daemon counts. Both the health message and the Prometheus metrics are made from this."""

import bisect
from collections import Counter
from dataclasses import dataclass, field

LATENESS_BUCKETS_MS = (1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000)

MEANINGS = {
    "messages": "Pen messages received",
    "bad_messages": "Pen messages that were refused with an error",
    "shed_messages": "Pen messages dropped because a limit was passed",
    "duplicates": "Pen messages ignored because their seq had been seen",
    "gaps": "Holes in a tablet's seq",
    "symbols": "Drawings accepted as a symbol",
    "expired_results": "Results dropped because the broker was away for too long",
    "requests": "Requests answered",
    "failed_requests": "Requests answered with an error",
    "connections": "Connections made to the broker",
}


@dataclass(slots=True)
class Counters:
    messages: int = 0
    bad_messages: int = 0
    shed_messages: int = 0
    duplicates: int = 0
    gaps: int = 0
    symbols: int = 0
    expired_results: int = 0
    requests: int = 0
    failed_requests: int = 0
    connections: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    lateness: list[int] = field(default_factory=lambda: [0] * (len(LATENESS_BUCKETS_MS) + 1))
    lateness_sum_ms: float = 0

    def count_lateness(self, late_ms: float) -> None:
        self.lateness[bisect.bisect_left(LATENESS_BUCKETS_MS, late_ms)] += 1
        self.lateness_sum_ms += late_ms
