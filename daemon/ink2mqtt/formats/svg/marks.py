"""What one shape paints, and how a clip, a mask or another shape cuts its lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ink2mqtt.formats.svg.budget import Budget
from ink2mqtt.formats.svg.values import Affine, Line, Paint

# Of a shape's size: this near to an edge, a line is on the edge, whatever rounding has done.
_HAIR = 1e-4
# What a round of numpy calls costs, in steps, however small its arrays.
_OVERHEAD = 3000
# Pairs of a point and an edge in one array, which take about 100 bytes each.
_MAX_PAIRS = 2_000_000


class Area(NamedTuple):
    rings: list[Line]  # each ends where it starts
    even_odd: bool = False
    shows: bool = True  # False for the black parts of a mask


Region = list[Area]  # later areas lie over earlier ones


@dataclass(frozen=True)
class Mark:
    lines: list[Line]  # of its stroke, or else around its fill
    stroke: Paint | None
    fill: Paint | None
    width: float  # of its stroke
    zone: list[Region]  # the fill is where all of these are: its own shape first, then what clips it
    curved: bool

    def moved(self, by: Affine) -> "Mark":
        zone = [[area._replace(rings=list(map(by.apply, area.rings))) for area in region] for region in self.zone]
        return replace(self, lines=list(map(by.apply, self.lines)), width=self.width * by.scale, zone=zone)

    def faded(self, opacity: float) -> "Mark":
        stroke, fill = (paint and paint._replace(alpha=paint.alpha * opacity) for paint in (self.stroke, self.fill))
        return replace(self, stroke=stroke, fill=fill)

    def clipped(self, region: Region, budget: Budget) -> "Mark":
        lines = cut(self.lines, [region], self.width / 2, budget)
        edges = [ring for area in region for ring in area.rings]
        rim = cut(edges, self.zone, 0, budget, on_edge=False) if self.fill else []
        if lines is self.lines and not rim:
            return self
        if rim and not self.stroke:
            if len(region) > 1:
                raise ValueError("a filled shape is cut by a clip or mask of several shapes; apply that in an editor")
            lines = lines + rim
        return replace(self, lines=lines, zone=[*self.zone, region])


def rectangle(corner: complex, extent: complex) -> Region:
    return [Area([corner + np.array([0, extent.real, extent, extent.imag * 1j, 0])])]


def box(lines: Iterable[Line]) -> NDArray[np.float64]:
    """Left, top, right and bottom. Around nothing, it overlaps nothing."""
    points = np.concatenate([np.empty(0, complex), *lines])
    lows = [axis.min(initial=np.inf) for axis in (points.real, points.imag)]
    return np.array([*lows, *(axis.max(initial=-np.inf) for axis in (points.real, points.imag))])


def size(bounds: NDArray[np.float64]) -> float:
    return float((bounds[2:] - bounds[:2]).max())


def overlap(boxes: NDArray[np.float64], other: NDArray[np.float64], margin: float = 0) -> NDArray[np.bool_]:
    return np.asarray(((boxes[..., :2] <= other[2:] + margin) & (boxes[..., 2:] >= other[:2] - margin)).all(-1))


def segments(lines: Sequence[Line]) -> tuple[Line, Line]:
    """Each one's start and end."""
    return np.concatenate([line[:-1] for line in lines]), np.concatenate([line[1:] for line in lines])


def distances(points: Line, starts: Line, ends: Line, budget: Budget) -> NDArray[np.float64]:
    """From each point to the nearest segment."""
    _spend(budget, len(points) * len(starts))
    offsets, ways = points[:, None] - starts, ends - starts
    along = np.nan_to_num((offsets / ways).real).clip(0, 1)
    return np.asarray(np.abs(offsets - along * ways).min(1, initial=np.inf))


def cut(
    lines: list[Line], zone: list[Region], margin: float, budget: Budget, inside: bool = True, on_edge: bool = True
) -> list[Line]:
    """The parts that are inside the zone, or else outside. `on_edge` says whether those within `margin` of it stay.

    If nothing is cut away, the same list comes back.
    """
    rings = [ring for region in zone for area in region for ring in area.rings]
    if not (rings and lines):
        return [] if inside and lines else lines
    starts, ends = segments(rings)
    _spend(budget, len(starts))
    bounds = box(lines)
    margin += _HAIR * min(size(bounds), size(box(rings)))
    xs, ys = (np.sort([part(starts), part(ends)], 0) for part in (np.real, np.imag))
    edges = np.stack([xs[0], ys[0], xs[1], ys[1]], 1)
    if not overlap(edges, bounds, margin).any():
        return lines if _within(lines[0][:1], zone, budget)[0] == inside else []
    kept, whole = [], True
    for line in lines:
        _spend(budget, len(edges))
        near = overlap(edges, box([line]), margin)
        points = _with_crossings(line, starts[near], ends[near], budget)
        middles = (points[:-1] + points[1:]) / 2
        touching = distances(middles, starts[near], ends[near], budget) <= margin
        stays = np.where(touching, on_edge, _within(middles, zone, budget) == inside)
        whole &= bool(stays.all())
        runs = np.flatnonzero(np.diff(stays, prepend=False, append=False)).reshape(-1, 2)
        parts = [line] if stays.all() else [points[first : last + 1] for first, last in runs]
        if len(parts) > 1 and parts[0][0] == parts[-1][-1]:
            parts[0] = np.concatenate([parts.pop(), parts[0][1:]])
        kept += parts
    return lines if whole else kept


def _with_crossings(line: Line, starts: Line, ends: Line, budget: Budget) -> Line:
    _spend(budget, len(line) * len(starts))
    ways, edges, offsets = np.diff(line)[:, None], ends - starts, starts - line[:-1, None]
    turns = (ways.conj() * edges).imag
    along, across = (offsets.conj() * edges).imag / turns, (offsets.conj() * ways).imag / turns
    rows, columns = np.nonzero((along > 0) & (along < 1) & (across >= 0) & (across <= 1))
    positions = np.arange(len(line))
    return np.asarray(np.interp(np.union1d(positions, rows + along[rows, columns]), positions, line))


def _within(points: Line, zone: list[Region], budget: Budget) -> NDArray[np.bool_]:
    everywhere = np.ones(len(points), bool)
    for region in zone:
        shown = np.zeros(len(points), bool)
        for area in filter(lambda area: area.rings, region):
            starts, ends = segments(area.rings)
            # Only an edge that is level with some point can wind around it.
            level = np.maximum(starts.imag, ends.imag) >= points.imag.min()
            level &= np.minimum(starts.imag, ends.imag) <= points.imag.max()
            _spend(budget, len(starts) + len(points) * int(level.sum()))
            starts, ends = starts[level] - points[:, None], ends[level] - points[:, None]
            crossing = (ends.imag > 0).astype(int) - (starts.imag > 0)
            windings = (crossing * (crossing * (starts.conj() * ends).imag > 0)).sum(1)
            shown[(windings % 2 if area.even_odd else windings) != 0] = area.shows
        everywhere &= shown
    return everywhere


def _spend(budget: Budget, pairs: int) -> None:
    if pairs > _MAX_PAIRS:
        raise ValueError("too intricate for a symbol: a shape of very many curves cuts or covers another")
    budget.spend(pairs + _OVERHEAD, "steps to find what is hidden")
