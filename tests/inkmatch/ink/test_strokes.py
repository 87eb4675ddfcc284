import pytest

from inkmatch import SegmentParams
from inkmatch.ink.strokes import Lift, OpenStroke


@pytest.mark.parametrize(
    ("first_time", "held", "pause"),
    [
        pytest.param([1300], 0, 300, id="by the tablet's clock"),
        pytest.param([1040], 0, 40, id="however short"),
        pytest.param([999], 0, 0, id="a clock that stutters"),
        pytest.param([0], 0, 700, id="by ours where it restarts"),
        pytest.param([], 0, 700, id="or is missing"),
        pytest.param([3700], 2000, 700, id="less a rest before the lift"),
    ],
)
def test_the_pause_between_strokes(first_time, held, pause):
    previous = Lift(stroke=0, drawn=1000, arrived=5000, held=held)
    assert OpenStroke(SegmentParams(), 5700).pause_after(previous, [0, 0, *first_time]) == pause
