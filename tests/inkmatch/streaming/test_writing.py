from random import Random

import pytest

from inkmatch import PACKS, InkStream, NumberRange, Preview, Recognizer, StreamParams, Text, Words, lessons, read
from support.handwriting import FORMS, characters, timed, written
from support.writing import Writer, in_turn, moved

DIGITS, PANEL = ("digits",), ("gestures", "digits")
ALL = (*PANEL, "letters")


def writer(packs=PANEL, **params):
    recognizer = packs if isinstance(packs, Recognizer) else Recognizer.starter(packs=packs)
    return Writer(InkStream(recognizer, StreamParams(size=(800, 480), **params)))


def outcomes(hand):
    return [event for _, event in hand.log if not isinstance(event, Preview)]


def said(hand):
    return [(each.text if isinstance(each, Text) else each.label) or each.reason for each in outcomes(hand)]


def heard(strokes, packs=PANEL, **params):
    return said(writer(packs, **params).draw(strokes).finish())


def gesture(label, dx=300, dy=100):
    return timed(moved(PACKS["gestures"].forms[label][0], 2, dx, dy))


def line(x0, y0, x1, y1):
    return timed([[[x0 + (x1 - x0) * i / 12, y0 + (y1 - y0) * i / 12] for i in range(13)]])


def between_5_and_s():
    """An S with the flat top of a 5."""
    return [[[60, 2], [40, 1], [20, 5], [11, 22], [20, 42], [45, 54], [55, 75], [40, 95], [20, 100], [0, 92]]]


@pytest.mark.parametrize("packs", [DIGITS, PANEL, ALL])
@pytest.mark.parametrize(
    ("writing", "text", "number"),
    [
        ("21", "21", 21),
        ("7", "7", 7),
        ("-5", "-5", -5),
        ("21.5", "21.5", 21.5),
        ("21,5", "21.5", 21.5),
        (".5", ".5", 0.5),
        ("-0.4", "-0.4", -0.4),
        ("|0", "10", 10),
        ("||", "11", 11),
        ("007", "007", 7),
        ("3-4", "3-4", None),
        ("+|6", "+16", 16),
        ("|/2", "1/2", None),
        ("||2", "112", 112),
        ("3/4", "3/4", None),
        ("7:30", "7:30", None),
        ("50%", "50%", 50),
        ("2|°", "21°", 21),
        ("-3.5°", "-3.5°", -3.5),
        ("12345678901234567890", "12345678901234567890", 12345678901234567890),
    ],
)
def test_a_number_is_one_text(packs, writing, text, number):
    strokes = written(writing)
    (result,) = outcomes(writer(packs).draw(strokes).finish())
    assert (result.text, result.number, type(result.number)) == (text, number, type(number))
    assert result.strokes == tuple(range(len(strokes)))
    assert [each.label for each in result.characters] == list(text)
    assert sorted(index for each in result.characters for index in each.strokes) == list(result.strokes)


@pytest.mark.parametrize(
    ("writing", "text"),
    [("L3", "L3"), ("0N", "ON"), ("K|TCHEN", "KITCHEN"), ("2O", "20"), ("|O", "10"), ("TV ON", "TV ON"), ("O", "0")],
)
def test_context_settles_twins(writing, text):
    assert heard(written(writing), ("digits", "letters")) == [text]


def test_a_second_line_follows_a_space():
    assert heard(in_turn(written("FAN"), written("OFF", top=240), pause=600), ALL) == ["FAN OFF"]


def test_reading_order_is_not_writing_order():
    assert heard(in_turn(*reversed(characters("-21")), pause=300)) == ["-21"]


@pytest.mark.parametrize("gap", [-4, 0, 90])
def test_digits_may_touch_or_stand_apart(gap):
    assert heard(written("2408", gap=gap)) == ["2408"]


def test_late_bars_and_points_go_where_they_belong():
    seven, _, five, four = characters("7.54")
    point, bar = characters("7.")[1], line(112, 150, 168, 150)
    assert heard(in_turn(seven, five[:1], four, bar, five[1:], point, pause=300)) == ["7.54"]


def test_a_pen_that_bounces_writes_the_same():
    (two,), (one,) = characters("21")
    assert heard(in_turn(in_turn([two[:14]], [two[14:]], pause=20), [one], pause=300)) == ["21"]


@pytest.mark.parametrize("first", "0|123456789-")
@pytest.mark.parametrize("eager", [False, True])
def test_no_digit_fires_a_gesture_while_the_writer_thinks(first, eager):
    assert heard(written(first + "4", pause=1900), eager=eager) == [first.replace("|", "1") + "4"]


def test_no_beginning_of_a_digit_fires_a_gesture():
    for label in "0123456789":
        for form in FORMS[label]:
            strokes = in_turn(
                *(timed([stroke]) for stroke in moved(form, 1, 20, 100)), written("2", left=135), pause=1800
            )
            assert heard(strokes, eager=True) == [label + "2"], form


def test_a_doubtful_part_rejects_the_whole():
    rng = Random(1)
    scribble = timed([[[rng.uniform(200, 270), rng.uniform(100, 200)] for _ in range(14)]])
    (result,) = outcomes(writer().draw(in_turn(written("2"), scribble, pause=300)).finish())
    assert (result.text, result.number, result.reason) == (None, None, "unknown")
    assert [each.label for each in result.characters] == ["2", None]


@pytest.mark.parametrize("writing", ["21.", "2-"])
def test_an_unfinished_number_is_rejected(writing):
    assert heard(written(writing)) == ["incomplete"]


def test_a_dot_that_came_first_is_no_decimal_point():
    two, point, five = characters("2.5")
    assert heard(in_turn(point, two, five, pause=300)) == ["unknown"]


@pytest.mark.parametrize("writing", ["20", "00", "23", "86", "|0"])
def test_digits_in_one_stroke_are_rejected(writing):
    (first,), (second,) = characters(writing)
    assert heard(timed([[point[:2] for point in first + second]])) == ["unknown"]


def test_a_point_makes_the_wait_longer():
    assert heard(in_turn(written("21."), characters("21.5")[-1], pause=3500)) == ["21.5"]


def test_lost_ink_rejects_the_text():
    two, one = characters("21")
    hand = writer().draw(two)
    hand.send("interrupt")
    assert said(hand.draw(in_turn(two, one)[1:]).finish()) == ["incomplete"]


def test_the_rest_of_a_slow_number_publishes_the_whole_again_and_the_next_is_waited_for():
    slow = in_turn(written("23"), characters("234")[-1], pause=3000)
    part, whole, second = outcomes(writer().draw(in_turn(slow, slow, pause=8000)).finish())
    assert [(each.text, each.replaces) for each in (part, whole, second)] == [
        ("23", ()),
        ("234", (part.strokes,)),
        ("234", ()),
    ]
    assert heard(slow, expect=NumberRange(0, 99)) == ["23", "incomplete"]
    first, restarted = writer().draw(slow).finish(), writer()
    restarted.stream.pauses = first.stream.pauses
    assert said(restarted.draw(slow).finish()) == ["234"]


@pytest.mark.parametrize("pause", [2200, 3800])
def test_a_lone_digit_waits_for_a_writer_who_thinks(pause):
    assert heard(written("25", pause=pause)) == ["25"]


def test_the_rest_of_a_number_whose_first_digit_fired_as_a_gesture_is_rejected():
    assert heard(written("|5", pause=2600)) == ["swipe_down", "incomplete"]


@pytest.mark.parametrize("pause", [400, 2400, 4500])
@pytest.mark.parametrize("loss", ["a message", "the pen-up"])
def test_the_rest_of_a_spoiled_number_is_never_published(loss, pause):
    two, five = written("25", pause=pause)[0], written("25", pause=pause)[1:]
    hand = writer(expect=NumberRange(5, 30))
    hand.now = two[-1][2]
    hand.send("down", two)
    if loss == "a message":
        hand.send("interrupt")
        hand.send("up", [])
    else:
        hand.wait_until(hand.now + pause)
        hand.send("interrupt" if pause < 3000 else "tick")  # seq shows the hole, or else the silence has
    assert set(said(hand.draw(five).finish())) == {"incomplete"}
    assert said(hand.draw(written("25"), live=False).finish())[-1] == "25"


def test_a_new_number_in_the_same_place_is_new():
    assert heard(in_turn(written("21"), written("22"), pause=2500)) == ["21", "22"]


def test_a_fixed_wait_is_kept():
    hand = writer(wait_ms=500).draw(written("21"))
    assert hand.stream.deadline == hand.now + 500
    assert heard(written("23", pause=600), wait_ms=500) == ["2", "3"]


@pytest.mark.parametrize(
    ("writing", "packs", "answer"),
    [
        ("0", PANEL, "circle"),
        ("|", PANEL, "swipe_down"),
        ("0", DIGITS, "0"),
        ("|", DIGITS, "1"),
        ("-", DIGITS, "unknown"),
    ],
)
def test_alone_a_twin_is_the_gesture_if_that_is_on(writing, packs, answer):
    drawing = gesture("circle") if writing == "0" else moved(written(writing), 2)
    assert heard(drawing, packs) == [answer]


@pytest.mark.parametrize("label", PACKS["gestures"].labels)
@pytest.mark.parametrize("packs", [PANEL, ALL])
def test_gestures_still_work(label, packs):
    assert heard(gesture(label), packs) == [label]


@pytest.mark.parametrize("label", ["star", "heart"])
def test_a_distinctive_gesture_is_no_slower(label):
    plain, mixed = (writer(packs).draw(gesture(label)).stream.deadline for packs in (("gestures",), ALL))
    assert mixed == plain


@pytest.mark.parametrize("label", ["swipe_left", "swipe_right", "swipe_up", "swipe_down"])
def test_repeated_swipes_are_no_text_and_soon_come_at_once(label):
    swipes = in_turn(gesture(label), gesture(label, 312, 108), gesture(label, 296, 95), pause=500)
    hand = writer().draw(swipes).finish()
    assert said(hand) == [label] * 3
    assert hand.log[-1][0] - swipes[-1][-1][2] <= 250


@pytest.mark.parametrize(("writing", "answer"), [("21", "21"), ("|", "swipe_down")])
def test_a_stray_tap_spoils_nothing(writing, answer):
    assert heard(in_turn(line(700, 400, 701, 402), written(writing), pause=400)) == ["too_little_ink", answer]


def test_a_tap_is_too_little():
    assert heard(timed([[[100, 100], [101, 104], [101, 108]]]), DIGITS) == ["too_little_ink"]


def test_a_taught_example_adds_to_a_character():
    two, odd = written("2"), moved(gesture("star", 0, 0), 0.5, 200, 100)
    recognizer = Recognizer.starter(packs=DIGITS)
    assert heard(in_turn(two, odd), recognizer) == ["unknown"]
    recognizer.add("8", odd)
    assert heard(in_turn(two, odd), recognizer) == ["28"]
    assert heard(written("28"), recognizer) == ["28"]


def test_a_character_that_is_off_is_not_read():
    recognizer = Recognizer.starter(packs=DIGITS)
    recognizer.use_pack("digits", "0123456")
    assert [heard(written(text), recognizer) for text in ("26", "28", "2.6")] == [["26"], ["unknown"], ["unknown"]]


def test_switching_the_pack_off_midway_rejects_the_text():
    hand = writer(DIGITS).draw(written("21"))
    hand.stream.recognizer.use_pack("digits", [])
    assert said(hand.finish()) == ["unknown"]


@pytest.mark.parametrize(
    ("writing", "expect", "answer"),
    [
        ("21", NumberRange(5, 30), "21"),
        ("71", NumberRange(5, 30), "unexpected"),
        ("215", NumberRange(5, 30), "unexpected"),
        ("ON", NumberRange(5, 30), "unexpected"),
        ("L|", Words(["L1", "L2"]), "L1"),
        ("TVON", Words(["Tv on", "Tv off"]), "Tv on"),
        ("OF", Words(["ON", "OFF"]), "unexpected"),
        ("|", Words(["1", "I"]), "ambiguous"),
    ],
)
def test_what_is_expected_never_bends_clear_writing(writing, expect, answer):
    assert heard(moved(written(writing), 1.5), ("digits", "letters"), expect=expect) == [answer]


def test_what_is_expected_settles_doubt():
    drawing = timed(moved(between_5_and_s(), 1.5, 100, 100))
    answers = [heard(drawing, ("digits", "letters"), expect=each) for each in (NumberRange(0, 9), Words(["S", "M"]))]
    assert answers == [["5"], ["S"]]


def test_the_beginning_of_what_is_expected_waits_longer():
    assert heard(written("21", pause=3500), expect=NumberRange(15, 30)) == ["21"]


def test_previews_show_the_text_so_far():
    hand = writer(preview_ms=50).draw(written("213")).finish()
    lifted = [event.text for _, event in hand.log if isinstance(event, Preview) and event.wait_ms is not None]
    assert lifted == ["2", "21", "213"]
    assert said(hand) == ["213"]


def test_a_cancelled_text_leaves_nothing_behind():
    hand = writer().draw(written("2"))
    hand.send("cancel")
    assert said(hand.draw(in_turn(*characters("234"))[1:]).finish()) == ["34"]


def test_a_whole_drawing_is_read_whatever_its_times():
    recognizer = Recognizer.starter(packs=PANEL)
    untimed = [[point[:2] for point in stroke] for stroke in written("-4.5")]
    assert read(recognizer, untimed).number == read(recognizer, written("-4.5", pause=60_000)).number == -4.5
    assert read(recognizer, untimed, expect=NumberRange(0, 9)).reason == "unexpected"
    assert read(recognizer, gesture("star")).label == read(Recognizer.starter(), gesture("star")).label == "star"


@pytest.mark.parametrize("seed", range(12))
def test_any_ink_is_reported_once(seed):
    rng = Random(seed)
    drawings = [
        rng.choice([written(rng.choice("0|-.,47E")), gesture(rng.choice(PACKS["gestures"].labels)), line(5, 5, 5, 5)])
        for _ in range(10)
    ]
    strokes = []
    for drawing in drawings:
        placed = moved(drawing, 1, rng.choice([0, 0, 90, 300]), rng.choice([0, 0, 150]))
        strokes = in_turn(strokes, placed, pause=rng.choice([10, 100, 500, 2500])) if strokes else placed
    hand = writer(ALL, preview_ms=100).draw(strokes).finish()
    assert sorted(index for each in outcomes(hand) for index in each.strokes) == list(range(len(strokes)))


def ring(left, top, right, bottom):
    return timed(
        [
            [
                [left + x * (right - left) / 100, top + y * (bottom - top) / 100]
                for x, y in PACKS["gestures"].forms["circle"][0][0]
            ]
        ]
    )


CHECK = timed([[[330, 165], [342, 185], [355, 205], [375, 170], [395, 135], [420, 95]]])


@pytest.mark.parametrize(
    "ending",
    [
        line(90, 215, 260, 220),
        line(95, 198, 250, 203),
        in_turn(line(90, 215, 260, 215), line(95, 232, 255, 230)),
        ring(60, 60, 290, 240),
    ],
)
def test_an_underline_or_a_ring_is_passed_over(ending):
    assert heard(in_turn(written("82"), ending, pause=400)) == ["82"]


def test_a_line_with_a_number_under_it_is_no_underline():
    assert heard(in_turn(written("3"), line(85, 220, 180, 220), written("4", top=240), pause=300)) == ["unknown"]


@pytest.mark.parametrize("text", ["21", "7", "0"])
def test_a_check_after_a_text_publishes_it_at_once(text):
    hand = writer().draw(in_turn(written(text, left=160), CHECK, pause=400))
    assert hand.stream.deadline - hand.now <= 200
    assert said(hand.finish()) == [text]


@pytest.mark.parametrize("place", [(168, 195), (172, 130)])
def test_a_speck_between_two_digits_is_no_point(place):
    nine, six = characters("96", gap=10)
    assert heard(in_turn(nine, six, line(*place, place[0] + 1, place[1] + 1), pause=300)) in (
        ["unknown"],
        ["ambiguous"],
        ["96"],
    )


@pytest.mark.parametrize(
    ("text", "expect", "least", "most"),
    [
        ("2", None, 4000, 5000),
        ("-", None, 4000, 5000),
        ("2", NumberRange(0, 30), 4000, 5000),
        ("7", NumberRange(5, 30), 2000, 3000),
    ],
)
def test_a_lone_character_waits_unless_it_is_whole(text, expect, least, most):
    hand = writer(DIGITS, expect=expect)
    hand.stream.pauses = [150] * 16
    hand.draw(written(text))
    assert least <= hand.stream.deadline - hand.now <= most


def test_ones_own_o_spoils_neither_numbers_nor_the_circle():
    recognizer = Recognizer.starter(packs=ALL)
    recognizer.add("O", written("0"))
    recognizer.add("O", gesture("circle"))
    assert [heard(each, recognizer) for each in (written("20"), written("00"), gesture("circle"))] == [
        ["20"],
        ["00"],
        ["circle"],
    ]


SERIF_I = in_turn(line(200, 100, 200, 200), line(150, 100, 250, 100), line(150, 200, 250, 200))
SPLIT_N = in_turn(line(190, 100, 190, 200), line(212, 110, 262, 195), line(285, 100, 285, 200))
ODD_N = timed([[[190, 200], [200, 100], [230, 130], [205, 160], [260, 200], [240, 150], [275, 100]]])


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [(written("H", left=60), SERIF_I, "HI"), (written("0"), SPLIT_N, "ON"), (written("0"), ODD_N, "ON")],
)
def test_a_correction_takes_effect(first, second, text):
    recognizer, strokes = Recognizer.starter(packs=ALL), in_turn(first, second)
    for label, example in lessons(recognizer, strokes, text.lower()):
        recognizer.add(label, example)
    assert heard(strokes, recognizer) == [text]


def test_a_range_and_words_may_be_expected_together():
    expect = Words(["off"], NumberRange(5, 30))
    assert [heard(written(each), ALL, expect=expect) for each in ("OFF", "21", "71")] == [
        ["off"],
        ["21"],
        ["unexpected"],
    ]
