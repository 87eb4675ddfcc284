"""Samples that no hand made: one or two that leave the stroke and come back, or lie far from its either end."""

from cmath import phase
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkmatch.ink.drawing import Floats, Positions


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
    aside_radians: float = 0.5
    first_aside_radians: float = 0.9
    first_share: float = 0.2
    """Many panels report nothing until the finger has moved a little, so a first step must be longer or more aside."""
    flick_factor: float = 7
    """Of a last step that goes straight on, and of an end of a stroke too short to show a pace."""
    steps_for_pace: int = 5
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
        samples, across = range(moves.start(out) + 1, moves.start(back) + 1), abs(sum(moves.steps[out : back + 1]))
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
    factor, paced = JUMP.flick_factor, len(moves.lengths) > JUMP.steps_for_pace
    if paced:
        inner = moves.steps.item(end + inward) + moves.steps.item(end + 2 * inward)
        slight = inward > 0 and length < JUMP.first_share * moves.total
        bend = abs(phase(moves.steps.item(end) * inner.conjugate()))
        if bend > (JUMP.first_aside_radians if slight else JUMP.aside_radians):
            factor = JUMP.sure_factor
        elif slight:
            return False
        elif inward > 0:
            factor *= 2
    ms = moves.ms(end)
    if ms <= JUMP.instant_ms or (paced and ms < np.inf):
        interval = max(1, (stroke.item(-1, 2) - stroke.item(0, 2) - ms) / max(1, len(stroke) - 2))
        if length * min(1, interval / max(1, ms)) > factor * pace:
            return True
    return _stands_out(length, moves.lengths[1:] if inward > 0 else moves.lengths[:-1], factor)


def _stands_out(length: float, others: list[float], factor: float) -> bool:
    """Whether a step is that many times longer than every other of a stroke that a hand made."""
    if len(others) < JUMP.untimed_steps or length <= factor * max(others):
        return False
    return bool(np.median(np.abs(np.diff(others, 2))) > JUMP.hand_unevenness * np.mean(others))
