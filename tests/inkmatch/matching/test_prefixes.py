import pytest

from inkmatch import BUILTIN, Recognizer, SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.matching.prefixes import UNDECIDED
from support.ink import NEW_SYMBOL, shape


def more(recognizer, strokes):
    classifier = recognizer.classifier
    return classifier.prefixes.evidence_of_more(classifier.classify(Ink(as_strokes(strokes), SegmentParams()), None))


def test_ink_with_fewer_strokes_than_its_examples_is_likelier_to_go_on():
    recognizer, (outline,) = Recognizer(), BUILTIN["heart"][0]
    recognizer.add("heart", [outline[:40], outline[39:]])
    assert more(recognizer, [outline]) > more(recognizer, [outline[:40], outline[39:]]) + 2


def test_a_symbol_is_not_taken_for_its_own_beginning():
    recognizer, dotted = Recognizer(), [*shape("heart"), [[200, 200, 9000]]]
    recognizer.add("dotted", dotted)
    assert more(recognizer, dotted) < -2.5


@pytest.mark.parametrize("strokes", [NEW_SYMBOL, [[[5, 5]]]])
def test_rejected_ink_is_never_finished(starter, strokes):
    assert more(starter, strokes) >= UNDECIDED
