"""A diagram's nodes: the shapes that were recognised, and outlines that were not, but that close around writing."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from inkmatch.diagram.ink import PageInk, depths_in, gaps_to, hull_of
from inkmatch.geometry.clouds import is_cloud
from inkmatch.ink.drawing import LEAST_LENGTH, Box, Positions
from inkmatch.streaming.board import Shape

# Shares of the page's scale, which is a usual node's size. A stroke is a side or a wire from the first. An outline that
# was not recognised is at least as large as the second, and lies within the third of its middle.
LARGE, LEAST_NODE, REACH = 0.16, 0.38, 1.3
# It hides this share of the directions from there, and this share of its ink is on its hull.
RAYS, HIDDEN, ON_HULL = 36, 0.8, 0.75
# A stroke is inside a node if this share of it is.
INSIDE = 0.7
# A large stroke is one of its sides if it stays within this share of the node's shorter side from its outline.
ALONG = 0.13
# Of the scale.
LEAST_RING = 0.1


class Outline(NamedTuple):
    shape: Shape | None
    rows: list[int]
    box: Box
    hull: Positions
    cloud: bool = False

    @classmethod
    def of(cls, shape: Shape | None, rows: list[int], ink: PageInk) -> "Outline":
        return cls(shape, rows, ink.box_of(rows), hull_of(ink.outlines[rows].ravel()))

    @property
    def size(self) -> float:
        return max(self.box[2] - self.box[0], self.box[3] - self.box[1], LEAST_LENGTH)


class Nodes:
    def __init__(self, ink: PageInk, shapes: Sequence[Shape]) -> None:
        self._ink = ink
        self.outlines = [Outline.of(shape, ink.rows_of(shape.strokes), ink) for shape in shapes if not shape.connects]
        self.scale = median([each.size for each in self.outlines] or [ink.sizes.max()])
        taken = {row for each in self.outlines for row in each.rows}
        for row in np.flatnonzero((ink.sizes > LEAST_NODE * self.scale) & (ink.lengths > 2.5 * ink.sizes)).tolist():
            if row not in taken and is_cloud(ink.strokes[ink.indices[row]]):
                self.outlines.append(Outline.of(None, [row], ink)._replace(cloud=True))
        self.own = np.full(len(ink.indices), -1)
        """For each row, the node that it is a side of."""
        self.inside = self.own.copy()
        """And the smallest node that it lies in."""
        for place in sorted(range(len(self.outlines)), key=lambda place: -self.outlines[place].size):
            self._enter(place)
        self._recover()

    def _enter(self, place: int) -> None:
        ink, node = self._ink, self.outlines[place]
        near = np.flatnonzero((np.abs(ink.middles - node.hull.mean()) < node.size) & (ink.sizes < 0.95 * node.size))
        within = (depths_in(node.hull, ink.outlines[near, ::3]) > 0).mean(1) > INSIDE
        self.inside[near[within]] = place
        self.own[node.rows], self.inside[node.rows] = place, -1
        left, top, right, bottom = node.box
        along = np.abs(depths_in(node.hull, ink.outlines[near, ::3])).max(1) < ALONG * min(right - left, bottom - top)
        self.own[near[along & (self.own[near] < 0) & (ink.sizes[near] > LARGE * self.scale)]] = place

    def add_ring_at(self, tip: complex, reach: float) -> None:
        """A small ring that a wire ends on is a connector, and no letter o."""
        ink = self._ink
        free = (
            (self.own < 0) & (self.inside < 0) & (ink.sizes > LEAST_RING * self.scale) & (ink.lengths > 2.3 * ink.sizes)
        )
        for row in np.flatnonzero(free & (gaps_to(ink.boxes, tip) < reach)).tolist():
            radii = np.abs(ink.outlines[row] - ink.middles[row])
            bearings = np.sort(np.angle(ink.outlines[row] - ink.middles[row]))
            if radii.min() > 0.4 * radii.max() and np.diff(bearings, append=bearings[0] + 2 * np.pi).max() < 1:
                self.outlines.append(Outline.of(None, [row], ink))
                self._enter(len(self.outlines) - 1)
                return

    def _recover(self) -> None:
        ink, tried = self._ink, np.zeros(len(self.own), bool)
        for row in range(len(tried)):
            if self.own[row] < 0 and self.inside[row] < 0 and not tried[row]:
                middle = complex(ink.middles[row])
                tried |= np.abs(ink.middles - middle) < LARGE * self.scale / 2
                if outline := self._around(middle):
                    self.outlines.append(outline)
                    self._enter(len(self.outlines) - 1)

    def _around(self, middle: complex) -> Outline | None:
        """The strokes that are seen first in each direction, if they make a ring."""
        ink, scale = self._ink, self.scale
        near = gaps_to(ink.boxes, middle) < REACH * scale
        # Joined writing is as large as a side, but far longer than that.
        rows = np.flatnonzero(near & (ink.sizes > LARGE * scale) & (ink.lengths < 4.2 * ink.sizes) & (self.inside < 0))
        curled = (ink.lengths[rows] > 1.7 * ink.sizes[rows]) & (ink.sizes[rows] < LEAST_NODE * scale)
        if (self.own[rows := rows[~curled]] >= 0).all():
            return None
        outlines = ink.outlines[rows] - middle
        offsets = np.concatenate([outlines, (outlines[:, 1:] + outlines[:, :-1]) / 2], 1)
        rays = np.floor(np.angle(offsets) * RAYS / (2 * np.pi)).astype(int) % RAYS
        nearest = np.full((len(rows), RAYS), np.inf)
        np.minimum.at(nearest, (np.arange(len(rows))[:, None], rays), np.abs(offsets))
        seen = nearest.argmin(0)[nearest.min(0) < REACH * scale]
        counts = np.bincount(seen, minlength=len(rows)) * (self.own[rows] < 0)
        if counts.sum() < HIDDEN * RAYS:
            return None
        # A side is seen over most of its length, and a wire only where it ends.
        shown = (np.abs(offsets) < 1.25 * nearest.min(0)[rays]).mean(1)
        sides = (counts > 0) & (shown > 0.6)
        if np.isfinite(nearest[sides]).any(0).mean() < HIDDEN:
            return None
        outline = Outline.of(None, rows[sides].tolist(), ink)
        left, top, right, bottom = outline.box
        depths = depths_in(outline.hull, ink.outlines[outline.rows])
        on_hull = (depths < 0.15 * min(right - left, bottom - top)).mean(1) @ ink.lengths[outline.rows]
        holds_a_node = (depths_in(outline.hull, ink.middles[near & (self.own >= 0)]) > 0).any()
        whole = on_hull > ON_HULL * ink.lengths[outline.rows].sum() and outline.size > LEAST_NODE * scale
        return outline if whole and not holds_a_node else None
