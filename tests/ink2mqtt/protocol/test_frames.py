from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from ink2mqtt.formats.assembly import Capture
from ink2mqtt.protocol.frames import FRAME_MS, HEARTBEAT_MS, LIFT_MS, LONGEST_GAP_MS, pace

points = st.integers(2, 3).flatmap(
    lambda n: st.lists(st.lists(st.integers(0, 20_000), min_size=n, max_size=n), min_size=1, max_size=8)
)


def test_points_travel_by_frame_and_the_last_with_the_pen_up():
    stroke = [[n, 0, 1000 + 8 * n] for n in range(6)]
    assert [(at, kind, [point[2] for point in sent]) for at, kind, sent in pace([stroke], start=50)] == [
        (50, "down", [50]),
        (50 + FRAME_MS, "move", [58, 66]),
        (50 + 2 * FRAME_MS, "move", [74, 82]),
        (90, "up", [90]),
    ]


def test_pauses_are_the_files_own_unless_endless_or_backward():
    steps = pace([[[0, 0, time]] for time in (0, 300, 10**9, 0)])
    starts = [step.at for step in steps if step.kind == "down"]
    assert [b - a for a, b in pairwise(starts)] == [300, LONGEST_GAP_MS, LIFT_MS]


def test_untimed_ink_takes_the_same_time_at_any_size_and_stays_untimed():
    small, large = (pace([[[0, 0], [side, 0], [side, side]]]) for side in (1, 5000))
    assert small[-1].at == large[-1].at == 500
    assert small[-1].points == [[1, 1]]


@given(st.lists(points, min_size=1, max_size=4))
def test_every_point_is_sent_once_in_order_and_a_resting_pen_keeps_speaking(strokes):
    steps = pace(strokes)
    capture = Capture(pause_ms=10**9)
    for at, kind, sent in steps:
        capture.add(kind, sent, at)
    capture.finish()
    (again,) = capture.take()
    assert [[point[:2] for point in stroke] for stroke in again] == [
        [point[:2] for point in stroke] for stroke in strokes
    ]
    assert all(
        0 <= b.at - a.at <= (LONGEST_GAP_MS if a.kind == "up" else HEARTBEAT_MS) + 1e-6 for a, b in pairwise(steps)
    )
