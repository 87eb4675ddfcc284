import gzip
import json
from pathlib import Path

import pytest

from ink2mqtt.formats import Drawing, FileError, read_drawings, reading, xml_tree
from ink2mqtt.formats.reading import read_text

SAMPLES = {
    "a.jsonl": '{"label": "Tür", "strokes": [[[0, 0], [5, 9]]]}\n',
    "a.ndjson": '{"word": "Tür",\n "drawing": [[[0, 5], [0, 9]]]}\n',
    "a.xml": '<Gesture Name="Tür03">\n<Point X="0" Y="0"/>\n<Point X="5" Y="9"/>\n</Gesture>\n',
    "a.inkml": '<ink>\n<annotation type="truth">Tür</annotation>\n<trace>0 0,\n5 9</trace>\n</ink>\n',
    "a.svg": '<svg>\n<title>Tür</title>\n<path d="M0 0\nL5 9" stroke="red"/>\n</svg>\n',
}
DOOR = Drawing("Tür", [[[0, 0], [5, 9]]])
SAVED = {
    "plain": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
SHARED = Path(__file__).parents[3].parent / "shared" / "formats"


def read(tmp_path, data, name="ink"):
    (tmp_path / name).write_bytes(data)
    return list(read_drawings(tmp_path / name))


def refusal(text):
    with pytest.raises(FileError) as error:
        list(read_text(text, "f"))
    return str(error.value)


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved_or_named(tmp_path, name, way):
    assert read(tmp_path, SAVED[way](SAMPLES[name])) == [DOOR]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16", "GB18030"])
@pytest.mark.parametrize("name", ["a.xml", "a.inkml", "a.svg"])
def test_xml_is_read_in_its_declared_encoding(tmp_path, name, encoding):
    text = f'\n<?xml version="1.0" encoding="{encoding}"?>\n{SAMPLES[name]}'
    assert read(tmp_path, text.encode(encoding)) == [DOOR]


def test_a_folder_gives_its_ink_files_in_order_and_skips_the_rest(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "X.XML").write_text(SAMPLES["a.xml"].replace("Tür", "second"))
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(SAMPLES["a.jsonl"].encode()))
    (tmp_path / "LICENSE.txt").write_text("words")
    (tmp_path / "._a.xml").write_bytes(b"\0\5")
    assert [drawing.label for drawing in read_drawings(tmp_path)] == ["Tür", "second"]


def test_json_may_be_indented_or_an_array_and_its_keys_in_any_case():
    record = {"Label": "Tür", "STROKES": [[[0, 0], [5, 9]], []]}
    assert list(read_text(json.dumps([record, record], indent=2), "f")) == [DOOR, DOOR]


def test_raw_quick_draw_keeps_its_times():
    (drawing,) = read_text('{"word": "sun", "drawing": [[[1, 2], [3, 4], [0, 16]]]}', "f")
    assert drawing.strokes == [[[1, 3, 0], [2, 4, 16]]]


@pytest.mark.parametrize(
    ("name", "label"),
    [("arrow01", "arrow"), ("half_note~10", "half_note"), ("7~02", "7"), ("702", "7"), ("7", "7"), ("v", "v")],
)
def test_a_gestures_label_is_its_name_less_the_repetition(name, label):
    stroke = '<Stroke><Point X="1" Y="2.5" T="30" Pressure="128"/></Stroke>'
    (drawing,) = read_text(f'<Gesture Name="{name}" Subject="4">{stroke * 2}</Gesture>', "f")
    assert drawing == Drawing(label, [[[1, 2.5, 30]]] * 2, writer="4")


GOOD = SAMPLES["a.jsonl"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "f: the file is empty"),
        ("x,y\n1,2", "f: not JSON Lines"),
        (GOOD + "\n" + GOOD[:-4] + "\n" + GOOD, "f:3: not valid JSON"),
        (GOOD + '{"label": "a"}', 'f:2: expected an object with "strokes"'),
        ('{"strokes": [[1, 2], [3, 4]]}', "f:1: stroke 1 must be a list of points"),
        ('{"strokes": [[[1, 2], [3, 4, 5]]]}', "f:1: the points of stroke 1 must all have"),
        ('{"strokes": [[[1, 2], [3, NaN]]]}', "f:1: stroke 1, point 2: nan is not a number"),
        ('{"strokes": [[[1, 2]], [[1e300, 4]]]}', "f:1: stroke 2, point 1: 1e+300 is not a number within"),
        ('{"strokes": [[["1", true]]]}', "'1' is not a number"),
        ('{"strokes": [[[1, ' + "9" * 5000 + "]]]}", "too many digits"),
        ('{"label": "a\\u001b[2J", "strokes": [[[1, 2]]]}', "the label holds U+001B"),
        ('{"label": "\\ud800", "strokes": [[[1, 2]]]}', "the label holds U+D800"),
        ('{"strokes": [[[1, 2]]], "size": [0, 5]}', "size must be"),
        ('{"word": "a", "drawing": [[[1, 2], [3]]]}', "equally long"),
        ('{"strokes": []}', "f: there is no ink in it"),
        ("[" * 100_000, "nested too deeply"),
        ('\n\n<Gesture>\n<Point X="1,5" Y="2"/></Gesture>', "f:4: a <Point> needs numbers"),
        ('<Gesture><Point X="1"/></Gesture>', "has no Y"),
        ("<ink>\n<trace>1 2</ink>", "f:2: not well-formed XML (mismatched tag)"),
        (f'<ink xmlns="{"a" * 501}"/>', "a namespace is over 500"),
        ("<html/>", "not <html>"),
        ('<!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>', "entities are not allowed"),
        ('<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]><svg>&a;</svg>', "entities are not allowed"),
        ("<ink>" + "<traceGroup>" * 100_000, "nested more than 100 deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(text, message):
    assert message in refusal(text)


def test_too_many_elements_are_refused(monkeypatch):
    monkeypatch.setattr(xml_tree, "MAX_ELEMENTS", 1000)
    assert "more than 1,000 elements" in refusal("<ink>" + "<a/>" * 1000 + "</ink>")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" " * (2**20 + 1), "larger than the limit of 1 MB"),
        (gzip.compress(b" " * 2**24), "larger than the limit of 1 MB"),
        (gzip.compress(GOOD.encode())[:-9], "damaged gzip"),
        (b"PK\3\4\x14\0\6\0\xa9\xff", "a binary file, not JSON Lines"),
        (b"reMarkable .lines file, version=6          \x19\0\0\0\xff", "a binary file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a binary file"),
        (b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n", "a binary file"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "a binary file"),
        ("Tür;1;2".encode("latin-1"), "not JSON Lines.* it starts with"),
        (b"\n" + GOOD.encode("latin-1"), "ink:2: not valid utf-8 text"),
        (b'<?xml version="1.0" encoding="zlib"?><ink/>', "unknown encoding zlib"),
    ],
    ids=range(11),
)
def test_bad_bytes_are_refused(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(FileError, match=message):
        read(tmp_path, data)


def test_a_missing_file_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(FileError, match="gone: No such file"):
        list(read_drawings(tmp_path / "gone"))
    with pytest.raises(FileError, match="no file in this folder"):
        list(read_drawings(tmp_path))


@pytest.mark.skipif(not SHARED.is_dir(), reason="the public samples are not part of the project")
@pytest.mark.parametrize(
    ("name", "strokes"),
    [
        ("inkml/word_output.xml", 1),
        ("inkml/highlighter_onenote.xml", 1),
        ("inkml/onenote_web.xml", 6),
        ("inkml/ink1.xml", 13),
        ("evemu/uc-logic-wp5540u.events", 1),
        ("evemu/wacom-cintiq-12wx.events", 2),
        ("evemu/wacom-dth2242.events", 7),
    ],
)
def test_other_programs_files_give_their_strokes(name, strokes):
    assert sum(len(drawing.strokes) for drawing in read_drawings(SHARED / name, erasers=True)) == strokes
