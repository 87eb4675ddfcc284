from inkmatch import BUILTIN, Recognizer, SymbolOptions
from support.ink import NEW_SYMBOL
from support.writing import backwards, turned

LEFT_ARROW = turned(BUILTIN["arrow_right"][0], 180)


def names(*arguments):
    recognizer, *example = arguments
    return [other.label for other in recognizer.confusions(*example)]


def test_a_symbol_that_turns_would_take_another_symbols_drawings(starter):
    assert names(starter, "back", LEFT_ARROW) == []
    assert names(starter, "back", LEFT_ARROW, SymbolOptions(rotation="any"))[0] == "arrow_right"
    assert "back" not in starter.labels


def test_the_symbols_present_options_count_by_default():
    recognizer = Recognizer.starter()
    recognizer.add("back", LEFT_ARROW, rotation="any")
    assert names(recognizer, "back", LEFT_ARROW)[0] == "arrow_right"
    assert names(recognizer, "up", turned(LEFT_ARROW, 90)) == ["back"]


def test_each_symbols_own_strictness_counts():
    recognizer, crooked = Recognizer(), turned(NEW_SYMBOL, 9)
    recognizer.add("house", NEW_SYMBOL, strictness=1)
    assert names(recognizer, "home", crooked) == ["house"]
    assert names(recognizer, "home", crooked, SymbolOptions(strictness=1)) == []


def test_symbols_that_direction_holds_apart_are_not_confused():
    recognizer, (ring, *_) = Recognizer(), BUILTIN["circle"]
    recognizer.add("quieter", ring)
    assert names(recognizer, "louder", backwards(ring)) == []
    assert names(recognizer, "louder", backwards(ring), SymbolOptions(direction="never")) == ["quieter"]
    assert names(recognizer, "again", ring) == ["quieter"]


def test_nothing_is_confused_in_an_empty_library_or_with_a_dot(starter):
    assert names(Recognizer(), "house", NEW_SYMBOL) == names(starter, "dot", [[[5, 5]]]) == []
