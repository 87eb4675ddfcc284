import asyncio
import json
import signal
import subprocess

from ink2mqtt.formats import Drawing, read_drawings, write_drawings
from support.ink import shape
from support.processes import INK2MQTT, cli, free_port


def file_of(tmp_path, *labels, name="ink.jsonl"):
    drawings = [Drawing(label, shape(label, scale=2 + n / 10)) for n, label in enumerate(labels)]
    write_drawings(tmp_path / name, drawings)
    return tmp_path / name


def lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_convert_prints_json_lines_from_standard_input_whatever_the_locale(tmp_path):
    svg = '<svg><title>Tür</title><line x2="3" y2="4" stroke="red"/></svg>'
    done = cli("convert", "-", input=svg, encoding="utf-8", env={"PYTHONIOENCODING": "ascii"})
    assert lines(done) == [{"label": "Tür", "writer": None, "strokes": [[[0, 0], [3, 4]]]}]


def test_convert_selects_and_relabels(tmp_path):
    source = file_of(tmp_path, "star", "heart", "heart", "heart")
    cli("convert", source, "--only", "heart", "--limit", 2, "--label", "love", "-o", tmp_path / "out.inkml")
    assert [drawing.label for drawing in read_drawings(tmp_path / "out.inkml")] == ["love", "love"]


async def test_replay_of_a_bad_file_names_the_place_and_sends_nothing(tmp_path, mosquitto, client):
    source = file_of(tmp_path, "star")
    source.write_text(source.read_text() + "{\n")
    done = cli("replay", source, "--broker", mosquitto.url)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "ink.jsonl:2: not valid JSON" in done.stderr
    await client.connection.sync()
    assert not client.payloads


async def test_what_is_replayed_is_recognised_and_recorded_point_for_point(tmp_path, serve, mosquitto, client):
    await serve(recognition={"wait_ms": 30_000})
    source, copy = file_of(tmp_path, "plus", "star"), tmp_path / "copy.jsonl"
    command = (
        *INK2MQTT,
        "record",
        copy,
        "--tablet",
        "desk",
        "--label",
        "copy",
        "--pause",
        "30",
        "--broker",
        mosquitto.url,
    )
    recording = await asyncio.create_subprocess_exec(*command, stderr=subprocess.PIPE)
    try:
        await recording.stderr.readuntil(b"Ctrl-C")
        args = "--tablet", "desk", "--speed", 10, "--gap", 0, "--commit", "--broker", mosquitto.url
        assert (await asyncio.to_thread(cli, "replay", source, *args)).returncode == 0
        assert [(await client.next("ink/desk/symbol"))["label"] for _ in range(2)] == ["plus", "star"]
        await client.draw("desk", [[[1, 2], [3, 4]]], commit=False)
    finally:
        recording.send_signal(signal.SIGINT)
    assert await recording.wait() == 0
    (plus, star), (first, second, unfinished) = read_drawings(source), read_drawings(copy)
    assert (first.label, first.strokes, unfinished.strokes) == ("copy", plus.strokes, [[[1, 2], [3, 4]]])
    assert [point[:2] for point in second.strokes[0]] == [point[:2] for point in star.strokes[0]]


async def test_small_ink_replayed_after_a_large_surfaces_is_not_taken_for_a_tap(tmp_path, serve, mosquitto, client):
    await serve(recognition={"wait_ms": 30_000})
    large = Drawing("star", [[[x * 100, y * 100, t] for x, y, t in shape("star")[0]]], size=(60_000, 60_000))
    write_drawings(tmp_path / "ink.jsonl", [large, Drawing("heart", shape("heart"))])
    args = "replay", tmp_path / "ink.jsonl", "--speed", 20, "--gap", 0, "--commit", "--broker", mosquitto.url
    await asyncio.to_thread(cli, *args)
    assert [(await client.next("ink/replay/symbol"))["label"] for _ in range(2)] == ["star", "heart"]


async def test_recognize_asks_the_daemon_and_triggers_nothing(tmp_path, serve, mosquitto, client):
    await serve(symbols={"sets": {"few": ["star"]}}, tablets={"panel": {"set": "few"}})
    args = "recognize", file_of(tmp_path, "star", "heart"), "--tablet", "panel", "--json", "--broker", mosquitto.url
    results = lines(await asyncio.to_thread(cli, *args))
    assert [(each["expected"], each["label"]) for each in results] == [("star", "star"), ("heart", None)]
    assert not [topic for topic in client.payloads if topic.startswith("ink/panel")]


def test_recognize_works_before_any_daemon_has_run(tmp_path):
    done = cli("recognize", file_of(tmp_path, "star"), env={"INK2MQTT_EMBEDDED__PORT": str(free_port())})
    assert done.stdout.splitlines()[1].split()[1:3] == ["star", "star"]
    assert "no daemon is running" in done.stderr


def test_eval_reports_on_a_file_and_draws_a_page(tmp_path):
    source = file_of(tmp_path, "star", "star", "heart", "heart", "spiral")
    (summary,) = lines(cli("eval", source, "--json", "-o", tmp_path / "page.html"))
    assert (summary["accuracy"], summary["tested"], summary["untested"]) == (1, 4, ["spiral"])
    assert "100.0% recognised" in (tmp_path / "page.html").read_text()
