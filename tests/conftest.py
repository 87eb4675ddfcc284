import asyncio
import contextlib
import importlib.util
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from support.brokers import Mosquitto
from support.client import listen
from support.daemons import Daemon
from support.processes import PATIENCE_S, require, until

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    """No test sees the developer's settings or library, or the supervisor of the test run."""
    with pytest.MonkeyPatch.context() as patch:
        inherited = ("INK2MQTT_", "NOTIFY_SOCKET", "WATCHDOG_", "STATE_DIRECTORY", "CREDENTIALS_DIRECTORY")
        for name in [name for name in os.environ if name.startswith(inherited)]:
            patch.delenv(name)
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("home")))
        # The tests' model for words is the conversion in this package, which is never imported.
        if package := importlib.util.find_spec("rapidocr"):
            patch.setenv("INKMATCH_WORDS_MODEL", str(Path(package.origin).with_name("models")))
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    """Each is its own authority."""
    folder = tmp_path_factory.mktemp("certificates")
    for name in ("server", "client", "stranger"):
        command = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN={name}"
        command += f" -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.crt"
        subprocess.run([require("openssl"), *command.split()], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(params=["mqtt", "mqtts", "ws"])
def transport(request, certificates):
    """Options for a Mosquitto that the daemon reaches in each of three ways."""
    return {"scheme": request.param, "certificates": certificates}


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path / "mosquitto") as broker:
        yield broker


@pytest.fixture
async def client(mosquitto):
    async with listen(mosquitto.settings) as connected:
        yield connected


@pytest.fixture
def start_daemon(tmp_path, request):
    """Start `ink2mqtt run`, by default on the `mosquitto` fixture. With broker=None it gets no --broker."""
    daemons = []

    async def start(toml="", broker=..., wait=True, **options):
        if broker is ...:
            reach = dict(request.getfixturevalue("mosquitto").for_daemon)
            broker = reach.pop("url")
            options["env"] = {f"INK2MQTT_BROKER__{key.upper()}": reach[key] for key in reach} | options.get("env", {})
        daemons.append(daemon := Daemon(tmp_path / f"daemon{len(daemons)}", toml, broker, **options))
        if wait:
            await daemon.online()
        return daemon

    yield start
    for daemon in daemons:
        daemon.kill()
        assert "Traceback" not in daemon.log, daemon.log


@pytest.fixture
async def serve(tmp_path, mosquitto):
    """Run the whole daemon in the test's own event loop. `await serve.stop(core)` ends one early."""
    from ink2mqtt.app import running
    from ink2mqtt.settings.model import Settings

    started = {}

    async def start(wait=True, **values):
        broker = {**mosquitto.for_daemon, "timeout_s": PATIENCE_S, "settle_s": 0, **values.pop("broker", {})}
        settings = Settings(**{"state_dir": tmp_path / "state", "pad": {"enabled": False}, **values}, broker=broker)
        stack = contextlib.AsyncExitStack()
        core = await stack.enter_async_context(running(settings))
        started[core] = stack
        if wait:
            await until(lambda: core.online or core.stopped.done())
            assert core.online, core.stopped.result()
        return core

    async def stop(core):
        await started.pop(core).aclose()

    start.stop = stop
    yield start
    # Ink that a finished test has left pending is not worth waiting for.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ink2mqtt.core.service.DRAIN_S", 0)
        await asyncio.gather(*map(stop, list(started)))
