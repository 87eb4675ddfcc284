"""A sketch as a graph."""

import pytest

from inkmatch import InkError, Recognizer, read_page
from support.sketches import Board, flowchart

SHAPES = Recognizer.starter(packs=["shapes"])


def joins(page):
    return [(edge.source, edge.target) for edge in page.edges]


@pytest.mark.parametrize("scale", [0.001, 1, 40])
@pytest.mark.parametrize("columns", [2, 3])
def test_a_flowchart_gives_its_nodes_and_joins_at_any_scale_timed_or_not(scale, columns):
    strokes = [[[x * scale, y * scale, t][:columns] for x, y, t in each] for each in flowchart(Board()).strokes]
    page = read_page(SHAPES, strokes)
    assert [node.label for node in page.nodes] == ["ellipse", "diamond", "rectangle", "rectangle", "parallelogram"]
    assert joins(page) == [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 0)]
    assert all(node.writing and node.text is None for node in page.nodes)
    assert [bool(edge.writing) for edge in page.edges] == [False, True, True, False, False, False]


def test_ink_from_one_node_to_another_is_an_edge_and_a_loose_arrow_joins_nothing():
    board = Board()
    board.box(150 + 100j)
    board.box(550 + 300j)
    board.draw([247 + 100j, 300 + 60j, 340 + 200j, 400 + 180j, 453 + 300j])
    board.arrow(150 + 142j, 150 + 330j)
    assert joins(read_page(SHAPES, board.strokes)) == [(0, 1), (0, None)]


def test_text_is_read_where_the_words_pack_is_on():
    page = read_page(Recognizer.starter(packs=["shapes", "words"]), flowchart(Board()).strokes)
    assert [node.text for node in page.nodes] == ["DOOR", "HOME", "PHOTO", "RING", "LOG"]
    assert [edge.text for edge in page.edges if edge.writing] == ["NO", "YES"]


def test_an_empty_page_and_bad_ones():
    assert read_page(SHAPES, []).nodes == []
    for strokes, why in ("ink", "list of strokes"), ([[[0, 0]], [["a"]]], "stroke 2"), ([[[0, 0]]] * 5001, "at most"):
        with pytest.raises(InkError, match=why):
            read_page(SHAPES, strokes)


def test_a_line_without_a_head_joins_its_nodes_among_arrows():
    assert joins(read_page(SHAPES, flowchart(Board()).strokes[:-1]))[-1] == (4, 0)
