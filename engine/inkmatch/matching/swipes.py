"""A swipe is known by where its middle heads. A finger hooks as it lands or lifts, and a thumb curls and slants."""

import math
from cmath import phase
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkmatch.ink.drawing import Floats, Ink
from inkmatch.matching.library import Entry


@dataclass(frozen=True)
class SwipeParams:
    """Evidence is log-odds, and a share is of the whole path."""

    hook_share: float = 0.18
    """This much at either end may go anywhere."""
    least_straightness: float = 0.94
    """The distance between the middle's ends, over its path."""
    barb_share: float = 0.025
    """An end that reaches this far to both sides is an arrow's head, and no hook."""
    most_degrees: float = 27
    """From the examples' heading. A diagonal is no swipe."""
    sure_degrees: float = 12
    """Within this, it is no other built-in symbol. A hasty check leans further."""
    evidence_per_degree: float = 0.2
    most_evidence: float = 2.5
    """Less than a neat line has by its shape."""
    rival_evidence: float = -2
    """A taught symbol with more than this keeps the ink. It is also what those built-in ones are left with."""


SWIPE = SwipeParams()

_MARKS = np.linspace(0, 1, 51)
_HOOK = round(SWIPE.hook_share * (len(_MARKS) - 1))


def middle_heading(ink: Ink) -> complex | None:
    """The move along the middle of a single stroke, if that is a line with at most a hook at each end."""
    length, places = ink.length, ink.along(_MARKS)
    chord = complex(places[-1 - _HOOK] - places[_HOOK])
    if abs(chord) <= SWIPE.least_straightness * (1 - 2 * SWIPE.hook_share) * length:
        return None
    for end in places[: _HOOK + 1] - places[_HOOK], places[-1 - _HOOK :] - places[-1 - _HOOK]:
        aside = (end / chord).imag * abs(chord)
        if min(aside.max(), -aside.min()) > SWIPE.barb_share * length:
            return None
    return chord


class Swipes:
    """Those of one classifier's entries that are straight lines."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._swipes = {place: entry for place, entry in enumerate(entries) if entry.label and entry.heading}
        packs = {entry.pack for entry in self._swipes.values()} - {None}
        others = [(place, entry) for place, entry in enumerate(entries) if place not in self._swipes]
        self._taught = [place for place, entry in others if entry.label and not entry.pack]
        self._built_in = [place for place, entry in others if entry.pack in packs]

    def weigh(self, ink: Ink, evidence: Floats) -> None:
        """Raise a swipe's evidence to what the ink's heading gives it."""
        if not self._swipes or len(ink.strokes) > 1:
            return
        # The quick test lets off nearly all ink that is a neat line, or none.
        if evidence.item(max(self._swipes, key=evidence.item)) >= SWIPE.most_evidence:
            return
        if abs(ink.positions.item(-1) - ink.positions.item(0)) < ink.extent / 2:
            return
        heading = middle_heading(ink)
        if heading is None or evidence[self._taught].max(initial=-math.inf) > SWIPE.rival_evidence:
            return
        for place, entry in self._swipes.items():
            turn = math.degrees(abs(phase(heading / entry.heading)))
            turn = min(turn, 180 - turn) if entry.options.direction == "never" else turn
            if turn < SWIPE.most_degrees:
                by_heading = min(SWIPE.most_evidence, SWIPE.evidence_per_degree * (SWIPE.most_degrees - turn))
                evidence[place] = max(evidence[place], by_heading)
            if turn < SWIPE.sure_degrees:
                evidence[self._built_in] = evidence[self._built_in].clip(max=SWIPE.rival_evidence)
