"""Each fault, on a real Mosquitto, over mqtt, mqtts and ws."""

import asyncio
import json
import signal
import subprocess
import sys
import time

import pytest

from ink2mqtt.core import presence
from ink2mqtt.errors import SetupError
from ink2mqtt.mqtt import link, reconnect
from ink2mqtt.settings.model import BrokerSettings
from ink2mqtt.system import clock
from inkmatch.limits import LONGEST_PAUSE_MS
from support.brokers import Mosquitto
from support.client import listen
from support.ink import shape, timed
from support.processes import require, until

PEN = "ink/desk/pen"
BAR, STEM = timed([[[0, 50], [100, 50]], [[50, 0], [50, 100]]])


def results(client):
    return [
        each["label"] or each["reason"] for each in client.seen("ink/desk/symbol") + client.seen("ink/desk/rejected")
    ]


@pytest.fixture
def mosquitto(tmp_path, transport):
    with Mosquitto(tmp_path / "mosquitto", **transport) as broker:
        yield broker


@pytest.fixture
def held_back(monkeypatch):
    """While this is cleared the daemon doesn't reconnect, so that the test's own client is back first."""
    gate = asyncio.Event()
    monkeypatch.setattr(reconnect, "pause", lambda _: gate.wait())
    return gate


async def test_it_waits_for_a_broker_that_is_not_up_yet(mosquitto, serve, caplog):
    mosquitto.kill()
    core = await serve(wait=False)
    await until(lambda: "can't connect" in caplog.text)
    mosquitto.start()
    await until(lambda: core.online)
    assert caplog.text.count("can't connect") == 1


@pytest.mark.parametrize("last", ["move", "up"])
async def test_a_restart_in_mid_symbol_rejects_both_halves(mosquitto, serve, client, held_back, last):
    core = await serve(broker={"settle_s": 0.5})
    client.send(PEN, {"type": last, "points": BAR})
    await until(lambda: core.tablets.drawing)
    mosquitto.kill()
    mosquitto.start()
    async with listen(mosquitto.settings) as client:
        held_back.set()
        await client.next("ink/bridge/claim")
        await client.draw("desk", [STEM])
        await client.state("online")
        await client.draw("desk", shape("star"))
        await client.next("ink/desk/symbol")
        assert results(client)[0] == "star"
        assert set(results(client)[1:]) == {"incomplete"}


async def test_a_broker_that_dies_in_mid_stroke_spoils_no_later_drawing(mosquitto, serve, client, held_back):
    core, (star,) = await serve(), shape("star")
    client.send(PEN, {"type": "down", "points": BAR, "seq": 0})
    await until(lambda: core.tablets.drawing)
    mosquitto.kill()
    mosquitto.start()
    async with listen(mosquitto.settings) as client:
        held_back.set()
        await client.state("online")
        await asyncio.sleep(LONGEST_PAUSE_MS / 1000 + 0.1)
        for seq, message in enumerate([{"type": "down", "points": star}, {"type": "commit"}], 40):
            client.send(PEN, {**message, "seq": seq})
        await until(lambda: len(results(client)) == 2)
        assert results(client) == ["star", "incomplete"]


async def test_a_symbol_whose_start_came_before_the_daemon_is_rejected_unless_seq_shows_it_whole(serve, client):
    core = await serve(wait=False, broker={"settle_s": 1})
    await client.next("ink/bridge/claim")
    await core.library.loaded.wait()
    await client.draw("desk", [STEM])
    client.send("ink/counting/pen", {"type": "up", "points": shape("star")[0], "seq": 0})
    assert (await client.next("ink/desk/rejected"))["reason"] == "incomplete"
    assert (await client.next("ink/counting/symbol"))["label"] == "star"


async def test_a_frozen_broker_does_not_turn_the_first_bar_of_a_plus_into_a_swipe(mosquitto, serve, client):
    core = await serve(recognition={"wait_ms": 400})
    await client.draw("desk", [BAR], commit=False)
    await until(lambda: core.counters.messages == 3)
    mosquitto.freeze()
    client.send(PEN, {"type": "up", "points": STEM})
    await asyncio.sleep(0.6)
    mosquitto.thaw()
    await client.next("ink/desk/symbol")
    assert results(client) == ["plus"]


async def test_a_backlog_after_a_stall_of_the_loop_does_not_split_a_plus(mosquitto, serve, client):
    core = await serve(recognition={"wait_ms": 400})
    await client.draw("desk", [BAR], commit=False)
    await until(lambda: core.counters.messages == 3)
    # Other programs publish, and the loop stands still, until the wait has run out.
    publish = [require("mosquitto_pub"), "-h", "127.0.0.1", "-p", str(mosquitto.port), "-t"]
    subprocess.run([*publish, "ink/other/pen", "-m", '{"type": "cancel"}', "--repeat", "200"], check=True)  # noqa: ASYNC221
    subprocess.run([*publish, PEN, "-m", json.dumps({"type": "up", "points": STEM})], check=True)  # noqa: ASYNC221
    time.sleep(0.45)  # noqa: ASYNC251
    await client.next("ink/desk/symbol")
    assert (results(client), core.counters.messages) == (["plus"], 204)


async def test_a_wait_that_ran_out_while_the_broker_was_frozen_to_death_is_incomplete(mosquitto, serve, client):
    core = await serve(recognition={"wait_ms": 400})
    await client.draw("desk", [BAR], commit=False)
    await until(lambda: core.counters.messages == 3)
    mosquitto.freeze()
    await asyncio.sleep(0.5)
    mosquitto.kill()
    await until(lambda: core.counters.rejected or core.counters.symbols)
    assert (core.counters.rejected, core.counters.symbols) == ({"incomplete": 1}, 0)


async def test_ink_that_may_go_on_is_rejected_while_the_broker_stays_slow(mosquitto, serve, client):
    core = await serve(recognition={"wait_ms": 400})
    await client.request("list")
    await core._link._gate.cleared()  # of the first large messages, which would use up the first stall
    await client.draw("desk", [BAR], commit=False)
    await until(lambda: core.counters.messages == 3)
    for seconds in (0.9, 0.8):
        mosquitto.freeze()
        await asyncio.sleep(seconds)
        thawed, connection = clock.seconds(), core._link.connection
        mosquitto.thaw()
        await until(lambda: connection.heard_at > thawed)  # noqa: B023
    assert (await client.next("ink/desk/rejected"))["reason"] == "incomplete"
    assert results(client) == ["incomplete"]


async def test_ink_held_by_a_long_frozen_broker_triggers_nothing(mosquitto, serve, client, monkeypatch):
    monkeypatch.setattr(link, "HEARTBEAT_S", 0.1)
    core = await serve(broker={"timeout_s": 1})
    mosquitto.freeze()
    client.send(PEN, {"type": "up", "points": shape("heart")[0]})
    client.send(PEN, {"type": "commit"})
    await until(lambda: not core.online)
    mosquitto.thaw()
    await until(lambda: core.online)
    await client.draw("desk", shape("star"))
    await client.next("ink/desk/symbol")
    await client.state("online")
    assert results(client) == ["star"]


@pytest.mark.parametrize("fresh_s", [30, 0.5])
async def test_a_result_made_while_away_is_delivered_only_if_fresh(
    mosquitto, serve, client, held_back, caplog, fresh_s
):
    core = await serve(recognition={"wait_ms": 500}, limits={"fresh_s": fresh_s})
    await client.draw("desk", shape("star"), commit=False)
    await until(lambda: core.counters.messages == 3)
    mosquitto.kill()
    await until(lambda: core.counters.symbols == 1)
    await until(lambda: fresh_s == 30 or core.counters.expired_results)
    mosquitto.start()
    async with listen(mosquitto.settings) as client:
        held_back.set()
        await client.state("online")
        assert results(client) == (["star"] if fresh_s == 30 else [])
    assert ("dropped 1 result" in caplog.text) == (fresh_s != 30)


async def test_an_unacknowledged_result_is_sent_again_with_its_id(mosquitto, serve, client, held_back, monkeypatch):
    core, sent = await serve(), []
    put = core._outbox.put

    def freeze_then_put(topic, payload, due_ms):
        mosquitto.freeze()
        sent.append(payload)
        put(topic, payload, due_ms)

    monkeypatch.setattr(core._outbox, "put", freeze_then_put)
    await client.draw("desk", shape("star"), commit=False)
    await until(lambda: sent)
    mosquitto.kill()
    mosquitto.start()
    async with listen(mosquitto.settings) as client:
        held_back.set()
        await client.state("online")
        assert client.payloads["ink/desk/symbol"] == sent


async def test_an_acknowledged_result_is_not_sent_again(mosquitto, serve, client, held_back):
    await serve()
    await client.draw("desk", shape("star"))
    await client.next("ink/desk/symbol")
    await client.request("list")
    mosquitto.kill()
    mosquitto.start()
    async with listen(mosquitto.settings) as client:
        held_back.set()
        await client.state("online")
        assert results(client) == []


async def test_a_killed_daemon_is_offline_and_ink_drawn_meanwhile_is_not_kept(start_daemon, serve, client):
    daemon = await start_daemon()
    daemon.kill()
    await client.state("offline")
    client.send(PEN, {"type": "up", "points": shape("heart")[0]}, qos=1)
    await client.connection.sync()
    await serve(state_dir=daemon.state_dir)
    await client.state("online")
    await client.draw("desk", shape("star"))
    await client.next("ink/desk/symbol")
    assert results(client) == ["star"]


async def test_ink_that_waited_for_a_suspended_daemon_triggers_nothing(start_daemon, client):
    quick = "from ink2mqtt import cli; from ink2mqtt.mqtt import link; link.HEARTBEAT_S = 0.1; cli.main()"
    daemon = await start_daemon("[broker]\ntimeout_s = 1", command=[sys.executable, "-c", quick])
    daemon.process.send_signal(signal.SIGSTOP)
    await client.draw("desk", shape("heart"))
    await asyncio.sleep(1.2)
    daemon.process.send_signal(signal.SIGCONT)
    await daemon.online(times=2)
    await client.draw("desk", shape("star"))
    await client.next("ink/desk/symbol")
    assert results(client) == ["star"]


@pytest.mark.parametrize("jump_s", [-86_400, 86_400])
async def test_a_jump_of_the_wall_clock_changes_nothing(serve, client, monkeypatch, jump_s):
    core, real_time = await serve(recognition={"wait_ms": 400}), time.time
    await client.draw("desk", [BAR], commit=False)
    await until(lambda: core.tablets.drawing)
    monkeypatch.setattr(time, "time", lambda: real_time() + jump_s)
    await client.draw("desk", [STEM], commit=False)
    message = await client.next("ink/desk/symbol")
    assert message["label"] == "plus"
    assert message["time"] == pytest.approx(real_time() + jump_s, abs=60)
    assert (core.counters.expired_results, core.counters.connections) == (0, 1)


async def test_a_second_daemon_stops_with_a_message_and_doubles_nothing(serve, start_daemon, client):
    first = await serve()
    second = await start_daemon("[broker]\nsettle_s = 5", wait=False)
    assert await second.exit_code() == 2
    assert "is already running for the base topic 'ink'" in second.log
    await client.draw("desk", shape("star"))
    await client.request("list")
    assert results(client) == ["star"]
    assert (client.seen("ink/bridge/state"), first.counters.connections) == ([{"state": "online"}], 1)


async def test_of_two_daemons_that_connect_together_one_stays(serve, client, tmp_path):
    cores = [await serve(wait=False, state_dir=tmp_path / name, broker={"settle_s": 0.3}) for name in "ab"]
    assert isinstance(await cores[1].stopped, SetupError)
    await serve.stop(cores[1])
    await client.state("online")
    assert cores[0].online


async def test_a_late_will_does_not_leave_a_live_daemon_offline(serve, client):
    await serve()
    await client.state("online")
    client.send("ink/bridge/state", {"state": "offline"}, qos=1, retain=True)
    await until(lambda: [each["state"] for each in client.seen("ink/bridge/state")] == ["online", "offline", "online"])


class TestWithLogins:
    ALL = "user ink2mqtt\ntopic readwrite ink/#\n"
    DEAF = "user ink2mqtt\ntopic write ink/#\ntopic read ink/bridge/#\n"
    LOGIN = (("username", "ink2mqtt"), ("password", "ink2mqtt-secret"))
    ADMIN = "user admin\ntopic readwrite ink/#\n"

    @pytest.fixture
    def mosquitto(self, tmp_path, monkeypatch, transport):
        for name in ("RETRY_S", "PROBE_INTERVAL_S"):
            monkeypatch.setattr(presence, name, 0.05)
        monkeypatch.setattr(presence, "GRACE_S", 0.2)
        users, acl = ["ink2mqtt", "admin"], self.ALL + self.ADMIN
        with Mosquitto(tmp_path / "mosquitto", users=users, acl=acl, **transport) as broker:
            broker.settings = BrokerSettings(**broker.login("admin"))
            yield broker

    async def test_a_login_refused_at_the_start_ends_the_daemon_and_is_not_logged(self, mosquitto, start_daemon):
        login = {"INK2MQTT_BROKER__USERNAME": "ink2mqtt", "INK2MQTT_BROKER__PASSWORD": "hunter2"}
        daemon = await start_daemon(wait=False, env=login, args=["--log-level", "debug"])
        assert await daemon.exit_code() == 1
        assert "refused the login of user 'ink2mqtt'" in daemon.log
        assert "hunter2" not in daemon.log

    async def test_a_revoked_login_is_reported_and_tried_again(self, mosquitto, serve, client, caplog):
        core = await serve(broker=dict(self.LOGIN))
        mosquitto.set_users(["admin"])
        mosquitto.reload()
        await until(lambda: "refused the login" in caplog.text)
        assert not core.online
        mosquitto.set_users(["admin", "ink2mqtt"])
        mosquitto.reload()
        await until(lambda: core.online)
        await client.draw("desk", shape("star"))
        assert (await client.next("ink/desk/symbol"))["label"] == "star"

    async def test_it_is_never_online_while_deaf(self, mosquitto, serve, client, caplog):
        mosquitto.acl.write_text(self.DEAF + self.ADMIN)
        mosquitto.reload()
        await serve(wait=False, broker=dict(self.LOGIN))
        await until(lambda: "nothing is heard on ink/+/pen" in caplog.text)
        await client.state("offline")
        assert client.seen("ink/bridge/state") == [{"state": "offline"}]
        for acl, state in [(self.ALL, "online"), (self.DEAF, "offline")]:
            mosquitto.acl.write_text(acl + self.ADMIN)
            mosquitto.reload()
            await client.state(state)

    async def test_it_warns_if_it_could_not_notice_a_second_daemon(self, mosquitto, serve, caplog):
        mosquitto.acl.write_text(f"{self.ALL}topic deny ink/bridge/claim\n")
        mosquitto.reload()
        await serve(broker=dict(self.LOGIN))
        await until(lambda: "a second daemon would not be noticed" in caplog.text)

    async def test_real_ink_proves_hearing_where_the_probe_is_forbidden(self, mosquitto, serve, client):
        rights = "topic read ink/#\ntopic write ink/+/symbol\ntopic write ink/bridge/#\n"
        mosquitto.acl.write_text(f"user ink2mqtt\n{rights}{self.ADMIN}")
        mosquitto.reload()
        await serve(wait=False, broker=dict(self.LOGIN))
        await client.state("offline")
        await client.draw("desk", shape("star"))
        assert (await client.next("ink/desk/symbol"))["label"] == "star"
        await until(lambda: {"state": "online"} in client.seen("ink/bridge/state"))
