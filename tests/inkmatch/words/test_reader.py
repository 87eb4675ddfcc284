from random import Random

import pytest

from inkmatch import (
    PACKS,
    InkError,
    InkStream,
    NumberRange,
    Preview,
    Recognizer,
    StreamParams,
    Text,
    Unread,
    WordParams,
    Words,
    read,
)
from support.handwriting import joined, timed, written
from support.ink import NEW_SYMBOL, shape
from support.writing import Writer, in_turn, moved, turned

PANEL = "gestures", "words"
CHECK = timed([[[400, 165], [412, 185], [425, 205], [445, 170], [465, 135], [490, 85]]])


def writer(packs=PANEL, words=None, **params):
    recognizer = Recognizer.starter(packs=packs, words=words or WordParams())
    return Writer(InkStream(recognizer, StreamParams(size=(800, 480), **params)))


def outcomes(hand):
    return [event for _, event in hand.finish().log if not isinstance(event, Preview)]


def heard(strokes, **options):
    return [
        (each.text if isinstance(each, Text) else each.label) or each.reason
        for each in outcomes(writer(**options).draw(strokes))
    ]


def small(text, **placing):
    return written(text, gap=14, **placing)


@pytest.mark.parametrize(
    "text", ["milk", "eggs", "MILK", "Tea", "more milk", "6 eggs", "cream", "tomato", "lot", "21", "21.5"]
)
def test_writing_is_one_text_in_its_own_case(text):
    assert heard(small(text)) == [text]


def test_joined_slanted_and_sloping_writing_is_read():
    slanted = [[[x - 0.4 * y, y, t] for x, y, t in stroke] for stroke in joined("lemon")]
    assert [heard(each) for each in (joined("cream"), slanted, turned(small("tomato"), -9))] == [
        ["cream"],
        ["lemon"],
        ["tomato"],
    ]


def test_lines_are_read_from_the_top_whatever_their_order():
    assert heard(in_turn(small("milk", top=230), small("eggs"), small("tea", top=360))) == ["eggs milk tea"]


def test_the_language_is_a_setting():
    assert heard(small("grün"), words=WordParams("de")) == ["grün"]
    for language, cause in ("xx", "try one of"), ("he", "the model has no"):
        with pytest.raises(InkError, match=cause):
            Recognizer.starter(packs=PANEL, words=WordParams(language))


def test_a_name_is_read_and_a_favoured_one_is_spelt_as_it_was_given():
    assert heard(small("Kamiko")) == ["Kamiko"]
    assert heard(small("mckean"), words=WordParams(favoured=("McKean",))) == ["McKean"]


def test_a_list_and_a_range_refuse_all_else():
    expect = Words(["Milk", "oat milk", "mill"], NumberRange(5, 30))
    answers = [heard(small(text), expect=expect) for text in ("milk", "oatmilk", "21", "85", "silk")]
    assert answers == [["Milk"], ["oat milk"], ["21"], ["unexpected"], ["unexpected"]]


@pytest.mark.parametrize("label", PACKS["gestures"].labels)
def test_gestures_still_work(label):
    assert heard(shape(label)) == [label]


def test_a_star_and_a_third_swipe_are_no_slower():
    for strokes in shape("star"), in_turn(*[shape("swipe_left")] * 3, pause=500):
        hand = writer().draw(strokes)
        assert hand.stream.deadline - hand.now <= 250


@pytest.mark.parametrize("eager", [False, True])
def test_no_letter_fires_a_gesture_while_the_writer_thinks(eager):
    assert heard(small("otter", pause=1900), eager=eager) == ["otter"]


@pytest.mark.parametrize("seed", range(5))
def test_a_scribble_or_a_picture_fires_nothing(seed):
    rng = Random(seed)
    scribble = timed([[[rng.uniform(100, 500), rng.uniform(100, 220)] for _ in range(12)] for _ in range(3)])
    assert heard(scribble) == heard(NEW_SYMBOL) == ["unknown"]


def test_digits_and_words_together():
    answers = [heard(small(text), packs=(*PANEL, "digits")) for text in ("7", "2|.5", "7:30", "soon", "6 eggs")]
    assert answers == [["7"], ["21.5"], ["7:30"], ["soon"], ["6 eggs"]]


def test_a_check_sends_it_at_once_and_a_v_does_not():
    hand = writer().draw(in_turn(small("milk"), CHECK))
    assert hand.stream.deadline - hand.now <= 200
    assert [each.text for each in outcomes(hand)] == ["milk"]
    assert heard(small("oven", pause=600)) == ["oven"]


def test_an_underline_and_a_stray_tap_are_no_part_of_it():
    tap, underline = timed([[[700, 420], [701, 421]]]), timed([[[95, 225], [200, 228], [330, 224]]])
    assert heard(in_turn(tap, small("milk"), underline)) == ["too_little_ink", "milk"]


def test_a_word_that_goes_on_is_published_whole_again():
    first, whole = outcomes(writer().draw(in_turn(small("oat"), small("milk", left=350), pause=3000)))
    assert (first.text, whole.text, whole.replaces) == ("oat", "oat milk", (first.strokes,))
    assert heard(in_turn(small("oat"), small("milk"), pause=3000)) == ["oat", "milk"]


def test_a_program_may_read_it_elsewhere_and_a_preview_promises_no_gesture():
    hand = writer(preview_ms=100)
    hand.stream.reads_words = False
    (unread,) = outcomes(hand.draw(small("lot")))
    assert (type(unread), unread.text, unread.read().text) == (Unread, None, "lot")
    last = hand.log[-2][1]
    assert (last.writing, last.labels) == (True, ())


@pytest.mark.parametrize(
    "strokes",
    [
        [[[5, 5]]],
        [[[0, 0], [900, 0]]] * 3,
        [[[n * 1e9, 0], [n * 1e9, 1]] for n in range(60)],
        [[[n % 2, n % 3 * 1e-9] for n in range(9000)], [[3, 3]]],
    ],
)
def test_odd_ink_is_rejected(strokes):
    assert read(Recognizer.starter(packs=["words"]), strokes).reason


def test_size_and_place_change_nothing():
    recognizer = Recognizer.starter(packs=PANEL)
    assert {read(recognizer, moved(small("milk"), scale, -1e7, 1e7)).text for scale in (0.5, 400)} == {"milk"}


def test_without_the_model_the_pack_stays_off(tmp_path):
    recognizer = Recognizer.starter(words=WordParams(model=tmp_path))
    with pytest.raises(InkError, match=r"no model for words in .*Put inference.onnx"):
        recognizer.use_pack("words")
    (tmp_path / "inference.onnx").write_text("not a network")
    with pytest.raises(InkError, match="can't be used"):
        recognizer.use_pack("words")
    assert recognizer.labels == list(PACKS["gestures"].labels)
