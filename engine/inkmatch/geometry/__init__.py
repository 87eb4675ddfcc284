"""Tidy shapes fitted to ink."""

from typing import Any, TypeAlias

from inkmatch.ink.drawing import Ink
from inkmatch.limits import Size

Geometry: TypeAlias = Any


def fit(figure: str, ink: Ink, size: Size | None) -> Geometry | None:
    """For ink that was accepted as this built-in symbol. None if it has no geometry."""
    return None


def payload(geometry: Geometry) -> dict[str, Any]:
    return dict(vars(geometry))
