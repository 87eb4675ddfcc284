"""What runs in the containers and in the add-on, without an image: a folder stands in for each one's files."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest
import yaml
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from ink2mqtt.integrations.homeassistant.payloads import config_topic
from ink2mqtt.integrations.pad.address import Address, folder_in
from ink2mqtt.protocol.topics import Topics
from ink2mqtt.settings.model import BrokerSettings, PadSettings
from support.brokers import Mosquitto
from support.client import listen
from support.ink import shape
from support.pad import BarePage
from support.processes import free_port, require, until

ROOT = Path(__file__).parents[2]
PATH = os.pathsep.join([str(Path(sys.executable).parent), str(ROOT / "deploy"), os.environ["PATH"], "/usr/sbin"])
# Any address of 127.0.0.0/8 is this machine, and can stand in for the Supervisor's.
SUPERVISOR = "127.0.0.2"


class Container:
    """An image's last ENV, HEALTHCHECK and CMD, with the paths that it alone has moved under a folder."""

    def __init__(self, dockerfile, root):
        self.root, self.log, self.process = root, root / f"{free_port()}.log", None
        text = self.moved(dockerfile.read_text().replace("\\\n", ""))
        self.env = dict(pair.split("=", 1) for pair in re.findall(r"^ENV (.*)", text, re.M)[-1].split())
        self.check = json.loads(re.findall(r"^HEALTHCHECK .* CMD (.*)", text, re.M)[-1])
        self.command = json.loads(re.findall(r"^CMD (.*)", text, re.M)[-1])

    def moved(self, text):
        return re.sub(r"(?<![\w/])(?=/(data|login|etc|tmp|start\.py)\b)", str(self.root), text)

    async def spawn(self, *command, **streams):
        return await asyncio.create_subprocess_exec(*command, env=os.environ | self.env | {"PATH": PATH}, **streams)

    async def start(self, until_it_says):
        with self.log.open("w") as log:
            self.process = await self.spawn(*self.command, stdout=log, stderr=log)
        await until(lambda: until_it_says in self.log.read_text(), explain=self.log.read_text)

    async def stop(self):
        if self.process and self.process.returncode is None:
            self.process.terminate()
        return self.process and await self.process.wait()

    async def exec(self, *command, code=0):
        process = await self.spawn(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        said = (await process.communicate())[0].decode().strip()
        assert process.returncode == code, said
        return said


@pytest.fixture
async def container(tmp_path):
    made = []

    def make(dockerfile):
        made.append(Container(dockerfile, tmp_path))
        return made[-1]

    for folder in ("data", "login", "tmp", "etc/mosquitto"):
        (tmp_path / folder).mkdir(parents=True)
    yield make
    for each in reversed(made):
        await each.stop()


async def test_the_compose_file_makes_its_own_logins_and_keeps_them(container, tmp_path):
    require("mosquitto_sub")
    broker, daemon, port = container(ROOT / "deploy/broker/Dockerfile"), container(ROOT / "Dockerfile"), free_port()
    given = {"MQTT_PORT": str(port), "PAD_PORT": "0"}
    compose = daemon.moved((ROOT / "compose.yaml").read_text())
    compose = re.sub(r"\$\{(\w+):-(.*?)\}", lambda variable: given.get(*variable.groups()), compose)
    services = yaml.safe_load(compose)["services"]
    for each, name in ((broker, "broker"), (daemon, "ink2mqtt")):
        each.env |= {key: str(value) for key, value in services[name]["environment"].items()}
        for source, target, *_ in (volume.split(":") for volume in services[name]["volumes"]):
            if source.startswith("./"):
                (tmp_path / target).symlink_to(ROOT / source)
    # As root, Mosquitto would change to a user who can't read the folder.
    conf = "user root\n" * (os.getuid() == 0) + broker.moved((ROOT / "config/mosquitto.conf").read_text())
    (tmp_path / "etc/mosquitto/ink2mqtt.conf").write_text(conf.replace("listener 1883", "listener 1883 127.0.0.1"))
    broker.command = ["sh", "-c", broker.moved((ROOT / "deploy/broker" / broker.command[0]).read_text())]

    await broker.start(" running")
    await broker.exec(*broker.check)
    assert "no daemon" in await daemon.exec(*daemon.check, code=1)
    await daemon.start("online at")
    await daemon.exec(*daemon.check)
    password = await broker.exec("ink2mqtt-login", "homeassistant")
    await broker.stop()
    await broker.exec(*broker.check, code=1)
    await broker.start(" running")
    assert await broker.exec("ink2mqtt-login", "homeassistant") == password
    login = BrokerSettings(url=f"mqtt://127.0.0.1:{port}", username="homeassistant", password=password)
    async with listen(login) as client:
        await client.state("online")
    assert "#token=" in await daemon.exec("ink2mqtt", "pair")
    assert await daemon.stop() == 0


@pytest.fixture
def addon(container, tmp_path):
    folder = tmp_path / "ink2mqtt"
    subprocess.run([require("make"), "addon", f"ADDON={folder}"], cwd=ROOT, check=True, capture_output=True)
    made = container(folder / "Dockerfile")
    made.folder = folder
    (tmp_path / "start.py").symlink_to(folder / "start.py")
    (tmp_path / "data/options.json").write_text('{"frame_origins": ["http://homeassistant.local:8123/lovelace/0"]}')
    (tmp_path / "etc/ink2mqtt.toml").write_text(f'[pad]\nport = 0\ningress_from = "{SUPERVISOR}"\n')
    made.env |= {"ADDON_DATA": f"{tmp_path}/data", "ADDON_CONFIG": f"{tmp_path}/etc", "ADDON_USER": str(os.getuid())}
    return made


def supervisor(addon, login):
    async def answer(request):
        assert (request.path, request.headers["Authorization"]) == ("/services/mqtt", "Bearer token")
        return web.json_response({"result": "ok", "data": login} if login else {}, status=200 if login else 400)

    server = RawTestServer(answer, port=free_port())
    addon.env |= {"SUPERVISOR_API": f"http://127.0.0.1:{server.port}", "SUPERVISOR_TOKEN": "token"}
    return server


def test_the_addons_folder_has_all_that_its_build_copies_and_names_the_pads_port(addon):
    for sources in re.findall(r"^COPY (?!--from)(.*) \S+$", (addon.folder / "Dockerfile").read_text(), re.M):
        assert all((addon.folder / source).exists() for source in sources.split())
    config, port = yaml.safe_load((addon.folder / "config.yaml").read_text()), PadSettings().port
    assert re.fullmatch(r"[\d.]+", config["version"])
    assert (config["ingress_port"], config["ports"]) == (port, {f"{port}/tcp": port})


async def test_the_addon_takes_the_supervisors_login_and_lets_only_its_ingress_in(addon, tmp_path):
    with Mosquitto(tmp_path / "mosquitto", users=["addons"]) as broker:
        login = {"host": "127.0.0.1", "port": broker.port, "ssl": False, "username": "addons"}
        async with (
            supervisor(addon, login | {"password": "addons-secret"}),
            listen(BrokerSettings(**broker.login("addons"))) as client,
            aiohttp.ClientSession(connector=aiohttp.TCPConnector(local_addr=(SUPERVISOR, 0))) as ingress,
            aiohttp.ClientSession() as stranger,
        ):
            await client.connection.subscribe("homeassistant/#")
            await addon.start("online at")
            await addon.exec(*addon.check)
            pad = Address.load(folder_in(tmp_path / "data/state")).local_url.rstrip("/")
            async with stranger.get(pad) as response:
                assert "frame-ancestors http://homeassistant.local:8123" in response.headers["Content-Security-Policy"]
                assert "lovelace" not in response.headers["Content-Security-Policy"]
            for http, answer in ((stranger, "refused"), (ingress, "welcome")):
                async with http.ws_connect(f"{pad}/ws", origin=pad) as socket:
                    await socket.send_json({"type": "hello", "token": "", "tablet": "pad"})
                    await BarePage(socket).next(answer)
            await client.draw("desk", shape("star"))
            await client.next(config_topic("homeassistant", Topics("ink"), "desk"))
            assert await addon.stop() == 0
    assert "addons-secret" not in addon.log.read_text()


async def test_without_a_broker_the_addon_says_which_to_install(addon):
    async with supervisor(addon, None):
        assert "Mosquitto broker add-on" in await addon.exec(*addon.command, code=1)
