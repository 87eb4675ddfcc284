import cmath
import itertools
import math
import random

import pytest

from inkmatch import BUILTIN, InkError, Recognizer, SegmentParams
from inkmatch.ink.segments import MOST_BREAKPOINTS, Segmenter, cut
from support.ink import timed
from support.writing import moved, turned

SQUARE = [[0, 0], [100, 0], [100, 100], [0, 100], [0, 0]]


def segments(strokes, **params):
    return Recognizer(segmenting=SegmentParams(**params)).recognize(strokes).segments


def shaky(strokes):
    rng = random.Random(0)
    return [[[x + rng.gauss(0, 0.8), y + rng.gauss(0, 0.8), t] for x, y, t in stroke] for stroke in strokes]


@pytest.mark.parametrize("drawn", [lambda ideal: ideal, timed, lambda ideal: shaky(timed(turned(ideal, 33)))])
@pytest.mark.parametrize(
    ("ideal", "count"),
    [
        ([SQUARE], 4),
        ([list(side) for side in itertools.pairwise(SQUARE)], 4),
        ([[[0, 0], [600, 0], [600, 100], [0, 100], [0, 0]]], 4),
        (BUILTIN["triangle"][0], 3),
        (BUILTIN["star"][0], 5),
        ([[[0, 0], [100, 0]]], 1),
        ([[[0, 0], [100, 0], [20, 0]]], 2),
    ],
)
def test_a_shape_has_one_segment_for_each_side(ideal, count, drawn):
    assert len(segments(drawn(ideal))) == count


def test_segments_end_at_the_corners_and_name_their_stroke():
    found = segments([[[0, 0], [100, 0], [100, 80]], [[50, 50]], [[0, 30], [0, 90]]])
    assert found == ((0, 0, 100, 0, 0), (100, 0, 100, 80, 0), (0, 30, 0, 90, 2))


def test_a_hook_at_the_end_is_no_segment():
    assert len(segments(timed([[[0, 0], [100, 0], [96, -12]]]))) == 1


def test_a_wave_is_cut_at_its_extrema():
    wave = [[[x, 40 * math.sin(x * math.tau / 100)] for x in range(101)]]
    assert [segment.x1 for segment in segments(wave)] == pytest.approx([25, 75, 100], abs=6)


def test_slowing_down_marks_a_bend_that_is_otherwise_too_slight():
    (bend,) = timed([[[0, 0], [100, 16], [200, 0]]])
    lingering = [[x, y, t + 300 * (x >= 300)] for x, y, t in bend]
    assert len(segments([bend])) == 1
    assert len(segments([lingering])) == 2
    assert len(segments([lingering], speed_threshold=0)) == 1


def test_the_window_decides_how_fine_a_corner_is_placed():
    corner = timed([[[0, 0], [103, 0], [103, 100]]], scale=10, offset=(0, 0))
    misses = [math.dist(segments(corner, window=window)[0][2:4], (1030, 0)) for window in (0.02, 0.9)]
    assert misses[0] < 10 < misses[1]


def test_units_and_origin_change_nothing():
    star = shaky(timed(BUILTIN["star"][0]))
    far = [(segment.x0 - 5e6) / 64 for segment in segments(moved(star, 64, 5e6))]
    assert far == pytest.approx([segment.x0 for segment in segments(star)])


def test_an_endless_scribble_keeps_a_bounded_number_of_segments():
    rng = random.Random(0)
    assert 10 < len(cut([[rng.random(), rng.random()] for _ in range(5000)], SegmentParams())) <= MOST_BREAKPOINTS + 4


@pytest.mark.parametrize("params", [{"window": 0}, {"speed_threshold": 2}, {"window": math.nan}])
def test_a_bad_setting_names_itself(params):
    with pytest.raises(InkError, match=next(iter(params))):
        SegmentParams(**params)


def test_an_s_has_a_breakpoint_where_it_changes_hands_and_an_arc_has_none_on_its_flat():
    def breakpoints_on_the_flat(second_sense):
        position, heading, points = 0j, 0.0, []
        for length, curvature in ((150, 1 / 60), (60, 0), (150, second_sense / 60)):
            for _ in range(length):
                position, heading = position + cmath.rect(1, heading), heading + curvature
                points.append(position)
        segmenter = Segmenter(SegmentParams())
        segmenter.extend([[point.real, point.imag] for point in points])
        return sum(abs(place - points[180]) < 10 for place, _ in segmenter.breakpoints)

    assert [breakpoints_on_the_flat(sense) for sense in (-1, 1)] == [1, 0]


@pytest.mark.parametrize("scale", [2**-12, 2**12])
def test_a_scribble_is_cut_alike_in_any_units(scale):
    rng = random.Random(0)
    points = [[rng.random(), rng.random()] for _ in range(1000)]
    scaled = cut([[x * scale, y * scale] for x, y in points], SegmentParams())
    assert [(a / scale, b / scale) for a, b in scaled] == cut(points, SegmentParams())


def test_an_even_curve_is_cut_although_it_has_no_extremum():
    turns = [math.tau * (i / 200) ** 0.8 for i in range(201)]
    assert len(segments([[[(90 + 9 * t) * math.cos(t), (90 + 9 * t) * math.sin(t)] for t in turns]])) >= 5


def test_a_long_arrows_small_head_has_its_segments():
    assert [each.stroke for each in segments([[[0, 0], [300, 0]], [[280, -12], [300, 0], [280, 12]]])] == [0, 1, 1]
