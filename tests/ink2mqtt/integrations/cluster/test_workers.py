import asyncio

import pytest

from ink2mqtt.integrations.cluster import worker
from ink2mqtt.integrations.cluster.pieces import BATCH
from support.brokers import Nats
from support.client import listen
from support.ink import NEW_SYMBOL, NEW_SYMBOL_OUTLINE, shape, timed
from support.processes import PATIENCE_S, until

NO_TABLETS = {"filters": []}
UPSTAIRS = {"worker": "upstairs", "filters": ["ink/bedroom/pen", "ink/study/pen"]}


async def test_a_worker_follows_the_library_and_stores_nothing(serve, client, tmp_path):
    owner, seen = await serve(cluster={"filters": ["ink/hall/pen"]}), []
    owner.on_tablet_seen.connect(seen.append)
    houses = [{"label": "house", "strokes": timed(NEW_SYMBOL_OUTLINE, offset=(n, 0))} for n in range(BATCH + 5)]
    await owner.request("import", {"examples": houses, "builtin_off": ["heart"]})
    follower = await serve(cluster=UPSTAIRS, state_dir=tmp_path / "unused")
    await client.state("online", "ink/bridge/workers/upstairs/state")
    await until(lambda: len(follower.library.catalog.examples) == len(houses))
    await client.request("rename", label="house", to="home")
    await until(lambda: follower.library.recognizer.labels == owner.library.recognizer.labels)
    await client.draw("study", NEW_SYMBOL)
    assert (await client.next("ink/study/symbol"))["label"] == "home"
    await client.request("delete", label="home")
    await until(lambda: not follower.library.catalog.examples)
    assert len(client.seen("ink/study/symbol")) == len(client.seen("ink/bridge/response/rename")) == 1
    assert (seen, (tmp_path / "unused").exists()) == (["study"], False)
    await until(lambda: sum(bool(got[-1]) for topic, got in client.payloads.items() if "/examples/" in topic) == 1)


async def test_without_workers_no_ink_is_at_the_broker_and_what_was_left_is_cleared(serve, client, mosquitto):
    left = ["ink/bridge/library/index", *(f"ink/bridge/library/examples/{n:020x}" for n in range(1200))]
    for topic in left:
        client.send(topic, b"old", qos=1, retain=True)
    await client.connection.sync()
    core = await serve()
    await core.request("teach", {"label": "house", "strokes": NEW_SYMBOL})
    async with asyncio.timeout(PATIENCE_S):
        while True:
            async with listen(mosquitto.settings, "ink/bridge/library/#") as newcomer:
                await newcomer.connection.sync()
            if not newcomer.retained:
                break
    assert {each for topic, got in client.payloads.items() if "/library/" in topic for each in got} <= {b"old", b""}


async def test_a_drawing_for_teaching_triggers_nothing_on_a_worker_that_was_down_when_asked(serve, client):
    owner = await serve(cluster=NO_TABLETS)
    teaching = asyncio.create_task(client.request("teach", label="lights", tablet="study"))
    await until(lambda: owner.tablets.for_teaching)
    await serve.stop(await serve(cluster=UPSTAIRS))
    follower = await serve(cluster=UPSTAIRS)
    await client.draw("study", shape("heart"))
    assert (await teaching)["data"]["examples"] == 1
    assert not client.seen("ink/study/symbol")
    await serve.stop(follower)
    assert not (await serve(cluster=UPSTAIRS)).tablets.for_teaching


async def test_teaching_takes_ink_from_a_workers_tablet(serve, client):
    await serve(cluster=NO_TABLETS)
    follower = await serve(cluster=UPSTAIRS)
    await client.state("online", "ink/bridge/workers/upstairs/state")
    teaching = asyncio.create_task(client.request("teach", label="lights", tablet="study"))
    await until(lambda: follower.tablets.for_teaching)
    await client.draw("study", NEW_SYMBOL)
    assert (await teaching)["data"]["examples"] == 1
    await client.draw("study", shape("heart"))
    result = await client.next("ink/study/symbol")
    assert result["label"] == "heart"
    assert (await client.request("teach", label="lights", result=result["id"]))["data"]["examples"] == 2


async def test_a_worker_is_not_online_without_the_whole_library(serve, client, monkeypatch, caplog):
    monkeypatch.setattr(worker, "RETRY_S", 0.05)
    owner = await serve(cluster=NO_TABLETS)
    await owner.request("teach", {"label": "house", "strokes": NEW_SYMBOL})
    example = f"ink/bridge/library/examples/{owner.library.catalog.examples_of('house')[0].digest}"
    early = await serve(cluster=UPSTAIRS)
    await until(lambda: early.library.catalog.examples)
    await serve.stop(early)
    await serve.stop(owner)
    await client.connection.publish(example, b"", retain=True)
    follower = await serve(cluster=UPSTAIRS, wait=False)
    await until(lambda: "waiting for 1 piece" in caplog.text)
    assert not follower.online
    await serve(cluster=NO_TABLETS)
    await until(lambda: follower.online)
    assert "house" in follower.library.vocabulary.labels


async def test_the_library_is_published_again_to_a_broker_that_lost_it(mosquitto, serve):
    owner = await serve(cluster=NO_TABLETS)
    await owner.request("teach", {"label": "house", "strokes": NEW_SYMBOL})
    mosquitto.kill()
    mosquitto.start()
    assert "house" in (await serve(cluster=UPSTAIRS)).library.vocabulary.labels


@pytest.mark.parametrize(
    ("cluster", "clash"),
    [
        ({"worker": "upstairs", "filters": ["ink/attic/pen"]}, "the worker 'upstairs'"),
        ({"worker": "other", "filters": ["ink/+/pen"]}, "the tablets of 'ink/bedroom/pen'"),
    ],
)
async def test_a_worker_stops_if_its_name_or_its_tablets_are_taken(serve, cluster, clash):
    await serve(cluster=NO_TABLETS)
    first, second = await serve(cluster=UPSTAIRS), await serve(cluster=cluster, wait=False)
    assert f"already running for {clash}" in str(await second.stopped)
    assert first.online


async def test_a_share_is_used_when_the_user_vouches_for_the_broker(serve, client):
    shared = {"filters": ["$share/all/ink/+/pen"], "sticky_shares": True}
    cores = [await serve(cluster=shared), await serve(cluster={**shared, "worker": "w"})]
    for tablet in "ab":
        client.send(f"ink/{tablet}/pen", {"type": "up", "points": shape("star")[0]})
        assert (await client.next(f"ink/{tablet}/symbol"))["label"] == "star"
    assert [core.counters.symbols for core in cores] == [1, 1]


@pytest.fixture
def nats(tmp_path):
    mapping = 'mappings { "ink.*.pen": "part.{{partition(2,1)}}.ink.{{wildcard(1)}}.pen" }'
    with Nats(tmp_path / "nats", mapping) as broker:
        yield broker


async def test_two_workers_share_the_tablets_on_nats(nats, serve, start_daemon):
    owner, tablets = await serve(broker={"url": nats.url}, cluster=NO_TABLETS), [f"t{n}" for n in range(12)]
    workers = [
        await start_daemon(f"[cluster]\nworker = 'w{n}'\nfilters = ['part/{n}/ink/+/pen']", nats.url, wait=False)
        for n in range(2)
    ]
    for each in workers:
        await each.online()

    async with listen(nats.settings, "ink/+/symbol", "ink/+/rejected", "ink/bridge/workers/+/state") as client:

        def labels(tablet):
            return [each["label"] for each in client.seen(f"ink/{tablet}/symbol")]

        for tablet in tablets:
            await client.draw(tablet, shape("star"))
        await until(lambda: all(labels(tablet) for tablet in tablets))

        # One is killed while every tablet is in mid-symbol.
        for tablet in tablets:
            client.send(f"ink/{tablet}/pen", {"type": "down", "points": shape("heart")[0][:20]})
        workers[0].kill()
        for tablet in tablets:
            client.send(f"ink/{tablet}/pen", {"type": "up", "points": shape("heart")[0][20:]})
        await client.state("offline", "ink/bridge/workers/w0/state")
        await until(lambda: any(len(labels(tablet)) == 2 for tablet in tablets))

        await owner.request("teach", {"label": "house", "strokes": NEW_SYMBOL})
        workers[0].start()
        await workers[0].online()
        for tablet in tablets:
            await client.draw(tablet, NEW_SYMBOL)
        await until(lambda: all("house" in labels(tablet) for tablet in tablets))
        assert await workers[1].stop() == 0
        await client.state("offline", "ink/bridge/workers/w1/state")
        assert {tuple(labels(tablet)) for tablet in tablets} == {("star", "heart", "house"), ("star", "house")}
        assert not any(client.seen(f"ink/{tablet}/rejected") for tablet in tablets)


async def test_a_subscription_that_nats_refuses_keeps_the_daemon_offline(tmp_path, serve, caplog):
    rights = 'authorization { users = [{user: u, password: p, permissions: {subscribe: {deny: "ink.*.pen"}}}] }'
    with Nats(tmp_path / "nats", rights) as nats:
        core = await serve(wait=False, broker={"url": nats.url, "username": "u", "password": "p"})
        await until(lambda: "not online" in caplog.text)
        assert not core.online


async def test_a_worker_follows_packs_switches_counter_examples_and_tablets(serve, client):
    owner, follower = await serve(cluster=NO_TABLETS), await serve(cluster=UPSTAIRS)
    for op, request in [
        ("pack", {"name": "digits", "enabled": True}),
        ("enable", {"labels": ["heart"], "enabled": False}),
        ("configure", {"label": "star", "eager": True}),
        ("teach", {"nothing": True, "strokes": shape("triangle")}),
        ("configure_tablet", {"tablet": "study", "expect": {"min": 5, "max": 30}}),
        ("configure_tablet", {"tablet": "bedroom", "mode": "sketch"}),
        ("assign", {"tablet": "attic", "set": "no symbols"}),
    ]:
        await owner.request(op, request)
    await until(lambda: follower.library.setup == owner.library.setup)
    async with follower.library.lock:
        assert "7" in follower.library.heard_by("study").characters
    for label in ("heart", "triangle", "star"):
        await client.draw("study", shape(label))
    await client.draw("bedroom", shape("circle"))
    assert (await client.next("ink/bedroom/symbol"))["mode"] == "sketch"
    assert [node["label"] for node in (await owner.request("page", {"tablet": "bedroom"}))["nodes"]] == ["circle"]
    assert [each["label"] for each in client.seen("ink/study/symbol")] == ["star"]
