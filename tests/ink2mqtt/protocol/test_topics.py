import pytest

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.topics import check_label, check_tablet, matches, tablet_of


@pytest.mark.parametrize("name", ["", "bridge", "a/b", "+", "a#", "$SYS", "a\n", "x" * 65, "\ud800", "\uffff", 7])
def test_a_name_that_would_break_a_topic_is_refused(name):
    with pytest.raises(UserError):
        check_tablet(name)


@pytest.mark.parametrize("label", ["light/on #1+", "<b>&amp;", "日本語", "👨‍👩‍👧", "'; DROP TABLE examples"])
def test_any_reasonable_text_is_a_label(label):
    assert check_label(label) == label


@pytest.mark.parametrize("label", ["", "  ", "a\x1b[2J", "a\nb", "x" * 101, None])
def test_what_is_not_text_is_no_label(label):
    with pytest.raises(UserError):
        check_label(label)


def test_labels_that_look_alike_are_the_same():
    assert check_label(" cafe\u0301 ") == "café"


def test_filters_match_as_in_mqtt():
    assert matches("ink/+/pen", "ink/a/pen")
    assert matches("ink/#", "ink")
    assert not matches("ink/+/pen", "ink/a/b/pen")
    assert not matches("ink/a/#", "ink")
    assert tablet_of("part/0/ink/desk/pen") == "desk"
