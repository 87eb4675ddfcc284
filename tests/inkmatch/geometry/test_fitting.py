import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from svgelements import Move
from svgelements import Path as SvgPath

from inkmatch import BUILTIN, Recognizer, SegmentParams, as_strokes
from inkmatch.geometry import fit, payload
from inkmatch.ink.drawing import Ink
from inkmatch.packs.shapes import SHAPES
from support.figures import apart, barbs, box, drawn, oval, regular, round_box
from support.ink import shape

FIGURES = [*SHAPES.labels, "arrow_right", "check", "caret", "swipe_left"]


def fitted(figure, strokes, size=None):
    return fit(figure, Ink(as_strokes(strokes), SegmentParams()), size)


def sides(geometry):
    corners = np.array([complex(*point) for point in geometry.points])
    return np.roll(corners, -1) - corners


@pytest.mark.parametrize("degrees", [-3, 0, 3])
def test_a_long_box_that_is_nearly_level_is_level(degrees):
    geometry = fitted("rectangle", drawn(apart(box(480, 40)), degrees, 1))
    (left, top), (right, also_top), (also_right, bottom), (also_left, also_bottom) = geometry.points
    assert (top, right, left, bottom) == (also_top, also_right, also_left, also_bottom)
    assert geometry.size == pytest.approx((right - left, bottom - top), abs=0.02)
    assert geometry.size == pytest.approx((480, 40), abs=8)
    assert (geometry.angle, geometry.rounding) == (0, 0)


def test_a_tilted_box_keeps_its_tilt_and_gets_right_angles():
    geometry = fitted("rectangle", drawn([[0, 300, 310 + 150j, 5 + 145j, 0]], 25, 1))
    assert geometry.angle == pytest.approx(25, abs=2)
    assert np.degrees(np.angle(np.roll(sides(geometry), -1) / sides(geometry))) == pytest.approx([90] * 4, abs=0.02)


@pytest.mark.parametrize("radius", [25, 60])
def test_round_corners_stay_round(radius):
    geometry = fitted("rectangle", drawn([round_box(320, 120, radius)], wobble=1))
    assert geometry.rounding == pytest.approx(radius, abs=8)
    assert geometry.size == pytest.approx((320, 120), abs=6)


@pytest.mark.parametrize(
    ("figure", "path"),
    [
        ("diamond", [-60j, 120, 60j, -120, -60j]),
        ("parallelogram", [0, 300, 250 + 100j, -50 + 100j, 0]),
        ("triangle", [0, 300 + 150j, 150j, 0]),
        ("pentagon", regular(5)),
        ("hexagon", [0, 250, 290 + 50j, 250 + 100j, 100j, -40 + 50j, 0]),
    ],
)
def test_corners_run_clockwise_from_the_top_however_they_were_drawn(figure, path):
    geometry = fitted(figure, drawn(apart(path[::-1]), wobble=0.7))
    assert np.allclose(geometry.points, [(400 + p.real, 400 + p.imag) for p in path[:-1]], atol=6)
    assert geometry.angle == 0


def test_a_nearly_regular_polygon_is_regular_and_a_nearly_right_angle_right():
    assert np.ptp(np.abs(sides(fitted("hexagon", drawn([regular(6)], 11, 1.5))))) < 0.05
    a, b, c = sorted(sides(fitted("triangle", drawn([[0, 300, 8 + 150j, 0]], 30))), key=abs)
    assert math.hypot(abs(a), abs(b)) == pytest.approx(abs(c), abs=0.05)


@pytest.mark.parametrize(("degrees", "angle", "radii"), [(30, 30, (150, 60)), (70, -20, (60, 150)), (3, 0, (150, 60))])
def test_an_ellipse_has_its_radii_along_and_across_its_angle(degrees, angle, radii):
    geometry = fitted("ellipse", drawn([oval(300, 120)], degrees, 0.5))
    assert (*geometry.center, *geometry.radii, geometry.angle) == pytest.approx((400, 400, *radii, angle), abs=2)


@pytest.mark.parametrize("turns", [1, -1, 1.3, 2, -3])
def test_a_circle_tells_its_direction_and_turns(turns):
    geometry = fitted("circle", drawn([oval(200, 215, turns)], wobble=1))
    assert geometry.radii[0] == geometry.radii[1]
    assert geometry.direction == ("clockwise" if turns > 0 else "counterclockwise")
    assert geometry.turns == pytest.approx(abs(turns), abs=0.03)


def test_a_pen_that_rests_on_a_hook_does_not_move_the_circle():
    (stroke,) = drawn([[70, *oval(200, 200)]])
    geometry = fitted("circle", [stroke[:1] * 2000 + stroke])
    assert (*geometry.center, *geometry.radii) == pytest.approx((400, 400, 100, 100), abs=2)


@pytest.mark.parametrize(("degrees", "angle", "share"), [(2, 0, 0.3), (92, 90, 0.5), (177, 180, 0.3), (270, 270, 0.5)])
def test_a_swipe_tells_its_share_of_the_surface(degrees, angle, share):
    strokes = drawn([[0, 240]], degrees)
    geometry = fitted("swipe_right", strokes, (800, 480))
    assert (geometry.angle, geometry.length, geometry.share) == pytest.approx((angle, 240, share), abs=0.01)
    assert fitted("swipe_right", strokes).share is None


def test_an_elbow_is_square_and_a_curve_stays_on_its_ink():
    elbow = [0, 200 + 12j, 190 + 160j]
    (_, y0), (x1, y1), (x2, _) = fitted("arrow", drawn([elbow, barbs(elbow)], wobble=1)).points
    assert (y0, x1) == (y1, x2)
    arc = oval(300, 300, 0.5)
    radii = np.hypot(*(np.array(fitted("arrow", drawn([arc, barbs(arc)])).points) - 400).T)
    assert len(radii) > 10
    assert radii == pytest.approx(150, abs=4)


def test_an_arrow_may_have_two_heads():
    geometry = fitted("arrow", drawn([[0, 300], barbs([0, 300]), barbs([300, 0])], wobble=1))
    assert geometry.both_ends
    assert len(list(SvgPath(geometry.outline).as_subpaths())) == 3
    assert not fitted("arrow", drawn([[0, 300], barbs([0, 300])])).both_ends


@pytest.mark.parametrize(
    ("figure", "paths"),
    [
        ("ellipse", [oval(300, 120)]),
        ("rectangle", [round_box(320, 120, 60)]),
        ("pentagon", [regular(5)]),
        ("arrow", [[0, 300], barbs([0, 300])]),
    ],
)
def test_the_outline_lies_on_the_ink(figure, paths):
    strokes = drawn(paths, 20)
    outline = SvgPath(fitted(figure, strokes).outline)
    traced = np.array(
        [tuple(part.point(t)) for part in outline if not isinstance(part, Move) for t in np.linspace(0, 1, 150)]
    )
    gaps = np.linalg.norm(traced[:, None] - np.concatenate(strokes), axis=2)
    assert max(gaps.min(0).max(), gaps.min(1).max()) < 5


def test_only_accepted_gestures_with_a_figure_have_geometry():
    recognizer = Recognizer.starter()
    kinds = {label: g.kind for label in BUILTIN if (g := recognizer.recognize(shape(label)).geometry)}
    lines = ["check", "caret", "swipe_left", "swipe_right", "swipe_up", "swipe_down"]
    closed = {"circle": "ellipse", "rectangle": "polygon", "triangle": "polygon"}
    assert kinds == closed | {"arrow_right": "arrow"} | dict.fromkeys(lines, "line")
    assert np.allclose(recognizer.recognize(shape("check")).geometry.points, [(100, 220), (160, 300), (300, 100)])
    assert recognizer.recognize(drawn([[0, 200, 30 + 90j, 180 + 200j, 100 - 50j, 200j, 250 + 60j]])).geometry is None


@pytest.mark.parametrize("label", SHAPES.labels)
@pytest.mark.parametrize(("scale", "origin"), [(1e-4, 0), (300, -1e7)])
def test_resolution_and_origin_change_nothing(label, scale, origin):
    strokes = drawn([[complex(*p) * 3 for p in path] for path in SHAPES.forms[label][0]], 12, 1.5)
    usual, other = fitted(label, strokes), fitted(label, [np.array(stroke) * scale + origin for stroke in strokes])
    assert other.angle == pytest.approx(usual.angle, abs=0.02)
    for key in {"center", "points"} & set(vars(usual)):
        assert np.allclose((np.array(getattr(other, key)) - origin) / scale, getattr(usual, key), atol=0.05)


NUMBERS = st.one_of(st.integers(0, 3), st.floats(-100, 100), st.floats(-1e15, 1e15))


@pytest.mark.filterwarnings("error")
@given(st.lists(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=8), min_size=1, max_size=4))
def test_any_ink_gives_finite_numbers(strokes):
    assert np.isfinite(SHAPES.reader(Ink(as_strokes(strokes), SegmentParams()))).all()
    for figure in FIGURES:
        plain = payload(fitted(figure, strokes, (800, 480)))
        assert json.loads(json.dumps(plain, allow_nan=False)) == plain
        assert set(plain["outline"]) <= set("MLAZ0123456789.+-e ")
