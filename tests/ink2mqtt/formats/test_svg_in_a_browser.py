"""Each picture is read, and painted by Chromium. The lines must be where the paint is, and nowhere else."""

import base64
from urllib.parse import quote

import numpy as np

from ink2mqtt.formats.reading import read_text
from support.pad import chromium

SIDE = 200
# A pen's half-width, and a pixel or two of smoothing.
REACH = 4

ZIGZAG = '<path d="M20 100L60 160L170 30"/>'
SMALL = '<path d="M1 5L3 9L9 1" vector-effect="non-scaling-stroke"/>'
HATCH = '<path d="M0 40H200M0 80H200M0 120H200M0 160H200M70 0V200M130 0V200"/>'
ARROW = '<path d="M0 0L10 5L0 10" stroke-width="1"/>'
TWO = '<path id="p" class="a b" d="M20 20L180 60"/><g class="c"><path class="b" d="M20 180L180 120"/></g>'

BODIES = [
    # Shapes and path data
    '<rect x="20" y="30" width="120" height="80" rx="30"/><rect x="60" y="130" width="90" height="40" ry="99" rx="5"/>',
    '<circle cx="60" cy="60" r="40"/><ellipse cx="120" cy="150" rx="60" ry="20"/><ellipse cx="150" cy="40" rx="20"/>',
    '<polygon points="20,20 90,30 50-0 7"/><polyline points="20 180,100 100,180 180"/><line x2="90" y1="90" y2="99"/>',
    '<path d="M10 90Q50 10 90 90T170 90m-150 60c20-60 40 60 60 0s40-60 60 0"/>',
    '<path d="M10 90Q50 10 90 90S150 150 170 90M10 150C20 100 40 190 60 150T120 180"/>',
    '<path d="M40 100a30 50 30 1060 0a9 9 0 0160 0M20 20A0 5 0 0 0 90 30a5 5 0 0 0 0 0"/>',
    '<path d="M20 20h60v60zl10 90M1e2 1E2l.5.5 60-40 9 90Z m20 20h9"/>',
    '<path d="M50 50z" stroke-linecap="round"/><path d="M150 50h0"/><path d="M20 150H180M99 99"/>',
    # Transforms
    *(
        f'<g transform="{transform}">{ZIGZAG}</g>'
        for transform in (
            "rotate(30 100 100)",
            "translate(200),scale(-1,1)",
            "scale(.5)translate(90-20) skewX(25)",
            "skewY(-15) matrix(.9 .2 -.1 .8 20 5)",
        )
    ),
    f'<g transform="scale(9)" style="transform: translate(10%, 1em) rotate(.02turn) scaleY(.7)">{ZIGZAG}</g>',
    f'<g transform="rotate(90)" transform-origin="center">{ZIGZAG}</g>',
    f'<g style="transform: scale(.5); transform-origin: bottom right; transform-box: fill-box">{ZIGZAG}</g>',
    # Units
    '<rect x="5mm" y="0.3in" width="3cm" height="60pt"/><line x1="2pc" y1="90%" x2="75%" y2="10em"/>',
    '<g font-size="20"><circle cx="5em" cy="50%" r="2em" font-size="120%"/></g>',
    '<svg viewBox="0 0 400 100"><circle cx="50%" cy="50%" r="15%"/></svg>',
    # Viewports
    *(
        f'<svg x="20" y="40" width="160" height="80" viewBox="0 1 10 9" preserveAspectRatio="{aspect}">{SMALL}</svg>'
        for aspect in ("xMidYMid", "none", "xMinYMax", "xMaxYMin meet", "xMidYMax slice", "xMinYMin slice")
    ),
    f'<svg x="30" y="20" width="90" height="50%">{HATCH}</svg>',
    f'<svg x="30" y="20" width="90" height="90" overflow="visible">{ZIGZAG}</svg>',
    '<circle cx="180" cy="20" r="70"/><path d="M-90 50L-9 60M300 0V99"/>',
    # use and symbol
    f'<symbol id="s" viewBox="0 0 10 10">{SMALL}</symbol><use href="#s" x="9" width="99" height="60"/><use href="#s"/>',
    f'<symbol id="s" viewBox="0 0 10 10" width="50" height="50" x="9">{SMALL}</symbol><use xlink:href="#s" y="90"/>',
    f'<symbol id="s">{HATCH}</symbol><use href="#s" width="100" height="100" x="20" transform="rotate(10)"/>',
    f'<defs><svg id="s" viewBox="0 0 10 10" width="9">{SMALL}</svg></defs><use href="#s" width="90" height="90"/>',
    '<g display="none"><path id="p" d="M9 9L60 90"/></g><use id="u" href="#p" x="50"/><use href="#u" y="80"/>',
    '<path id="p" d="M9 9L60 90"/><use href="#p" x="50" stroke="none"/><use href="#gone"/><use href="#p" x="40%"/>',
    # Style
    *(
        f"<style>{sheet}</style>{TWO}"
        for sheet in (
            ".a { stroke: none }",
            "path { display: none } .c > .b { display: inline }",
            "#p { stroke: red } .b { stroke: none }",
            "#p { stroke: red } .a { stroke: none !important }",
            "<![CDATA[ /* a */ g .b, nothing { VISIBILITY: Hidden } ]]>",
            "path:first-child { opacity: 0 } path:hover { stroke: none }",
            "[class~=a] { transform: translateY(40px) }",
            ":root { --pen: transparent } .a { stroke: var(--pen, red) } .c { stroke: var(--other, blue) }",
            "@media print { .a { stroke: none } } @media screen { .c { stroke: none } }",
            "@media (prefers-color-scheme: dark) { .a { stroke: none } } @font-face { font-family: a }",
            ".a { d: path('M20 90H180') }",
        )
    ),
    '<style>circle { r: 60px; stroke: red }</style><circle cx="99" cy="99" r="9" stroke="none"/>',
    f'<style>.a {{ stroke: red }}</style><path class="a" style="stroke:none" d="M9 9H99"/>{ZIGZAG}',
    *(
        f'<style>{sheet} {{ stroke: none }}</style><g class="c"><g id="g">{ZIGZAG}</g></g><path d="M9 9H99"/>'
        '<use class="u" href="#g" y="30"/>'
        for sheet in (".c path", "#g > path", ".u path", "svg g path")
    ),
    # What doesn't show
    *(
        f'<path d="M20 20H180" {hidden}/>{ZIGZAG}'
        for hidden in (
            'opacity="0"',
            'stroke-opacity="0%"',
            'stroke-width="0"',
            'stroke="#0000"',
            'stroke="rgb(0 0 0 / 0)"',
            'stroke="currentColor" color="transparent"',
            'stroke="url(#gone)"',
            'stroke="none" fill="black"',
            'stroke="#fff"',
            'transform="scale(0)"',
            'systemLanguage="xx"',
        )
    ),
    f'<g visibility="hidden">{HATCH}<g visibility="visible">{ZIGZAG}</g></g>',
    f'<g display="none"><g display="inline">{HATCH}</g></g><unknown>{HATCH}</unknown><a>{ZIGZAG}</a>',
    f'<pattern>{HATCH}</pattern><text display="none">a</text><text> </text><image opacity="0"/>{ZIGZAG}',
    f'<linearGradient id="g"><stop stop-color="red"/></linearGradient><g stroke="url(#g)">{ZIGZAG}</g>',
    f'<switch><foreignObject requiredExtensions="urn:x"/><g systemLanguage="xx">{HATCH}</g>{ZIGZAG}{HATCH}</switch>',
    f'<rect width="100%" height="100%" fill="white" stroke="none"/>{ZIGZAG}',
    f'{HATCH}<circle cx="99" cy="99" r="50" fill="white"/>',
    f'{HATCH}<rect x="50" y="60" width="99" height="80" fill="white" stroke="none"/>',
    f'{HATCH}<rect x="50" y="60" width="99" height="80" fill="white" fill-opacity=".3"/>',
    # Clips and masks
    *(
        f'<clipPath id="c" {attributes}>{shapes}</clipPath><g clip-path="url(#c)" transform="rotate(5)">{HATCH}</g>'
        for attributes, shapes in (
            ("", '<circle cx="99" cy="99" r="70"/>'),
            ("", '<rect width="90" height="99"/><rect x="50" y="60" width="99" height="80" fill="none"/>'),
            ("", '<path d="M9 9H190V190H9ZM50 60H150V140H50Z" clip-rule="evenodd"/>'),
            ("", '<path d="M9 9H190V190H9ZM50 60H150V140H50Z"/>'),
            ('transform="translate(40)"', '<rect width="50" height="70" transform="scale(2)"/>'),
            ('clipPathUnits="objectBoundingBox"', '<rect x=".1" y=".3" width=".5" height=".4"/>'),
            ("", '<use href="#c2" x="50"/><rect id="c2" width="20" height="99"/><g><circle r="190"/></g>'),
        )
    ),
    f'<clipPath id="c"><rect width="99" height="99"/></clipPath><defs><g id="h">{HATCH}</g></defs>'
    '<use href="#h" x="40" y="30" clip-path="url(#c)"/>',
    '<clipPath id="c"><rect width="99" height="200"/></clipPath><clipPath id="d" clip-path="url(#c)">'
    f'<circle cx="99" cy="99" r="70"/></clipPath><g style="clip-path: url(\'#d\')">{HATCH}</g>',
    f'<clipPath id="c"/><g clip-path="url(#c)">{HATCH}</g><g clip-path="url(#gone)">{ZIGZAG}</g>',
    f'<g mask="url(#gone)">{HATCH}</g>{ZIGZAG}',
    *(
        f'<mask id="m" {attributes}><g stroke="none">{shapes}</g></mask><g mask="url(#m)">{HATCH}</g>'
        for attributes, shapes in (
            ("", '<rect width="200" height="200" fill="#fff"/><circle cx="99" cy="99" r="50" fill="#000"/>'),
            ('style="mask-type:alpha"', '<circle cx="99" cy="99" r="70" fill="#000"/>'),
            ('maskUnits="userSpaceOnUse" x="50" width="60"', '<circle cx="99" cy="99" r="70" fill="#fff"/>'),
            ('maskContentUnits="objectBoundingBox" y=".3"', '<rect width=".5" height=".7" fill="#fff"/>'),
        )
    ),
    # Markers
    *(
        f'<marker id="m" {attributes}>{ARROW}</marker><path d="M40 40L150 60Q170 150 60 150{end}" {use}/>'
        for attributes, end, use in (
            ('overflow="visible" orient="auto" refX="10" refY="5"', "", 'style="marker:url(#m)"'),
            ('overflow="visible" orient="auto" refY="5"', "z", 'style="marker:url(#m)"'),
            ('overflow="visible" orient="auto-start-reverse"', "", 'marker-start="url(#m)"'),
            ('viewBox="0 0 10 10" markerWidth="14" markerHeight="20" refX="5" orient="45"', "", 'marker-end="url(#m)"'),
            (
                'markerUnits="userSpaceOnUse" markerWidth="30" markerHeight="30" viewBox="0 0 10 5"',
                "",
                'marker-mid="url(#m)"',
            ),
        )
    ),
    '<marker id="m" overflow="visible"><circle r="9" stroke="context-stroke" stroke-width="1"/></marker>'
    '<line x1="20" y1="99" x2="150" y2="99" marker-end="url(#m)"/>',
]

# Filled shapes, whose lines must be where the paint ends.
FILLED = [
    '<path d="M20 100L60 160L170 30"/><path d="M9 9H99" /><rect width="190" height="190" fill="none"/>',
    '<rect width="200" height="200" fill="white"/><circle cx="99" cy="99" r="60"/>',
    '<rect x="80" y="20" width="40" height="160"/><rect x="20" y="80" width="160" height="40"/>',
    '<circle cx="99" cy="99" r="80"/><circle cx="150" cy="99" r="60" fill="white"/>',
    '<path d="M20 20H180V180H20ZM60 60H140V140H60Z" fill-rule="evenodd"/>',
    '<clipPath id="c"><circle cx="120" cy="99" r="60"/></clipPath><rect width="130" height="200" clip-path="url(#c)"/>',
    '<clipPath id="c"><circle cx="120" cy="99" r="60"/></clipPath><rect width="200" height="200" clip-path="url(#c)"/>',
]

PAGES = [
    'width="200" height="200" viewBox="-20 10 300 150"',
    'width="200" height="200" viewBox="0 0 300 150" preserveAspectRatio="xMaxYMin slice"',
    'width="150pt" height="12.5em" viewBox="0,0,400,200" preserveAspectRatio="none"',
    'width="auto" height="200" viewBox="0 0 300 300"',
    'width="100%" height="100%" viewBox="0 0 200 200"',
    'width="200" height="200" transform="rotate(90)"',
]

PAINT = """async ([source, side]) => {
    const image = new Image(side, side);
    image.src = source;
    await image.decode();
    const canvas = new OffscreenCanvas(side, side).getContext("2d");
    canvas.fillStyle = "white";
    canvas.fillRect(0, 0, side, side);
    canvas.drawImage(image, 0, 0, side, side);
    const pixels = canvas.getImageData(0, 0, side, side).data;
    let dark = "";
    for (let i = 0; i < pixels.length; i += 4) dark += Math.min(pixels[i], pixels[i + 1]) < 200 ? "\\1" : "\\0";
    return btoa(dark);
}"""


def picture(body, page=f'width="{SIDE}" height="{SIDE}"', paint='fill="none" stroke="black" stroke-width="2"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {namespaces} {page} {paint}>{body}</svg>"


def widened(pixels, reach):
    for axis in (0, 1):
        padded = np.pad(pixels, [(reach, reach) if each == axis else (0, 0) for each in (0, 1)])
        pixels = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis).any(-1)
    return pixels


def traced(text):
    (drawing,) = read_text(text, "f")
    pixels = np.zeros((SIDE, SIDE), bool)
    for stroke in map(np.array, drawing.strokes):
        along = np.append(0, np.cumsum(np.hypot(*np.diff(stroke, axis=0).T)))
        x, y = (np.interp(np.arange(0, along[-1] + 0.5, 0.5), along, axis) for axis in stroke.T)
        assert -REACH <= min(*x, *y) <= max(*x, *y) <= SIDE + REACH, text
        pixels[y.astype(int).clip(0, SIDE - 1), x.astype(int).clip(0, SIDE - 1)] = True
    return pixels


async def differences(page, text, filled=False):
    """How many pixels of our lines have no paint near them, and how many of the paint have no line."""
    dark = base64.b64decode(await page.evaluate(PAINT, ["data:image/svg+xml," + quote(text), SIDE]))
    painted, lines = np.frombuffer(dark, bool).reshape(SIDE, SIDE), traced(text)
    if filled:
        painted = painted & widened(np.pad(~painted, 1, constant_values=True), 1)[1:-1, 1:-1]
    return int((lines & ~widened(painted, REACH)).sum()), int((painted & ~widened(lines, REACH)).sum())


async def test_lines_are_where_chromium_paints():
    lined = [*map(picture, BODIES), *(picture(ZIGZAG + HATCH, page) for page in PAGES)]
    async with chromium() as browser:
        page = await browser.new_page()
        found = {text: await differences(page, text) for text in lined}
        found |= {body: await differences(page, picture(body, paint=""), filled=True) for body in FILLED}
    assert {text: counts for text, counts in found.items() if any(counts)} == {}
