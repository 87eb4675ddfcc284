import asyncio
import json
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from ink2mqtt.cli import build_app, recognize
from ink2mqtt.errors import UserError
from ink2mqtt.formats import Drawing, read_drawings, write_drawings
from inkmatch import PACKS
from support.ink import NEW_SYMBOL, NEW_SYMBOL_OUTLINE, shape, timed
from support.processes import INK2MQTT, until

LABEL = "Tür [red]<b>/🚪"


def run(*args):
    """In this process, which saves a start for each command."""
    result = CliRunner().invoke(build_app(), list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def houses(tmp_path):
    write_drawings(tmp_path / "houses.jsonl", [Drawing(LABEL, timed(NEW_SYMBOL_OUTLINE, scale)) for scale in (2, 3)])
    return tmp_path / "houses.jsonl"


@pytest.fixture
def stopped(tmp_path):
    return lambda *args, folder="a": run(*args, "--state-dir", tmp_path / folder)


@pytest.fixture
async def running(serve, mosquitto):
    await serve()
    return lambda *args: asyncio.to_thread(run, *args, "--broker", mosquitto.url)


def taught(listing):
    return {symbol["label"]: symbol["examples"] for symbol in json.loads(listing)["symbols"] if symbol["examples"]}


@pytest.mark.parametrize("name", ["library.jsonl.gz", "library.inkml", "library.svg"])
def test_export_and_import_give_back_the_same_library(stopped, houses, tmp_path, name):
    stopped("symbols", "import", houses)
    stopped("symbols", "configure", LABEL, "--rotation", "any", "--strictness", "0.7")
    stopped("symbols", "configure", "circle", "--direction", "always", "--eager")
    stopped("teach", "--nothing", houses)
    stopped("symbols", "disable", LABEL)
    stopped("symbols", "pack", "gestures", "off")
    stopped("symbols", "set", "pad", "pack:gestures")
    stopped("tablet", "hall", "--mode", "sketch", "--eager", "--expect", "ON, OFF")
    stopped("tablet", "study", "--expect", "-5..30,5")
    stopped("symbols", "disable", "heart")
    stopped("symbols", "set", "kitchen", LABEL, "star")
    stopped("symbols", "assign", "panel", "kitchen")
    stopped("symbols", "export", tmp_path / name)
    stopped("symbols", "import", tmp_path / name, folder="b")
    first, second = (json.loads(stopped("symbols", "list", "--json", folder=folder)) for folder in "ab")
    assert first | {"revision": 0} == second | {"revision": 0}
    assert (second["builtin_off"], second["tablets"]) == (["heart"], {"panel": "kitchen"})
    assert [(each["rotation"], each["strictness"]) for each in second["symbols"] if each["examples"]] == [("any", 0.7)]
    copies = json.loads(stopped("symbols", "show", LABEL, "--json", folder="b"))["examples"]
    assert [each["strokes"] for each in copies] == [each.strokes for each in read_drawings(houses)]


async def test_an_import_is_all_or_nothing_and_names_the_place(running, houses):
    houses.write_text(houses.read_text() + '\n{"label": "dot", "strokes": [[[1, 1]]]}\n')
    with pytest.raises(UserError, match=r"houses\.jsonl:4: a single dot.*nothing was imported"):
        await running("symbols", "import", houses)
    with pytest.raises(UserError, match=r"houses\.jsonl:4: a single dot"):
        await running("teach", "house", houses)
    assert taught(await running("symbols", "list", "--json")) == {}


def test_unlabelled_ink_is_imported_only_when_told_what_to_do_with_it(stopped, houses, tmp_path):
    write_drawings(tmp_path / "rest.jsonl", [Drawing(None, shape("heart"))])
    with pytest.raises(UserError, match=r"rest\.jsonl:1: this ink has no label"):
        stopped("symbols", "import", houses, tmp_path / "rest.jsonl")
    stopped("symbols", "import", houses, tmp_path / "rest.jsonl", "--skip-unlabelled")
    stopped("symbols", "import", tmp_path / "rest.jsonl", "--label", "love")
    assert taught(stopped("symbols", "list", "--json")) == {LABEL: 2, "love": 1}
    stopped("symbols", "import", houses, "--replace")
    assert taught(stopped("symbols", "list", "--json")) == {LABEL: 2}


async def test_a_running_daemon_is_taught_renamed_and_pruned_with_no_restart(running, houses, client):
    answers = (await running("teach", LABEL, houses, "--json")).splitlines()
    assert LABEL in await running("symbols", "list")
    await running("symbols", "rename", LABEL, "home")
    await running("symbols", "delete", "--example", json.loads(answers[1])["example"])
    assert taught(await running("symbols", "list", "--json")) == {"home": 1}
    await client.draw("desk", NEW_SYMBOL)
    assert (await client.next("ink/desk/symbol"))["label"] == "home"
    await running("symbols", "delete", "home")
    assert taught(await running("symbols", "list", "--json")) == {}


async def test_a_recent_result_is_corrected_by_its_id(running, client):
    await client.draw("desk", shape("star"))
    await running("teach", "favourite", "--result", (await client.next("ink/desk/symbol"))["id"])
    assert json.loads(await running("symbols", "show", "favourite", "--json"))["examples"][0]["strokes"] == shape(
        "star"
    )


async def test_teaching_from_a_tablet_triggers_nothing_and_ends_with_ctrl_c(running, mosquitto, client):
    command = *INK2MQTT, "teach", "mine", "--tablet", "desk", "--count", "2", "--broker", mosquitto.url
    # A test run in the background ignores SIGINT, and so would its children.
    command = "env", "--default-signal=INT", *command
    teaching = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        await client.next("ink/bridge/request/teach")
        await client.request("list")
        await client.draw("desk", shape("heart"))
        await client.next("ink/bridge/request/teach")
    finally:
        teaching.send_signal(signal.SIGINT)
    assert b"mine: taught example" in (await teaching.communicate())[0]
    await until(lambda: client.seen("ink/bridge/response/cancel_teach"))
    await client.draw("desk", shape("star"))
    assert (await client.next("ink/desk/symbol"))["label"] == "star"


async def test_many_drawings_are_recognised_here_with_the_daemons_answers(running, houses, monkeypatch):
    await running("teach", "house", houses, "--limit", 1, "--rotation", "any")
    await running("symbols", "disable", "rectangle")
    asked = await running("recognize", houses, "--json")
    monkeypatch.setattr(recognize, "MOST_REQUESTS", 0)
    assert await running("recognize", houses, "--json") == asked
    assert json.loads(asked.splitlines()[1])["label"] == "house"


def test_show_draws_and_eval_tests_the_library(stopped, houses, tmp_path):
    stopped("symbols", "import", houses)
    stopped("symbols", "show", LABEL, "star", "-o", tmp_path / "sheet.svg")
    stopped("symbols", "show", "-o", tmp_path / "page.html")
    assert [each.label for each in read_drawings(tmp_path / "sheet.svg")][:3] == [LABEL, LABEL, "star"]
    assert "<h2>Tür [red]&lt;b&gt;/🚪</h2>" in (tmp_path / "page.html").read_text()
    assert "100.0% recognised. Of 2 drawings" in stopped("eval")


def test_counter_examples_are_taught_drawn_deleted_and_brought_back(stopped, houses, tmp_path):
    assert LABEL in stopped("symbols", "import", houses) + stopped("symbols", "confusions", "hut", houses)
    assert "has 2 counter-examples now" in stopped("teach", "--nothing", houses)
    assert "2 counter-examples" in stopped("symbols", "list")
    stopped("symbols", "show", "--nothing", "-o", tmp_path / "nothing.svg")
    assert [each.nothing for each in read_drawings(tmp_path / "nothing.svg")] == [True, True]
    stopped("symbols", "delete", "--nothing")
    assert json.loads(stopped("symbols", "show", "--nothing", "--json"))["examples"] == []
    assert stopped("symbols", "undo") == "restored counter-examples: 2 examples\n"


def test_a_slip_late_in_a_file_is_named_and_nothing_is_taught(stopped, tmp_path):
    write_drawings(tmp_path / "ink.jsonl", [Drawing(None, NEW_SYMBOL), Drawing(None, [[[90, 90, 0], [92, 90, 30]]])])
    with pytest.raises(UserError, match=r"ink.jsonl:2: a slip"):
        stopped("teach", "house", tmp_path / "ink.jsonl")
    assert taught(stopped("symbols", "list", "--json")) == {}


async def test_a_tablet_is_told_what_to_listen_for_and_forgotten(running):
    await running("symbols", "set", "s", "check")
    await running("symbols", "set", "s", "--add", "pack:digits")
    await running("symbols", "assign", "hall", "s")
    await running("tablet", "hall", "--expect", "-5..30,5", "--eager")
    shown = await running("tablet", "hall")
    assert shown.startswith("hall: mode gestures, eager, expects -5..30.5, set s\nlistens for: check, 0, 1")
    assert await running("tablet", "hall", "--reset", "--mode", "Sketch") == "hall: mode sketch\n"
    await running("forget", "hall")
    assert (await running("tablet", "hall")).startswith("hall: mode gestures\n")


def test_a_backup_is_restored(stopped, houses, tmp_path):
    stopped("symbols", "import", houses)
    stopped("backup", tmp_path / "ink.zip")
    assert "2 examples" in stopped("restore", tmp_path / "ink.zip", folder="b")
    assert taught(stopped("symbols", "list", "--json", folder="b")) == {LABEL: 2}


def test_recognize_gives_text(stopped, tmp_path):
    forms = PACKS["digits"].forms
    strokes = timed(forms["2"][0]) + timed(forms["3"][0], offset=(300, 100), start=1500)
    write_drawings(tmp_path / "ink.jsonl", [Drawing("23", strokes)])
    stopped("symbols", "pack", "digits", "on")
    assert 'text "23"' in stopped("recognize", tmp_path / "ink.jsonl")
    assert "rejected" in stopped("recognize", tmp_path / "ink.jsonl", "--expect", "50..90")


@pytest.mark.parametrize("most_requests", [0, 200])
async def test_recognize_lists_and_draws_a_sketch(running, tmp_path, monkeypatch, most_requests):
    monkeypatch.setattr(recognize, "MOST_REQUESTS", most_requests)
    box = timed([[[0, 0], [150, 2], [149, 80], [1, 79], [0, 0]]])
    write_drawings(
        page := tmp_path / "page.jsonl",
        [Drawing(None, box), Drawing(LABEL, timed(NEW_SYMBOL_OUTLINE, offset=(700, 0), start=5000))],
    )
    await running("teach", LABEL, page, "--only", LABEL)
    listed = await running("recognize", page, "--mode", "sketch", "--one-page", "-o", tmp_path / "tidy.svg")
    assert "rectangle" in listed.splitlines()[1]
    picture = ElementTree.parse(tmp_path / "tidy.svg")
    assert [each.text for each in picture.findall(".//{*}title")] == ["rectangle", LABEL]
    assert picture.find(".//{*}path").get("d").count(",") == 5


def test_a_label_that_the_terminal_cannot_show_is_escaped(houses, tmp_path):
    command = [*INK2MQTT, "symbols", "import", houses, "--state-dir", tmp_path]
    assert (
        b"T\\xfcr" in subprocess.run(command, env={"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True).stdout
    )
