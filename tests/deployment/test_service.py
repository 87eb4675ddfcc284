"""The daemon as a service: signals, systemd, logs and metrics."""

import asyncio
import logging
import re
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from ink2mqtt.system import logs, systemd
from support.ink import shape
from support.processes import cli, free_port, require, until

ROOT = Path(__file__).parents[2]
UNITS = sorted((ROOT / "systemd").glob("*.service"))


@pytest.fixture
def notifications():
    name, lines = f"ink2mqtt-test-{free_port()}", []
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sock:
        sock.bind(f"\0{name}")
        sock.setblocking(False)

        def so_far():
            while True:
                try:
                    lines.extend(sock.recv(4096).decode().splitlines())
                except BlockingIOError:
                    return lines

        so_far.environment = {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "300000"}
        yield so_far


async def test_sigterm_lets_waits_end_rejects_the_rest_and_says_offline(start_daemon, client):
    daemon = await start_daemon("[recognition]\nwait_ms = 800\n[tablets.slow]\nwait_ms = 60000")
    await client.draw("desk", shape("star"), commit=False)
    await client.draw("slow", shape("plus")[:1], commit=False)
    client.send("ink/down/pen", {"type": "down", "points": shape("star")[0]})
    await client.request("list")
    assert await daemon.stop() == 0
    await client.state("offline")
    assert client.seen("ink/desk/symbol")[0]["label"] == "star"
    assert [client.seen(f"ink/{tablet}/rejected")[0]["reason"] for tablet in ("slow", "down")] == ["incomplete"] * 2


async def test_sigterm_is_obeyed_while_the_broker_is_frozen(start_daemon, mosquitto):
    daemon = await start_daemon("[broker]\ntimeout_s = 60")
    mosquitto.freeze()
    assert await daemon.stop() == 0


async def test_systemd_is_told_of_each_state_even_if_the_broker_is_late(start_daemon, mosquitto, notifications):
    mosquitto.kill()
    daemon = await start_daemon(env=notifications.environment, wait=False)
    await until(lambda: "READY=1" in notifications())
    await until(lambda: any(line.startswith("STATUS=can't connect") for line in notifications()))
    mosquitto.start()
    await until(lambda: f"STATUS=online at {mosquitto.url}" in notifications())
    await until(lambda: notifications().count("WATCHDOG=1") > 2)
    daemon.process.send_signal(signal.SIGINT)
    await until(lambda: "STOPPING=1" in notifications())
    assert await daemon.exit_code() == 0


async def test_the_watchdog_is_fed_only_while_the_loop_turns(notifications, monkeypatch):
    for name, value in notifications.environment.items():
        monkeypatch.setenv(name, value)
    feeding = asyncio.create_task(systemd.feed_watchdog())
    fed = len(await until(notifications))
    time.sleep(0.35)  # noqa: ASYNC251
    assert len(notifications()) == fed
    await until(lambda: len(notifications()) > fed)
    feeding.cancel()


def test_the_service_says_that_it_needs_a_named_broker():
    unit = (ROOT / "systemd/ink2mqtt.service").read_text()
    environment = dict(re.findall(r"^Environment=(INK2MQTT\w+)=(.*)", unit, re.M))
    refused = cli("run", "--config", ROOT / "config/ink2mqtt.toml", env=environment)
    assert "no broker is named" in refused.stderr
    assert f"RestartPreventExitStatus={refused.returncode}\n" in unit


@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.name)
def test_each_unit_is_valid_and_confined(unit):
    for check in (["verify", "--recursive-errors=no"], ["security", "--offline=true", "--threshold=20"]):
        done = subprocess.run([require("systemd-analyze"), *check, unit], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert unit.name not in done.stderr


def test_a_log_line_has_a_priority_for_journald_and_cannot_be_forged():
    record = logging.makeLogRecord({"msg": "tablet %s", "args": ("a\n<0>b\x1b",), "levelno": logging.WARNING})
    assert logs._Formatter(journal=True).format(record) == r"<4>tablet a\n<0>b\x1b"


async def test_no_log_holds_ink(serve, client, caplog):
    caplog.set_level(logging.DEBUG, "ink2mqtt")
    await serve()
    strokes = shape("star", offset=(73_570_000, 0))
    client.send("ink/desk/pen", {"type": "move", "points": str(strokes)})
    await client.draw("desk", strokes)
    await client.request("teach", label="far", strokes=strokes)
    assert "'desk' drew 'star'" in caplog.text
    assert "73570" not in caplog.text


async def test_health_and_metrics_count_what_happened(serve, client):
    port = free_port()
    await serve(metrics={"enabled": True, "port": port, "health_interval_s": 0.1})
    await client.draw("desk", shape("star"))
    await client.draw("desk", [[[0, 0]]])
    client.send("ink/desk/pen", b"?")
    (health, *_) = await until(lambda: [each for each in client.seen("ink/bridge/health") if each["bad_messages"]])
    assert (health["symbols"], health["rejected"], health["messages"]) == (1, {"too_little_ink": 1}, 9)
    await client.connection.subscribe("ink/bridge/health")
    await until(lambda: "ink/bridge/health" in client.retained)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with await asyncio.to_thread(direct.open, f"http://127.0.0.1:{port}/metrics") as page:
        families = text_string_to_metric_families(page.read().decode())
    values = {sample.name: sample.value for family in families for sample in family.samples}
    assert values["ink2mqtt_online"] == values["ink2mqtt_symbols_total"] == values["ink2mqtt_rejected_total"] == 1
    assert values["ink2mqtt_result_lateness_seconds_count"] == 2
