"""Accepted or rejected → message."""

from collections.abc import Iterable
from typing import Any

from inkmatch import Preview, Result, Segment

MAX_CANDIDATES = 5
# A scribble can have thousands, and a result has to stay a small message.
MAX_SEGMENTS = 500


def describe(result: Result) -> dict[str, Any]:
    candidates = result.candidates[:MAX_CANDIDATES]
    return {
        "label": result.label,
        "score": round(result.score, 4),
        "reason": result.reason,
        "candidates": [{"label": each.label, "score": round(each.score, 4)} for each in candidates],
        "bbox": list(result.bbox),
        "angle": result.angle,
        "segments": _segments(result.segments[:MAX_SEGMENTS]),
    }


def describe_preview(preview: Preview) -> dict[str, Any]:
    segments = _segments(preview.segments[-MAX_SEGMENTS:])
    return {"label": preview.label, "score": round(preview.score, 4), "segments": segments}


def _segments(segments: Iterable[Segment]) -> list[list[float]]:
    return [list(segment) for segment in segments]
