"""Discovery as Home Assistant would hear it from a real broker."""

import json
import re

import jinja2
import pytest

from ink2mqtt.integrations.homeassistant import payloads
from ink2mqtt.protocol.topics import Topics
from inkmatch import BUILTIN
from support.client import listen
from support.ink import NEW_SYMBOL, shape
from support.processes import until

ON = {"enabled": True}
# What Home Assistant accepts as a discovery topic.
LEGAL_TOPIC = re.compile(r"homeassistant/device/[a-zA-Z0-9_-]+/config")


def topic_of(tablet, base="ink"):
    return payloads.config_topic("homeassistant", Topics(base), tablet)


def event_types(config):
    return config["components"]["symbol"]["event_types"]


def triggers(config):
    return {part["subtype"]: key for key, part in config["components"].items() if "subtype" in part}


def render(component, message):
    """As Home Assistant does, but that a missing field is an error."""
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined)
    environment.filters["to_json"] = json.dumps
    return environment.from_string(component["value_template"]).render(value_json=message)


@pytest.fixture
async def home(mosquitto):
    async with listen(mosquitto.settings, "homeassistant/#") as connected:
        yield connected


async def retained(mosquitto):
    async with listen(mosquitto.settings, "#") as newcomer:
        await newcomer.connection.sync()
        return newcomer.retained


async def test_a_tablet_that_draws_becomes_a_device_with_an_event_and_a_trigger_per_symbol(serve, client, home):
    await serve(homeassistant=ON)
    await client.draw("desk", shape("star"))
    config = await home.next(topic_of("desk"))
    result = await client.next("ink/desk/symbol")

    assert config["device"]["name"] == "desk" and config["origin"]["name"] == "ink2mqtt"
    assert event_types(config) == sorted(triggers(config)) == sorted(BUILTIN)
    event, star = config["components"]["symbol"], config["components"][triggers(config)["star"]]
    assert event["state_topic"] == star["topic"] == "ink/desk/symbol"
    assert star["payload"] == result["label"]
    assert render(star, result) == "star"
    attributes = {key: result[key] for key in ("score", "angle", "geometry")}
    assert json.loads(render(event, result)) == {"event_type": "star", "result": result["id"], **attributes}
    assert render(config["components"]["sketch"], result) == ""
    assert client.seen(event["availability"][0]["topic"])[-1] == {"state": "online"}


async def test_nothing_that_could_fire_an_automation_is_retained(serve, client, home, mosquitto):
    await serve(homeassistant=ON)
    await client.draw("desk", shape("star"))
    await client.next("ink/desk/symbol")
    await home.next(topic_of("desk"))
    await until(lambda: client.payloads["ink/desk/chosen"])
    kept = {topic for topic in await retained(mosquitto) if not topic.startswith("ink/bridge/")}
    assert kept == {topic_of("desk"), "ink/desk/chosen"}


async def test_a_sketch_fires_only_its_own_event(serve, client, home):
    await serve(homeassistant=ON, tablets={"desk": {"mode": "sketch"}})
    parts = (config := await home.next(topic_of("desk")))["components"]
    await client.draw("desk", shape("circle"))
    result = await client.next("ink/desk/symbol")
    assert render(parts["symbol"], result) == render(parts[triggers(config)["circle"]], result) == ""
    event = json.loads(render(parts["sketch"], result))
    assert (event["event_type"], event["replaces"]) == ("circle", []) and "circle" in parts["sketch"]["event_types"]


@pytest.mark.parametrize(("text", "number", "kind"), [("21", 21, "number"), ("0", 0, "number"), ("L3", None, "text")])
async def test_characters_give_a_text_event_and_no_triggers(serve, home, text, number, kind):
    await serve(homeassistant=ON, tablets={"desk": {}}, symbols={"packs": ["gestures", "digits", "letters"]})
    config = await home.next(topic_of("desk"))
    assert sorted(triggers(config)) == sorted(BUILTIN)
    event = json.loads(render(config["components"]["text"], {"id": "x", "score": 1, "text": text, "number": number}))
    assert event == {"event_type": kind, "text": text, "number": number, "score": 1, "result": "x", "replaces": None}


async def test_the_select_offers_every_set_and_shows_the_choice(serve, client, home):
    core = await serve(homeassistant=ON, tablets={"desk": {}})
    select = (await home.next(topic_of("desk")))["components"]["set"]
    assert select["options"] == ["all symbols", "no symbols"]
    await core.request("set", {"name": "night", "labels": ["star"]})
    assert (await home.next(topic_of("desk")))["components"]["set"]["options"] == ["all symbols", "night", "no symbols"]
    client.send(select["command_topic"], b"night")
    await until(lambda: client.payloads[select["state_topic"]] == [b"all symbols", b"night"])


async def test_discovery_is_off_by_default(serve, client, home):
    await serve(tablets={"desk": {}})
    await client.draw("desk", shape("star"))
    await client.next("ink/desk/symbol")
    assert not home.payloads


async def test_discovery_follows_every_change_to_the_library(serve, home):
    core = await serve(homeassistant=ON, tablets={"desk": {}})
    await home.next(topic_of("desk"))

    await core.request("teach", {"label": "house", "strokes": NEW_SYMBOL})
    old_trigger = triggers(await home.next(topic_of("desk")))["house"]

    await core.request("rename", {"label": "house", "to": "home"})
    removal, settled = await home.next(topic_of("desk")), await home.next(topic_of("desk"))
    assert removal["components"][old_trigger] == {"platform": "device_automation"}
    assert old_trigger not in settled["components"]
    assert event_types(removal) == event_types(settled) == sorted([*BUILTIN, "home"])

    await core.request("set", {"name": "few", "labels": ["home", "star"]})
    await core.request("assign", {"tablet": "desk", "set": "few"})
    assert event_types(await home.next(topic_of("desk"))) == ["home", "star"]


async def test_a_birth_message_and_a_broker_that_lost_its_memory_get_it_again(serve, home, mosquitto):
    await serve(homeassistant=ON, tablets={"desk": {}})
    first = await home.next(topic_of("desk"))
    home.send("homeassistant/status", b"online")
    assert await home.next(topic_of("desk")) == first

    mosquitto.kill()
    mosquitto.start()
    async with listen(mosquitto.settings, "homeassistant/#") as again:
        assert await again.next(topic_of("desk")) == first


async def test_changes_made_while_discovery_was_not_running_are_caught_up_with(serve, client, home):
    core = await serve(homeassistant=ON)
    await client.draw("desk", shape("star"))
    heart = triggers(await home.next(topic_of("desk")))["heart"]
    await until((core.state_dir / "homeassistant.json").exists)
    await serve.stop(core)

    core = await serve()
    await core.request("builtin", {"enabled": False, "labels": ["heart"]})
    await serve.stop(core)

    await serve(homeassistant=ON)
    assert (await home.next(topic_of("desk")))["components"][heart] == {"platform": "device_automation"}


@pytest.mark.parametrize("by", ["request", "deleting the device"])
async def test_a_forgotten_tablet_is_cleared_until_it_draws_again(serve, client, home, mosquitto, by):
    core = await serve(homeassistant=ON)
    for tablet in ("desk", "hall"):
        await client.draw(tablet, shape("star"))
        await home.next(topic_of(tablet))
    if by == "request":
        assert (await client.request("forget", tablet="desk"))["status"] == "ok"
    else:
        home.send(topic_of("desk"), b"", retain=True)
    assert await home.next(topic_of("desk")) is None
    record = core.state_dir / "homeassistant.json"
    await until(lambda: record.exists() and "desk" not in record.read_text())

    home.send("homeassistant/status", b"online")
    await home.next(topic_of("hall"))
    assert not {topic_of("desk"), "ink/desk/chosen"} & (await retained(mosquitto)).keys()

    await client.draw("desk", shape("star"))
    assert await home.next(topic_of("desk"))


async def test_passing_tablets_can_not_fill_home_assistant(serve, client, home, caplog):
    await serve(homeassistant={**ON, "max_tablets": 2})
    for tablet in ("_bench1", "d", "c", "b", "a"):
        await client.draw(tablet, shape("star"))
    await client.next("ink/a/symbol")
    home.send("homeassistant/status", b"online")
    await until(lambda: len(home.seen(topic_of("d"))) and len(home.seen(topic_of("c"))))
    assert home.payloads.keys() == {"homeassistant/status", topic_of("c"), topic_of("d")}
    assert caplog.text.count("max_tablets is 2") == 1


def test_names_that_differ_get_legal_topics_that_differ():
    topics = [topic_of(name) for name in ("a b", "a_b", "A b", "厨房", "玄関")] + [topic_of("a b", base="upstairs/ink")]
    assert all(map(LEGAL_TOPIC.fullmatch, topics))
    assert len(set(topics)) == len(topics)


def test_a_label_is_never_a_template_and_never_takes_anothers_place():
    labels = ["symbol", "text", "set", "{{ 'star' }}", "{% raw %}", "{# x", "b'star'", "a b", "a_b", "☀", "☾"]
    config = payloads.device(Topics(), "desk", payloads.Offer(labels, []), labels)
    assert event_types(config) == list(triggers(config)) == labels
    wanted = [config["components"][key]["payload"] for key in triggers(config).values()]
    assert all(re.fullmatch(r"[\w%]+", payload, re.ASCII) for payload in wanted)
    assert all(" " not in key for key in config["components"])
