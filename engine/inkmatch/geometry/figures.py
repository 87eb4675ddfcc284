"""The tidy figures that results carry. Positions are in the ink's units, and angles in degrees clockwise."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Point: TypeAlias = tuple[float, float]
Head: TypeAlias = Literal["open", "closed", "filled"]


@dataclass(frozen=True)
class Ellipse:
    kind: Literal["ellipse"]
    center: Point
    radii: tuple[float, float]
    """Along and across the angle. A circle's are equal."""
    angle: float
    """From -45 to 45."""
    direction: Literal["clockwise", "counterclockwise"]
    turns: float
    outline: str
    """SVG path data."""
    dashed: bool = False


@dataclass(frozen=True)
class Polygon:
    kind: Literal["polygon"]
    center: Point
    points: tuple[Point, ...]
    """The corners, clockwise from the left end of the top side, or from the top corner."""
    size: tuple[float, float]
    """Along and across the angle."""
    angle: float
    """The tilt, from -45 to 45: of a diamond's diagonals, or else of the side that is nearest to level or upright."""
    rounding: float
    """The radius of a rectangle's corners."""
    outline: str
    dashed: bool = False


@dataclass(frozen=True)
class Path:
    kind: Literal["line", "arrow"]
    center: Point
    points: tuple[Point, ...]
    """Tail first."""
    length: float
    angle: float
    """From the tail to the other end: 0 is to the right and 90 down, up to 360."""
    share: float | None
    """How much of the surface it crosses, from 0 to 1. None if the surface's size is unknown."""
    head: Head | None
    both_ends: bool
    """Whether the tail has a head too."""
    outline: str
    dashed: bool = False


Geometry: TypeAlias = Ellipse | Polygon | Path
