import numpy as np
import pytest

from inkmatch import SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.matching.methods.fuzzy import Fuzzy
from support.ink import NEW_SYMBOL_OUTLINE
from support.writing import moved, turned


def matrices(strokes):
    return Fuzzy.describe(Ink(as_strokes(strokes), SegmentParams()), False).matrices


def test_the_bar_of_a_t_sees_its_stem_at_a_right_angle_in_its_middle():
    bar, _ = matrices([[[0, 0], [100, 0]], [[50, 0], [50, 100]]])
    expected = np.zeros((4, 6))
    expected[2, 2:4] = 0.5 * 0.5 / 2  # half of the length, halved as a neighbour, shared by two classes
    assert bar == pytest.approx(expected, abs=1e-6)


def test_drawing_a_segment_backwards_reverses_its_overlap_classes():
    other = [[120, 10], [150, 60]]
    forwards, backwards = matrices([[[0, 0], [80, 0]], other])[0], matrices([[[80, 0], [0, 0]], other])[0]
    assert forwards[:, 4:].sum() == pytest.approx(forwards.sum())
    assert backwards == pytest.approx(forwards[:, ::-1], abs=1e-6)


def test_the_descriptor_ignores_rotation_and_scale():
    assert matrices(moved(turned(NEW_SYMBOL_OUTLINE, 37), 9)) == pytest.approx(matrices(NEW_SYMBOL_OUTLINE), abs=1e-5)
