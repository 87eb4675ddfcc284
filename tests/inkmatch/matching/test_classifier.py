import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkmatch import BUILTIN, Recognizer, SymbolOptions
from support.ink import NEW_SYMBOL, shape, timed
from support.writing import backwards, moved, turned

CLOCKWISE = backwards(BUILTIN["circle"][0])


@pytest.mark.parametrize(
    "ideal",
    [
        pytest.param([[[0, 0], [100, 100]]], id="half of a cross"),
        pytest.param([[[0, 100], [100, 0]]], id="its other half"),
        pytest.param([[[0, 0], [100, 0], [100, 40]]], id="a swipe that turns"),
        pytest.param([[[0, 0], [100, 0], [0, 2]]], id="there and back"),
        pytest.param([[[0, 0], [100, 0]], [[50, 0], [50, 100]]], id="a T"),
        pytest.param([[[0, 0], [0, 100], [100, 100], [100, 0]]], id="three sides of a box"),
        pytest.param([[[0, 0], [0, 70]], [[0, 100]]], id="an exclamation mark"),
        pytest.param([*BUILTIN["circle"][0], [[35, 35]], [[65, 35]], [[30, 65], [50, 75], [70, 65]]], id="a face"),
    ],
)
def test_ink_that_only_resembles_a_symbol_is_unknown(starter, ideal):
    result = starter.recognize(timed(ideal))
    assert (result.label, result.reason) == (None, "unknown")
    assert result.candidates


def test_scribbles_are_refused(starter):
    rng = random.Random(0)
    scribbles = [[[[rng.uniform(0, 200), rng.uniform(0, 200)] for _ in range(12)]] for _ in range(100)]
    assert sum(starter.recognize(scribble).label is not None for scribble in scribbles) <= 1


@pytest.mark.parametrize(("width", "height"), [(800, 100), (100, 500), (100, 100)])
def test_a_long_rectangle_is_a_rectangle(starter, width, height):
    assert starter.recognize([[[0, 0], [width, 0], [width, height], [0, height], [0, 0]]]).label == "rectangle"


@pytest.mark.parametrize(
    ("strokes", "size"),
    [
        ([[[5, 5]]], None),
        ([[[300, 200, 0], [302, 200, 40], [303, 200, 70]]], None),
        ([[[300.2, 200.1, 0], [302.4, 200.2, 900]]], None),
        ([[[300, 200], [301, 200], [301, 201], [300, 201], [300, 200]]], None),
        (shape("circle"), [20_000, 12_000]),
    ],
)
def test_a_tap_is_too_little_ink(starter, strokes, size):
    assert starter.recognize(strokes, size=size).reason == "too_little_ink"


def test_a_quick_swipe_is_no_tap(starter):
    assert starter.recognize([[[300, 200, 0], [420, 203, 50]]]).label == "swipe_right"
    assert starter.recognize([[[0.3, 0.2, 0], [0.7, 0.2, 50]]], size=[1, 1]).label == "swipe_right"


def test_two_names_for_one_shape_are_ambiguous():
    recognizer = Recognizer()
    recognizer.add("house", NEW_SYMBOL)
    recognizer.add("home", moved(NEW_SYMBOL, 2))
    assert recognizer.recognize(NEW_SYMBOL).reason == "ambiguous"


def test_the_score_does_not_depend_on_the_other_symbols(starter):
    crooked = turned(shape("star"), 14)
    assert starter.only(["star"]).recognize(crooked).score == pytest.approx(starter.recognize(crooked).score, abs=1e-4)


def test_strictness_is_the_least_score_and_a_symbol_can_override_it(starter):
    crooked = turned(shape("heart"), 15)
    score = starter.recognize(crooked).score
    strict = Recognizer.starter(strictness=(1 + score) / 2)
    assert strict.recognize(crooked).reason == "unknown"
    strict.configure("heart", SymbolOptions(strictness=score - 0.01))
    assert strict.recognize(crooked).label == "heart"


@pytest.mark.parametrize("strictness", [0, 0.5])
def test_a_swipe_the_other_way_is_rejected_when_its_own_symbol_is_off(strictness):
    recognizer = Recognizer.starter(strictness=strictness).only(["swipe_left"])
    assert recognizer.recognize(shape("swipe_left")).label == "swipe_left"
    assert recognizer.recognize(shape("swipe_right")).reason == "unknown"


def test_direction_can_be_switched_off_for_a_line():
    recognizer = Recognizer()
    recognizer.add("dash", shape("swipe_left"), direction="never")
    assert recognizer.recognize(shape("swipe_right")).label == "dash"


@pytest.mark.parametrize("rotation", ["upright", "any"])
def test_direction_decides_between_symbols_that_differ_in_nothing_else(rotation):
    recognizer = Recognizer()
    recognizer.add("louder", CLOCKWISE, rotation=rotation)
    assert recognizer.recognize(backwards(CLOCKWISE)).label == "louder"
    recognizer.add("quieter", backwards(CLOCKWISE), rotation=rotation)
    elsewhere = turned(CLOCKWISE, 130)
    assert [recognizer.recognize(ink).label for ink in (elsewhere, backwards(elsewhere))] == ["louder", "quieter"]


def test_direction_still_matters_in_a_set_that_leaves_the_twin_out():
    recognizer = Recognizer()
    recognizer.add("louder", CLOCKWISE)
    recognizer.add("quieter", backwards(CLOCKWISE))
    kitchen = recognizer.only(["louder"])
    assert [kitchen.recognize(ink).label for ink in (CLOCKWISE, backwards(CLOCKWISE))] == ["louder", None]


def test_ink_with_one_symbols_shape_and_a_similar_ones_direction_is_ambiguous():
    recognizer = Recognizer()
    recognizer.add("ring", CLOCKWISE)
    recognizer.add("oval", [[[1.85 * x, y] for x, y in backwards(CLOCKWISE)[0]]])
    assert recognizer.recognize(CLOCKWISE).label == "ring"
    assert recognizer.recognize(backwards(CLOCKWISE)).reason == "ambiguous"


def test_direction_can_be_made_to_matter():
    recognizer = Recognizer()
    recognizer.add("louder", CLOCKWISE, direction="always")
    assert [recognizer.recognize(ink).label for ink in (CLOCKWISE, backwards(CLOCKWISE))] == ["louder", None]


@pytest.fixture(scope="module", params=["auto", "pointcloud", "fuzzy"])
def any_method(request):
    recognizer = Recognizer.starter(request.param)
    recognizer.add("house", NEW_SYMBOL, rotation="any")
    return recognizer


coordinates = st.floats(-1e15, 1e15) | st.floats(-1e-300, 1e-300) | st.integers(0, 3).map(lambda n: 50 * n)


@pytest.mark.filterwarnings("error")
@settings(max_examples=150)
@given(st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=6), min_size=1, max_size=4))
def test_any_valid_ink_gets_a_sound_answer(any_method, strokes):
    result = any_method.recognize(strokes)
    assert (result.label is None) == (result.reason is not None)
    assert all(0 <= candidate.score <= 1 for candidate in result.candidates)
    assert 0 <= result.angle < 360
    assert all(segment.stroke < len(strokes) for segment in result.segments)


@pytest.mark.parametrize(("strictness", "label"), [(0.1, "house"), (0.9, None)])
def test_the_lead_that_is_needed_grows_with_the_strictness(strictness, label):
    recognizer = Recognizer(strictness=strictness)
    recognizer.add("house", NEW_SYMBOL)
    recognizer.add("home", turned(NEW_SYMBOL, 3.5))
    result = recognizer.recognize(NEW_SYMBOL)
    first, second = (math.log(score / (1 - score)) for _, score in result.candidates)
    assert 0.1 < first - second < 0.9
    assert result.label == label


def test_a_tap_has_no_score_and_no_angle(starter):
    result = starter.recognize([[[5, 5]]])
    assert (result.score, result.angle, result.candidates) == (0, 0, [])
