"""Diagrams for other programs."""

import io
import json
import re
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from PIL import Image

from ink2mqtt.formats.diagrams import export
from ink2mqtt.protocol.pages import as_diagram
from inkmatch import Recognizer, read_page
from support.sketches import Board, flowchart

HOSTILE = '"]<b>&amp; `x` --> $$1$$\né'
JOINS = [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 0)]


@pytest.fixture(scope="module")
def page():
    strokes = flowchart(Board()).strokes
    diagram = as_diagram(read_page(Recognizer.starter(packs=["shapes"]), strokes))
    diagram["nodes"][0]["text"], diagram["edges"][1]["text"] = HOSTILE, "no"
    return {index: np.array(stroke) for index, stroke in enumerate(strokes)}, diagram


def test_mermaid_has_the_graph_and_no_markup_from_a_text(page):
    text = export([page], "mermaid").decode()
    assert [(int(a), int(b)) for a, b in re.findall(r"n(\d) -->(?:\|.*\|)? n(\d)", text)] == JOINS
    coded = re.search(r'n0\(\["([^"]*)"\]\)\n', text)[1]
    assert re.fullmatch(r"(#\d+;|<br>|[\w ])*", coded)
    assert (
        re.sub(r"#(\d+);", lambda code: chr(int(code[1])), coded.replace("<br>", "\n")).replace("\N{WORD JOINER}", "")
        == HOSTILE
    )
    assert "#36;#36;" not in coded
    assert 'n1{" "}' in text and '-->|"no"|' in text


def test_excalidraw_binds_arrows_and_texts_both_ways_and_keeps_unread_ink(page):
    elements = {each["id"]: each for each in json.loads(export([page, page], "excalidraw"))["elements"]}
    arrows = [each for each in elements.values() if each["type"] == "arrow"]
    ends = [tuple(int(each[end]["elementId"][1:]) for end in ("startBinding", "endBinding")) for each in arrows]
    assert ends == JOINS + [(a + 5, b + 5) for a, b in JOINS]
    for arrow, places in zip(arrows, ends, strict=True):
        assert all({"id": arrow["id"], "type": "arrow"} in elements[f"n{place}"]["boundElements"] for place in places)
    assert (elements["n0-text"]["text"], elements["n0-text"]["containerId"]) == (HOSTILE, "n0")
    unread = sum(len(each["writing"]) for each in page[1]["nodes"] + page[1]["edges"] if not each["text"])
    assert sum(each["type"] == "freedraw" for each in elements.values()) == 2 * unread
    assert elements["n5"]["y"] > elements["n4"]["y"] + elements["n4"]["height"]


def test_drawio_binds_edges_and_has_no_html(page):
    cells = {cell.get("id"): cell for cell in fromstring(export([page], "drawio")).iter("mxCell")}
    assert [(int(c.get("source")[1:]), int(c.get("target")[1:])) for c in cells.values() if c.get("source")] == JOINS
    assert cells["n0"].get("value") == HOSTILE
    assert not any("html" in cell.get("style", "") for cell in cells.values())


def test_the_pictures_show_the_same(page):
    root = fromstring(export([page], "svg"))
    assert [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")] == [*HOSTILE.split("\n"), "no"]
    image = Image.open(io.BytesIO(export([page], "png"))).convert("L")
    assert image.width / image.height == pytest.approx(int(root.get("width")) / int(root.get("height")), rel=0.01)
    assert 0.01 < (np.array(image) < 128).mean() < 0.1


@pytest.mark.parametrize("name", ["mermaid", "excalidraw", "drawio", "svg", "png"])
@pytest.mark.parametrize("strokes", [{}, {3: np.array([[5.0, 5]])}])
def test_an_empty_page_and_a_dot_can_be_exported(name, strokes):
    assert export([(strokes, {"nodes": [], "edges": [], "notes": []})], name)
