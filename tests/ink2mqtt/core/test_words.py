"""Words and corrections through a daemon, and the download of the model from a stand-in for the hub."""

import asyncio
import hashlib
import os
import threading
from pathlib import Path

import onnxruntime
import pytest
import yaml
from aiohttp import web

from ink2mqtt.library import words
from inkmatch import Unread
from inkmatch.words.model import REPOSITORY
from support.handwriting import written
from support.ink import NEW_SYMBOL, shape
from support.processes import cli, free_port, until
from support.writing import in_turn, moved

MILK = written("milk", gap=14)


@pytest.fixture
def files():
    """The two that PaddleX reads, under the names that it reads them by."""
    (network,) = Path(os.environ["INKMATCH_WORDS_MODEL"]).glob("*rec*.onnx")
    alphabet = onnxruntime.InferenceSession(network).get_modelmeta().custom_metadata_map["character"].splitlines()
    settings = {"PostProcess": {"name": "CTCLabelDecode", "character_dict": alphabet}}
    return {
        "inference.onnx": network.read_bytes(),
        "inference.yml": yaml.dump(settings, Dumper=yaml.CSafeDumper).encode(),
    }


@pytest.fixture
async def hub(files):
    async def answer(request):
        body = files[name := request.match_info["name"]]
        runner.fetched += [name] * (request.method == "GET")
        return web.Response(body=body, headers={"ETag": hashlib.sha256(body).hexdigest(), "X-Repo-Commit": "a" * 40})

    app, port = web.Application(), free_port()
    app.router.add_get(f"/{REPOSITORY}/resolve/{{revision}}/{{name}}", answer)
    runner = type("Hub", (web.AppRunner,), {})(app)
    runner.fetched, runner.env = (
        [],
        {
            "HF_ENDPOINT": f"http://127.0.0.1:{port}",
            "HF_HUB_OFFLINE": "0",
            "INKMATCH_WORDS_MODEL": "",
            "HF_HUB_DISABLE_XET": "1",
        },
    )
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    yield runner
    await runner.cleanup()


async def test_the_model_is_fetched_once_when_the_pack_is_first_switched_on(hub, start_daemon, client, mosquitto):
    daemon = await start_daemon(env=hub.env)
    assert hub.fetched == []
    done = await asyncio.to_thread(cli, "symbols", "pack", "words", "on", "--broker", mosquitto.url)
    assert done.stdout == "the pack words is on\n", done.stderr
    await daemon.stop()
    daemon.start()
    await until(lambda: "handwriting" in str(client.seen("ink/bridge/symbols")[-1]) and "words are read" in daemon.log)
    await client.draw("hall", MILK)
    assert (await client.next("ink/hall/text"))["text"] == "milk"
    assert hub.fetched == ["inference.yml", "inference.onnx"]


async def test_without_the_model_the_pack_stays_off_and_says_what_to_do(start_daemon, client):
    await start_daemon(env={"INKMATCH_WORDS_MODEL": ""})
    for op, request in ("pack", {"name": "words", "enabled": True}), ("set", {"name": "a", "labels": ["pack:words"]}):
        error = (await client.request(op, **request))["error"]
        assert "stays off" in error and "as model under [words]" in error
    assert (await client.request("info"))["data"]["packs"] == ["gestures"]


async def test_a_model_that_has_gone_costs_only_the_words(serve, client, tmp_path):
    core = await serve(symbols={"packs": ["gestures", "words"]}, words={"model": tmp_path})
    await until(lambda: core.library.handwriting.trouble)
    await client.draw("hall", shape("star"))
    assert (await client.next("ink/hall/symbol"))["label"] == "star"
    assert "stays off" in (await client.request("status"))["data"]["warnings"][0]["text"]


@pytest.fixture
async def core(serve):
    core = await serve()
    await core.request("pack", {"name": "words", "enabled": True})
    return core


async def test_slow_reading_holds_up_no_other_tablet_keeps_its_order_and_has_a_limit(core, client, monkeypatch):
    go, read = threading.Event(), Unread.read
    monkeypatch.setattr(Unread, "read", lambda unread: go.wait(30) and read(unread))
    monkeypatch.setattr(words, "MAX_WAITING", 1)
    await client.draw("hall", MILK)
    await client.draw("hall", shape("star"))
    await client.draw("desk", MILK)
    assert (await client.next("ink/desk/rejected"))["reason"] == "busy"
    await client.draw("desk", shape("heart"))
    await client.next("ink/desk/symbol")
    assert not client.seen("ink/hall/symbol")
    go.set()
    assert (await client.next("ink/hall/text"))["time"] <= (await client.next("ink/hall/symbol"))["time"]


async def test_a_corrected_word_is_favoured_and_goes_with_the_library(core, client):
    await client.draw("hall", name := written("mckean", gap=14))
    await until(lambda: client.seen("ink/hall/text") or client.seen("ink/hall/rejected"))
    (result,) = client.seen("ink/hall/text") + client.seen("ink/hall/rejected")
    answer = (await client.request("correct", result=result["id"], text="McKean"))["data"]
    assert (answer["words"], answer["warning"]) == (["McKean"], None)
    assert (await client.request("recognize", strokes=name))["data"]["text"] == "McKean"
    assert "reads as" in (await client.request("correct", result=result["id"], text="zebra"))["data"]["warning"]
    await client.request("words", remove=["ZEBRA"])
    assert (await client.request("export"))["data"]["words"] == ["McKean"]


async def test_a_correction_of_characters_takes_effect_or_says_why_not(serve, client):
    core = await serve(symbols={"packs": ["gestures", "digits", "letters"]})
    await client.draw("hall", odd := in_turn(written("0"), moved(NEW_SYMBOL[:1], 0.5, 140, 50)))
    result = await client.next("ink/hall/rejected")
    for text, why in ("o?", "not among the characters"), ("once", "can't be 4 separate"), ("1.", "nothing was learnt"):
        assert why in (await client.request("correct", result=result["id"], text=text))["error"]
    assert "not a character" in (await client.request("teach", result=result["id"] + ".1", label="en"))["error"]
    assert not core.library.catalog.examples
    await client.request("correct", result=result["id"], text="on")
    await client.draw("hall", odd)
    assert ((await client.next("ink/hall/text"))["text"], list(core.library.catalog.symbols)) == ("ON", ["N"])


async def test_expected_words_that_are_written_alike_are_refused(core, client):
    assert "written alike" in (await client.request("configure_tablet", tablet="a", expect=["tv on", "TVON"]))["error"]
