import json
import random

import msgpack
import psutil

from ink2mqtt.core import tablets, throttle
from ink2mqtt.protocol import wire
from inkmatch import MAX_POINTS, MAX_STROKES
from support.ink import shape
from support.processes import until


def send_all(client, tablet, messages):
    payloads = (each if isinstance(each, bytes) else wire.encode(each, "msgpack") for each in messages)
    for payload in payloads:
        client.send(f"ink/{tablet}/pen", payload)


async def test_a_burst_above_the_rate_waits_and_loses_nothing(serve, client):
    core = await serve(limits={"messages_per_second": 500})
    moves = [{"type": "move", "points": [point]} for point in shape("star")[0]]
    send_all(client, "desk", [*moves, {"type": "up"}])
    await until(lambda: core.counters.messages == len(moves) + 1)
    assert (await client.next("ink/desk/symbol"))["label"] == "star"
    assert core.counters.shed_messages == 0


async def test_a_flood_is_shed_and_rejected_while_another_tablet_is_served(serve, client):
    core = await serve(limits={"messages_per_second": 200})
    send_all(client, "flood", [{"type": "move", "points": [[x, 0]]} for x in range(9000)])
    await client.draw("desk", shape("star"))
    assert (await client.next("ink/desk/symbol"))["label"] == "star"
    assert len(core.tablets.known["flood"].backlog) > 5000
    send_all(client, "flood", [{"type": "move", "points": [[9000, 0]]}] * 3000)
    assert "dropped" in (await client.next("ink/flood/error"))["error"]
    await serve.stop(core)
    assert (await client.next("ink/flood/rejected"))["reason"] == "incomplete"
    assert client.seen("ink/flood/symbol") == []


async def test_what_is_left_of_a_shed_drawing_is_rejected_even_on_commit(serve, client):
    await serve(limits={"messages_per_second": 100})
    padded = [{"type": "move", "points": [[x * 20, 0, x * 10]], "padding": bytes(200_000)} for x in range(12)]
    send_all(client, "desk", [{"type": "move", "points": [[0, 0, 0]]}] * 400 + padded + [{"type": "commit"}])
    assert (await client.next("ink/desk/rejected"))["reason"] == "incomplete"


async def test_a_huge_drawing_waits_for_itself_and_is_still_recognised(serve, client):
    core = await serve()
    send_all(client, "huge", [{"type": "up", "points": shape("star", scale=50)[0]}, {"type": "commit"}])
    await client.draw("desk", shape("heart"))
    await until(lambda: core.counters.symbols == 2)
    assert (await client.next("ink/desk/symbol"))["time"] < (await client.next("ink/huge/symbol"))["time"]


async def test_too_many_points_or_strokes_are_rejected(serve, client, monkeypatch):
    monkeypatch.setattr(throttle, "LARGE_POINT_MS", 0)
    await serve(recognition={"wait_ms": 60_000})
    line = [{"type": "move", "points": [[x + n, 0] for n in range(1000)]} for x in range(0, MAX_POINTS + 1000, 1000)]
    send_all(client, "long", [*line, {"type": "commit"}])
    send_all(client, "many", [{"type": "up", "points": [[0, 0], [9, 9]]}] * (MAX_STROKES + 1) + [{"type": "commit"}])
    for tablet in ("long", "many"):
        assert (await client.next(f"ink/{tablet}/rejected"))["reason"] == "too_much_ink"


async def test_pending_ink_is_bounded_over_all_tablets(serve, client, monkeypatch):
    monkeypatch.setattr(tablets, "MAX_TOTAL_POINTS", 1000)
    core = await serve()
    client.send("ink/large/pen", {"type": "down", "points": [[x, 0] for x in range(1100)]})
    assert (await client.next("ink/large/rejected"))["reason"] == "incomplete"
    assert core.tablets._shared.points == 0
    client.send("ink/large/pen", {"type": "cancel"})


async def test_a_tablet_past_the_limit_is_turned_away_and_its_remainder_rejected(serve, client):
    core = await serve(limits={"tablets": 2})
    for tablet in ("a", "b", "late"):
        client.send(f"ink/{tablet}/pen", {"type": "down", "points": shape("plus")[0]})
    assert "limits.tablets" in (await client.next("ink/late/error"))["error"]
    client.send("ink/a/pen", {"type": "cancel"})
    await client.draw("late", shape("plus")[1:])
    assert (await client.next("ink/late/rejected"))["reason"] == "incomplete"
    assert set(core.tablets.known) == {"b", "late"}
    client.send("ink/b/pen", {"type": "cancel"})


async def test_tablets_that_come_and_go_are_not_kept(serve, client):
    core = await serve(limits={"tablets": 20})
    for number in range(200):
        send_all(client, f"t{number}", [{"type": "up", "points": shape("check")[0]}, {"type": "commit"}])
        await client.connection.sync()
    await until(lambda: core.counters.symbols == 200)
    assert (len(core.tablets.known), core.tablets._shared.points) == (20, 0)


def _nonsense(rng):
    odd = [0, -1, 1e308, 2**63, 1e15, float("nan"), float("inf"), "1", None, True, [], [[]], {}, b"ab"]

    def sometimes_odd(value):
        return rng.choice(odd) if rng.random() < 0.04 else value

    points = [[sometimes_odd(rng.uniform(0, 300)) for _ in range(rng.choice([2, 3, 3, 4]))] for _ in range(3)]
    message = {"type": rng.choice(["down", "move", "move", "up", "cancel", "commit"]), "points": points}
    message |= {"seq": rng.choice([None, rng.randrange(9)]), "boot": rng.choice([None, 1, 2]), "size": [300, 300]}
    message = {key: sometimes_odd(value) for key, value in {**message, "preview": True}.items()}
    payload = msgpack.packb(message) if rng.random() < 0.5 else json.dumps(message, default=repr).encode()
    return payload[: rng.randrange(len(payload))] if rng.random() < 0.05 else payload


async def test_malformed_and_disordered_messages_do_no_harm_under_a_memory_cap(start_daemon, client):
    daemon = await start_daemon()
    process = psutil.Process(daemon.process.pid)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 200_000_000,) * 2)
    rng = random.Random(1)
    for number in range(20):
        send_all(client, f"odd{number}", [_nonsense(rng) for _ in range(150)])
    send_all(client, "odd0", [b"\x81\xa1p" + b"\xdc\xff\xff" * 80_000, b"[" * 200_000, b"\xdf\xff\xff\xff\xff"])
    client.send("ink/bridge/request/teach", b"\x81\xa1p" + b"\xdd\x00\x1e\x00\x00" * 400_000)
    assert (await client.next("ink/bridge/response/teach"))["status"] == "error"
    await client.draw("desk", shape("star"))
    assert (await client.next("ink/desk/symbol"))["label"] == "star"
    health = (await client.request("health"))["data"]
    assert health["bad_messages"] > 100
    assert sum(health["rejected"].values()) > 20
    assert "Traceback" not in daemon.log
