import random

import pytest

from inkmatch import BUILTIN, Recognizer
from support.writing import backwards, turned

ANTICLOCKWISE = BUILTIN["circle"][0]


def there_and_back(rng, sense):
    turn, end = (rng.gauss(0, 5), sense * 100), (rng.gauss(0, 9), rng.gauss(0, 10))
    return [[[0, 0], turn, end]]


def test_a_taught_circle_takes_its_own_way_round_and_leaves_the_other_to_the_built_in_one():
    recognizer = Recognizer.starter()
    recognizer.add("quieter", ANTICLOCKWISE)
    ink = turned(ANTICLOCKWISE, 100)
    assert [recognizer.recognize(each).label for each in (ink, backwards(ink))] == ["quieter", "circle"]
    recognizer.add("louder", backwards(ANTICLOCKWISE))
    assert [recognizer.recognize(each).label for each in (ink, backwards(ink))] == ["quieter", "louder"]


@pytest.mark.parametrize("examples", [1, 3])
def test_down_and_up_never_fires_up_and_down(examples):
    rng, senses, answers = random.Random(0), {"down up": 1, "up down": -1}, []
    for _ in range(10):
        recognizer = Recognizer.starter()
        for label, sense in list(senses.items()) * examples:
            recognizer.add(label, there_and_back(rng, sense))
        for label, sense in list(senses.items()) * 3:
            answers.append((label, recognizer.recognize(there_and_back(rng, sense)).label))
    assert {answer for label, answer in answers if answer != label} <= {None}
    assert sum(answer == label for label, answer in answers) >= 0.85 * len(answers)


def test_there_and_back_is_neither_its_reverse_nor_a_swipe():
    recognizer = Recognizer()
    recognizer.add("down up", [[[0, 0], [0, 100], [2, 0]]])
    others = [[[0, 100], [0, 0], [2, 100]]], [[[0, 0], [0, 100]]], [[[0, 100], [0, 0]]]
    assert [recognizer.recognize(ink).label for ink in others] == [None] * 3


def test_similar_symbols_that_run_opposite_ways_by_chance_are_not_swapped():
    recognizer, box = Recognizer(), [[[0, 0], [0, 50], [100, 50], [100, 0], [0, 0]]]
    recognizer.add("box", box)
    recognizer.add("slanted", [[[22, 0], [122, 0], [100, 50], [0, 50], [22, 0]]])
    result = recognizer.recognize(backwards(box))
    assert result.candidates[0].label == "box"
    assert result.label != "slanted"
