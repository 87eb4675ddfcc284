"""Tells a tap from a symbol: the one decision that depends on the tablet's units, though never on its origin."""

from dataclasses import dataclass

import numpy as np

from inkmatch.ink.drawing import Ink
from inkmatch.limits import Size


@dataclass(frozen=True)
class TapParams:
    """Shares are of the surface's shorter side. Where that is unknown, units are taken for pixels."""

    least_share: float = 0.025
    """Any smaller ink is a tap: 10 px on a phone, 3 mm on a small pen tablet."""
    slide_share: float = 0.09
    """So is one stroke whose whole path is shorter, since a fingertip rolls as it lands: 6 mm on a phone."""
    least_units: float = 12
    slide_units: float = 24
    tap_ms: float = 200
    """With no surface, those are the two sizes below which ink is a tap if it is over this soon or, being slower, only
    wobbles or slides over pixels."""
    drift_units: float = 18
    """Between pixels, a slow line must be shorter than this: it may be a swipe in millimetres."""
    unit_surface: float = 1
    """Ink within this, and not on whole numbers, is from a tablet that counts from 0 to 1: only its time tells."""


TAP = TapParams()


def too_little(ink: Ink, size: Size | None) -> bool:
    if size is not None:
        side = min(size)
        if ink.extent >= TAP.slide_share * side:
            return False
        return ink.extent < TAP.least_share * side or (
            len(ink.strokes) == 1 and np.abs(ink.steps()).sum() < TAP.slide_share * side
        )
    if ink.extent >= (TAP.slide_units if len(ink.strokes) == 1 else TAP.least_units):
        return False
    if not ink.extent or (ink.timed and 0 < sum(s[-1, 2] - s[0, 2] for s in ink.strokes) < TAP.tap_ms):
        return True
    steps = ink.steps()
    if (steps == steps.round()).all():
        return bool(ink.straight or (np.abs(steps).max() < 2 and ink.extent <= 3))
    return TAP.unit_surface < ink.extent < TAP.drift_units and ink.straight
