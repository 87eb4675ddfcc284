"""Contact that is lost for a moment: in mid-stroke, or as a tiny extra touch on landing or lifting."""

from dataclasses import dataclass

import numpy as np

from inkmatch.ink.drawing import Floats, extent_of, positions_of


@dataclass(frozen=True)
class BounceParams:
    lost_ms: float = 50
    """Contact that is lost for this long, beyond the time between two samples, was not lifted on purpose."""
    longest_ms: float = 120
    """With that time, on the slowest panel. Shorter than any wait."""
    near_share: float = 0.1
    """It comes back within this share of the stroke's extent..."""
    way_factor: float = 2.5
    far_share: float = 0.6
    """...or ahead, within this many times the way that the pen was making, and that share."""


BOUNCE = BounceParams()


def bounced(before: Floats, after: Floats, pause_ms: float) -> bool:
    """Whether these are one stroke."""
    if not -BOUNCE.lost_ms <= pause_ms < BOUNCE.longest_ms:
        return False
    longer = max(before, after, key=len)
    if len(longer) < 3:
        return False
    interval = (longer.item(-1, 2) - longer.item(0, 2)) / (len(longer) - 1) if longer.shape[1] > 2 else 0
    if pause_ms > BOUNCE.lost_ms + max(0, interval):
        return False
    ours, theirs = positions_of(before), positions_of(after)
    gap, extent = theirs[0] - ours[-1], extent_of(np.concatenate([ours, theirs]))
    if abs(gap) <= BOUNCE.near_share * extent:
        return True
    nearby = np.concatenate([np.diff(ours[-4:]), np.diff(theirs[:4])])
    pace = np.sort(np.abs(nearby))[-2]  # the longest step may be a late first report
    missed = max(1, pause_ms / interval) if interval >= 1 else 2
    reach = min(BOUNCE.way_factor * pace * missed, BOUNCE.far_share * extent)
    return bool(abs(gap) <= reach and (gap.conjugate() * nearby.sum()).real > 0)


def joined(*pieces: Floats) -> Floats:
    width = min(piece.shape[1] for piece in pieces)
    return np.concatenate([piece[:, :width] for piece in pieces])
