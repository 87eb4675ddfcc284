import cmath
import math

import pytest

from inkmatch import BUILTIN, PACKS, InkError, Recognizer, SymbolOptions
from support.ink import shape, timed
from support.writing import backwards, turned


def around(radius, turns=1.0, points=60, width=1.0):
    """`radius` is a function of the point's number."""
    spokes = (cmath.rect(radius(i), math.tau * (turns * i / points - 0.25)) for i in range(points + 1))
    return [[width * spoke.real, spoke.imag] for spoke in spokes]


def arrow(length, back, side):
    return [[[0, 0], [length, 0]], [[length - back, -side], [length, 0], [length - back, side]]]


def test_every_form_on_the_sheet_is_its_symbol_and_every_near_miss_is_nothing(starter):
    gestures = PACKS["gestures"]
    for label, forms in gestures.forms.items():
        assert [starter.recognize(form).label for form in forms] == [label] * len(forms)
    for name, forms in gestures.near_misses.items():
        assert [starter.recognize(form).label for form in forms] == [None] * len(forms), name


@pytest.mark.parametrize("slant", [-3, 3])
@pytest.mark.parametrize(
    ("label", "ink"),
    [
        ("circle", [around(lambda i: 60 - i / 9, 1.3)]),
        ("circle", [around(lambda i: 60 - i / 25, 2, 100)]),
        ("circle", [around(lambda i: 60, width=0.5)]),
        ("circle", [around(lambda i: 60, width=1.9)]),
        ("star", [around(lambda i: 27 if i % 2 else 60, points=10)]),
        ("check", [[[0, 0], [65, 100], [90, 62]]]),
        ("arrow_right", arrow(300, 20, 12)),
        ("arrow_right", [[[0, 0], [200, 0]], [[150, -24], [200, 0], [150, 24], [150, -24]]]),
        ("swipe_right", [[[x, x * (200 - x) / 380] for x in range(0, 201, 10)]]),
        ("swipe_left", [[[200, 0], [0, 0]]]),
        (None, turned(arrow(300, 20, 12), 180)),
        (None, turned(arrow(300, 20, 12), 90)),
        (None, [around(lambda i: 60, points=3), turned([around(lambda i: 60, points=3)], 60)[0]]),
        (None, [[[35, 0], [0, 60], [120, 60], [155, 0], [35, 0]]]),
        (None, [[[0, 4], [40, 100], [84, 0]]]),
    ],
)
def test_everyday_forms_and_near_misses(starter, label, ink, slant):
    assert starter.recognize(timed(turned(ink, slant))).label == label


def test_only_a_swipe_has_a_direction(starter):
    labels = [label for label in BUILTIN if not label.startswith("swipe")]
    assert [starter.recognize(backwards(BUILTIN[label][0])).label for label in labels] == labels


def test_the_plain_gestures(starter):
    distinctive = {"star", "heart", "check", "asterisk", "arrow_right", "spiral", "question_mark"}
    assert {label for label in BUILTIN if not starter.classifier.plain(label)} == distinctive


def test_a_packs_symbols_are_switched_one_by_one_and_keep_their_options():
    recognizer = Recognizer.starter()
    recognizer.configure("star", SymbolOptions(strictness=1))
    recognizer.use_pack("gestures", ["heart"])
    assert (recognizer.labels, recognizer.recognize(shape("circle")).label) == (["heart"], None)
    whole = recognizer.only([], ["gestures"], without=["heart"])
    assert [whole.recognize(shape(label)).label for label in ("circle", "heart", "star")] == ["circle", None, None]
    with pytest.raises(InkError, match="gestures has no symbol 'house'"):
        recognizer.use_pack("gestures", ["house"])
    with pytest.raises(InkError, match="pack must be one of gestures"):
        recognizer.use_pack("runes")


def test_a_built_in_symbol_can_be_renamed_and_removed():
    recognizer = Recognizer.starter()
    recognizer.rename("heart", "love")
    recognizer.remove_symbol("star")
    assert [recognizer.recognize(shape(label)).label for label in ("heart", "star")] == ["love", None]
    assert not {"heart", "star"} & set(recognizer.labels)
