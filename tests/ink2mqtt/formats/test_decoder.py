import pytest

from ink2mqtt.formats import FileError, evemu, read_drawings
from ink2mqtt.formats.decoder import BTN_TOUCH, Decoder, Surface
from ink2mqtt.formats.reading import read_text
from ink2mqtt.protocol.orientation import Orientation
from support.recordings import PEN, SCREEN, SLOTLESS, device, recording


def decode(header, *frames, pressed=(), **options):
    surface, events = evemu.parse(recording(header, *frames), "f")
    decoder = Decoder(Surface(surface.axes, surface.keys, frozenset(pressed)), **options)
    return [action for event in events for action in decoder.feed(event)], decoder


def outline(header, *frames, **options):
    actions, _ = decode(header, *frames, **options)
    return [(action.kind, *(action.points[0][:2] if action.points else ())) for action in actions]


def test_a_frame_is_one_point_and_hovering_is_none():
    actions, _ = decode(
        PEN, "pen=1 x=1 y=2", "x=3", "touch=1 pressure=50", "pressure=60", "y=9 x=4", "touch=0 x=7", "x=8"
    )
    assert [(action.kind, action.points) for action in actions] == [
        ("down", [[3, 2, 20, 0.5]]),
        ("move", [[4, 9, 40, 0.6]]),
        ("up", []),
    ]


def test_a_device_with_no_touch_key_draws_by_pressure():
    header = device(["pen"], x=(0, 9, 0), y=(0, 9, 0), pressure=(0, 9, 0))
    assert outline(header, "x=1 y=1", "pressure=3", "pressure=0") == [("down", 1, 1), ("up",)]


def test_a_pen_draws_on_a_device_that_reports_fingers_too():
    header = device(["pen", "touch"], **dict.fromkeys(["x", "y", "slot", "mx", "my"], (0, 9, 0)))
    assert outline(header, "pen=1 touch=1 x=1 y=2", "touch=0") == [("down", 1, 2), ("up",)]


def test_unequal_resolutions_are_corrected():
    actions, decoder = decode(device(["touch"], x=(100, 1100, 10), y=(0, 1000, 20)), "x=200 y=200 touch=1")
    assert (actions[0].points[0][:2], decoder.size) == ([100, 100], (1000, 500))


@pytest.mark.parametrize(
    ("turn", "point", "size"),
    [
        (0, [100, 100], (1000, 500)),
        (90, [400, 100], (500, 1000)),
        (180, [900, 400], (1000, 500)),
        (270, [100, 900], (500, 1000)),
    ],
)
def test_a_screen_can_be_given_its_shape_and_turned(turn, point, size):
    actions, decoder = decode(SCREEN, "id=1 mx=100 my=200 touch=1", aspect=2, orientation=Orientation(turn))
    assert (actions[0].points[0][:2], decoder.size) == (point, size)


def test_a_finger_is_followed_in_its_slot():
    frames = "slot=3 id=7 mx=1 my=2 touch=1", "mx=5", "id=8 my=9", "id=-1 touch=0"
    assert outline(SCREEN, *frames) == [("down", 1, 2), ("move", 5, 2), ("up",), ("down", 5, 9), ("up",)]


def test_a_second_finger_spoils_the_stroke_until_all_are_lifted():
    two = "id=1 mx=1 my=1 touch=1", "slot=1 id=2 mx=50 my=50", "slot=0 id=-1", "slot=1 mx=90", "id=-1 touch=0"
    assert outline(SCREEN, *two, "id=3 mx=7 touch=1") == [("down", 1, 1), *[("lost",)] * 4, ("down", 7, 50)]


def test_a_resting_palm_is_ignored():
    frames = "id=1 tool=2 mx=900 my=900 touch=1", "slot=1 id=2 mx=1 my=1", "slot=0 mx=910", "slot=1 id=-1"
    assert outline(SCREEN, *frames) == [("down", 1, 1), ("up",)]


def test_a_finger_that_turns_out_to_be_a_palm_is_no_stroke_and_blocks_no_other():
    frames = "id=1 mx=1 my=1 touch=1", "tool=2", "slot=1 id=2 mx=5 my=5"
    assert outline(SCREEN, *frames) == [("down", 1, 1), ("lost",), ("down", 5, 5)]


def test_after_dropped_events_nothing_is_drawn_until_the_next_touch():
    actions = outline(PEN, "x=1 y=1 touch=1", "dropped=0 x=500", "y=7", "touch=0", "touch=1 x=2")
    assert actions == [("down", 1, 1), *[("lost",)] * 3, ("down", 2, 7)]


def test_a_palm_whose_end_was_dropped_does_not_keep_its_slot():
    frames = "id=1 tool=2 mx=9 my=9 touch=1", "dropped=0", "touch=0", "id=3 mx=1 my=1 touch=1"
    assert outline(SCREEN, *frames)[-1] == ("down", 1, 1)


def test_a_hovering_finger_draws_nothing():
    frames = "id=1 distance=1 mx=1 my=1", "mx=2", "distance=0 touch=1", "distance=1 touch=0"
    assert outline(SCREEN, *frames) == [("down", 2, 1), ("up",)]


def test_a_second_finger_that_has_no_slot_spoils_the_stroke():
    assert outline(SCREEN, "id=1 mx=1 my=1 touch=1", "two=1 mx=9") == [("down", 1, 1), ("lost",)]


@pytest.mark.parametrize("lift", ["next=0", "mx=5 my=2 force=0 next=0"])
def test_a_screen_without_slots_draws(lift):
    frames = "mx=1 my=2 next=0", "mx=1 my=2 next=0", "mx=5 my=2 next=0", lift, "mx=7 my=7 next=0"
    assert outline(SLOTLESS, *frames) == [("down", 1, 2), ("move", 5, 2), ("up",), ("down", 7, 7)]


def test_a_screen_without_slots_may_lift_by_its_key_alone():
    header = device(["touch"], mx=(0, 9, 0), my=(0, 9, 0))
    assert outline(header, "touch=1 mx=1 my=2 next=0", "finger=1", "touch=0") == [("down", 1, 2), ("up",)]


def test_without_slots_a_second_finger_spoils_the_stroke_and_a_palm_does_not():
    one, other, palm = "mx=1 my=1 next=0", "mx=50 my=50 next=0", "tool=2 mx=90 my=90 next=0"
    assert outline(SLOTLESS, one, f"{one} {other}", other, "next=0") == [("down", 1, 1), *[("lost",)] * 3]
    assert outline(SLOTLESS, f"{palm} {one}", f"{other} {palm}", palm) == [("down", 1, 1), ("move", 50, 50), ("up",)]


def test_a_stroke_that_began_before_the_device_was_opened_is_no_stroke():
    assert outline(PEN, "x=1 y=1", "touch=0", "touch=1", pressed=[BTN_TOUCH]) == [("lost",), ("lost",), ("down", 1, 1)]


def test_a_recordings_eraser_is_kept_apart_and_only_for_conversion(tmp_path):
    frames = "pen=1 x=1 y=1 touch=1", "touch=0 pen=0", "touch=1 rubber=1 x=5", "touch=0 rubber=0"
    (tmp_path / "f").write_text(recording(PEN, *frames))
    found = [(each.eraser, each.strokes[0][0][0], each.size) for each in read_drawings(tmp_path / "f", erasers=True)]
    assert found == [(False, 1, (1000, 1000)), (True, 5, (1000, 1000))]
    assert [each.eraser for each in read_drawings(tmp_path / "f")] == [False]


def test_a_symbol_with_a_hole_is_left_out_of_a_recording_whole():
    spoiled = "x=1 y=1 touch=1", "dropped=0", "touch=0", 300, "x=2 touch=1", "touch=0"
    (drawing,) = read_text(recording(PEN, *spoiled, 3000, "x=3 touch=1", "touch=0"), "f")
    assert [stroke[0][0] for stroke in drawing.strokes] == [3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (recording(device(["touch"]), "touch=1"), "no absolute position"),
        (recording(PEN, "pen=1 x=1 y=1", "x=2"), "no ink"),
        (recording(PEN) + "E: 0.1 0003 0000", "f:18: an event must be"),
        ("N: a\nA: 00 zero", "f:2: not a valid A: line"),
    ],
    ids=range(4),
)
def test_a_bad_recording_is_refused(text, message):
    with pytest.raises(FileError, match=message):
        list(read_text(text, "f"))
