import math

import pytest

from ink2mqtt.formats import FileError
from ink2mqtt.formats.reading import read_text
from inkmatch import Recognizer
from support.ink import NEW_SYMBOL, shape

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


def read(body, name="door.svg"):
    (drawing,) = read_text(f"<svg {NAMESPACES}>{body}</svg>", name)
    return drawing


def test_the_title_names_the_drawing_or_else_the_file_does():
    assert read('<line x2="5"/>', "shapes/door.svg").label == "door"
    assert read('<title> gate </title><line x2="5"/>').label == "gate"


def test_every_subpath_is_a_stroke_with_its_transforms_applied():
    body = '<g transform="translate(10 0)"><path transform="scale(2)" d="M0 0h5v5z m1 1 l1 0"/></g>'
    assert read(body).strokes == [[[10, 0], [20, 0], [20, 10], [10, 0]], [[12, 2], [14, 2]]]


def test_curves_are_followed_closely():
    (stroke,) = read('<circle cx="50" cy="50" r="40"/>').strokes
    assert len(stroke) > 100
    assert all(math.dist(point, (50, 50)) == pytest.approx(40, abs=0.02) for point in stroke)


def test_only_what_shows_as_ink_is_read():
    body = """
        <rect x="-50" y="-50" width="500" height="500" fill="white"/>
        <rect width="3" height="3" fill="none"/>
        <marker id="m"><path d="M0 0L7 7" stroke="red"/></marker>
        <symbol id="s"><path d="M0 0L1 1" stroke="red"/></symbol>
        <g style="display:none"><path d="M0 0L8 8" stroke="red"/></g>
        <path d="M0 0L9 9" stroke="red" visibility="hidden"/>
        <text>words</text>
        <use xlink:href="#s" x="20"/>
        <path d="M30 30h1v1z" fill="black"/>"""
    assert read(body).strokes == [[[20, 0], [21, 1]], [[30, 30], [31, 30], [31, 31], [30, 30]]]


def test_an_inkscape_drawing_can_be_a_symbols_only_example():
    text = f"""<?xml version="1.0" encoding="UTF-8" standalone="no"?>
        <!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd">
        <svg width="210mm" height="297mm" viewBox="0 0 210 297" {NAMESPACES}
             xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
             xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd">
          <sodipodi:namedview pagecolor="#ffffff" inkscape:document-units="mm"/>
          <g inkscape:label="Layer 1" inkscape:groupmode="layer" transform="translate(30,40)"
             style="fill:none;stroke:#000000;stroke-width:0.26">
            <path d="M 0,40 50,0 100,40" sodipodi:nodetypes="ccc"/>
            <rect y="40" width="100" height="60"/>
            <path d="m 35,100 v -38 h 30 v 38"/>
          </g>
        </svg>"""
    (drawing,) = read_text(text, "house.svg")
    recognizer = Recognizer.starter()
    recognizer.add(drawing.label, drawing.strokes)
    assert recognizer.recognize(NEW_SYMBOL).label == "house"
    assert recognizer.recognize(shape("triangle")).label == "triangle"


DOUBLING = '<path id="u0" d="M0 0h1"/>' + "".join(
    f'<g id="u{n + 1}"><use href="#u{n}"/><use href="#u{n}"/></g>' for n in range(40)
)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<text>a</text>", "no lines or shapes"),
        ('<path d="M0 0 L5 5 L"/>', "not valid SVG"),
        ('<path d="M0 0 L1e999 5"/>', "not valid SVG|is not a number"),
        ('<g id="g"><use href="#g"/></g>', "in a circle"),
        ('<path d="M0 0' + "q90 0 90 90q-90 0-90-90" * 1200 + '"/>', "more than 200,000 points"),
        ('<path d="M0 0' + "h1z" * 2001 + '"/>', "more than 2,000 closed subpaths"),
        ('<polyline points="' + "1" * 100_000 + '"/>', "too long"),
        ('<line transform="' + "scale(" * 1000 + '"/>', "too long"),
        (DOUBLING, "too intricate"),
        ("<style>" + "a" * 30_000 + "</style>", "too intricate"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_drawing_is_refused(body, message):
    with pytest.raises(FileError, match=message):
        read(body)
