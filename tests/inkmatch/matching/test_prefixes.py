import math

from inkmatch import BUILTIN, Recognizer, SegmentParams, as_strokes
from inkmatch.ink.drawing import Ink
from inkmatch.matching import prefixes
from support.ink import shape


def prefix(recognizer, strokes):
    classifier = recognizer.classifier
    return classifier.prefixes.match(classifier.classify(Ink(as_strokes(strokes), SegmentParams()), None))


def test_a_line_begins_another_symbol_only_if_there_is_one(starter):
    bar = shape("swipe_right")
    assert prefix(starter.only(["swipe_right", "plus"]), bar).other > 4
    assert prefix(starter.only(["swipe_right", "star"]), bar) == (-math.inf,) * 3


def test_a_symbols_own_beginning_is_told_from_anothers():
    recognizer, (outline,) = Recognizer(), BUILTIN["heart"][0]
    recognizer.add("heart", [outline[:40], outline[39:]])
    other, same, _ = prefix(recognizer, [outline[:40]])
    assert other == -math.inf
    assert same > 4


def test_a_beginning_that_passes_for_the_symbol_is_found():
    recognizer, (circle,) = Recognizer.starter(), BUILTIN["circle"][0]
    assert prefix(recognizer, [circle]).passes < 0
    recognizer.add("barred", [circle, [[115, -15], [-15, 115]]])
    assert prefix(recognizer, [circle]).passes > 2


def test_among_too_many_symbols_any_ink_may_begin_another(monkeypatch):
    monkeypatch.setattr(prefixes, "MOST_SYMBOLS", 3)
    assert prefix(Recognizer.starter(), shape("star")).other > 4
