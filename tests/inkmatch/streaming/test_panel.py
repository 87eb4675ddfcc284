"""What a panel lets through: gestures, and not the parts of a sketch."""

import json
from pathlib import Path

import pytest

from inkmatch import InkStream, Preview, Recognizer, StreamParams
from support.ink import NEW_SYMBOL, shape, timed
from support.writing import Writer, backwards, in_turn, moved

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]
CIRCLE, STAR, PLUS = shape("circle"), shape("star"), shape("plus")
SMILE = timed([[[35, 30], [35, 42]], [[65, 30], [65, 42]], [[30, 65], [50, 78], [70, 65]]])
RIGHT, LEFT = shape("swipe_right"), shape("swipe_left")


def drawn(recognizer, *drawings, pause=120, **params):
    return Writer(InkStream(recognizer, StreamParams(**params))).draw(in_turn(*drawings, pause=pause))


def fired(writer):
    return [symbol.label for symbol in writer.finish().symbols if symbol.label]


def wait(writer):
    return writer.stream.deadline - writer.now


def slowly(strokes, factor=3):
    return [[[x, y, t * factor] for x, y, t in stroke] for stroke in strokes]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_faults_that_users_report(case):
    recognizer = Recognizer.starter(packs=case.get("packs", ["gestures"]))
    stream = InkStream(recognizer, StreamParams(size=case["size"], mode=case.get("mode", "gestures")))
    outcomes = [each for _, each in Writer(stream).draw(case["strokes"]).finish().log if each.reason is None]
    assert [getattr(each, "label", None) or each.text for each in outcomes] == case["expect"]
    assert case["case"] != "two-heads" or outcomes[0].geometry.both_ends


@pytest.mark.parametrize("pause", [200, 700, 1300])
def test_a_face_is_no_circle(starter, pause):
    assert fired(drawn(starter, CIRCLE, SMILE, pause=pause)) == []


@pytest.mark.parametrize(
    ("ideal", "plain"),
    [
        ([[[0, 0], [100, 100]]], True),
        ([[[0, 0], [0, 100], [60, 100]]], True),
        ([[[0, 0], [100, 0], [80, 60], [20, 60], [0, 0]]], True),
        ([[[0, 0], [100, 0], [0, 100], [100, 100]]], False),
        ([[[0, 0], [0, 70]], [[0, 100]]], False),
    ],
)
def test_a_taught_symbol_waits_if_its_ink_is_plain(ideal, plain):
    recognizer = Recognizer()
    recognizer.add("mine", ideal)
    writer = drawn(recognizer, timed(ideal))
    assert 900 <= wait(writer) <= 1500 if plain else wait(writer) < 500
    assert fired(writer) == ["mine"]


@pytest.mark.parametrize("label", ["star", "heart", "check", "asterisk", "arrow_right", "spiral"])
def test_a_distinctive_symbol_does_not_wait_for_a_sketch(starter, label):
    assert wait(drawn(starter, shape(label))) <= 300


def test_only_plain_symbols_are_refused_beside_unknown_ink(starter):
    house = moved(NEW_SYMBOL, 1, 400)
    assert fired(drawn(starter, CIRCLE, house)) == fired(drawn(starter, house, CIRCLE)) == []
    assert fired(drawn(starter, STAR, house)) == ["star"]


def test_plain_symbols_of_a_size_are_a_row_and_a_small_one_inside_is_a_detail(starter):
    assert fired(drawn(starter, CIRCLE, shape("triangle", offset=(400, 100)))) == ["circle", "triangle"]
    assert fired(drawn(starter, CIRCLE, shape("triangle", scale=0.6, offset=(170, 170)))) == []


def test_a_snowman_is_no_row_of_circles(starter):
    assert fired(drawn(starter, *(moved(CIRCLE, 1, 0, 203 * i) for i in range(3)))) == []


def test_strange_ink_is_waited_out(starter):
    assert wait(drawn(starter, NEW_SYMBOL)) > 1000


def test_the_first_symbols_of_a_row_do_not_wait_for_its_last(starter):
    writer = drawn(starter, CIRCLE, moved(STAR, 1, 300), moved(CIRCLE, 1, 600), moved(STAR, 1, 900))
    assert [symbol.label for symbol in writer.symbols][:1] == ["circle"]


def test_an_eager_symbol_or_tablet_is_answered_at_once(starter):
    recognizer = Recognizer.starter()
    recognizer.add("circle", CIRCLE, eager=True)
    assert wait(drawn(recognizer, CIRCLE)) == wait(drawn(starter, CIRCLE, eager=True)) <= 200
    assert wait(drawn(recognizer, shape("triangle"))) >= 1300


@pytest.mark.parametrize("pause", [500, 3000])
def test_a_gesture_earns_the_next_no_quicker_answer(starter, pause):
    assert wait(drawn(starter, STAR, CIRCLE, pause=pause)) == wait(drawn(starter, CIRCLE))


def test_the_preview_at_pen_up_says_what_will_fire_and_when(starter):
    writer = drawn(starter, CIRCLE, preview_ms=100)
    *moving, last = [event for _, event in writer.log]
    assert {preview.wait_ms for preview in moving} == {None}
    assert (last.label, last.wait_ms) == ("circle", wait(writer))
    vetoed = drawn(starter, moved(NEW_SYMBOL, 1, 400), CIRCLE, preview_ms=100).log[-1][1]
    assert isinstance(vetoed, Preview) and vetoed.label is None


@pytest.mark.parametrize("symbol", ["plus", "rectangle"])
def test_a_slow_writer_is_learnt_from_ink_that_came_too_late_and_remembered(starter, symbol):
    sides = [[[0, 0], [0, 100]], [[0, 0], [140, 0]], [[140, 0], [140, 100]], [[0, 100], [140, 100]]]
    slow = in_turn(*([stroke] for stroke in (PLUS if symbol == "plus" else timed(sides))), pause=1500)
    writer = drawn(starter, *[slow] * 6, pause=6000)
    assert fired(writer)[-5:] == [symbol] * 5
    assert len(fired(writer)) < 5 + len(slow), "the stroke that came too late fires nothing"
    restarted = Writer(InkStream(starter))
    restarted.stream.pauses = writer.stream.pauses
    assert fired(restarted.draw(slow)) == [symbol]


@pytest.mark.parametrize("label", ["star", "check", "circle"])
def test_a_symbol_drawn_again_in_its_place_is_not_late_ink(starter, label):
    assert fired(drawn(starter, *[shape(label)] * 3, pause=1700)) == [label] * 3


@pytest.mark.parametrize("pause", [250, 900, 1600])
def test_swipes_may_go_back_and_forth(starter, pause):
    assert fired(drawn(starter, RIGHT, LEFT, RIGHT, RIGHT, pause=pause)) == [
        "swipe_right",
        "swipe_left",
        *["swipe_right"] * 2,
    ]


def test_two_slow_lines_wait_to_see_whether_they_are_a_ladder(starter):
    rails = [slowly(moved(shape("swipe_down"), 1, x)) for x in (0, 50, 20)]
    rungs = timed([[[0, y], [25, y]] for y in (25, 50, 75)])
    assert fired(drawn(starter, *rails[:2], rungs, pause=600)) == []
    assert fired(drawn(starter, *rails[:2], pause=600)) == ["swipe_down"] * 2
    assert wait(drawn(starter, *rails, pause=600)) <= 150


@pytest.mark.parametrize("bars", [2, 3])
def test_taught_bars_win_over_repeated_swipes(bars):
    recognizer, ideal = Recognizer.starter(), [[[0, 28 * i], [100, 28 * i]] for i in range(bars)]
    recognizer.add("bars", ideal)
    assert fired(drawn(recognizer, timed(ideal))) == ["bars"]


@pytest.mark.parametrize("pause", [300, 2100])
@pytest.mark.parametrize("label", ["circle", "star", "swipe_down"])
def test_a_retry_over_a_tap_is_a_new_drawing(starter, label, pause):
    tap = [[[110, 200, 0], [112, 203, 30], [113, 204, 60]]]
    writer = drawn(starter, tap, shape(label), pause=pause, size=(800, 480))
    assert fired(writer) == [label]


def test_a_retry_over_a_rejection_is_a_new_drawing_once_that_is_shown(starter):
    writer = drawn(starter, NEW_SYMBOL)
    pause = wait(writer) + 900  # to read it, and begin again
    assert fired(drawn(starter, NEW_SYMBOL, CIRCLE, pause=pause)) == ["circle"]


def test_a_dot_that_comes_first_joins_its_symbol():
    recognizer, ideal = Recognizer.starter(), [[[0, 0], [0, 70]], [[0, 100]]]
    recognizer.add("bang", ideal)
    assert drawn(recognizer, timed(backwards(ideal))).finish().outcomes == [("bang", (0, 1))]


def test_retries_after_a_hole_work_unless_they_may_be_the_rest_of_the_damaged_symbol(starter):
    def after_a_hole(strokes):
        writer = Writer(InkStream(starter))
        writer.send("interrupt")
        return [outcome for outcome, _ in writer.draw(strokes).finish().outcomes]

    assert after_a_hole(in_turn(*[shape("check")] * 5, pause=1000)) == ["incomplete", *["check"] * 4]
    assert after_a_hole(in_turn(*[RIGHT] * 5, pause=1000)) == ["incomplete", *["swipe_right"] * 4]
    assert after_a_hole(PLUS) == after_a_hole(in_turn(SMILE, CIRCLE)) == ["incomplete"]
