import math

import pytest

from inkmatch import Recognizer, SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.matching.beginnings import beginnings

BOX = [[0, 0], [0, 100], [100, 100], [100, 0], [0, 0]]


def begun(strokes, turning=False):
    """Each beginning, as the x at which each of its strokes starts."""
    parts = beginnings(Ink(as_strokes(strokes), SegmentParams()), turning)
    return {tuple(int(stroke[0, 0]) for stroke in part.strokes) for part in parts}


def bars(count):
    return [[[x, 0], [x, 100]] for x in range(count)]


def test_a_few_strokes_may_begin_in_any_order():
    assert begun(bars(4)) == {(0,), (1,), (2,), (3,), (0, 1), (0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)}
    assert (4,) in begun(bars(5))


@pytest.mark.parametrize(("count", "turning", "longest"), [(6, False, 5), (12, False, 8), (4, True, 3)])
def test_many_strokes_or_any_angle_begin_only_as_drawn(count, turning, longest):
    assert begun(bars(count), turning) == {tuple(range(length + 1)) for length in range(longest)}


def test_a_box_may_be_drawn_side_by_side_and_a_star_not():
    assert {len(part) for part in begun([BOX])} == {1, 2, 3}
    assert begun([[[20, 100], [50, 0], [80, 100], [0, 35], [100, 35], [20, 100]]]) == set()


def test_the_first_three_examples_show_how_a_symbol_begins():
    recognizer = Recognizer()
    for strokes in ([[[0, 0], [0, 9]]], [[[0, 0], [1, 9]]], [[[0, 0], [100, 100]], [[100, 0], [0, 100]]], bars(2)):
        recognizer.add("it", strokes)
    classifier = recognizer.classifier
    slanted, upright = (Ink(as_strokes([[[0, 0], [x, 100]]]), SegmentParams()) for x in (100, 0))
    assert classifier.prefixes.match(classifier.classify(slanted, None)).same > 4
    assert classifier.prefixes.match(classifier.classify(upright, None)).same < 0


def test_the_taught_pause_runs_from_pen_up_to_pen_down():
    recognizer = Recognizer()
    recognizer.add("it", [[[0, 0, 0], [90, 90, 200]], [[90, 0, 600], [0, 90, 800]]])
    assert recognizer.classifier.prefixes.pauses == (pytest.approx(math.log(400)), 1)
