import math

import pytest

from inkmatch import MAX_POINTS, MAX_STROKES, InkError, InkStream, Preview, Recognizer, StreamParams
from support.ink import NEW_SYMBOL, shape
from support.writing import Writer, in_turn

PLUS, STAR = shape("plus"), shape("star")


@pytest.fixture
def writer(starter):
    return Writer(InkStream(starter))


def test_a_streamed_symbol_is_what_the_recogniser_gives_for_it_whole(writer, starter):
    (symbol,) = writer.draw(PLUS).finish().symbols
    whole = starter.recognize(PLUS)
    assert (symbol.label, symbol.strokes, symbol.ink) == ("plus", (0, 1), PLUS)
    assert (symbol.candidates, symbol.bbox, symbol.segments) == (whole.candidates, whole.bbox, whole.segments)


def test_nothing_is_recognised_while_the_pen_is_down(writer):
    writer.send("down", STAR[0])
    for second in range(1, 20):
        writer.wait_until(1000 * second)
        writer.send("move", [])
    assert writer.log == []
    writer.send("up", [])
    assert writer.finish().outcomes == [("star", (0,))]


@pytest.mark.parametrize(
    "kinds",
    [
        pytest.param(("move", "up"), id="a move with no down"),
        pytest.param(("down", "down"), id="a second down"),
        pytest.param(("up", "up"), id="only ups"),
    ],
)
def test_strokes_survive_missing_events(writer, kinds):
    writer.send(kinds[0], PLUS[0])
    if kinds[0] == "move":
        writer.send("up", [])
    writer.send(kinds[1], PLUS[1])
    writer.send("up", [])
    assert writer.finish().outcomes == [("plus", (0, 1))]


@pytest.mark.parametrize(
    "retimed",
    [
        pytest.param(lambda i, t: [], id="none"),
        pytest.param(lambda i, t: [t] if i % 2 else [], id="some"),
        pytest.param(lambda i, t: [t // 50 * 50 - i % 2], id="repeated and backward"),
        pytest.param(lambda i, t: [8 * i, 0.5], id="from zero in each stroke"),
    ],
)
def test_strokes_survive_poor_times(writer, retimed):
    strokes = [[[x, y, *retimed(i, t)] for i, (x, y, t) in enumerate(stroke)] for stroke in PLUS]
    assert writer.draw(strokes, live=False).finish().outcomes == [("plus", (0, 1))]


def test_a_dot_is_a_stroke_and_an_empty_touch_is_not(writer):
    writer.send("down", [])
    writer.send("up", [])
    assert writer.stream.idle
    assert writer.draw([[[5, 5, 0]]]).finish().outcomes == [("too_little_ink", (0,))]


def test_cancel_discards_the_pending_ink_and_keeps_counting(writer):
    writer.draw(PLUS[:1]).send("down", PLUS[1])
    writer.send("cancel")
    writer.send("up", [])
    assert writer.stream.idle
    assert writer.draw(STAR).finish().outcomes == [("star", (2,))]


def test_commit_recognises_at_once(writer):
    writer.draw(shape("swipe_up")).send("commit")
    assert writer.outcomes == [("swipe_up", (0,))]
    assert writer.stream.idle


def test_a_pen_that_falls_silent_is_incomplete_and_so_is_the_rest_of_its_symbol(writer):
    writer.send("down", PLUS[0][:20])
    writer.wait_until(5000)
    assert writer.outcomes == [("incomplete", (0,))]
    writer.send("up", PLUS[0][20:])
    assert writer.draw(PLUS[1:], live=False).finish().outcomes[1:] == [("incomplete", (1, 2))]
    assert writer.draw(STAR).finish().outcomes[2:] == [("star", (3,))]


@pytest.mark.parametrize("drawn_before", [0, 1])
def test_a_hole_spoils_the_ink_on_both_sides_of_it(writer, drawn_before):
    writer.draw(PLUS[:drawn_before]).send("interrupt")
    assert writer.draw(PLUS[1:]).finish().outcomes == [("incomplete", tuple(range(drawn_before + 1)))]
    assert writer.draw(STAR).finish().symbols[-1].label == "star"


def test_a_long_pause_on_the_tablets_clock_does_not_excuse_a_hole(writer):
    writer.draw(STAR).send("interrupt")
    writer.draw(in_turn(STAR, PLUS[1:], pause=5000)[1:], live=False)
    assert writer.finish().outcomes == [("incomplete", (0, 1))]


def test_the_first_bar_of_a_plus_is_no_swipe_at_shutdown(writer):
    assert not writer.draw(PLUS[:1]).stream.conclusive
    writer.send("close")
    assert writer.outcomes == [("incomplete", (0,))]


@pytest.mark.parametrize(
    "points", [7, "ab", [1, 2], [[1]], [[1, "2"]], [[1, True]], [b"ab"], [[1, math.nan]], [[0, 1e99]]]
)
@pytest.mark.parametrize("kind", ["down", "move", "up"])
def test_bad_points_cost_nothing(writer, kind, points):
    writer.draw(PLUS[:1])
    with pytest.raises(InkError, match="point"):
        writer.send(kind, points)
    assert writer.draw(PLUS[1:]).finish().outcomes == [("plus", (0, 1))]


def test_the_surface_size_comes_from_the_tablet_unless_it_is_set(starter):
    for params, expected in ((StreamParams(), "too_little_ink"), (StreamParams(size=(500, 500)), "star")):
        writer = Writer(InkStream(starter, params))
        writer.stream.down(STAR[0], 0, size=[30_000, 20_000])
        writer.send("commit")
        assert writer.outcomes == [(expected, (0,))]


def test_too_many_points_are_refused_and_not_kept(writer):
    writer.send("down", [])
    for _ in range(3):
        writer.send("move", [[x % 200, 0] for x in range(MAX_POINTS // 2)])
    assert writer.stream.pending_points == MAX_POINTS
    writer.send("up", [])
    assert writer.finish().outcomes == [("too_much_ink", (0,))]
    assert writer.draw(STAR).finish().symbols[-1].label == "star"


def test_too_many_strokes_are_refused_and_each_is_reported(writer):
    writer.draw([[[0, i % 7], [200, 200 - i % 11]] for i in range(MAX_STROKES + 30)], live=False).finish()
    assert {symbol.reason for symbol in writer.symbols} == {"too_much_ink"}
    assert [index for symbol in writer.symbols for index in symbol.strokes] == list(range(MAX_STROKES + 30))


def test_a_symbol_deleted_during_the_wait_is_not_published():
    recognizer = Recognizer.starter()
    writer = Writer(InkStream(recognizer)).draw(STAR)
    recognizer.remove_symbol("star")
    assert not writer.stream.conclusive
    assert writer.finish().outcomes == [("unknown", (0,))]


def test_a_whole_stream_keeps_known_parts_together(writer):
    writer.stream.whole = True
    writer.draw(in_turn(STAR, shape("circle", offset=(500, 100)), pause=1200))
    assert writer.finish().outcomes == [("unknown", (0, 1))]


def test_previews_come_at_a_bounded_rate_and_only_on_request(writer, starter):
    assert len(writer.draw(STAR).finish().log) == 1
    asking = Writer(InkStream(starter, StreamParams(preview_ms=100))).draw(STAR, batch=1)
    previews = [event for _, event in asking.log if isinstance(event, Preview)]
    assert 5 < len(previews) <= STAR[0][-1][2] / 100 + 2
    assert [len(preview.segments) for preview in (previews[1], previews[-1])] == [1, 5]
    assert previews[-1].label == "star"


def test_a_preview_guesses_the_newest_symbol(starter):
    writer = Writer(InkStream(starter, StreamParams(preview_ms=100)))
    writer.draw(in_turn(NEW_SYMBOL, shape("heart", offset=(500, 100))))
    assert [event.label for _, event in writer.log if isinstance(event, Preview)][-1] == "heart"


@pytest.mark.parametrize(
    "params",
    [
        *({"wait_ms": value} for value in (-1, "500", True, math.inf)),
        *({"silence_ms": value} for value in (math.nan, None, 0)),
        *({"expect": value} for value in ((5, 30), ["ON"], "5..30")),
        {"preview_ms": [100]},
        {"size": (1,)},
        {"eager": "no"},
        {"mode": "Sketch"},
    ],
)
def test_a_bad_parameter_names_itself(params):
    with pytest.raises(InkError, match=next(iter(params))):
        StreamParams(**params)


def test_parameters_of_another_type_are_refused_at_once(starter):
    with pytest.raises(InkError, match="StreamParams"):
        InkStream(starter, {"wait_ms": 500})
    with pytest.raises(InkError, match="StreamParams"):
        InkStream(starter).params = None


@pytest.mark.parametrize(
    "given", [{"labels": "star"}, {"labels": [7]}, {"labels": None}, {"labels": [], "without": "x"}]
)
def test_a_view_takes_only_lists_of_labels(starter, given):
    with pytest.raises(InkError, match="label"):
        starter.only(**given)


def test_ink_that_was_begun_as_a_sketch_stays_one(starter):
    writer = Writer(InkStream(starter, StreamParams(mode="sketch")))
    circle, heart, star = in_turn(shape("circle"), shape("heart", offset=(600, 100)), STAR, pause=400)
    writer.draw([circle]).stream.params = StreamParams()
    writer.draw([heart]).finish().draw([star], live=False).finish()
    assert [(each.label, each.in_sketch) for each in writer.symbols] == [
        ("circle", True),
        ("heart", True),
        ("star", False),
    ]


def test_half_a_gesture_goes_into_the_sketch_that_begins_before_its_other_half(writer):
    writer.draw(PLUS[:1]).stream.params = StreamParams(mode="sketch")
    symbols = writer.draw(PLUS[1:]).finish().symbols
    assert [(each.strokes, each.in_sketch) for each in symbols] == [((0, 1), True)]


def test_a_down_after_a_lost_pen_begins_sound_ink(writer):
    writer.send("down", PLUS[0][:20])
    writer.wait_until(9000)
    assert writer.draw(STAR).finish().outcomes == [("incomplete", (0,)), ("star", (1,))]


def test_only_unreported_points_are_pending(writer):
    writer.draw(in_turn(STAR, shape("plus", offset=(500, 100))))
    assert (writer.outcomes, writer.stream.pending_points) == ([("star", (0,))], sum(map(len, PLUS)))


def test_a_capture_that_begins_in_mid_symbol_takes_it_whole_and_keeps_it_so(writer):
    first, *rest = in_turn(PLUS, shape("heart", offset=(600, 100)))
    writer.draw([first]).stream.whole = True
    writer.draw(rest[:1]).stream.whole = False
    assert writer.draw(rest[1:]).finish().outcomes == [("unknown", (0, 1, 2))]
    row = in_turn(STAR, shape("heart", offset=(600, 100)))
    assert writer.draw(row, live=False).finish().outcomes[1:] == [("star", (3,)), ("heart", (4,))]


def test_a_fixed_wait_also_previews_cancels_and_knows_conclusive_ink(starter):
    writer = Writer(InkStream(starter, StreamParams(wait_ms=500, preview_ms=0))).draw(PLUS)
    assert (writer.log[-1][1].label, writer.stream.conclusive) == ("plus", False)
    writer.send("cancel")
    assert writer.draw(STAR).stream.conclusive
    assert writer.finish().outcomes == [("star", (2,))]


def test_a_preview_of_spoiled_ink_promises_nothing(starter):
    writer = Writer(InkStream(starter, StreamParams(preview_ms=100)))
    writer.send("interrupt")
    preview = writer.draw(STAR).log[-1][1]
    assert (len(preview.segments), preview.label, preview.score) == (5, None, 0)


def test_a_bad_size_costs_nothing(writer):
    with pytest.raises(InkError, match="size"):
        writer.stream.down(STAR[0], 0, size=[0, 5])
    assert writer.stream.idle
