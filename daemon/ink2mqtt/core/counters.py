"""What the daemon counts. Both the health message and the Prometheus metrics are made from this."""

import bisect
from collections import Counter
from dataclasses import dataclass, field

from ink2mqtt.core.events import ResultEvent
from ink2mqtt.protocol.status import Counts
from inkmatch import Text

LATENESS_BUCKETS_MS = (1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000)


@dataclass
class Counters(Counts):
    rejected: Counter[str] = field(default_factory=Counter)
    lateness: list[int] = field(default_factory=lambda: [0] * (len(LATENESS_BUCKETS_MS) + 1))
    lateness_sum_ms: float = 0

    def count_result(self, result: ResultEvent) -> None:
        if result.reason:
            self.rejected[result.reason] += 1
        elif isinstance(result.outcome, Text):
            self.texts += 1
        else:
            self.symbols += 1
        self.lateness[bisect.bisect_left(LATENESS_BUCKETS_MS, result.late_ms)] += 1
        self.lateness_sum_ms += result.late_ms

    def count_connection(self) -> None:
        self.connections += 1

    def count_expired(self, results: int) -> None:
        self.expired_results += results
