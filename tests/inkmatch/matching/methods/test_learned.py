import numpy as np
import pytest

from inkmatch import BUILTIN, SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.matching.methods.learned import BAR, Learned
from inkmatch.matching.methods.maps import GRID, LAYERS, rasterise, traced
from support.writing import turned

TICK = BUILTIN["check"][0]


def ink(strokes):
    return Ink(as_strokes(strokes), SegmentParams())


def evidence(examples, query, turning=False):
    rows = Learned.gather([Learned.describe(ink(each), turning) for each in examples])
    return float(Learned([rows]).match(Learned.describe(ink(query), False)).evidence[0])


def test_one_example_is_more_lenient_than_several_that_agree():
    assert evidence([TICK], TICK) == pytest.approx(24 * (1 - BAR.accepted + 0.02), abs=0.01)
    one, two, three = (evidence([TICK] * count, TICK) for count in (1, 2, 3))
    assert one - 0.5 > two > three + 0.05


def test_the_mean_of_two_examples_takes_what_lies_between_them():
    sides = [turned(TICK, degrees) for degrees in (-15, 15)]
    assert evidence(sides, TICK) > max(evidence([side], TICK) for side in sides)


def test_turning_and_busy_ink_raise_the_bar():
    spiral, plain = BUILTIN["spiral"][0], evidence([TICK], TICK)
    assert evidence([TICK], TICK, turning=True) == pytest.approx(plain - 24 * BAR.turning, abs=0.1)
    assert evidence([spiral], spiral) < plain - 0.3


def test_examples_at_different_angles_pool_as_if_they_were_upright():
    together = evidence([turned(TICK, degrees) for degrees in (0, 105, 210)], TICK, turning=True)
    assert together == pytest.approx(evidence([TICK] * 3, TICK, turning=True), abs=0.1)


def test_each_line_lands_in_its_own_place_and_layer_and_a_lift_leaves_no_mark():
    drawing = ink([[[0, 0], [100, 0]], [[0, 100], [0, 40]]])
    picture = rasterise(traced(drawing), drawing.bbox).reshape(GRID, GRID, LAYERS)
    assert np.flatnonzero(picture[:, :, 0].sum(1)).tolist() == [0, 1]
    assert np.flatnonzero(picture[:, :, 2].sum(0)).tolist() == [0, 1]
    assert not picture[:, :, 1::2].any()


def test_a_dot_is_a_small_ring_in_its_place():
    drawing = ink([[[100, 100]], [[0, 0], [100, 0]]])
    lower = rasterise(traced(drawing), drawing.bbox).reshape(GRID, GRID, LAYERS)[GRID // 2 :]
    assert lower[-3:, -3:].sum((0, 1)).min() > 0.1
    assert lower[-3:, -3:].sum() == pytest.approx(lower.sum())
