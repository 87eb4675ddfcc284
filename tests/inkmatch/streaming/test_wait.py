import pytest

from inkmatch import BUILTIN, InkStream, Recognizer, StreamParams
from inkmatch.streaming.pace import USUAL_PAUSE_MS
from support.ink import NEW_SYMBOL, shape, timed
from support.writing import Writer, in_turn

EAGER = StreamParams(eager=True)
BAR, STEM = timed([[[0, 0], [100, 0]]]), timed([[[50, 0], [50, 100]]])


def wait_after(strokes, recognizer, params=None):
    writer = Writer(InkStream(recognizer, params or StreamParams())).draw(strokes)
    return writer.stream.deadline - writer.now


@pytest.mark.parametrize("label", ["star", "heart", "asterisk"])
def test_a_symbol_that_begins_no_other_is_answered_soon(starter, label):
    assert wait_after(shape(label), starter) <= 200


@pytest.mark.parametrize(
    ("label", "longer"), [("cross", "asterisk"), ("caret", "triangle"), ("swipe_right", "rectangle")]
)
def test_a_symbol_waits_only_if_the_library_has_one_that_it_could_begin(starter, label, longer):
    assert wait_after(shape(label), starter.only([label]), EAGER) <= 200
    assert wait_after(shape(label), starter.only([label, longer]), EAGER) >= 1.5 * USUAL_PAUSE_MS


def test_a_line_waits_for_a_t_whichever_stroke_the_example_began_with():
    recognizer = Recognizer()
    recognizer.add("dash", BAR)
    recognizer.add("T", in_turn(STEM, BAR, pause=400))
    writer = Writer(InkStream(recognizer)).draw(in_turn(BAR, STEM, pause=800))
    assert writer.finish().outcomes == [("T", (0, 1))]


def test_a_neat_circle_waits_for_a_symbol_that_begins_with_a_careless_one():
    recognizer, (circle,) = Recognizer.starter(), BUILTIN["circle"][0]
    recognizer.add("barred", [[[0.55 * x, y] for x, y in circle], [[70, -15], [-15, 115]]])
    assert wait_after(shape("circle"), recognizer, EAGER) >= 800


def test_ink_that_is_nothing_yet_waits_long(starter):
    assert wait_after(NEW_SYMBOL[:1], starter) >= 1000


def test_the_examples_set_the_pace():
    def wait_with(pause):
        recognizer = Recognizer()
        for _ in range(3):
            recognizer.add("T", in_turn(BAR, STEM, pause=pause))
        return wait_after(BAR, recognizer, EAGER)

    assert wait_with(100) + 300 < wait_with(600)


def test_a_tablets_own_pauses_set_the_pace(starter):
    quick = Writer(InkStream(starter)).draw(in_turn(*[shape("plus")] * 8, shape("swipe_up"), pause=3000))
    assert quick.stream.deadline - quick.now < wait_after(shape("swipe_up"), starter) - 300


def test_a_fixed_wait_is_plain(starter):
    params = StreamParams(wait_ms=700)
    assert wait_after(shape("star"), starter, params) == wait_after(BAR, starter, params) == 700
    writer = Writer(InkStream(starter, params)).draw(
        in_turn(shape("star"), shape("heart", offset=(600, 100)), pause=650)
    )
    assert writer.finish().outcomes == [("unknown", (0, 1))]


@pytest.mark.parametrize("params", [StreamParams(), StreamParams(wait_ms=700)])
def test_a_burst_after_a_stall_is_grouped_as_it_was_drawn(starter, params):
    strokes = in_turn(shape("swipe_down"), shape("swipe_right"), shape("plus"), pause=2500)
    live, burst = (Writer(InkStream(starter, params)).draw(strokes, live=live).finish() for live in (True, False))
    assert burst.outcomes == live.outcomes == [("swipe_down", (0,)), ("swipe_right", (1,)), ("plus", (2, 3))]


def test_resting_the_pen_before_lifting_it_is_no_pause(starter):
    first, second = in_turn(*([stroke] for stroke in shape("plus")), pause=2600)
    writer = Writer(InkStream(starter))
    writer.now = first[-1][2]
    writer.send("down", first)
    writer.wait_until(writer.now + 2400)
    writer.send("up", [])
    assert writer.draw([second]).finish().outcomes == [("plus", (0, 1))]
