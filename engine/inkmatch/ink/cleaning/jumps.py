"""Samples that no hand made: one or two that leave the stroke and come back, or lie far from its either end."""

import math
from cmath import phase
from dataclasses import dataclass
from itertools import accumulate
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
    frame_ms: float = 16
    """Times are no finer than this: many tablets stamp a frame's samples alike."""
    slowest_poll_ms: float = 110
    instant_spike_factor: float = 1.3
    """Of a spike's longer step, where both are that quick."""
    return_factor: float = 4
    """After a spike the stroke goes on from this near."""
    sure_factor: float = 2.5
    """Of both steps of a spike of two samples, and of an end's step that turns aside."""
    aside_radians: float = 0.45
    first_aside_radians: float = 1.2
    first_clearance_share: float = 0.6
    in_line_radians: float = 0.3
    """Many panels report nothing until the finger has moved some way. So a first step that turns less than the first
    angle must begin that share of the rest's extent outside it, and not lead in line with it."""
    flicked_share: float = 0.7
    """A first step with this share of a short stroke is all that was reported of it."""
    flick_factor: float = 7
    """Of an end's step that goes straight on, and of an end of a stroke too short to show a pace."""
    steps_for_pace: int = 5
    still_factor: float = 40
    """Of an end's step in a stroke with no more samples than that: the rest of it stood still."""
    longest_factor: float = 1.3
    """Of a slow or untimed spike's steps, and of an end's step, over the stroke's longest other."""
    untimed_steps: int = 10
    uneven_share: float = 0.25
    hand_unevenness: float = 0.03
    """Where times don't tell, only a stroke that a hand made has jumps: it has that many steps, of which that share
    vary from one to the next by more than this. Those along an ideal curve vary by less."""


JUMP = JumpParams()


class Moves(NamedTuple):
    """A stroke's steps, less those in which the pen stood still."""

    stroke: Floats
    steps: Positions
    lengths: list[float]
    total: float
    places: NDArray[np.intp]
    offset: int

    def start(self, move: int) -> int:
        """The sample that a move leaves."""
        return self.places.item(move) - self.offset

    def ms(self, move: int) -> float:
        start, stroke = self.start(move), self.stroke
        return stroke.item(start + 1, 2) - stroke.item(start, 2) if stroke.shape[1] > 2 else math.inf


def suspects(lengths: list[float], total: float, turns: list[int]) -> tuple[list[int], list[int]]:
    """By their lengths alone: which of the steps that turn back may be a spike, and which ends a jump."""
    least = total * max(JUMP.least_spike_share, 1 / len(lengths))
    spikes = [turn for turn in turns if lengths[turn] >= least or lengths[turn + 1] >= least] if turns else turns
    least = max(least, total * JUMP.least_end_share)
    ends = []
    if lengths[-1] >= least and lengths[-1] >= JUMP.longest_factor * max(lengths[:-1], default=0):
        ends.append(len(lengths) - 1)
    if lengths[0] >= least and lengths[0] >= JUMP.longest_factor * max(lengths[1:], default=lengths[0]):
        ends.append(0)
    return spikes, ends


def jumped(moves: Moves, spikes: list[int], ends: list[int]) -> list[int]:
    """The samples to drop."""
    if samples := [sample for turn in spikes for sample in _spike(moves, turn)]:
        return samples
    count = len(moves.stroke)
    for end in ends:
        before = moves.start(end) + 1
        inward, beyond = (1, range(before)) if 2 * before < count and not end else (-1, range(before, count))
        if len(beyond) <= min(2, count / 3) and _is_end_jump(moves, end, inward):
            return list(beyond)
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
        ms = max(moves.ms(out), moves.ms(back)) if len(moves.stroke) > JUMP.steps_for_pace else math.inf
        if ms <= JUMP.instant_ms:
            if across <= max(JUMP.return_factor * pace, shorter / JUMP.sure_factor):
                return samples
        elif shorter > JUMP.longest_factor * max(pace, across):
            others = lengths[:out] + lengths[back + 1 :]
            if ms <= JUMP.slowest_poll_ms or _stands_out(shorter, others, JUMP.longest_factor):
                return samples
    return range(0)


def _is_end_jump(moves: Moves, end: int, inward: int) -> bool:
    stroke, length = moves.stroke, moves.lengths[end]
    pace = max(moves.lengths[1:4] if inward > 0 else moves.lengths[-4:-1], default=0)
    # Ink that was thinned to its corners has few samples.
    if len(stroke) <= JUMP.steps_for_pace and length < JUMP.still_factor * pace:
        return False
    inner = moves.steps[1:3] if inward > 0 else moves.steps[-3:-1]
    bend = abs(phase(moves.steps.item(end) * sum(inner.tolist(), 0j).conjugate()))
    if inward > 0 and _is_late_report(moves, bend):
        return False
    paced = len(moves.lengths) > JUMP.steps_for_pace
    factor = JUMP.sure_factor if paced and (inward > 0 or bend > JUMP.aside_radians) else JUMP.flick_factor
    ms = moves.ms(end)
    if ms <= JUMP.instant_ms or (paced and ms < math.inf):
        interval = max(1, (stroke.item(-1, 2) - stroke.item(0, 2) - ms) / max(1, len(stroke) - 2))
        if length * min(max(1, interval / JUMP.frame_ms), interval / max(1, ms)) > factor * pace:
            return True
    return _stands_out(length, moves.lengths[1:] if inward > 0 else moves.lengths[:-1], factor)


def _is_late_report(moves: Moves, bend: float) -> bool:
    if moves.lengths[0] > JUMP.flicked_share * moves.total and len(moves.lengths) < JUMP.untimed_steps:
        return True
    if bend > JUMP.first_aside_radians:
        return False
    first, stroke = moves.steps.item(0), moves.stroke
    chord = complex(stroke.item(-1, 0) - stroke.item(0, 0), stroke.item(-1, 1) - stroke.item(0, 1)) - first
    if abs(phase(chord * first.conjugate())) < JUMP.in_line_radians:
        return True
    others: list[complex] = list(accumulate(moves.steps.tolist()))
    xs, ys = [place.real for place in others], [place.imag for place in others]
    left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
    outside = math.hypot(max(left, -right, 0), max(top, -bottom, 0))
    return outside < JUMP.first_clearance_share * max(right - left, bottom - top)


def _stands_out(length: float, others: list[float], factor: float) -> bool:
    """Whether a step is that many times longer than every other of a stroke that a hand made."""
    if len(others) < JUMP.untimed_steps or length <= factor * max(others):
        return False
    least = JUMP.hand_unevenness * sum(others) / len(others)
    uneven = sum(abs(a - 2 * b + c) > least for a, b, c in zip(others, others[1:], others[2:], strict=False))
    return uneven > JUMP.uneven_share * len(others)
