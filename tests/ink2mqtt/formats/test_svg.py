import math

import pytest

from ink2mqtt.formats import FileError, read_drawings
from ink2mqtt.formats.reading import read_text
from inkmatch import Recognizer
from support.ink import NEW_SYMBOL, shape

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


def read(body, name="door.svg", page='stroke="black" fill="none"'):
    (drawing,) = read_text(f"<svg {NAMESPACES} {page}>{body}</svg>", name)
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
                <use xlink:href="#s" x="20"/>
        <path d="M30 30h1v1z" fill="black"/>"""
    assert read(body, page="").strokes == [[[20, 0], [21, 1]], [[30, 30], [31, 30], [31, 31], [30, 30]]]


@pytest.mark.parametrize("size", ['width="1em" height="1em"', 'width="auto" height="32"', 'width="100%"', ""])
def test_an_icon_of_any_size_is_read(size):
    drawing = read('<path d="M3 13L9 20L21 4" stroke="currentColor" fill="none"/>', page=f'{size} viewBox="0 0 24 24"')
    assert Recognizer.starter().recognize(drawing.strokes).label == "check"


@pytest.mark.parametrize("page", ["", '<rect width="99" height="99" fill="#123"/>'])
def test_a_white_icon_is_read(page):
    assert read(page + '<path d="M1 1L9 9" stroke="#fff"/>', page="").strokes == [[[1, 1], [9, 9]]]


def test_a_line_in_the_backgrounds_colour_does_not_show():
    body = '<path d="M1 1L9 9" stroke="#fff"/><path d="M50 50L90 90" stroke="#000"/>'
    assert read(body, page='style="background: black"').strokes == [[[1, 1], [9, 9]]]


def test_a_side_that_is_drawn_twice_is_one_stroke_and_so_is_its_fill():
    sides = [
        "M10 10C70 13 140 7 210 11M11 12C80 8 150 13 209 9",
        "M211 9C208 40 213 80 209 111M209 11C212 45 208 75 211 109",
        "M210 110C150 113 70 107 9 111M208 108C140 107 80 113 11 109",
        "M10 111C7 75 13 45 9 9M12 109C13 80 8 40 11 11",
    ]
    fill = '<path d="M11 11Q99 9 209 11V109H11Z" stroke="none" fill="pink"/>'
    drawing = read(f'{fill}<path d="{"".join(sides)}"/>')
    assert [stroke[0] for stroke in drawing.strokes] == [[10, 10], [211, 9], [210, 110], [10, 111]]
    recognizer = Recognizer()
    recognizer.add("box", drawing.strokes)
    assert recognizer.recognize([[[0, 0], [200, 2], [198, 100], [1, 98], [0, 0]]]).label == "box"


def test_lines_that_are_close_on_purpose_are_both_kept():
    assert len(read('<path d="M0 0H100M0 8H100"/>').strokes) == 2


def test_a_clipped_ring_is_one_stroke_wherever_it_starts():
    assert len(read('<circle cy="50" r="40"/>').strokes) == 1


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
        ('<line x2="5" stroke="none"/><path d="M-9 -9L-5 -5"/>', "no lines or shapes show"),
        ('<circle r="9"/>\n<text fill="red">A</text>', "door.svg:2: it shows text"),
        ('<image href="a.png"/>', "it shows a picture"),
        ('<use href="icons.svg#a"/>', "part of another file"),
        ('<line x2="calc(1px + 2px)"/>', "can't be read as a length"),
        ('<line x2="5" transform="turn(3)"/>', "the transform 'turn'"),
        ('<line x2="5" stroke="blakc"/>', "can't be read as a colour"),
        ('<line x2="5" style="rotate: 9deg"/>', "property rotate"),
        ('<line x2="5" clip-path="circle(3px)"/>', "use a <clipPath>"),
        ('<line x2="5"><set attributeName="x2" to="9"/></line>', "animated"),
        ('<filter id="f"><feOffset dx="9"/></filter><line x2="5" filter="url(#f)"/>', "a filter moves"),
        ('<mask id="m"><line x2="9"/></mask><line x2="5" mask="url(#m)"/>', "mask has lines"),
        ('<path d="M0 5H9"/><path d="M5 0V9" stroke="white"/>', "paints over others"),
        ("<style>@media (max-width: 9px) { g { fill: red } }</style>", "depends on the screen"),
        ('<clipPath id="c" clip-path="url(#c)"/><line x2="5" clip-path="url(#c)"/>', "in a circle"),
        (
            '<marker id="m"><line x2="1" marker-end="url(#m)"/></marker><use href="#m"/><line marker-end="url(#m)"/>',
            "in a circle",
        ),
        ("<style>a" + " g" * 9 + "{fill:red}</style>" + "<g>" * 60 + "</g>" * 60, "steps to match style sheets"),
        ('<path d="M0 0 L5 5 L? 3"/>', "not valid SVG"),
        ('<path d="M0 0 L1e999 5"/>', "not valid SVG|is not a number"),
        ('<g id="g"><use href="#g"/></g>', "in a circle"),
        ('<path d="M0 0' + "a9 9 0 1 1 1 0" * 50_000 + '"/>', "more than 6,000,000 points"),
        ('<path d="M0 0' + "h1z" * 10_001 + '"/>', "more than 10,000 subpaths"),
        ('<polyline points="' + "1" * 100_000 + " 1 2 3" + '"/>', "too long"),
        ('<line transform="' + "scale(" * 1000 + '"/>', "can't be read as a transform"),
        (DOUBLING, "too intricate"),
        ("<style>" + "a" * 30_000 + "</style>", "too intricate"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_drawing_is_refused(body, message):
    with pytest.raises(FileError, match=message):
        read(body)


@pytest.mark.parametrize("ending", ["L", " 7", "C1 2 3 4", "a5 5 0 01", "L3,", "h"])
def test_a_path_is_drawn_up_to_an_incomplete_command(tmp_path, ending):
    (file := tmp_path / "cut.svg").write_text(f'<svg><path stroke="red" fill="none" d="M0 0L50 5 9 60{ending}"/></svg>')
    assert [each.strokes for each in read_drawings(file)] == [[[[0, 0], [50, 5], [9, 60]]]]
