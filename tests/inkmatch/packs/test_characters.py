from random import Random

import numpy as np
import pytest

from inkmatch import PACKS, Recognizer
from inkmatch.packs.handwriting.forms import forms
from support.handwriting import written
from support.writing import moved
from training.characters.writer import Writer


@pytest.mark.parametrize("pack", ["digits", "letters"])
def test_every_form_is_read_as_its_character(pack):
    recognizer = Recognizer.starter(packs=[pack])
    drawn = [(label, form) for label, each in PACKS[pack].forms.items() if label not in "./:°" for form in each]
    answers = [(label, recognizer.recognize(form).label) for label, form in drawn]
    assert [(label, answer) for label, answer in answers if answer != label] == []


@pytest.mark.parametrize("pack", ["digits", "letters"])
def test_generated_hands_are_read(pack):
    recognizer, rng, right = Recognizer.starter(packs=[pack]), Random(15), []
    for form in forms():
        for label in set(form.characters) & set(PACKS[pack].labels):
            strokes = [200 * np.column_stack([stroke.real, stroke.imag]) for stroke in Writer(rng).write(form)]
            right.append(recognizer.recognize(strokes).label == label)
    assert np.mean(right) > 0.88


@pytest.mark.parametrize("label", ["star", "heart", "spiral", "asterisk", "triangle", "arrow_right", "rectangle"])
def test_a_gesture_is_no_character(label):
    recognizer = Recognizer.starter(packs=["digits", "letters"])
    assert recognizer.recognize(PACKS["gestures"].forms[label][0]).reason == "unknown"


@pytest.mark.parametrize("text", ["A", "K", "M", "R", "21", "00"])
def test_letters_and_pairs_are_no_digits(text):
    assert Recognizer.starter(packs=["digits"]).recognize(written(text)).label is None


def test_size_and_place_change_nothing():
    recognizer = Recognizer.starter(packs=["digits"])
    near, far = (recognizer.recognize(ink) for ink in (written("5"), moved(written("5"), 70, -1e6, 1e6)))
    assert near.label == far.label == "5"
    assert near.score == pytest.approx(far.score, abs=1e-3)
