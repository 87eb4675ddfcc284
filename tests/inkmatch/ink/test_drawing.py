import math

import numpy as np
import pytest

from inkmatch import MAX_POINTS, MAX_STROKES, InkError, SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        (None, "list of strokes"),
        ("circle", "list of strokes"),
        ([], "no points"),
        ([[]], "no points"),
        ([[0, 0], [1, 1]], "stroke 1 must be a list of points"),
        ([[[0, 0]], 5], "stroke 2"),
        ([[[0]]], "stroke 1"),
        ([[[0, 0, 0, 0, 0]]], "stroke 1"),
        ([[[0, 0], [1, 1, 1]]], "one form"),
        ([[[0, "left"]]], "stroke 1"),
        ([[[0, None]]], "finite"),
        ([[[0, math.nan]]], "finite"),
        ([[[0, 0, math.inf]]], "finite"),
        ([[[0, 1e300]]], "finite"),
        ([[[0, 10**400]]], "stroke 1"),
        ([[[0, 0]]] * (MAX_STROKES + 1), "at most 200 strokes"),
        ([[[0, 0]] * (MAX_POINTS // 2 + 1)] * 2, "at most 20000 points"),
    ],
)
def test_bad_ink_names_its_cause(strokes, cause):
    with pytest.raises(InkError, match=cause):
        as_strokes(strokes)


def test_lists_tuples_and_arrays_mix_and_empty_strokes_are_left_out():
    strokes = as_strokes(([(0, 1), (2, 3)], [], np.array([[4, 5, 6, 0.5]])))
    assert [stroke.tolist() for stroke in strokes] == [[[0, 1], [2, 3]], [[4, 5, 6, 0.5]]]


def test_ink_at_the_limits_is_taken():
    strokes = [[[1e15, -1e15]] * (MAX_POINTS // MAX_STROKES)] * MAX_STROKES
    assert sum(map(len, as_strokes(strokes))) == MAX_POINTS


def test_turning_keeps_every_stroke():
    ink = Ink(as_strokes([[[1, 0], [2, 0]], [[3, 0]], [[4, 0], [5, 0]]]), SegmentParams()).turned(90)
    assert [stroke[:, 1].round(6).tolist() for stroke in ink.strokes] == [[1, 2], [3], [4, 5]]
