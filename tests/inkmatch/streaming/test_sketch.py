import gc
from random import Random

import pytest

from inkmatch import InkStream, Preview, Recognizer, StreamParams
from inkmatch.streaming.sketch import WAIT_MS, page
from support.sketches import Board, circuit, family_tree, flowchart, ring, state_machine, taught_parts
from support.writing import Writer, in_turn, moved


@pytest.fixture(scope="module")
def shapes():
    return Recognizer.starter(packs=["shapes"])


@pytest.fixture(scope="module")
def parts():
    return taught_parts()


def writer(recognizer, **params):
    return Writer(InkStream(recognizer, StreamParams(mode="sketch", **params)))


def standing(symbols):
    """The page as a subscriber keeps it, by `replaces` alone. No stroke may ever be in two results."""
    results = {}
    for symbol in symbols:
        for strokes in symbol.replaces:
            assert not set(strokes).isdisjoint(symbol.strokes)
            results.pop(strokes, None)
        assert all(set(strokes).isdisjoint(symbol.strokes) for strokes in results)
        results[symbol.strokes] = symbol
    return results


def found(drawn, count):
    results = standing(drawn.finish().symbols)
    assert sorted(index for strokes in results for index in strokes) == list(range(count))
    return {strokes: symbol.label for strokes, symbol in results.items() if symbol.label}


def read(recognizer, strokes, **params):
    return found(writer(recognizer, **params).draw(strokes, batch=20), len(strokes))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("diagram", [flowchart, state_machine, family_tree])
def test_shapes_are_found_among_writing(shapes, diagram, seed):
    board = diagram(Board(seed))
    assert read(shapes, board.strokes) == board.symbols


@pytest.mark.parametrize("seed", range(2))
def test_taught_symbols_are_found_among_wires_facing_any_way(parts, seed):
    board = circuit(Board(seed))
    drawn = writer(parts).draw(board.strokes, batch=20)
    assert found(drawn, len(board.strokes)) == board.symbols
    assert [symbol.angle for symbol in standing(drawn.symbols).values() if symbol.label == "diode"] == [0, 180]


@pytest.mark.parametrize(("scale", "offset"), [(0.001, 0.01), (40, -1e7)])
def test_units_and_origin_make_no_difference(shapes, scale, offset):
    board = flowchart(Board())
    strokes = moved(board.strokes, scale, offset, offset)
    assert read(shapes, strokes, size=(800 * scale, 600 * scale)) == board.symbols


def test_a_wire_is_no_swipe_and_a_caption_no_text():
    board = flowchart(Board())
    board.draw([50 + 560j, 500 + 560j], label="line")
    labels = read(Recognizer.starter(packs=["gestures", "shapes", "letters"]), board.strokes)
    assert labels == board.symbols


def test_writing_alone_has_no_shapes(shapes):
    board = Board()
    board.write("SOME GOOD BOOKS TO BORROW", 400 + 50j)
    assert read(shapes, board.strokes) == {}


def test_a_small_taught_symbol_needs_no_wire(parts):
    board = Board()
    for place, name in enumerate(["amplifier", "lamp", "diode"]):
        board.part(name, 200 + 400 * place + 200j, 2.5)
    board.part("lamp", 400 + 500j, 0.5)
    assert read(parts, board.strokes) == board.symbols


def test_a_symbol_is_published_once_the_pen_has_moved_on(shapes):
    board = Board()
    box = board.box(200 + 200j, lifts=[1, 2, 3])
    board.draw(ring(500 + 200j, 50))
    drawn = writer(shapes).draw(board.strokes)
    assert drawn.outcomes == [("rectangle", box)]
    assert drawn.finish().log[-1][0] == board.strokes[-1][-1][2] + WAIT_MS
    assert drawn.symbols[0].geometry.center == pytest.approx((200, 200), abs=4)


def test_a_late_stroke_replaces_the_result(parts):
    board = Board()
    body = board.draw([155 + 160j, 155 + 240j, 225 + 200j, 155 + 160j])
    for row in range(12):
        board.draw([400 + 40j * row, 700 + 40j * row])
    whole = board.draw(ring(238 + 200j, 12), joining=body)
    symbols = [symbol for symbol in writer(parts).draw(board.strokes).finish().symbols if symbol.label]
    assert [(s.label, s.strokes, s.replaces) for s in symbols] == [
        ("amplifier", body, ()),
        ("inverter", whole, (body,)),
    ]


def test_a_touch_up_and_a_second_outline_join_their_symbol(shapes):
    board = Board()
    box = board.box(200 + 200j)
    circle = board.draw(ring(500 + 200j, 60))
    board.write("NAME", 200 + 200j)
    board.draw([130 + 238j, 220 + 238j], label="rectangle", joining=box)
    board.draw(ring(500 + 200j, 61), label="circle", joining=circle)
    assert read(shapes, board.strokes) == board.symbols


def test_a_letter_that_passed_for_a_shape_is_taken_back(shapes):
    board = Board()
    board.draw(ring(200 + 200j, 20))
    board.box(200 + 200j, 260, 120)
    drawn = writer(shapes).draw(in_turn(board.strokes[:1], board.strokes[1:], pause=3000))
    assert found(drawn, 2) == board.symbols
    assert [(s.label, s.replaces) for s in drawn.symbols if s.strokes == (0,)] == [("circle", ()), (None, ((0,),))]


def halves():
    board = Board()
    board.box(200 + 200j, lifts=[2])
    return board.strokes[:1], board.strokes[1:]


def test_a_shape_may_be_finished_after_a_long_break(shapes):
    assert read(shapes, in_turn(*halves(), pause=3_600_000)) == {(0, 1): "rectangle"}


def test_a_bouncing_pen_draws_one_stroke(shapes):
    board = Board()
    board.draw(ring(200 + 200j, 80))
    (stroke,) = board.strokes
    drawn = writer(shapes).draw([stroke[:30], stroke[31:60], stroke[61:]]).finish()
    assert drawn.outcomes == [("circle", (0, 1, 2))]


def test_previews_name_the_symbol_and_change_nothing(shapes):
    board = family_tree(Board())
    drawn = writer(shapes, preview_ms=200).draw(board.strokes, batch=10)
    assert found(drawn, len(board.strokes)) == board.symbols
    assert drawn.outcomes == writer(shapes).draw(board.strokes).finish().outcomes
    lifts = [event.label for _, event in drawn.log if isinstance(event, Preview) and event.wait_ms is not None]
    assert lifts[:3] == ["rectangle", "circle", "line"]


def test_a_change_of_library_reaches_what_is_pending_and_leaves_the_rest():
    recognizer, board = taught_parts(), Board()
    first, second = board.part("lamp", 200 + 200j), board.part("lamp", 500 + 200j)
    drawn = writer(recognizer).draw(board.strokes)
    recognizer.rename("lamp", "bulb")
    assert found(drawn, 6) == {first: "lamp", second: "bulb"}


def test_old_ink_is_forgotten_and_its_results_stand(shapes, monkeypatch):
    monkeypatch.setattr(page, "MOST_STROKES", 30)
    board = Board()
    for row in range(3):
        board.origin = 600j * row
        flowchart(board)
    drawn = writer(shapes).draw(board.strokes, batch=50)
    assert found(drawn, len(board.strokes)) == board.symbols
    numbers = {id(symbol._drawing.strokes[0]) for symbol in drawn.symbols}
    gc.collect()
    assert 0 < sum(isinstance(x, page.Mark) and id(x.stroke.points) in numbers for x in gc.get_objects()) <= 30 + 4


@pytest.mark.parametrize("seed", range(3))
def test_any_ink_is_reported_exactly_once(shapes, seed, monkeypatch):
    monkeypatch.setattr(page, "MOST_STROKES", 12)
    rng, strokes = Random(seed), []
    spots = [[x, y] for x in (0, 60, 120) for y in (0, 60, 120)]
    for _ in range(80):
        start = (strokes[-1][-1][2] if strokes else 0) + rng.choice([20, 300, 300, 2000])
        strokes.append([[*spot, start + 100 * i] for i, spot in enumerate(rng.choices(spots, k=rng.randint(1, 3)))])
    assert read(shapes, strokes)
