import pytest

from inkmatch.ink.spacing import clearance


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ((350, 200, 400, 250), 0.5),
        ((200, 320, 300, 520), 0.1),
        ((300, 200, 350, 250), 0),
        ((280, 200, 330, 300), -0.4),
        ((290, 200, 290, 300), -0.4),
        ((230, 230, 270, 270), -1),
    ],
)
def test_clearance_is_a_gap_over_the_larger_side_or_an_overlap_over_the_narrower(other, expected):
    box = (200, 200, 300, 300)
    assert clearance(box, other) == clearance(other, box) == pytest.approx(expected)


def test_two_dots_are_either_apart_or_the_same():
    assert [clearance((5, 5, 5, 5), (x, 5, x, 5)) for x in (5, 6)] == [-1, 1]
