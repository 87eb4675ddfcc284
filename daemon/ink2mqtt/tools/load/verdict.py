"""What came back, beside what the engine gave offline. A result is known by the strokes that it covers."""

import math
from collections import Counter
from typing import Any

from ink2mqtt.protocol import wire
from ink2mqtt.tools.load.driver import Sending, Tablet
from ink2mqtt.tools.load.scripts import Answer

# Results carry their score rounded, and another machine's arithmetic differs in the last digits.
SCORE_TOLERANCE = 0.002
# Enough to see what went wrong.
DIFFERENCES_LISTED = 10


def judge(tablets: list[Tablet], sending: Sending, within_ms: float) -> dict[str, Any]:
    counts = Counter(dict.fromkeys(("expected", "same", "different", "missing", "unexpected"), 0))
    lateness, in_daemon = [], []
    differences: list[dict[str, Any]] = []

    def differ(kind: str, tablet: Tablet, wanted: Answer | None, got: Answer | None) -> None:
        counts[kind] += 1
        if len(differences) < DIFFERENCES_LISTED:
            differences.append({"tablet": tablet.name, "expected": _describe(wanted), "got": _describe(got)})

    for tablet in tablets:
        waiting = {answer.strokes: answer for answer in tablet.script.expected}
        counts["expected"] += len(waiting)
        for at, payload in tablet.results:
            result = wire.decode(payload)
            label = result["label"] or result.get("text")
            got = Answer(at, tuple(result["strokes"]), label, result["reason"], result["score"])
            wanted = waiting.pop(got.strokes, None)
            in_daemon.append(result["late_ms"])
            if wanted is None:
                differ("unexpected", tablet, None, got)
                continue
            lateness.append(got.at - wanted.at)
            scores_agree = abs(got.score - wanted.score) <= SCORE_TOLERANCE
            if scores_agree and (got.label, got.reason) == (wanted.label, wanted.reason):
                counts["same"] += 1
            else:
                differ("different", tablet, wanted, got)
        for wanted in waiting.values():
            differ("missing", tablet, wanted, None)

    by_second = Counter(int((tablet.start + at) / 1000) for tablet in tablets for at in tablet.script.times)
    messages = by_second.total()
    errors = Counter(wire.decode(error)["error"] for tablet in tablets for error in tablet.errors)
    return {
        "tablets": len(tablets),
        "seconds": round(sending.seconds, 1),
        "messages": messages,
        "messages_per_second": round(messages / sending.seconds),
        "messages_in_busiest_second": max(by_second.values()),
        "results": dict(counts),
        "all_same": counts["same"] == counts["expected"] and not counts["unexpected"],
        "within_ms": within_ms,
        # A result that never came is not on time.
        "on_time": round(sum(late <= within_ms for late in lateness) / counts["expected"], 4),
        "late_ms": _spread(lateness),
        "late_in_daemon_ms": _spread(in_daemon),
        "generator": {"cpu": round(sending.cpu_seconds / sending.seconds, 3), "lag_ms": _spread(sending.lags)},
        "errors": dict(errors.most_common(5)),
        "differences": differences,
    }


def _describe(answer: Answer | None) -> str:
    if answer is None:
        return "nothing"
    what = answer.label or f"rejected ({answer.reason})"
    return f"{what} {answer.score:.3f} for strokes {list(answer.strokes)}"


def _spread(values: list[float]) -> dict[str, float] | None:
    ranked = sorted(values)
    shares = {"median": 0.5, "p99": 0.99, "max": 1}
    places = {name: math.ceil(share * len(ranked)) - 1 for name, share in shares.items()}
    return {name: round(ranked[place], 1) for name, place in places.items()} if ranked else None
