import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkmatch import BUILTIN, InkError, Recognizer, SegmentParams, SymbolOptions, check_example
from support.ink import NEW_SYMBOL, NEW_SYMBOL_OUTLINE, shape, timed
from support.writing import backwards, moved, turned

METHODS = ["auto", "pointcloud", "fuzzy"]
FLAG = [[[0, 100], [0, 0], [60, 20], [0, 45]]]


@pytest.mark.parametrize("method", METHODS)
def test_every_built_in_symbol_is_recognised(method):
    recognizer = Recognizer.starter(method)
    assert len(BUILTIN) == 17
    assert [recognizer.recognize(shape(label)).label for label in BUILTIN] == list(BUILTIN)


def test_candidates_are_best_first_and_one_for_each_label(starter):
    result = starter.recognize(shape("heart"))
    labels, scores = zip(*result.candidates, strict=True)
    assert len(set(labels)) == len(labels) > 1
    assert list(scores) == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < scores[0] == result.score <= 1
    assert (result.reason, result.angle) == (None, 0)


@pytest.mark.parametrize("method", METHODS)
def test_changes_take_effect_at_once(method):
    recognizer = Recognizer(method)
    view = recognizer.only(["home"])
    assert recognizer.recognize(NEW_SYMBOL).reason == "unknown"
    handle = recognizer.add("house", NEW_SYMBOL_OUTLINE)
    assert (recognizer.recognize(NEW_SYMBOL).label, view.recognize(NEW_SYMBOL).label) == ("house", None)
    recognizer.rename("house", "home")
    assert (recognizer.recognize(NEW_SYMBOL).label, view.recognize(NEW_SYMBOL).label) == ("home", "home")
    recognizer.remove(handle)
    assert recognizer.labels == []
    assert view.recognize(NEW_SYMBOL).candidates == []


def test_a_symbol_may_have_examples_of_different_forms():
    recognizer = Recognizer.starter()
    recognizer.add("star", NEW_SYMBOL_OUTLINE)
    assert [recognizer.recognize(ink).label for ink in (NEW_SYMBOL, shape("star"))] == ["star", "star"]


def test_an_example_is_copied():
    recognizer, strokes = Recognizer(), [np.array(FLAG[0], float)]
    recognizer.add("flag", strokes)
    strokes[0][:] = 0
    recognizer.configure("flag", SymbolOptions(rotation="any"))
    assert recognizer.recognize(FLAG).label == "flag"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda r: r.add("", FLAG), "label"),
        (lambda r: r.add("new", [[[5, 5], [5, 5]]]), "dot"),
        (lambda r: check_example([[[5, 5]]]), "dot"),
        (lambda r: r.add("new", FLAG, rotation="sideways"), "rotation must be one of upright, any"),
        (lambda r: r.add("flag", FLAG, strictness=3), "strictness"),
        (lambda r: r.rename("flag", "house"), "already a symbol 'house'"),
        (lambda r: r.remove_symbol("door"), "no symbol 'door'"),
        (lambda r: r.remove(99), "no example"),
        (lambda r: r.recognize(FLAG, size=[0, 5]), "size"),
        (lambda r: Recognizer("magic"), "method must be one of auto, pointcloud, fuzzy"),
    ],
)
def test_a_refused_change_names_its_cause_and_changes_nothing(change, cause):
    recognizer = Recognizer()
    recognizer.add("flag", FLAG)
    recognizer.add("house", NEW_SYMBOL)
    before = recognizer.recognize(FLAG)
    with pytest.raises(InkError, match=cause):
        change(recognizer)
    assert (recognizer.labels, recognizer.recognize(FLAG)) == (["flag", "house"], before)


@settings(max_examples=40)
@given(st.sampled_from(list(BUILTIN)), st.floats(0.2, 1000), st.floats(-1e5, 1e5), st.floats(0.5, 8))
def test_resolution_position_and_sampling_change_nothing(starter, label, scale, offset, density):
    plain = starter.recognize(shape(label))
    other = starter.recognize(moved(shape(label, scale=2 * density), scale / density, offset, -offset))
    assert other.label == label
    assert other.score == pytest.approx(plain.score, abs=0.02)


def test_a_tablet_that_counts_from_0_to_1_works_without_a_size(starter):
    assert [starter.recognize(moved(shape(label), 1 / 400)).label for label in BUILTIN] == list(BUILTIN)


def test_stroke_order_count_and_direction_do_not_matter():
    recognizer = Recognizer.starter()
    recognizer.add("house", NEW_SYMBOL_OUTLINE)
    sides = [list(side) for stroke in NEW_SYMBOL_OUTLINE for side in itertools.pairwise(stroke)]
    results = [recognizer.recognize(ink) for ink in (NEW_SYMBOL_OUTLINE, backwards(NEW_SYMBOL_OUTLINE), sides[::-1])]
    assert [result.label for result in results] == ["house"] * 3
    assert [result.score for result in results] == pytest.approx([results[0].score] * 3, abs=0.005)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("degrees", [0, 50, 170, 263])
def test_a_symbol_that_turns_takes_any_angle_and_reports_it(method, degrees):
    recognizer = Recognizer.starter(method)
    recognizer.add("flag", FLAG, rotation="any")
    result = recognizer.recognize(timed(turned(FLAG, degrees)))
    assert result.label == "flag"
    assert abs((result.angle - degrees + 180) % 360 - 180) < 8


def test_examples_of_a_symbol_that_turns_may_be_drawn_at_any_angle():
    recognizer = Recognizer()
    for degrees in (0, 100, 215):
        recognizer.add("flag", turned(FLAG, degrees), rotation="any")
    assert recognizer.recognize(turned(FLAG, 100)).angle == pytest.approx(100, abs=8)


def test_a_line_that_turns_reports_the_way_it_was_drawn():
    recognizer = Recognizer()
    recognizer.add("pointer", BUILTIN["swipe_right"][0], rotation="any")
    angles = [recognizer.recognize(turned(shape("swipe_right"), degrees)).angle for degrees in (60, 240)]
    assert angles == pytest.approx([60, 240], abs=8)


def test_upright_takes_a_slant_and_no_more(starter):
    assert starter.recognize(turned(shape("plus"), 12)).label == "plus"
    assert starter.recognize(turned(shape("plus"), 45)).label == "cross"
    assert starter.recognize(turned(shape("heart"), 180)).label is None


def test_confusions_name_the_symbol_that_an_example_resembles(starter):
    assert [other.label for other in starter.confusions("ring", shape("circle"))] == ["circle"]
    assert starter.confusions("circle", shape("circle")) == starter.confusions("house", NEW_SYMBOL) == []


def test_the_engine_needs_nothing_but_numpy():
    script = """
import sys, numpy
before = set(sys.modules)
import inkmatch
inkmatch.Recognizer.starter()
added = {name.partition(".")[0] for name in set(sys.modules) - before}
print(sorted(added - sys.stdlib_module_names - {"numpy"} | added & {"asyncio", "socket"}))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "['inkmatch']"


def test_a_change_of_rotation_applies_to_the_examples_already_taught():
    recognizer = Recognizer()
    recognizer.add("flag", FLAG)
    for rotation, label in (("any", "flag"), ("upright", None)):
        recognizer.configure("flag", SymbolOptions(rotation=rotation))
        assert recognizer.recognize(turned(FLAG, 100)).label == label


def test_the_starter_passes_its_settings_on():
    segmenting = SegmentParams(window=0.3)
    recognizer = Recognizer.starter("pointcloud", segmenting=segmenting)
    assert (recognizer.segmenting, recognizer.classifier.method.__name__) == (segmenting, "PointCloud")
