import tracemalloc
from itertools import pairwise

import pytest

from inkmatch import BUILTIN, InkStream, Recognizer
from inkmatch.matching import tables
from inkmatch.matching.methods.learned import Learned
from support.ink import NEW_SYMBOL, shape
from support.writing import turned


@pytest.mark.parametrize("method", ["auto", "pointcloud", "fuzzy"])
def test_a_judge_without_a_table_gives_the_same_answers(monkeypatch, method):
    def answers():
        recognizer = Recognizer.starter(method)
        recognizer.add("house", NEW_SYMBOL, rotation="any")
        results = [recognizer.recognize(ink) for ink in (shape("heart"), turned(NEW_SYMBOL, 100))]
        return [(result.label, round(result.score, 4), result.angle) for result in results]

    with_table = answers()
    monkeypatch.setattr(tables, "MOST_ROWS", 0)
    assert answers() == with_table


def test_many_sets_share_their_examples():
    recognizer, labels = Recognizer(), list(BUILTIN)
    for label in labels:
        recognizer.add(label, shape(label), rotation="any")

    def used_by(sets):
        tracemalloc.start()
        for number in sets:
            assert recognizer.only([*labels, str(number)]).classifier.prefixes
        used, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return used / len(sets)

    assert used_by(range(100)) > 5 * used_by(range(100, 120))


def test_after_preparing_a_pen_up_describes_only_its_own_ink(monkeypatch):
    recognizer, described, describe = Recognizer(), [], Learned.describe
    for label in ("asterisk", "arrow_right", "heart"):
        recognizer.add(label, shape(label))
    monkeypatch.setattr(Learned, "describe", lambda *arguments: described.append(1) or describe(*arguments))
    counts = [0, *(len(described) for _ in recognizer.prepare())]
    assert max(after - before for before, after in pairwise(counts)) == 1
    assert list(recognizer.prepare()) == []
    described.clear()
    InkStream(recognizer).up(shape("heart")[0], 0)
    assert len(described) == 1
