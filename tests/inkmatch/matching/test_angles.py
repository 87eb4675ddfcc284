import random

import pytest

from inkmatch import Recognizer
from support.writing import turned

ARROW = [[[0, 0], [200, 0]], [[160, -30], [200, 0], [160, 30]]]
FLAG = [[[0, 200], [0, 0], [120, 40], [0, 90]]]


def jittered(strokes, rng):
    return [[[x + rng.uniform(-2, 2), y + rng.uniform(-2, 2)] for x, y in stroke] for stroke in strokes]


@pytest.mark.parametrize("method", ["auto", "pointcloud", "fuzzy"])
@pytest.mark.parametrize("symbol", [ARROW, FLAG])
def test_the_angle_is_right_to_three_degrees(method, symbol):
    rng = random.Random(0)
    for _ in range(4):
        recognizer = Recognizer(method)
        for _ in range(3):
            recognizer.add("it", jittered(symbol, rng), rotation="any")
        for degrees in (0, 90, *(rng.uniform(0, 360) for _ in range(4))):
            angle = recognizer.recognize(turned(jittered(symbol, rng), degrees)).angle
            assert abs((angle - degrees + 180) % 360 - 180) <= 3
