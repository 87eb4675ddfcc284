from dataclasses import replace

from ink2mqtt.formats import Drawing, read_drawings
from ink2mqtt.tools.evaluation import cross_validate
from ink2mqtt.tools.report import write_evaluation
from inkmatch import Recognizer
from support.ink import shape


def examples(label, drawn_as, count):
    return [Drawing(label, shape(drawn_as, scale=2 + n / 10), writer=str(n)) for n in range(count)]


def evaluate(drawings, recognizer=None, folds=5, **options):
    return cross_validate(recognizer or Recognizer(), drawings, {}, folds, **options)


def test_an_example_is_never_tested_against_itself():
    summary = evaluate(examples("a", "star", 3) + examples("b", "circle", 3) + examples("b", "spiral", 1)).summary()
    assert [(each["label"], each["right"], each["tested"]) for each in summary["symbols"]] == [("a", 3, 3), ("b", 3, 4)]


def test_a_mislabelled_example_shows_as_a_confusion():
    odd = Drawing("b", shape("star", scale=3), writer="9")
    summary = evaluate([*examples("a", "star", 1), *examples("b", "circle", 3), odd]).summary()
    assert summary["confusions"] == [{"label": "b", "as": "a", "count": 1}]
    assert summary["untested"] == ["a"]


def test_a_writer_is_tested_only_against_other_writers():
    own_way = [Drawing("a", shape("heart", scale=scale), writer="odd") for scale in (2, 3)]
    drawings = examples("a", "star", 3) + own_way
    by_writer, by_example = (
        evaluate(each).summary() for each in (drawings, [replace(d, writer=None) for d in drawings])
    )
    assert (by_writer["by_writer"], by_writer["right"]) == (True, 3)
    assert (by_example["by_writer"], by_example["right"]) == (False, 5)


def test_the_number_of_examples_taught_can_be_limited():
    drawings = [Drawing("a", shape(name, scale=scale)) for name in ("star", "heart", "cross") for scale in (2, 3)]
    assert evaluate(drawings, folds=2).summary()["right"] == 6
    assert evaluate(drawings, folds=2, most_taught=1).summary()["right"] == 2


def test_a_lone_example_of_a_built_in_symbol_is_tested_against_that():
    assert evaluate(examples("star", "star", 1), Recognizer.starter()).summary()["right"] == 1


def test_pictures_show_the_mistakes_and_labels_stay_text(tmp_path):
    label = '<img src="x">'
    drawings = examples(label, "circle", 3) + examples(label, "spiral", 1)
    for name in ("page.html", "sheet.svg"):
        write_evaluation(tmp_path / name, evaluate(drawings), drawings)
    page = (tmp_path / "page.html").read_text()
    assert "<img" not in page
    assert "&lt;img src=&quot;x&quot;&gt; (1)" in page
    assert list(read_drawings(tmp_path / "sheet.svg")) == drawings[3:]
