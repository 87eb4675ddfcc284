"""Sets ink upright, for a surface that is mounted turned or whose axes are swapped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from inkmatch.limits import Size


@dataclass(frozen=True)
class Orientation:
    rotate: int = 0
    """Degrees clockwise: 0, 90, 180 or 270."""
    mirror: bool = False
    """Left for right, after the turn."""

    def size(self, size: Size) -> tuple[float, float]:
        width, height = size
        return (height, width) if self.rotate % 180 else (width, height)

    def points(self, points: Iterable[Sequence[float]], size: Size | None) -> list[list[float]]:
        """`size` is the surface's before the turn. With it, ink that lay on the surface still does."""
        placed = []
        for x, y, *rest in points:
            width, height = size or (0, 0)
            for _ in range(self.rotate // 90):
                x, y, width, height = height - y, x, height, width
            placed.append([width - x if self.mirror else x, y, *rest])
        return placed


UPRIGHT = Orientation()
