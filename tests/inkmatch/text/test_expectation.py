import math

import pytest

from inkmatch import InkError, NumberRange, Words


@pytest.mark.parametrize("ends", [(3, 2), (math.nan, 1), ("1", 2), (0, None), (True, 2)])
def test_a_bad_range_is_refused(ends):
    with pytest.raises(InkError, match="range"):
        NumberRange(*ends)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "at least one"),
        ("ON", "a list"),
        (["ON", " "], "' '"),
        (["?"], "a letter or a digit"),
        ([21], "21"),
        (["tv on", "TVON"], "written alike"),
    ],
)
def test_bad_words_are_refused(words, complaint):
    with pytest.raises(InkError, match=complaint):
        Words(words)


@pytest.mark.parametrize(("text", "fits"), [("5", True), ("30", True), ("30.1", False), ("-7", False), ("2 1", False)])
def test_a_range_includes_its_ends(text, fits):
    assert (NumberRange(5, 30).match(text) == text) is fits


def test_words_are_values():
    assert len({Words(["ON", "OFF"]), Words(("ON", "OFF"))}) == 1
