import numpy as np
import pytest

from inkmatch import Recognizer
from inkmatch.packs.shapes import SHAPES
from support.figures import apart, barbs, box, drawn, oval, regular, round_box

RECOGNIZER = Recognizer.starter(packs=["shapes"])
ANGLES = range(0, 360, 37)


def names(paths, angles=ANGLES, wobble=1.2):
    return {RECOGNIZER.recognize(drawn(paths, angle, wobble, seed)).label for seed, angle in enumerate(angles)}


@pytest.mark.parametrize("label", SHAPES.labels)
def test_each_thumbnail_is_its_own_shape(label):
    assert RECOGNIZER.recognize(SHAPES.forms[label][0]).label == label


@pytest.mark.parametrize(
    ("label", "paths"),
    [
        ("circle", [oval(200, 210)]),
        ("circle", [oval(200, 200, 2)]),
        ("circle", [oval(200, 200, 0.92)]),
        ("circle", [oval(200, 200, 0.5), oval(200, 200, -0.5)]),
        ("ellipse", [oval(300, 150, 1.15)]),
        ("ellipse", [oval(400, 60)]),
        ("rectangle", [box(300, 150)]),
        ("rectangle", [box(480, 40)]),
        ("rectangle", [round_box(300, 140, 30)]),
        ("rectangle", [round_box(400, 100, 50)]),
        ("rectangle", [box(300, 150), [0, 300], [0, 150j]]),
        ("rectangle", [[-30, 330], [330 + 150j, -30 + 150j], [300 - 25j, 300 + 175j], [175j, -25j]]),
        ("rectangle", [[15, 285], [300 + 15j, 300 + 135j], [15 + 150j, 285 + 150j], [135j, 15j]]),
        ("parallelogram", [[0, 300, 250 + 100j, -50 + 100j, 0]]),
        ("triangle", [regular(3)]),
        ("triangle", apart([0, 300, 150j, 0])),
        ("triangle", [[0, 300, 400 + 100j, 0]]),
        ("pentagon", [regular(5)]),
        ("pentagon", [[0, 100 - 80j, 200, 200 + 150j, 150j, 0]]),
        ("hexagon", apart(regular(6))),
        ("hexagon", [[0, 250, 290 + 50j, 250 + 100j, 100j, -40 + 50j, 0]]),
        ("line", [[0, 300]]),
        ("line", [[0, 160], [300, 150]]),
        ("line", [[0, 300, 0]]),
    ],
)
def test_shapes_at_any_angle(label, paths):
    assert names(paths) == {label}


@pytest.mark.parametrize(
    ("label", "path"),
    [
        ("rectangle", box(200, 200)),
        ("diamond", regular(4)),
        ("diamond", [0, 200 - 50j, 400, 200 + 50j, 0]),
        ("diamond", [0, 50 - 150j, 100, 50 + 150j, 0]),
        ("parallelogram", [0, 150, 225 + 130j, 75 + 130j, 0]),
    ],
)
def test_equal_sides_are_named_by_how_they_stand(label, path):
    assert names([path], (-8, 0, 8)) == {label}


def headed(shaft):
    left, tip, right = head = barbs(shaft)
    hatching = [tip + (wing - tip) * (1 - i / 12) for i, wing in enumerate([left, right] * 5)]
    return {
        "open": [shaft, head],
        "head first": [head, shaft],
        "a stroke for each wing": [shaft, [left, tip], [right, tip]],
        "one stroke": [shaft + head],
        "one stroke from the head": [(shaft + head)[::-1]],
        "closed": [shaft, [*head, left]],
        "closed in one stroke": [[*shaft, left, right, tip]],
        "filled": [shaft, [*head, left, *hatching]],
    }


@pytest.mark.parametrize("head", headed([0, 1]))
@pytest.mark.parametrize("shaft", [[0, 250], [0, 900], [0, 150, 150 + 120j, 300 + 120j], oval(300, 300, 0.5)])
def test_arrows_point_the_way_they_were_drawn(shaft, head):
    for angle in (0, 110, 230):
        result = RECOGNIZER.recognize(drawn(headed(shaft)[head], angle, 1, angle))
        assert result.label == "arrow"
        meant = drawn([shaft], angle)[0]
        assert np.allclose([result.geometry.points[0], result.geometry.points[-1]], [meant[0], meant[-1]], atol=14)
        assert result.geometry.head == next((kind for kind in ("closed", "filled") if kind in head), "open")


def test_a_shaft_may_be_several_strokes_with_flicks_at_their_ends():
    assert names([[200, 0, 8 + 3j], [200 + 200j, 200, 203 + 12j], barbs([200, 200 + 200j])]) == {"arrow"}


@pytest.mark.parametrize(
    "paths",
    {
        "octagon": [regular(8)],
        "heptagon": [regular(7)],
        "trapezium": [[0, 300, 230 - 120j, 70 - 120j, 0]],
        "half disc": [[*oval(200, 200, 0.5), 100]],
        "face": [oval(200, 200), [-30 - 30j, -30 - 29j], [30 - 30j, 30 - 29j]],
        "two rings": [oval(200, 200), oval(150, 150)],
        "box with a wire": [box(200, 100), [200 + 50j, 280 + 50j]],
        "crossed box": [box(200, 100), [0, 200 + 100j]],
        "=": [[0, 300], [40j, 300 + 40j]],
        "U": [box(200, 200)[:4]],
        "C": [oval(200, 200, 0.75)],
        "L": [[0, 200, 200 + 100j]],
        "T": [[0, 200], [200 - 60j, 200 + 60j]],
        "Y": [[0, 200], [240 - 40j, 200, 240 + 40j]],
        "X": [[0, 200 + 200j], [200, 200j]],
        "1": [[-40 + 50j, 0, 200j]],
        "arc": [oval(300, 300, 0.25)],
        "wave": [[x + 20j * np.sin(x / 20) for x in range(300)]],
    }.items(),
    ids=lambda item: item[0],
)
def test_other_figures_are_refused(paths):
    assert names(paths[1]) == {None}
