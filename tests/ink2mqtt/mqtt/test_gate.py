"""No tablet, example or listing takes the connection down, on brokers that hang up on them."""

import asyncio

import numpy as np
import pytest

from ink2mqtt.integrations.homeassistant import payloads
from ink2mqtt.mqtt import MessageRefused
from ink2mqtt.tools.client import open_library
from support.brokers import Mosquitto, Nats
from support.client import listen
from support.ink import NEW_SYMBOL, shape
from support.processes import until

LIMIT = 131_072
TURNS = np.linspace(0, 19, 4400)
SPIRAL = [np.column_stack([TURNS * np.cos(TURNS) * 9, TURNS * np.sin(TURNS) * 9, TURNS * 200, TURNS / 20]).tolist()]


@pytest.fixture(params=["mosquitto", "nats"])
def mosquitto(request, tmp_path):
    if request.param == "nats":
        broker = Nats(tmp_path / "nats", f"max_payload: {LIMIT}")
    else:
        broker = Mosquitto(tmp_path / "mosquitto", f"max_packet_size {LIMIT}")
    with broker:
        yield broker


async def test_a_long_example_reaches_a_worker_and_survives_a_restart(serve):
    owner = await serve(cluster={"filters": []})
    await owner.request("teach", {"label": "spiral", "strokes": SPIRAL})
    (taught,) = owner.library.catalog.examples.values()
    assert len(taught.ink) > LIMIT
    await serve.stop(owner)
    restarted = await serve(cluster={"filters": []})
    worker = await serve(cluster={"worker": "w", "filters": ["ink/desk/pen"]})
    await until(lambda: worker.library.catalog.examples)
    assert [example.ink for example in worker.library.catalog.examples.values()] == [taught.ink]
    assert [core.counters.connections for core in (owner, restarted, worker)] == [1, 1, 1]


async def test_a_long_drawing_on_a_workers_tablet_can_be_taught(serve, client):
    owner = await serve(cluster={"filters": []})
    worker = await serve(cluster={"worker": "w", "filters": ["ink/desk/pen"]})
    teaching = asyncio.create_task(owner.request("teach", {"label": "spiral", "tablet": "desk"}))
    await until(lambda: worker.tablets.for_teaching)
    for start in range(0, 4400, 440):
        client.send("ink/desk/pen", {"type": "move" if start else "down", "points": SPIRAL[0][start : start + 440]})
    for kind in ("up", "commit"):
        client.send("ink/desk/pen", {"type": kind})
    await teaching
    assert owner.library.catalog.ink_bytes > LIMIT * 0.7
    assert (owner.counters.connections, worker.counters.connections) == (1, 1)


class TestOverTheLimit:
    @pytest.fixture
    def mosquitto(self, tmp_path):
        with Mosquitto(tmp_path / "mosquitto", "max_packet_size 20000") as broker:
            yield broker

    async def test_messages_keep_their_order_and_only_the_large_one_is_lost(self, serve, client):
        core, sizes = await serve(), [10, 9000, 20, 30_000, 30, 12_000, 40_000, 40]
        for size in sizes:
            core.send("ink/test", bytes(size))
        with pytest.raises(MessageRefused, match="raise its packet limit to over 25,008 bytes"):
            await core.publish("ink/test", bytes(25_000))
        await client.connection.sync()
        assert [len(each) for each in client.payloads["ink/test"]] == [size for size in sizes if size < 20_000]
        assert (core.online, core.counters.connections) == (True, 1)

    async def test_a_large_listing_is_cut_and_a_large_answer_is_an_error(self, serve, client):
        core = await serve(symbols={"sets": {f"set {n}": ["a long label" * 5, "star"] for n in range(400)}})
        listing = await client.next("ink/bridge/symbols")
        assert (listing["partial"], listing["sets"], bool(listing["symbols"])) == (True, {}, True)
        answer = await client.request("list")
        assert (answer["code"], "packet limit" in answer["error"]) == ("limit", True)
        assert (core.online, core.counters.connections) == (True, 1)

    async def test_a_large_device_is_announced_without_its_triggers(self, serve, mosquitto):
        core = await serve(homeassistant={"enabled": True}, tablets={"desk": {}})
        await core.request("import", {"examples": [{"label": f"s{n}", "strokes": NEW_SYMBOL} for n in range(80)]})
        topic = payloads.config_topic("homeassistant", core.topics, "desk")
        async with listen(mosquitto.settings, topic) as home:
            await until(lambda: home.seen(topic) and len(home.seen(topic)[-1]["components"]) == 5)
            assert "s79" in home.seen(topic)[-1]["components"]["symbol"]["event_types"]
        assert core.counters.connections == 1


@pytest.mark.parametrize("name", ["living room", "a.b", "*", ">", "küche ☀"])
async def test_no_name_ends_the_connection(serve, client, mosquitto, name):
    core = await serve(homeassistant={"enabled": True}, tablets={name: {}})
    core.subscribe(core.topics.preview(name), print)()
    stop_listening = core.subscribe(core.topics.rejected(name), print)
    core.send(core.topics.pen(name), b'{"type": "cancel"}')
    await client.draw("desk", shape("star"))
    await client.next("ink/desk/symbol")
    stop_listening()
    if isinstance(mosquitto, Nats) and " " in name:
        with pytest.raises(MessageRefused, match="use a name without ' '"):
            await core.vet_tablet(name)
    elif isinstance(mosquitto, Mosquitto):
        await core.vet_tablet(name)
        assert await client.next(core.topics.pen(name)) == {"type": "cancel"}
    await client.request("health")
    assert (core.online, core.counters.connections) == (True, 1)


async def test_a_broker_that_allows_one_connection_for_a_login_is_not_probed(tmp_path, serve, caplog):
    with Mosquitto(tmp_path / "single", "use_username_as_clientid true", users=["ink2mqtt"]) as broker:
        sets = {f"set {n}": ["a long label" * 5] for n in range(100)}
        core = await serve(broker=broker.login("ink2mqtt"), symbols={"sets": sets})
        await until(lambda: core.online and core.counters.connections == 2)
        await core.publish("ink/test", bytes(50_000))
        assert core.counters.connections == 2
        assert "allows no second connection" in caplog.text


async def test_a_library_at_its_limits_is_imported_listed_and_exported(serve):
    core = await serve(cluster={"filters": []})
    sets = {f"set {n}": [f"{'long label ' * 8}{member}" for member in range(20)] for n in range(1000)}
    async with open_library(core.settings) as library:
        await library.import_({"examples": [{"label": "spiral", "strokes": SPIRAL}], "sets": sets})
        assert (await library.request("list"))["sets"] == sets
        exported = await library.export()
    assert (exported["sets"], exported["examples"][0]["strokes"]) == (sets, SPIRAL)
    worker = await serve(cluster={"worker": "w", "filters": ["ink/desk/pen"]})
    await until(lambda: worker.library.setup.sets == sets)
    assert (core.counters.connections, worker.counters.connections) == (1, 1)
