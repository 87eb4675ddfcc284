import pytest

from ink2mqtt.protocol import wire
from ink2mqtt.tools.record import Recorder


def record(*messages):
    """Messages are (type, x, seq), 10 ms apart; a number among them is a pause. Gives each drawing's xs by stroke."""
    recorder, now, drawings = Recorder("a", pause_ms=2000), 0, []
    for message in messages:
        if isinstance(message, int):
            now += message
        else:
            kind, x, seq = message
            recorder.hear(
                wire.encode({"type": kind, "points": [] if x is None else [[x, 0]], "seq": seq}), now := now + 10
            )
        drawings += recorder.take(now)
    return [[[point[0] for point in stroke] for stroke in each.strokes] for each in drawings + recorder.finish(now)]


def stroke(x):
    return ("down", x, None), ("up", x + 1, None)


def test_a_rest_or_a_commit_ends_a_drawing_and_a_cancel_discards_it():
    messages = (
        *stroke(1),
        1500,
        *stroke(3),
        2000,
        *stroke(5),
        ("commit", None, None),
        *stroke(7),
        ("cancel", None, None),
    )
    assert record(*messages) == [[[1, 2], [3, 4]], [[5, 6]]]


def test_duplicates_and_bad_messages_change_nothing():
    assert record(
        ("down", 1, 0), ("move", 2, 1), ("move", 2, 1), ("jump", 9, None), ("move", "x", None), ("up", 3, 2)
    ) == [[[1, 2, 3]]]


@pytest.mark.parametrize(
    "partial",
    [[("down", 1, 0), ("up", 2, 5), *stroke(3)], [("down", 1, None), 3500, ("up", 2, None)]],
    ids=["a gap in seq", "a silent pen"],
)
def test_a_drawing_with_a_hole_is_left_out_and_the_next_is_kept(partial):
    assert record(*partial, 2500, *stroke(8)) == [[[8, 9]]]


def test_a_stroke_that_is_cut_off_by_the_end_is_left_out():
    assert record(*stroke(1), ("down", 3, None)) == []


def test_each_drawing_keeps_the_size_of_the_surface_that_it_was_drawn_on():
    recorder = Recorder(None, pause_ms=2000)
    for now, down in ((0, {"size": [8, 6], "boot": "a"}), (3000, {"boot": "a"}), (6000, {"boot": "b"})):
        recorder.hear(wire.encode({"type": "down", "x": 1, "y": 1, **down}), now)
        recorder.hear(wire.encode({"type": "up"}), now)
    assert [drawing.size for drawing in recorder.finish(6000)] == [(8, 6), (8, 6), None]


def test_pulses_and_idle_polls_are_no_ink_and_keep_no_drawing_open():
    recorder = Recorder("a", pause_ms=2000)
    for x in (1, 2):
        recorder.hear(wire.encode({"x": x, "y": 0, "pressed": True}), x)
    for now in range(10, 2100, 50):
        recorder.hear(wire.encode({"x": 0, "y": 0, "pressed": False}), now)
        recorder.hear(wire.encode({"type": "pulse"}), now)
    assert [each.strokes for each in recorder.take(2100)] == [[[[1, 0], [2, 0]]]]
