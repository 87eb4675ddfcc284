import subprocess
import sys
from dataclasses import dataclass

import pytest
import typer
from typer.testing import CliRunner

from ink2mqtt.cli import COMMANDS, build_app, symbols
from ink2mqtt.cli.common import Broker, JsonOption, with_groups
from support.processes import cli, free_port


def test_a_group_stands_for_its_options_even_inside_another():
    @dataclass(kw_only=True)
    class Outer:
        as_json: JsonOption = False
        broker: Broker

    seen = []

    def command(name: str, outer: Outer):
        seen.append((name, outer))

    app = typer.Typer()
    app.command()(with_groups(command))
    CliRunner().invoke(app, ["--broker", "mqtt://here", "desk", "--json"], catch_exceptions=False)
    assert seen == [("desk", Outer(as_json=True, broker=Broker("mqtt://here", None)))]


def test_nothing_heavy_is_imported_before_a_command_is_chosen():
    code = "import sys, ink2mqtt.cli; ink2mqtt.cli.build_app(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert loaded & {"typer", "numpy", "pydantic", "asyncio", "aiomqtt", "aiohttp"} == {"typer"}


@pytest.mark.parametrize("named", [False, True])
def test_only_someone_who_named_no_broker_is_asked_whether_the_daemon_runs(named):
    port = free_port()
    options = ["--broker", f"mqtt://127.0.0.1:{port}"] if named else []
    done = cli("symbols", "list", *options, env={"INK2MQTT_EMBEDDED__PORT": str(port)})
    assert (done.returncode, "can't connect" in done.stderr) == (1, True)
    assert ("Is `ink2mqtt run` running?" in done.stderr) != named


@pytest.mark.parametrize("words", [*COMMANDS, *(f"symbols {name}" for name in symbols.COMMANDS)])
def test_every_command_has_help(words):
    shown = CliRunner().invoke(build_app(), [*words.split(), "--help"], catch_exceptions=False)
    assert shown.exit_code == 0
    assert words in shown.output
