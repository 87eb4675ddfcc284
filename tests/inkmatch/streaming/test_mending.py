"""Erasing, undoing and reshaping on a sketch's page, and the kinds of ink that only a sketch has."""

import cmath
import math
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkmatch import Board as Page
from inkmatch import InkError, InkStream, PageChange, Recognizer, StreamParams, Symbol, diagram_of, read_page
from inkmatch.streaming import board as limits
from support.sketches import Board, flowchart, ring

SHAPES = Recognizer.starter(packs=["shapes"])


class Whiteboard:
    """A stream, and what a subscriber who follows its events believes to be on the page."""

    def __init__(self):
        self.stream = InkStream(SHAPES, StreamParams(mode="sketch", size=(800, 600)))
        self.now, self.hand, self.believed, self.events = 0, Board(), {}, []

    def hear(self, events):
        self.events += events
        for event in events:
            for earlier in event.replaces:
                self.believed.pop(earlier, None)
            if isinstance(event, PageChange):
                self.believed = {k: v for k, v in self.believed.items() if set(k).isdisjoint(event.strokes)}
                self.believed |= {shape.strokes: shape.label for shape in event.shapes}
            elif event.label:
                self.believed[event.strokes] = event.label

    def do(self, name, *args):
        self.now += 400
        self.hear(getattr(self.stream, name)(*args, self.now))
        return self

    def sketch(self, draw):
        before = len(self.hand.strokes)
        draw(self.hand)
        for stroke in self.hand.strokes[before:]:
            self.do("stroke", stroke)
        return self

    @property
    def labels(self):
        self.do("commit")
        shapes = {shape.strokes: shape.label for shape in self.stream.board.shapes.values()}
        assert self.believed == shapes
        return [shapes[strokes] for strokes in sorted(shapes)]


@pytest.fixture
def board():
    return Whiteboard().sketch(lambda hand: (hand.box(150 + 100j, lifts=[2]), hand.arrow(250 + 100j, 450 + 100j)))


def dashes(path, length=22, gap=14):
    for a, b in pairwise(path):
        count = round(abs(b - a) / (length + gap))
        yield from ([a + (b - a) * n / count, a + (b - a) * (n + 0.62) / count] for n in range(count))


def scribble(corner, width, height, passes=10):
    return [corner + width * n / passes + 1j * height * (n % 2) for n in range(passes + 1)]


def test_undo_takes_a_head_off_and_redo_puts_it_back(board):
    assert board.labels == ["rectangle", "arrow"]
    assert board.do("undo").labels == ["rectangle", "line"]
    assert board.do("redo").labels == ["rectangle", "arrow"]
    assert board.do("redo").labels == ["rectangle", "arrow"]


def test_the_eraser_takes_whole_shapes_that_it_touches_and_undo_brings_them_back(board):
    assert board.do("erase", [[150, 90], [160, 110]]).labels == ["rectangle", "arrow"]
    assert board.do("erase", [[150, 20], [150, 90]]).labels == ["arrow"]
    assert (board.events[-1].erased, board.events[-1].replaces) == ((0, 1), ((0, 1),))
    assert board.do("undo").labels == ["rectangle", "arrow"]


def test_a_shape_is_changed_or_made_ink_and_stays_so(board):
    assert board.do("reshape", [0], "ellipse").labels == ["ellipse", "arrow"]
    assert board.stream.board.shapes[0].geometry.kind == "ellipse"
    board.do("reshape", [3], None).sketch(lambda hand: hand.box(560 + 100j))
    assert board.labels == ["ellipse", "rectangle"]
    assert board.do("undo").do("undo").do("undo").labels == ["rectangle", "arrow"]
    for strokes, label in ([99], None), ([0], "teapot"):
        with pytest.raises(InkError):
            board.do("reshape", strokes, label)


def test_a_scribble_strikes_out_what_it_covers_but_fills_a_head(board):
    board.sketch(lambda hand: hand.draw(scribble(433 + 90j, 15, 20, 8)))
    assert len(board.stream.board.strokes) == 5
    board.sketch(lambda hand: hand.write("LOG", 150 + 300j)).do("commit")
    board.sketch(lambda hand: hand.draw(scribble(118 + 285j, 64, 30)))
    assert len(board.stream.board.strokes) == 5
    board.sketch(lambda hand: hand.draw(scribble(45 + 50j, 205, 100, 14)))
    assert "rectangle" not in board.labels
    assert board.do("undo").labels[0] == "rectangle"


def test_neither_a_hole_nor_a_cancel_nor_a_day_wipes_the_page():
    board = Whiteboard().sketch(lambda hand: hand.draw([100 + 100j, 400 + 100j])).do("interrupt").do("cancel")
    board.now += 86_400_000
    assert board.sketch(lambda hand: hand.head((0,), 100 + 100j, 400 + 100j)).labels == ["arrow"]


def test_another_pen_may_be_in_mid_stroke(board):
    circle = [[place.real, place.imag] for place in ring(400 + 400j, 70)]
    board.do("down", circle[:20]).do("undo").sketch(lambda hand: hand.box(150 + 300j)).do("up", circle[20:])
    assert board.labels == ["rectangle", "line", "rectangle", "circle"]


def test_a_page_that_is_opened_goes_on_from_its_own_strokes(board):
    board.do("commit")
    other, page = Whiteboard(), board.stream.board
    other.stream.board, other.believed = Page(page.strokes, page.shapes.values()), board.believed
    assert other.sketch(lambda hand: hand.box(560 + 100j)).labels == ["rectangle", "arrow", "rectangle"]
    assert other.do("undo").do("undo").labels == ["rectangle", "line"]


def test_a_full_page_refuses_ink_and_keeps_its_own(board, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_STROKES", 4)
    assert board.sketch(lambda hand: hand.box(560 + 100j)).labels == ["rectangle", "arrow"]
    assert [each.strokes for each in board.events if each.reason == "too_much_ink"] == [(4,)]


def test_only_a_sketch_has_a_page():
    with pytest.raises(InkError, match="not in sketch mode"):
        InkStream(SHAPES).undo(0)


@pytest.mark.parametrize("seed", range(4))
def test_dashes_make_one_dashed_shape(seed):
    def draw(hand):
        hand.rng = Random(seed)
        hand.draw(*dashes([60 + 60j, 300 + 60j, 300 + 200j, 60 + 200j, 60 + 60j]))
        hand.draw(*dashes([60 + 300j, 400 + 320j]))
        hand.head(hand.draw(*dashes([60 + 420j, 400 + 420j])), 60 + 420j, 392 + 420j)
        hand.draw(
            *([600 + 200j + cmath.rect(90, math.tau * (n + part / 10) / 14) for part in range(7)] for n in range(14))
        )

    board = Whiteboard().sketch(draw)
    assert board.labels == ["rectangle", "line", "arrow", "circle"]
    assert all(shape.geometry.dashed for shape in board.stream.board.shapes.values())


@pytest.mark.parametrize("lobes", [6, 7, 9, 12])
@pytest.mark.parametrize("flatness", [1, 0.6])
def test_a_cloud_stays_as_it_is_drawn_and_is_a_node(lobes, flatness):
    hand = Board(lobes)
    spokes = [
        cmath.rect(110 + 150 / lobes * abs(math.sin(lobes * math.pi * n / 240)), math.tau * n / 240) for n in range(241)
    ]
    hand.draw([300 + 300j + complex(each.real, flatness * each.imag) for each in spokes])
    assert [(node.label, node.geometry) for node in read_page(SHAPES, hand.strokes).nodes] == [("cloud", None)]


@pytest.mark.parametrize("word", ["HOME", "OPEN", "TODO", "NO", "ROOM 10", "GOOD"])
@pytest.mark.parametrize("underlined", [False, True])
def test_a_heading_stays_writing(word, underlined):
    board = Whiteboard().sketch(lambda hand: hand.write(word, 400 + 100j, 80))
    if underlined:
        board.sketch(lambda hand: hand.draw([400 - 36 * len(word) + 152j, 400 + 36 * len(word) + 150j]))
    assert set(board.labels) <= ({"line"} if underlined else set())


def test_circles_in_a_row_are_no_word():
    board = Whiteboard().sketch(lambda hand: [hand.draw(ring(150 + 130 * n + 200j, 50)) for n in range(4)])
    assert board.labels == ["circle"] * 4


FLOWCHART = flowchart(Board()).strokes


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.one_of(st.sampled_from(["undo", "redo", "interrupt", "cancel"]), st.integers(-3, 8)), max_size=30))
def test_whatever_is_done_a_subscriber_knows_the_page_and_undo_empties_it(steps):
    board, waiting = Whiteboard(), iter(FLOWCHART)
    for step in steps:
        page = board.stream.board
        if isinstance(step, str):
            board.do(step)
        elif step > 0:
            for _, stroke in zip(range(step), waiting, strict=False):
                board.do("stroke", stroke)
        elif page.strokes:
            index = sorted(page.strokes)[step * 7 % len(page.strokes)]
            board.do("erase", page.strokes[index][:2].tolist()) if step % 2 else board.do("reshape", [index], "diamond")
    assert len(board.labels) <= len(board.stream.board.strokes)
    assert all(each.in_sketch for each in board.events if isinstance(each, Symbol))
    while board.stream.board.undoable:
        board.do("undo")
    assert not board.labels or len(board.stream.board.undone) == limits.MOST_UNDONE


def test_a_trimmed_page_is_still_drawn_on_and_mended():
    board = Whiteboard().sketch(flowchart).sketch(lambda hand: hand.draw([100 + 560j, 400 + 560j]))
    before = board.labels
    board.stream.trim()
    assert board.sketch(lambda hand: hand.head((), 100 + 560j, 400 + 560j)).labels == [*before[:-1], "arrow"]
    assert board.do("erase", [[140, 0], [140, 30]]).labels == [*before[1:-1], "arrow"]


def test_a_page_whose_only_node_is_a_dot_has_a_diagram():
    board = Whiteboard().do("stroke", [[100, 100]]).do("reshape", [0], "circle")
    page = board.sketch(lambda hand: hand.arrow(400 + 100j, 102 + 100j)).do("commit").stream.board
    assert [node.label for node in diagram_of(page.strokes, page.shapes.values()).nodes] == ["circle"]
