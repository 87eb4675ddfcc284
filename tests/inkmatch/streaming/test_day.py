"""One drawing after another on the same stream, in the same place, and what touches a panel by accident."""

import itertools
from random import Random

import pytest

from inkmatch import BUILTIN, InkStream, Preview, Recognizer, StreamParams
from support.ink import shape, timed
from support.writing import Writer, in_turn, moved
from training.streaming import touches
from training.streaming.touches import HEADINGS, PANEL

MIDDLE = 400 + 240j
FACE = timed([[[35, 30], [35, 42]], [[65, 30], [65, 42]], [[30, 65], [50, 78], [70, 65]]], offset=(300, 140))
TAP = [[[400, 240, 0], [401, 241, 30], [402, 241, 60]]]


def gesture(label, dx=0):
    return shape(label, offset=(300 + dx, 140))


def swipe(label="swipe_right", dy=0, **flaws):
    return touches.swipe(label, 240, MIDDLE + 1j * dy, 220, Random(0), **flaws)


def played(recognizer, strokes, **params):
    return Writer(InkStream(recognizer, StreamParams(**{"size": PANEL, **params}))).draw(strokes).finish()


def fired(recognizer, strokes, **params):
    return [symbol.label for symbol in played(recognizer, strokes, **params).symbols if symbol.label]


def share_right(starter, make, count=40):
    """`make` gives (strokes, the labels that should fire) from a source of chance."""
    rng = Random(0)
    return sum(fired(starter, strokes) == labels for strokes, labels in (make(rng) for _ in range(count))) / count


@pytest.mark.parametrize("gap", [1700, 2500, 3400])
@pytest.mark.parametrize("before", ["star", "circle", "swipe_right", None])
def test_a_doodle_fires_nothing_whatever_came_before(starter, before, gap):
    smiley = in_turn(gesture("circle"), FACE, pause=600)
    strokes = in_turn(gesture(before) if before else TAP, smiley, pause=gap)
    assert fired(starter, strokes) == ([before] if before else [])


@pytest.mark.parametrize("gap", [600, 1000])
@pytest.mark.parametrize("seed", range(6))
def test_a_run_of_eight_gestures_in_one_place(starter, seed, gap):
    rng = Random(seed)
    labels = rng.sample([label for label in BUILTIN if not label.startswith("swipe")], 7)
    labels.insert(rng.randrange(8), rng.choice(list(HEADINGS)))
    strokes = in_turn(*(gesture(label, 45 * (-1) ** place) for place, label in enumerate(labels)), pause=gap)
    assert fired(starter, strokes) == labels


@pytest.mark.parametrize("flaws", [[{"dy": -70}, {}, {"dy": 70}], [{"bow": 0.08}, {"bow": -0.08}, {"bow": 0.08}]])
def test_untidy_swipes_are_not_swallowed_by_what_follows(starter, flaws):
    strokes = in_turn(*(swipe(**each) for each in flaws), gesture("star"), gesture("plus"), pause=1100)
    assert fired(starter, strokes) == [*["swipe_right"] * 3, "star", "plus"]


@pytest.mark.parametrize(("count", "beat"), [(1, 0), (2, 400), (3, 400), (3, 1100), (5, 800)])
@pytest.mark.parametrize("label", ["swipe_right", "swipe_left"])
def test_a_plus_after_swipes_is_a_plus(starter, label, count, beat):
    plus = in_turn(swipe(), swipe("swipe_down"), pause=500)
    strokes = in_turn(in_turn(*[swipe(label)] * count, pause=beat), plus, pause=1500)
    assert fired(starter, strokes) == [*[label] * count, "plus"]


@pytest.mark.parametrize("beat", [250, 900, 1600])
def test_only_a_swipe_that_keeps_direction_and_rhythm_comes_at_once(starter, beat):
    def wait_after(*labels):
        strokes = in_turn(*map(swipe, labels), pause=beat)
        writer = played(starter, strokes)
        assert [symbol.label for symbol in writer.symbols] == list(labels)
        return writer.log[-1][0] - strokes[-1][-1][2]

    assert wait_after(*["swipe_left"] * 3) == wait_after(*["swipe_left"] * 6) <= 250
    assert wait_after("swipe_left", "swipe_left", "swipe_right") >= 1000
    assert wait_after("swipe_left", "swipe_left") >= 1000


@pytest.mark.parametrize(
    "flaw",
    [
        pytest.param(lambda rng: {"hook": rng.uniform(0.1, 0.2)}, id="hooked"),
        pytest.param(lambda rng: {"curl": rng.choice([-1, 1]) * rng.uniform(30, 80)}, id="curled"),
        pytest.param(lambda rng: {"slant": rng.choice([-1, 1]) * rng.uniform(10, 20)}, id="slanted"),
    ],
)
def test_a_careless_swipe_is_a_swipe(starter, flaw):
    def make(rng):
        label = rng.choice(list(HEADINGS))
        return touches.swipe(label, rng.uniform(130, 330), MIDDLE, rng.uniform(120, 400), rng, **flaw(rng)), [label]

    assert share_right(starter, make) == 1


def test_a_taught_swipe_may_have_a_hook_unless_that_is_taught_as_something_else():
    recognizer, hooked = Recognizer(), swipe(hook=0.2)
    recognizer.add("next", swipe())
    assert [recognizer.recognize(each).label for each in (hooked, swipe("swipe_left", hook=0.2))] == ["next", None]
    counter_example = recognizer.add_counter_example(hooked)
    assert recognizer.recognize(hooked).label is None
    recognizer.remove(counter_example)
    recognizer.add("hook", hooked)
    assert recognizer.recognize(hooked).label == "hook"


@pytest.mark.parametrize("flaws", [{"slant": 35}, {"slant": -45}, {"hook": 0.45}])
def test_a_diagonal_or_a_corner_is_no_swipe(starter, flaws):
    assert not any(label.startswith("swipe") for label in fired(starter, swipe("swipe_left", **flaws)))


@pytest.mark.parametrize("label", HEADINGS)
def test_a_slow_swipe_is_a_swipe_even_with_a_long_rest_at_its_end(starter, label):
    (stroke,) = touches.swipe(label, 240, MIDDLE, 2700, Random(0))
    x, y, t = stroke[-1]
    assert fired(starter, [stroke + [[x, y, t + 100 * i] for i in range(40)]]) == [label]


def test_a_swipe_may_begin_at_the_edge_or_run_near_it(starter):
    inward, along = touches.drawn([799 + 240j, 600 + 240j], 250, Random(0)), moved(swipe("swipe_up"), 1, 360)
    assert (fired(starter, [inward]), fired(starter, along)) == (["swipe_left"], ["swipe_up"])


@pytest.mark.parametrize("params", [{}, {"eager": True}, {"wait_ms": 1000}])
@pytest.mark.parametrize("accident", [touches.drop, touches.grip, touches.scrub])
def test_what_no_hand_meant_fires_nothing(starter, accident, params):
    rng = Random(1)
    assert [label for _ in range(25) for label in fired(starter, accident(rng), **params)] == []


def test_wiping_fires_nothing(starter):
    assert share_right(starter, lambda rng: (in_turn(*touches.wipe(rng), pause=rng.uniform(150, 900)), [])) >= 0.97


def test_a_circle_may_go_round_several_times(starter):
    assert share_right(starter, lambda rng: (touches.dial(rng), ["circle"])) >= 0.97


@pytest.mark.parametrize("pause", [150, 700])
def test_a_palms_dot_after_a_symbol_spoils_nothing(starter, pause):
    for label, place in itertools.product(BUILTIN, [560 + 380j, 720 + 420j, 620 + 250j]):
        assert fired(starter, in_turn(gesture(label), touches.tap(place, Random(0)), pause=pause)) == [label], place


@pytest.mark.parametrize(
    "drawings",
    [
        ["circle", "triangle", "swipe_up"],
        ["triangle", "star"],
        ["circle", FACE],
        ["rectangle", TAP],
    ],
)
def test_the_last_preview_names_all_that_then_fires(starter, drawings):
    inks = (gesture(each, 50 * (-1) ** i) if isinstance(each, str) else each for i, each in enumerate(drawings))
    log = [event for _, event in played(starter, in_turn(*inks, pause=700), preview_ms=50).log]
    last = max(place for place, event in enumerate(log) if isinstance(event, Preview))
    labels = tuple(symbol.label for symbol in log[last + 1 :] if symbol.label)
    assert (log[last].labels, log[last].label) == (labels, labels[-1] if labels else None)


def test_previews_change_no_result(starter):
    strokes = in_turn(gesture("circle"), gesture("plus", 60), FACE, TAP, gesture("triangle"), pause=900)
    assert played(starter, strokes, preview_ms=0).outcomes == played(starter, strokes).outcomes


def test_the_rest_of_a_rejected_doodle_is_not_taken_by_itself(starter):
    house = timed(
        [[[0, 100], [0, 40], [50, 0], [100, 40], [100, 100]], [[20, 55], [80, 55], [20, 80]]], offset=(300, 140)
    )
    floor = timed([[[0, 100], [100, 100]]], offset=(300, 140))
    writer = Writer(InkStream(starter, StreamParams(size=PANEL))).draw(house)
    pause = writer.stream.deadline - writer.now + 20
    assert pause < 2000
    assert played(starter, in_turn(house, floor, pause=pause)).outcomes == [("unknown", (0, 1)), ("unknown", (2,))]
    assert fired(starter, in_turn(house, floor, pause=2100)) == ["swipe_right"]


def test_a_commit_is_a_clean_break(starter):
    writer = Writer(InkStream(starter))
    for stroke in in_turn(*([stroke] for stroke in gesture("plus")), pause=300):
        writer.draw([stroke]).send("commit")
    assert {label for label, _ in writer.outcomes} == {"swipe_right", "swipe_down"}
