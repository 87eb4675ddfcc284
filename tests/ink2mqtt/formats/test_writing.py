from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ink2mqtt.formats import Drawing, FileError, appending, read_drawings, write_drawings
from ink2mqtt.formats.library import to_document, to_drawings
from ink2mqtt.formats.reading import read_text
from ink2mqtt.formats.writing import serialize

FORMATS = ["jsonl", "inkml", "svg"]
LINE = Drawing("line", [[[0, 0], [10, 5]]])

numbers = st.integers(-(10**13), 10**13) | st.floats(-1e9, 1e9)
strokes = st.integers(2, 4).flatmap(
    lambda n: st.lists(st.lists(numbers, min_size=n, max_size=n), min_size=1, max_size=4)
)
labels = st.text(st.sampled_from("a<>&\"'/ é日🙂]"), min_size=1).map(str.strip).filter(bool)
drawings = st.builds(
    Drawing,
    label=st.none() | labels,
    strokes=st.lists(strokes, min_size=1, max_size=3),
    writer=st.none() | labels,
    options=st.sampled_from([{}, {"rotation": "any", "strictness": 0.7}]),
    size=st.sampled_from([None, (800, 600.5)]),
    eraser=st.booleans(),
)


@pytest.mark.parametrize("to", FORMATS)
@settings(max_examples=40)
@given(written=st.lists(drawings, min_size=1, max_size=4))
def test_what_is_written_reads_back_exactly(to, written):
    assert list(read_text("".join(serialize(written, to)), "f")) == written


@pytest.mark.parametrize("to", FORMATS)
def test_a_library_comes_back_with_its_options_and_sets(to):
    document = {
        "examples": [{"label": "a", "strokes": LINE.strokes}, {"label": "b", "strokes": LINE.strokes}],
        "options": {"a": {"rotation": "any"}, "star": {"strictness": 0.8, "direction": "always"}},
        "builtin_off": ["heart"],
        "sets": {"kitchen": ["a", "star"]},
        "tablets": {"panel": "kitchen"},
    }
    written = list(to_drawings(document))
    again = list(read_text("".join(serialize(written, to)), "f"))
    assert again == written
    assert to_document(again)[0] == document


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"strokes": [[[0, 0]]]}', "f:2: this ink has no label"),
        ('{"label": "a", "rotation": "upright", "strokes": [[[0, 0]]]}', "f:2: rotation is 'upright' here"),
        ('{"label": "b", "rotation": "round", "strokes": [[[0, 0]]]}', "f:2: rotation"),
        ('{"label": "b", "strictness": "high", "strokes": [[[0, 0]]]}', "f:2: strictness"),
        ('{"library": {"sets": 3}, "strokes": []}', "f:2: 'sets' in"),
    ],
)
def test_what_a_library_cannot_take_is_named_by_its_place(second, message):
    with pytest.raises(FileError, match=message):
        to_document(read_text('{"label": "a", "rotation": "any", "strokes": [[[0, 0]]]}\n' + second, "f"))


def test_markup_in_a_label_stays_text_in_a_sheet():
    label = "<script>x</script>"
    sheet = ElementTree.fromstring("".join(serialize([Drawing(label, LINE.strokes)], "svg")))
    assert [text.text for text in sheet.findall("{*}text")] == [label]


def test_a_sheet_that_was_edited_is_read_as_it_now_looks():
    sheet = "".join(serialize([LINE], "svg")).replace('<polyline points="0,0 10,5"/>', '<path d="M0 0V10"/>')
    (drawing,) = read_text(sheet, "f")
    ((start, end),) = drawing.strokes
    assert (drawing.label, start[0]) == ("line", end[0])


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.jsonl", b"{"), ("a.InkML", b"<?xml"), ("a.svg.gz", b"\x1f\x8b"), ("a.svgz", b"\x1f\x8b"), ("a.bak", b"{")],
)
def test_the_name_chooses_the_format(tmp_path, name, start):
    write_drawings(tmp_path / name, [LINE])
    assert (tmp_path / name).read_bytes().startswith(start)
    assert list(read_drawings(tmp_path / name)) == [LINE]


@pytest.mark.parametrize(("name", "to"), [("a.png", None), ("a.PDF", "svg"), ("a.csv.gz", None)])
def test_a_name_that_promises_another_format_is_refused(tmp_path, name, to):
    with pytest.raises(FileError, match=r"can't write \.\w+ files"):
        write_drawings(tmp_path / name, [LINE], to)
    assert not any(tmp_path.iterdir())


def test_inkml_times_name_the_timestamp_that_they_count_from():
    root = ElementTree.fromstring("".join(serialize([LINE], "inkml")))
    (stamp,) = root.findall(".//{*}timestamp")
    origins = {channel.get("respectTo") for channel in root.findall(".//{*}channel[@name='T']")}
    assert origins == {"#" + stamp.get("{http://www.w3.org/XML/1998/namespace}id")}


def test_a_cell_that_was_turned_is_read_as_it_now_looks():
    sheet = "".join(serialize([LINE], "svg")).replace('transform="', 'transform="scale(-1 1) ')
    (((start, end),),) = (drawing.strokes for drawing in read_text(sheet, "f"))
    assert end[0] < start[0]


def test_a_failure_leaves_the_earlier_file_as_it_was(tmp_path):
    write_drawings(tmp_path / "a.jsonl", [LINE])
    with pytest.raises(FileError):
        write_drawings(tmp_path / "a.jsonl", read_text('{"strokes": [[[1, 2]]]}\n{', "f"))
    assert [(path.name, list(read_drawings(path))) for path in tmp_path.iterdir()] == [("a.jsonl", [LINE])]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_appending_keeps_what_was_there(tmp_path, name):
    for _ in range(2):
        with appending(tmp_path / name) as append:
            append(LINE)
    assert list(read_drawings(tmp_path / name)) == [LINE, LINE]
