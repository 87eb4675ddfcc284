import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkmatch import BUILTIN, InkStream, Recognizer
from inkmatch.matching.classifier import Classifier
from support.ink import NEW_SYMBOL, shape, timed
from support.writing import Writer, in_turn, moved

ROW = ["cross", "star", "plus", "triangle", "arrow_right"]


def outcomes(recognizer, strokes, **options):
    return Writer(InkStream(recognizer)).draw(strokes, **options).finish().outcomes


def scribble(seed, x=100):
    rng = random.Random(seed)
    return timed([[[rng.uniform(0, 100), rng.uniform(0, 100)] for _ in range(9)] for _ in range(2)], offset=(x, 100))


@pytest.mark.parametrize("step", [(240, 0), (-240, 0), (0, 240), (0, -240), (200, 200), (200, 0), (180, 0)])
def test_symbols_without_a_pause_are_told_apart_in_any_direction(starter, step):
    strokes = in_turn(*(shape(label, offset=(step[0] * i, step[1] * i)) for i, label in enumerate(ROW)))
    assert outcomes(starter, strokes) == list(zip(ROW, [(0, 1), (2,), (3, 4), (5,), (6, 7)], strict=True))


def test_a_symbol_is_published_while_the_next_is_being_drawn(starter):
    writer = Writer(InkStream(starter)).draw(in_turn(shape("star"), shape("plus", offset=(400, 100))))
    assert writer.outcomes == [("star", (0,))]


def test_a_known_symbol_beats_its_parts():
    recognizer, equals = Recognizer.starter(), [[[0, 0], [100, 0]], [[0, 45], [100, 45]]]
    recognizer.add("equals", equals)
    assert outcomes(recognizer, timed(equals)) == [("equals", (0, 1))]


@pytest.mark.parametrize(
    ("label", "ideal"), [("i", [[[0, 40], [0, 100]], [[0, 12]]]), ("t", [[[0, 0], [0, 100]], [[-22, 30], [22, 30]]])]
)
def test_a_late_stroke_joins_its_symbol(label, ideal):
    recognizer = Recognizer.starter()
    recognizer.add(label, ideal)
    stem, late = timed(ideal)
    strokes = in_turn([stem], shape("heart", offset=(190, 100)), [late], pause=300)
    assert outcomes(recognizer, strokes) == [(label, (0, 2)), ("heart", (1,))]


@pytest.mark.parametrize(
    "strokes",
    [
        pytest.param(NEW_SYMBOL, id="a house"),
        pytest.param(timed([[[0, 0], [100, 0]], [[50, 0], [50, 100]]]), id="a T"),
        pytest.param(timed([[[0, 0], [0, 100]], [[0, 0], [60, 0]], [[0, 50], [50, 50]]]), id="an F"),
        pytest.param(in_turn(scribble(1), timed([[[0, 104], [100, 104]]])), id="an underlined scribble"),
    ],
)
def test_unknown_ink_is_rejected_whole(starter, strokes):
    assert outcomes(starter, strokes) == [("unknown", tuple(range(len(strokes))))]


def test_a_symbol_beside_a_scribble_is_found(starter):
    strokes = in_turn(scribble(1), shape("star", offset=(360, 100)), scribble(2, x=630), pause=300)
    assert outcomes(starter, strokes) == [("unknown", (0, 1)), ("star", (2,)), ("unknown", (3, 4))]


@pytest.mark.parametrize("scribbled", [False, True])
def test_writing_without_end_costs_bounded_work_and_memory(starter, monkeypatch, scribbled):
    calls, classifier = [], Classifier.classify
    monkeypatch.setattr(Classifier, "classify", lambda *arguments: calls.append(1) or classifier(*arguments))
    writer = Writer(InkStream(starter))
    drawings = [
        shape(ROW[i % 5], offset=(240 * i, 0)) if i % 7 or not scribbled else scribble(i, 240 * i) for i in range(150)
    ]
    for count, stroke in enumerate(in_turn(*drawings)):
        calls.clear()
        writer.draw([stroke])
        assert len(calls) <= 20
        assert sum(len(symbol.strokes) for symbol in writer.symbols) > count - 25
    assert len(writer.symbols) >= 140


places = st.tuples(st.integers(0, 5), st.integers(0, 2)).map(lambda cell: (110 * cell[0], 130 * cell[1]))
inks = st.builds(lambda label, place: shape(label, offset=place), st.sampled_from(list(BUILTIN)), places)
pages = st.builds(
    lambda drawings, pause: in_turn(*drawings, pause=pause),
    st.lists(inks | st.builds(scribble, st.integers(0, 9)), min_size=1, max_size=5),
    st.sampled_from([60, 300, 900]),
)


@settings(max_examples=40)
@given(pages, st.data())
def test_every_finished_stroke_that_was_not_cancelled_is_in_exactly_one_result(starter, strokes, data):
    writer, cancelled = Writer(InkStream(starter)), set()
    for count, stroke in enumerate(strokes, 1):
        writer.draw([stroke])
        if event := data.draw(st.sampled_from([None] * 6 + ["cancel", "commit", "interrupt", "close"])):
            if event == "cancel":
                cancelled |= set(range(count)) - {index for symbol in writer.symbols for index in symbol.strokes}
            writer.send(event)
    reported = [index for symbol in writer.finish().symbols for index in symbol.strokes]
    assert sorted(reported) == sorted(set(range(len(strokes))) - cancelled)
    assert writer.stream.pending_points == 0


wild = st.floats(-1e15, 1e15) | st.floats(-1e-300, 1e-300) | st.integers(0, 3).map(lambda n: 50 * n)


@pytest.mark.filterwarnings("error")
@settings(max_examples=150)
@given(st.lists(st.lists(st.tuples(wild, wild, wild), min_size=1, max_size=7), min_size=1, max_size=6))
def test_any_valid_points_are_answered(starter, strokes):
    reported = [index for _, indices in outcomes(starter, strokes, live=False) for index in indices]
    assert sorted(reported) == list(range(len(strokes)))


@settings(max_examples=30)
@given(pages, st.integers(1, 50), st.sampled_from([0.25, 1, 128]), st.integers(-9, 9))
def test_batching_scale_and_offset_change_nothing(starter, strokes, batch, scale, offset):
    plain, batched = (Writer(InkStream(starter)).draw(strokes, each).finish() for each in (3, batch))
    assert batched.log == plain.log
    assert [symbol.segments for symbol in batched.symbols] == [symbol.segments for symbol in plain.symbols]
    assert outcomes(starter, moved(strokes, scale, 1024 * offset, -4096 * offset)) == plain.outcomes


def test_a_run_that_was_judged_is_not_judged_again(starter, monkeypatch):
    classified, classifier = [], Classifier.classify
    monkeypatch.setattr(
        Classifier,
        "classify",
        lambda *given: classified.append((given[1].bbox, *given[1].bounds)) or classifier(*given),
    )
    outcomes(starter, in_turn(scribble(1), shape("plus", offset=(360, 100)), scribble(2, x=630)))
    assert len(classified) == len(set(classified))
