import random

import pytest

from inkmatch import BUILTIN, InkError, Recognizer
from support.ink import NEW_SYMBOL
from support.writing import backwards, turned

BOX = [[[0, 0], [0, 100], [100, 100], [100, 0], [0, 0]]]
BOX_BY_SIDES = [[[0, 0], [0, 100]], [[0, 0], [100, 0]], [[100, 0], [100, 100]], [[0, 100], [100, 100]]]
LOW_HOUSE = [[[0, 100], [0, 18], [50, 0], [100, 18], [100, 100], [0, 100]]]


def shaky(strokes, seed, by=1.5):
    rng = random.Random(seed)
    return turned([[[x + rng.gauss(0, by), y + rng.gauss(0, by)] for x, y in s] for s in strokes], rng.gauss(0, 2))


def test_a_counter_example_takes_effect_at_once_in_every_set_and_can_be_removed():
    recognizer = Recognizer.starter()
    sets = recognizer, recognizer.only(["rectangle"])
    assert [each.recognize(LOW_HOUSE).label for each in sets] == ["rectangle"] * 2
    handle = recognizer.add_counter_example(shaky(LOW_HOUSE, 1))
    assert [each.recognize(LOW_HOUSE).reason for each in sets] == ["unknown"] * 2
    assert recognizer.recognize(BOX).label == "rectangle"
    assert recognizer.labels == list(BUILTIN)
    recognizer.remove(handle)
    assert recognizer.recognize(LOW_HOUSE).label == "rectangle"
    with pytest.raises(InkError, match="no example"):
        recognizer.remove(handle)


@pytest.mark.parametrize("method", ["auto", "pointcloud", "fuzzy"])
def test_a_counter_example_wins_a_tie_with_an_example(method):
    recognizer = Recognizer(method)
    recognizer.add("house", NEW_SYMBOL)
    recognizer.add_counter_example(NEW_SYMBOL)
    result = recognizer.recognize(NEW_SYMBOL)
    assert (result.reason, [each.label for each in result.candidates]) == ("unknown", ["house"])


def test_counter_examples_alone_name_nothing():
    recognizer = Recognizer()
    recognizer.add_counter_example(NEW_SYMBOL)
    assert recognizer.recognize(NEW_SYMBOL).candidates == []


def test_a_swipe_that_is_nothing_leaves_the_opposite_swipe_alone():
    recognizer = Recognizer.starter()
    recognizer.add_counter_example(BUILTIN["swipe_left"][0])
    assert recognizer.recognize(BUILTIN["swipe_left"][0]).label is None
    assert recognizer.recognize(BUILTIN["swipe_right"][0]).label == "swipe_right"


def test_a_built_in_near_miss_can_be_taught():
    recognizer, v = Recognizer.starter(), [[[0, 0], [50, 100], [100, 0]]]
    recognizer.add("v", shaky(v, 1))
    assert [recognizer.recognize(ink).label for ink in (v, BUILTIN["check"][0])] == ["v", "check"]


@pytest.mark.parametrize("packs", [["gestures"], ["shapes"]])
@pytest.mark.parametrize("strictness", [0.5, 0.9])
def test_a_taught_symbol_beats_the_built_in_one_that_it_resembles(packs, strictness):
    recognizer = Recognizer.starter(packs=packs, strictness=strictness)
    recognizer.add("box", shaky(BOX, 1, 4))
    for ink in (BOX, backwards(BOX), BOX_BY_SIDES):
        result = recognizer.recognize(ink)
        assert (result.label, result.geometry) == ("box", None)
        assert result.candidates[1].score < result.score


def test_a_built_in_symbol_keeps_its_own_drawings_from_a_taught_neighbour():
    recognizer = Recognizer.starter()
    recognizer.add("house", [[[0, 100], [0, 40], [50, 0], [100, 40], [100, 100], [0, 100]]])
    assert recognizer.recognize(BOX).label == "rectangle"


def test_the_way_of_drawing_breaks_a_tie():
    recognizer = Recognizer()
    for seed in range(3):
        recognizer.add("in one go", shaky(BOX, seed))
        recognizer.add("side by side", shaky(BOX_BY_SIDES, seed))
    assert [recognizer.recognize(ink).label for ink in (BOX, BOX_BY_SIDES)] == ["in one go", "side by side"]


def test_the_usual_way_of_drawing_helps_a_doubtful_shape_and_no_way_hurts_a_good_one():
    recognizer = Recognizer()
    for seed in range(3):
        recognizer.add("box", shaky(BOX, seed))
    good = [recognizer.recognize(turned(ink, 5)).score for ink in (BOX, backwards(BOX), BOX_BY_SIDES)]
    assert min(good) > 0.97
    usual, unusual = (recognizer.recognize(turned(ink, 19)).score for ink in (BOX, backwards(BOX)))
    assert usual > max(0.5, unusual + 0.1)


def test_a_gesture_comes_before_the_character_or_shape_that_looks_just_like_it():
    recognizer = Recognizer.starter(packs=["gestures", "digits", "shapes"])
    labels = ["circle", "swipe_down", "swipe_right", "arrow_right"]
    assert [recognizer.recognize(BUILTIN[label][0]).label for label in labels] == labels
    assert recognizer.classifier.characters.labels == recognizer.only([], ["digits"]).classifier.labels
    assert recognizer.only([], ["digits"]).recognize(BUILTIN["swipe_down"][0]).label == "1"
