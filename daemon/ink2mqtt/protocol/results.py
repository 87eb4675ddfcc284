"""What is published on a tablet's topics. The types are plain dicts when running, and so cost a message nothing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

if TYPE_CHECKING:
    from inkmatch import Preview, Reason, Result

MAX_CANDIDATES = 5
# A scribble can have thousands, and a result has to stay a small message.
MAX_SEGMENTS = 500

Rejection: TypeAlias = "Reason | Literal['captured']"


class Scored(TypedDict):
    label: str
    score: float


class Guess(TypedDict):
    label: str | None
    score: float
    segments: list[list[float]]


class Recognition(Guess):
    reason: "Rejection | None"
    candidates: list[Scored]
    bbox: list[float]
    angle: float


class ResultMessage(Recognition):
    id: str
    tablet: str
    strokes: Sequence[int]
    time: float
    late_ms: float


class PreviewMessage(Guess):
    tablet: str


class ErrorMessage(TypedDict):
    tablet: str
    error: str
    suppressed: int


def as_recognition(result: "Result") -> Recognition:
    return {
        "label": result.label,
        "score": round(result.score, 4),
        "reason": result.reason,
        "candidates": [{"label": name, "score": round(score, 4)} for name, score in result.candidates[:MAX_CANDIDATES]],
        "bbox": list(result.bbox),
        "angle": result.angle,
        "segments": [list(segment) for segment in result.segments[:MAX_SEGMENTS]],
    }


def as_preview(tablet: str, preview: "Preview") -> PreviewMessage:
    segments: list[list[float]] = [list(segment) for segment in preview.segments[-MAX_SEGMENTS:]]
    return {"tablet": tablet, "label": preview.label, "score": round(preview.score, 4), "segments": segments}
