"""deploy/install, laying its files out under a folder. Only its dependencies are borrowed from this environment."""

import asyncio
import getpass
import json
import os
import re
import subprocess
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import aiohttp
import pytest
from yarl import URL

from ink2mqtt.settings.model import BrokerSettings
from support.brokers import Mosquitto
from support.client import listen
from support.ink import NEW_SYMBOL, shape
from support.pad import BarePage
from support.processes import until

ROOT = Path(__file__).parents[2]
ACL = (ROOT / "config/mosquitto.acl").read_text()
# pip reads PIP_NO_BUILD_ISOLATION and PIP_NO_COMPILE the other way round.
OFFLINE = {"NO_INDEX": "1", "NO_DEPS": "1", "IGNORE_INSTALLED": "1", "NO_BUILD_ISOLATION": "0", "NO_COMPILE": "0"}


class Machine:
    def __init__(self, root):
        self.root, self.env = root, {f"PIP_{key}": value for key, value in OFFLINE.items()}
        self.settings, self.password = root / "etc/ink2mqtt/ink2mqtt.toml", root / "etc/ink2mqtt/mqtt-password"
        self.mosquitto, self.command = root / "etc/mosquitto", root / "usr/local/bin/ink2mqtt"
        venv.create(root / "opt/ink2mqtt")
        packages = next(root.glob("opt/ink2mqtt/lib/python*/site-packages"))
        (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    def run(self, *command, typed="", code=0):
        done = subprocess.run(command, input=typed, env=os.environ | self.env, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stderr if code else done.stdout

    def install(self, *args, **options):
        return self.run(ROOT / "deploy/install", "--root", self.root, *args, **options)

    def broker(self):
        """The installed configuration, on a free port of loopback."""
        broker = Mosquitto(self.root / "broker")
        installed = (self.mosquitto / "conf.d/ink2mqtt.conf").read_text().replace("/etc/mosquitto", str(self.mosquitto))
        pid = self.root / "mosquitto.pid"
        lines = [f"user {getpass.getuser()}", f"pid_file {pid}", installed.replace("1883", f"{broker.port} 127.0.0.1")]
        broker.config.write_text("\n".join(lines))
        self.env |= {
            "MOSQUITTO_DIR": str(self.mosquitto),
            "MOSQUITTO_PID": str(pid),
            "INK2MQTT_BROKER__URL": broker.url,
        }
        return broker

    def login(self, name, **options):
        return self.run(self.root / "usr/local/sbin/ink2mqtt-login", name, **options).strip()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "a machine")


async def test_after_one_command_a_wall_panel_draws_and_the_commands_need_no_flags(machine, tmp_path):
    assert "ink2mqtt-login homeassistant" in machine.install("--mosquitto")
    assert tomllib.loads(machine.settings.read_text())["broker"] == {
        "url": "mqtt://localhost:1883",
        "username": "ink2mqtt",
    }
    assert machine.password.stat().st_mode & 0o077 == 0
    log = tmp_path / "daemon.log"
    with machine.broker() as broker, log.open("w") as output:
        password = machine.login("admin")
        assert machine.login("admin") == password != machine.login("kitchen")
        assert "letters and digits" in machine.login("../x", code=1)
        env = os.environ | machine.env | {"INK2MQTT_PAD__PORT": "0", "INK2MQTT_BROKER__SETTLE_S": "0"}
        daemon = await asyncio.create_subprocess_exec(machine.command, "run", env=env, stdout=output, stderr=output)
        try:
            await until(lambda: "online at" in log.read_text(), explain=log.read_text)
            paired = json.loads(machine.run(machine.command, "pair", "--kiosk", "hall", "--json"))
            # A pad that listens on 127.0.0.1 alone can't be reached here, as it can't from the network.
            pad = f"http://127.0.0.2:{URL(paired['link']).port}"
            async with (
                listen(BrokerSettings(url=broker.url, username="admin", password=password)) as client,
                aiohttp.ClientSession() as http,
                http.ws_connect(f"{pad}/ws", origin=pad) as socket,
            ):
                page = BarePage(socket)
                await socket.send_json({"type": "hello", "token": paired["token"], "tablet": "hall"})
                await page.next("welcome")
                await page.draw(shape("star"))
                assert (await client.next("ink/hall/symbol"))["label"] == "star"
                await client.request("teach", label="house", strokes=NEW_SYMBOL)
            assert "hall" in machine.run(machine.command, "status")
            assert "house" in machine.run(machine.command, "symbols", "list")
            machine.run(machine.command, "backup", tmp_path / "ink.zip")
        finally:
            daemon.kill()
            await daemon.wait()
    with zipfile.ZipFile(tmp_path / "ink.zip") as backup:
        assert any("kiosk" in name for name in backup.namelist())


@pytest.mark.timeout(300)
def test_an_upgrade_keeps_settings_and_logins_and_renews_only_an_unedited_acl(machine):
    machine.install("--mosquitto")
    acl, shipped = machine.mosquitto / "ink2mqtt.acl", machine.mosquitto / "ink2mqtt.acl.shipped"
    machine.settings.write_text('[broker]\nurl = "mqtt://localhost"\nusername = "ink2mqtt"\n')
    kept = [machine.settings, machine.password, machine.mosquitto / "passwords"]
    before = [path.read_bytes() for path in kept]
    program = next(machine.root.glob("opt/**/site-packages/ink2mqtt/app.py"))
    for older in (program, acl, shipped):
        older.write_text("# an older version\n")
    assert "Only this machine can reach the pad" in machine.install()
    assert program.read_text() == (ROOT / "daemon/ink2mqtt/app.py").read_text()
    assert acl.read_text() == ACL

    shipped.write_text("# an older version\n")
    acl.write_text("user mine\n")
    assert "was edited, so it is kept" in machine.install("--mosquitto")
    assert (acl.read_text(), shipped.read_text()) == ("user mine\n", ACL)
    assert [path.read_bytes() for path in kept] == before


def test_a_login_for_your_own_broker_is_stored_as_typed(machine):
    name, password = 'a "b" \\ é', " $(x) \\ 'y' "
    said = machine.install("--broker", "mqtt://broker.example", "--username", name, typed=f"{password}\n")
    assert tomllib.loads(machine.settings.read_text())["broker"] == {"url": "mqtt://broker.example", "username": name}
    assert machine.password.read_text() == f"{password}\n"
    assert not machine.mosquitto.exists()
    assert "Only this machine" not in said


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("", "say which broker"),
        ("--broker", "needs a value"),
        ("--mosquitto --broker mqtt://a", "not both"),
        ("--mosquitto --username a", "goes with --broker"),
        ("--broker mqtt://a:secret@b", "not in the URL"),
        ("--broker http://a", "broker.url"),
        ("--mosquitto", "lock out whatever uses it"),
    ],
)
def test_a_refused_install_leaves_no_settings_and_a_present_mosquitto_alone(machine, args, cause):
    machine.mosquitto.mkdir(parents=True)
    (machine.mosquitto / "mosquitto.conf").touch()
    assert cause in machine.install(*args.split(), code=1)
    assert not machine.settings.exists()
    assert [path.name for path in machine.mosquitto.iterdir()] == ["mosquitto.conf"]


def test_nothing_says_to_install_from_pypi():
    folders = [ROOT / name for name in ("daemon", "deploy", "docs", "engine")]
    files = [*ROOT.glob("*.md"), *(path for folder in folders for path in folder.rglob("*") if path.is_file())]
    assert [path for path in files if re.search(rb"pipx? install ['\"]?ink2mqtt", path.read_bytes())] == []
