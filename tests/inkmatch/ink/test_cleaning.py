import math
import random

import pytest

from inkmatch import BUILTIN, InkStream, Recognizer, SegmentParams, StreamParams, as_strokes
from inkmatch.ink.cleaning import cleaned
from inkmatch.ink.drawing import Ink
from support.ink import shape, timed
from support.writing import Writer, in_turn, moved

PANEL = (800, 480)
LABELS = ["swipe_right", "swipe_up", "check", "circle", "plus", "star"]


def by_hand(label):
    """On whole pixels, at an uneven pace."""
    rng = random.Random(0)
    strokes = shape(label, offset=(300, 150))
    return [[[round(x), round(y), t] for x, y, t in stroke if rng.random() < 0.8] for stroke in strokes]


def with_samples(strokes, *places, at):
    stroke = [list(point) for point in strokes[0]]
    for place in places:
        stroke[place][:2] = at(*stroke[place][:2])
    return [stroke, *strokes[1:]]


def bouncing(strokes):
    first, third = strokes[0], len(strokes[0]) // 3
    return [first[:third], first[third + 1 : 2 * third], first[2 * third :], *strokes[1:]]


def chattering(strokes):
    (x0, y0, t0), (x1, y1, t1) = strokes[0][0], strokes[-1][-1]
    return [[[x0 + 4, y0 - 5, t0 - 60], [x0 + 5, y0 - 5, t0 - 40]], *strokes, [[x1 - 6, y1 + 3, t1 + 35]]]


def resting(strokes):
    rng, (x, y, t) = random.Random(0), strokes[-1][-1]
    return [*strokes[:-1], strokes[-1] + [[rng.gauss(x, 2), rng.gauss(y, 2), t + 16 * i] for i in range(1, 60)]]


def slow_and_noisy(label):
    rng = random.Random(0)
    strokes = moved(shape(label, scale=8), 1 / 4, 300, 150)
    return [[[rng.gauss(x, 2), rng.gauss(y, 2), t] for x, y, t in stroke] for stroke in strokes]


FAULTS = {
    "bounces": bouncing,
    "chatter": chattering,
    "zero first": lambda strokes: with_samples(strokes, 0, at=lambda x, y: (0, 0)),
    "zero last": lambda strokes: with_samples(strokes, -1, at=lambda x, y: (0, 0)),
    "zero twice": lambda strokes: with_samples(strokes, 9, 10, at=lambda x, y: (0, 0)),
    "full scale last": lambda strokes: with_samples(strokes, -1, at=lambda x, y: (4095, 4095)),
    "spike": lambda strokes: with_samples(strokes, 12, at=lambda x, y: (x + 50, y - 60)),
    "two samples out": lambda strokes: with_samples(strokes, 7, 8, at=lambda x, y: (x + 90, y + 110)),
    "rest": resting,
    "palm": lambda strokes: [[[760, 420, -400], [770, 428, -370], [774, 431, -340]], *strokes],
}


def fired(recognizer, strokes, size=PANEL, **params):
    writer = Writer(InkStream(recognizer, StreamParams(size=size, **params))).draw(strokes).finish()
    assert sorted(index for symbol in writer.symbols for index in symbol.strokes) == list(range(len(strokes)))
    return [symbol.label for symbol in writer.symbols if symbol.label]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("label", LABELS)
def test_a_fault_changes_nothing_whole_or_streamed_wherever_the_ink_lies(starter, label, fault):
    strokes = FAULTS[fault](by_hand(label))
    assert starter.recognize(strokes).label == label
    assert fired(starter, strokes) == fired(starter, moved(strokes, 16, -9000, 5000), None) == [label]
    assert fired(starter, strokes, wait_ms=700) == [label]


@pytest.mark.parametrize("fault", ["zero last", "zero twice", "spike", "rest"])
@pytest.mark.parametrize("label", LABELS)
def test_faults_are_mended_without_times(starter, label, fault):
    assert starter.recognize([[point[:2] for point in s] for s in FAULTS[fault](by_hand(label))]).label == label


@pytest.mark.parametrize("label", LABELS)
def test_noise_on_a_slow_stroke_is_averaged_away(starter, label):
    assert fired(starter, slow_and_noisy(label)) == [label]


@pytest.mark.parametrize(
    "strokes",
    [
        *(pytest.param(forms[0], id=label) for label, forms in BUILTIN.items()),
        pytest.param([[[0, 60, 0], [30, 100, 16], [100, 0, 32]]], id="a timed check of three points"),
        pytest.param([[[0, 0, 0], [3, 0, 10], [3, 100, 20]]], id="a thinned stroke with a hook"),
        pytest.param([[[0, 50], [100, 50], [70, 25], [100, 50], [70, 75]]], id="a retraced barb"),
        pytest.param([[[10 * math.cos(a / 5), 10 * math.sin(a / 5)] for a in range(32)] + [[10, -80]]], id="a note"),
        pytest.param([[[0, 0, 0], *([60 + 8 * i - i * i / 4, i, 8 * i] for i in range(14))]], id="a late first report"),
        pytest.param([[[20 * i, 100 * (i % 2)] for i in range(14)]], id="a zigzag"),
        pytest.param(timed([[[49, 100]], *BUILTIN["question_mark"][0][:1]]), id="a dot before its hook"),
        pytest.param(in_turn(timed([[[0, 0], [100, 0]]]), timed([[[0, 45], [100, 45]]]), pause=30), id="a quick ="),
    ],
)
def test_sound_ink_is_left_alone(strokes):
    ink = Ink(as_strokes(strokes), SegmentParams())
    assert cleaned(ink) is ink


def test_a_result_keeps_the_raw_ink_and_the_tablets_stroke_numbers(starter):
    strokes = bouncing(FAULTS["spike"](by_hand("plus")))
    (symbol,) = Writer(InkStream(starter)).draw(strokes).finish().symbols
    assert (symbol.ink, symbol.strokes) == (strokes, (0, 1, 2, 3))
    assert [segment.stroke for segment in symbol.segments] == [0, 3]
    assert symbol.segments == starter.recognize(strokes).segments


def test_a_quick_circle_on_a_slowly_polled_panel_is_round(starter):
    turns = [0, 0.04, 0.15, 0.31, 0.48, 0.65, 0.81, 0.94, 1.01]
    ring = [
        [[400 + 90 * math.sin(math.tau * t), 240 - 90 * math.cos(math.tau * t), 100 * i] for i, t in enumerate(turns)]
    ]
    points = cleaned(Ink(as_strokes(ring), SegmentParams())).positions
    assert len(points) > 30
    assert abs(points - (400 + 240j)) == pytest.approx(90, abs=1.5)
    assert fired(starter, ring) == ["circle"]


def test_an_example_is_cleaned_too():
    recognizer = Recognizer()
    recognizer.add("tick", FAULTS["zero last"](by_hand("check")))
    assert recognizer.recognize(by_hand("check")).score > 0.9


@pytest.mark.parametrize("origin", [(0, 0), (20, 400), (700, 30)])
@pytest.mark.parametrize("release", [[], [[-300, 9, 130]]])
@pytest.mark.parametrize(("size", "slide"), [((390, 844), 11), (PANEL, 30), (None, 14), (None, 22)])
def test_a_tap_that_slides_or_is_released_elsewhere_is_too_little_ink(starter, size, slide, release, origin):
    tap = moved([[[0, round(slide * i / 7), 16 * i] for i in range(8)] + release], 1, *origin)
    assert starter.recognize(tap, size=size).reason == "too_little_ink"
