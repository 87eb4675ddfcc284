"""What is published on a tablet's topics. The types are plain dicts when running, and so cost a message nothing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypeAlias, TypedDict

if TYPE_CHECKING:
    from inkmatch import Preview, Reason, Result, Segment, Text

MAX_CANDIDATES = 5
# A scribble can have thousands, and a result has to stay a small message.
MAX_SEGMENTS = 500

Rejection: TypeAlias = "Reason | Literal['captured', 'stale', 'busy']"


class Scored(TypedDict):
    label: str
    score: float


class Guess(TypedDict):
    label: str | None
    score: float
    segments: list[list[float]]


class Character(TypedDict):
    id: NotRequired[str]
    label: str | None
    score: float
    reason: "Reason | None"
    candidates: list[Scored]
    bbox: list[float]
    strokes: Sequence[int]


class Recognition(Guess):
    """A text has a symbol's keys as well, so that whatever reads rejections can read its rejection."""

    reason: "Rejection | None"
    candidates: list[Scored]
    bbox: list[float]
    angle: float
    geometry: dict[str, Any] | None
    text: NotRequired[str | None]
    number: NotRequired[float | None]
    characters: NotRequired[list[Character]]
    guess: NotRequired[str]
    continued: NotRequired[Literal[True]]


class Revision(TypedDict, total=False):
    mode: Literal["sketch"]
    replaces: Sequence[str]
    replaced_text: str


class ResultMessage(Recognition, Revision):
    id: str
    tablet: str
    strokes: Sequence[int]
    time: float
    late_ms: float


class PreviewMessage(Guess):
    tablet: str
    labels: Sequence[str]
    text: str | None
    wait_ms: int | None
    writing: bool


class ErrorMessage(TypedDict):
    tablet: str
    error: str
    suppressed: int


def as_recognition(result: "Result") -> Recognition:
    return {
        "label": result.label,
        "score": round(result.score, 4),
        "reason": result.reason,
        "candidates": _candidates(result),
        "bbox": list(result.bbox),
        "angle": result.angle,
        "segments": _segments(result.segments[:MAX_SEGMENTS]),
        "geometry": _geometry(result),
    }


def as_text(text: "Text") -> Recognition:
    characters: list[Character] = [
        {
            "label": each.label,
            "score": round(each.score, 4),
            "reason": each.reason,
            "candidates": _candidates(each),
            "bbox": list(each.bbox),
            "strokes": each.strokes,
        }
        for each in text.characters
    ]
    return {
        "text": text.text,
        "number": text.number,
        "label": None,
        "score": round(text.score, 4),
        "reason": text.reason,
        "characters": characters,
        "guess": text.guess,
        "candidates": [],
        "bbox": list(text.bbox),
        "angle": 0,
        "segments": _segments(text.segments[:MAX_SEGMENTS]),
        "geometry": None,
    }


def as_preview(tablet: str, preview: "Preview") -> PreviewMessage:
    return {
        "tablet": tablet,
        "label": preview.label,
        "labels": preview.labels,
        "text": preview.text,
        "writing": preview.writing,
        "score": round(preview.score, 4),
        "wait_ms": None if preview.wait_ms is None else round(preview.wait_ms),
        "segments": _segments(preview.segments[-MAX_SEGMENTS:]),
    }


def _candidates(result: "Result") -> list[Scored]:
    return [{"label": label, "score": round(score, 4)} for label, score in result.candidates[:MAX_CANDIDATES]]


def _segments(segments: Sequence["Segment"]) -> list[list[float]]:
    return [list(segment) for segment in segments]


def _geometry(result: "Result") -> dict[str, Any] | None:
    if result.geometry is None:
        return None
    # Commands that only read these payloads start without numpy.
    from inkmatch.geometry import payload

    return payload(result.geometry)
