"""Samples that no hand made: one or two that leave the stroke and come back, or lie far from its either end."""

import math
from cmath import phase
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import LEAST_LENGTH, Floats, Positions


@dataclass(frozen=True)
class JumpParams:
    """A share is of the stroke's length, and a factor is a step's length over that of the steps nearby."""

    least_spike_share: float = 0.02
    least_end_share: float = 0.05
    """A shorter jump changes no shape."""
    instant_ms: float = 40
    """Within this time a hand can't go from rest to speed, or turn back without slowing down."""
    instant_spike_factor: float = 1.3
    """Of a spike's longer step, where both are that quick."""
    return_factor: float = 4
    """After a spike the stroke goes on from this near."""
    sure_factor: float = 2.5
    """Of both its steps where they are slower or untimed, and of an end's step that turns aside."""
    aside_radians: float = 0.45
    first_aside_radians: float = 1.2
    first_clearance: float = 0.6
    straight_first_share: float = 0.45
    flicked_share: float = 0.7
    """Many panels report nothing until the finger has moved some way. So a first step that turns less far aside must
    begin outside the rest by that share of its extent. Going straight on it must have the next share, and be followed
    by a start from rest. With the last share, it is all there is of a short stroke."""
    flick_factor: float = 7
    """Of an end's step that goes straight on, and of an end of a stroke too short to show a pace."""
    steps_for_pace: int = 5
    still_factor: float = 40
    """Of an end's step in a stroke with no more samples than that: the rest of it stood still."""
    longest_factor: float = 1.3
    """Of an end's step, over the stroke's longest other."""
    untimed_steps: int = 10
    hand_unevenness: float = 0.03
    """Where times don't tell, only a stroke that a hand made has jumps: it has that many steps, which vary from one to
    the next by more than this share. Those along an ideal curve vary by less."""


JUMP = JumpParams()


class Moves(NamedTuple):
    """A stroke's steps, less those in which the pen stood still."""

    stroke: Floats
    steps: Positions
    lengths: list[float]
    total: float
    turns: list[int]
    """Those after which the pen turns by more than a right angle."""
    places: NDArray[np.intp]
    offset: int

    def start(self, move: int) -> int:
        """The sample that a move leaves."""
        return self.places.item(move) - self.offset

    def ms(self, move: int) -> float:
        start, stroke = self.start(move), self.stroke
        return stroke.item(start + 1, 2) - stroke.item(start, 2) if stroke.shape[1] > 2 else np.inf


def jumped(moves: Moves) -> list[int]:
    """The samples to drop."""
    lengths, last = moves.lengths, len(moves.lengths) - 1
    least = moves.total * max(JUMP.least_spike_share, 1 / len(lengths))
    long_turns = (turn for turn in moves.turns if lengths[turn] >= least or lengths[turn + 1] >= least)
    if spikes := [sample for turn in long_turns for sample in _spike(moves, turn)]:
        return spikes
    least, most = max(least, moves.total * JUMP.least_end_share), min(2, len(moves.stroke) / 3)
    if lengths[last] >= least and _is_end_jump(moves, last, -1):
        samples = range(moves.start(last) + 1, len(moves.stroke))
        if len(samples) <= most:
            return list(samples)
    if lengths[0] >= least and _is_end_jump(moves, 0, 1) and moves.start(0) + 1 <= most:
        return list(range(moves.start(0) + 1))
    return []


def _spike(moves: Moves, turn: int) -> range:
    lengths = moves.lengths
    for out, back in ((turn, turn + 1), (turn - 1, turn + 1), (turn, turn + 2)):
        if out < 0 or back >= len(lengths):
            continue
        pace = max(lengths[max(0, out - 1) : out] + lengths[back + 1 : back + 2], default=0)
        shorter, longer = sorted((lengths[out], lengths[back]))
        sure = shorter > JUMP.sure_factor * pace
        if longer <= JUMP.instant_spike_factor * pace or not (sure or back == out + 1):
            continue
        samples, across = (
            range(moves.start(out) + 1, moves.start(back) + 1),
            abs(sum(moves.steps[out : back + 1].tolist())),
        )
        detour = shorter + longer - across
        if len(samples) > 2 or detour <= max(2 * JUMP.least_spike_share * moves.total, across / 2):
            continue
        if max(moves.ms(out), moves.ms(back)) <= JUMP.instant_ms and len(moves.stroke) > JUMP.steps_for_pace:
            if across <= max(JUMP.return_factor * pace, shorter / JUMP.sure_factor):
                return samples
        elif sure and across < shorter and _stands_out(shorter, lengths[:out] + lengths[back + 1 :], 1):
            return samples
    return range(0)


def _is_end_jump(moves: Moves, end: int, inward: int) -> bool:
    stroke, length = moves.stroke, moves.lengths[end]
    pace = max(moves.lengths[1:4] if inward > 0 else moves.lengths[-4:-1], default=0)
    if length <= JUMP.sure_factor * pace:
        return False
    others = moves.lengths[1:] if inward > 0 else moves.lengths[:-1]
    # Ink that was thinned to its corners has few samples, or other steps as long.
    thinned = len(stroke) <= JUMP.steps_for_pace and length < JUMP.still_factor * pace
    if thinned or length < JUMP.longest_factor * max(others, default=0):
        return False
    inner = moves.steps[1:3] if inward > 0 else moves.steps[-3:-1]
    bend = abs(phase(moves.steps.item(end) * sum(inner.tolist(), 0j).conjugate()))
    if inward > 0 and _is_late_report(moves, bend, pace):
        return False
    paced = len(moves.lengths) > JUMP.steps_for_pace
    factor = JUMP.sure_factor if paced and bend > JUMP.aside_radians else JUMP.flick_factor
    ms = moves.ms(end)
    if ms <= JUMP.instant_ms or (paced and ms < np.inf):
        interval = max(1, (stroke.item(-1, 2) - stroke.item(0, 2) - ms) / max(1, len(stroke) - 2))
        if length * min(1, interval / max(1, ms)) > factor * pace:
            return True
    return _stands_out(length, others, factor)


def _is_late_report(moves: Moves, bend: float, pace: float) -> bool:
    share = moves.lengths[0] / moves.total
    if share > JUMP.flicked_share and len(moves.lengths) < JUMP.untimed_steps:
        return True
    if bend > JUMP.aside_radians:
        return bend < JUMP.first_aside_radians and _clearance_of_first(moves.steps.tolist()) < JUMP.first_clearance
    return share < JUMP.straight_first_share or JUMP.sure_factor * pace > max(moves.lengths[1:])


def _clearance_of_first(steps: list[complex]) -> float:
    others = list(accumulate(steps))
    xs, ys = [place.real for place in others], [place.imag for place in others]
    left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
    return math.hypot(max(left, -right, 0), max(top, -bottom, 0)) / max(right - left, bottom - top, LEAST_LENGTH)


def _stands_out(length: float, others: list[float], factor: float) -> bool:
    """Whether a step is that many times longer than every other of a stroke that a hand made."""
    if len(others) < JUMP.untimed_steps or length <= factor * max(others):
        return False
    return bool(np.percentile(np.abs(np.diff(others, 2)), 70) > JUMP.hand_unevenness * np.mean(others))
