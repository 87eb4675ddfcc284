import asyncio

import numpy as np
import pytest

from ink2mqtt import publisher
from ink2mqtt.mqtt import BrokerError
from ink2mqtt.publisher import PenPublisher
from support.badlink import BadLink
from support.client import listen
from support.processes import PATIENCE_S, free_port, until

TOPIC = "ink/desk/pen"
BAR = [[0, 0, 0], [50, 0, 40], [100, 0, 80]]


@pytest.fixture
def skip_ms(monkeypatch):
    """The publisher's clock, which the test moves on; with the limits below, real time doesn't count."""
    real, skipped = publisher.clock.now_ms, [0]
    monkeypatch.setattr(publisher.clock, "now_ms", lambda: real() + sum(skipped))
    return skipped.append


def connected(mosquitto, **options):
    broker = mosquitto.settings.model_copy(update={"timeout_s": PATIENCE_S})
    return PenPublisher(broker, "desk", max_age_ms=100_000, quiet_ms=200_000, **options)


def draw(pen, stroke=BAR):
    pen.down(stroke[:1], size=(800, 600))
    pen.move(stroke[1:])
    pen.up()


async def heard(client):
    await client.connection.sync()
    return [message for message in client.seen(TOPIC) if message["type"] != "pulse"]


async def kinds(client):
    return [message["type"] for message in await heard(client)]


async def test_a_stroke_arrives_whole_and_numbered(mosquitto, client):
    async with connected(mosquitto) as pen:
        draw(pen, np.array(BAR))
        pen.commit()
    down, up, commit = await heard(client)
    assert (down["points"], down["size"], up["type"], commit["type"]) == (BAR, [800, 600], "up", "commit")
    assert (down["seq"], up["seq"], commit["seq"]) == (0, 1, 2)
    assert down["boot"]


async def test_a_long_stroke_travels_in_several_messages(mosquitto, client):
    stroke = [[n, n] for n in range(2500)]
    async with connected(mosquitto) as pen:
        draw(pen, stroke)
    assert [point for message in await heard(client) for point in message.get("points", [])] == stroke
    assert await kinds(client) == ["down", "move", "move", "up", "commit"]


async def test_a_resting_pen_says_so_and_leaving_in_mid_stroke_cancels(mosquitto, client, monkeypatch):
    monkeypatch.setattr(publisher, "HEARTBEAT_MS", 20)
    async with connected(mosquitto) as pen:
        pen.down(BAR)
        await client.next(TOPIC)
        assert await client.next(TOPIC) == {"type": "move", "seq": 1}
    assert (await kinds(client))[-1] == "cancel"


async def test_pulses_follow_a_pen_up_until_every_wait_is_over(mosquitto, client, monkeypatch):
    monkeypatch.setattr(publisher, "PULSES_MS", range(50, 1001, 50))
    async with connected(mosquitto) as pen:
        draw(pen)
        await until(lambda: [each for each in client.seen(TOPIC)[2:] if "pulse" not in each])
    await client.connection.sync()
    _, up, *pulses, last = client.seen(TOPIC)
    assert {(each["type"], each["seq"], each["pulse"]) for each in pulses} == {("pulse", up["seq"], True)}
    assert up["pulse"]
    assert last["type"] == "pulse"
    assert last["clock_ms"] - up["clock_ms"] >= 999


async def test_a_link_that_goes_silent_between_two_strokes_fires_nothing(mosquitto, serve, client):
    core = await serve(recognition={"wait_ms": 1000})
    async with BadLink(mosquitto.port) as link, PenPublisher(f"mqtt://127.0.0.1:{link.port}", "desk") as pen:
        draw(pen, [[x, 50, x] for x in range(0, 200, 8)])
        await until(lambda: core.counters.messages >= 2)
        link.stall(PATIENCE_S)
        assert (await client.next("ink/desk/rejected"))["reason"] == "incomplete"
        link.reset()
    assert client.seen("ink/desk/symbol") == []


async def test_a_frozen_broker_never_gets_a_finished_stroke_to_deliver_late(mosquitto, client, skip_ms):
    async with connected(mosquitto) as pen:
        mosquitto.freeze()
        draw(pen)
        await asyncio.sleep(0.05)
        skip_ms(100_001)
        mosquitto.thaw()
        await until(lambda: pen.abandoned)
        draw(pen)  # the second bar of the same plus
        await pen.flush()
        assert await kinds(client) == ["down", "cancel"]
        skip_ms(200_001)
        draw(pen)
    assert await kinds(client) == ["down", "cancel", "down", "up", "commit"]
    assert pen.abandoned == 1
    first, _, after_the_loss, *_ = await heard(client)
    assert "lost_ms" not in first
    assert after_the_loss["lost_ms"] == pytest.approx(200_001, abs=PATIENCE_S * 1000)


async def test_ink_drawn_while_the_broker_is_away_is_dropped_with_the_rest_of_its_symbol(mosquitto, skip_ms):
    async with connected(mosquitto) as pen:
        mosquitto.kill()
        await until(lambda: not pen.connected)
        draw(pen)
        mosquitto.start()
        async with listen(mosquitto.settings) as client:
            await until(lambda: pen.connected)
            draw(pen)
            await pen.flush()
            assert await kinds(client) == []
            skip_ms(200_001)
            draw(pen)
            await pen.flush()
            assert await kinds(client) == ["down", "up"]


async def test_an_unreachable_broker_is_an_error_unless_patient():
    url = f"mqtt://127.0.0.1:{free_port()}"
    with pytest.raises(BrokerError, match="can't connect"):
        async with PenPublisher(url, "desk"):
            pass
    async with PenPublisher(url, "desk", patient=True) as pen:
        draw(pen)
    assert pen.abandoned == 1
