import pytest

from inkmatch import SequenceCheck


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([(None, None, True), (None, None, False)], "ok ok"),
        ([(7, None, True), (8, None, False), (8, None, False), (7, None, True), (9, None, False)], "ok ok dup dup ok"),
        ([(7, None, True), (9, None, False), (10, None, False)], "ok gap ok"),
        ([(7, None, False), (12, None, True)], "ok gap"),
        ([(0, None, True), (0, None, True)], "ok dup"),
        ([(30, None, False), (0, None, True), (1, None, False)], "ok ok ok"),
        ([(900, None, False), (100, None, True)], "ok gap"),
        ([(900, None, False), (3, None, False)], "ok gap"),
        ([(5, "a", True), (0, "b", True), (1, None, False)], "ok ok ok"),
        ([(5, "a", True), (1, "b", True), (2, None, False)], "ok ok ok"),
        ([(12, "a", True), (13, "b", True), (14, None, False)], "ok gap ok"),
        ([(12, None, False), (13, "a", True)], "ok ok"),
        ([(12, "a", True), (0, "b", True), (13, "a", True), (1, "b", True)], "ok ok ok ok"),
        *(([(2**bits - 1, "a", False), (0, None, False), (1, "a", True)], "ok ok ok") for bits in (8, 16, 32)),
        ([(255, "a", False), (0, "a", True), (255, None, False), (1, None, False)], "ok ok dup ok"),
        ([(254, "a", False), (0, "a", True)], "ok gap"),
        ([(255, "a", False), (256, "a", True)], "ok ok"),
        # With a digest, last.
        ([(0, None, True, 10), (1, None, False, 11), (0, None, True, 10), (1, None, False, 11)], "ok ok dup dup"),
        ([(0, None, True, 10), (1, None, False, 11), (0, None, True, 20), (1, None, False, 11)], "ok ok ok ok"),
        ([(0, None, True, 10), (1, None, False, 11), (0, None, True, 10), (1, None, False, 21)], "ok ok dup ok"),
        ([(0, None, True, 10), (0, None, True, 20)], "ok ok"),
        ([(0, "a", True, 10), (1, None, False, 11), (0, "a", True, 20)], "ok ok ok"),
        ([(7, None, True, 10), (8, None, False, 11), (7, None, True, 20)], "ok ok gap"),
        ([(7, None, True, 10), (9, None, False, 12), (8, None, False, 11), (10, None, False, 13)], "ok gap dup ok"),
        ([(0, "a", True), (1, None, False), (0, "a", True)], "ok ok dup"),
    ],
)
def test_repeats_holes_and_restarts_are_told_apart(messages, expected):
    check = SequenceCheck()
    assert [check.check(*message) for message in messages] == expected.replace("dup", "duplicate").split()


@pytest.mark.parametrize(
    ("unusable", "then", "expected"),
    [([8], 8, "ok"), ([8], 9, "ok"), ([8, 9], 10, "ok"), ([8], 10, "gap"), ([9], 10, "gap"), ([8], 7, "duplicate")],
)
def test_an_unusable_message_leaves_no_gap_and_hides_none(unusable, then, expected):
    check = SequenceCheck()
    check.check(7, None, True)
    for seq in unusable:
        check.excuse(seq)
    assert check.check(then, None, False) == expected
