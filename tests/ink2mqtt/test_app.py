"""Starting and stopping."""

import asyncio
import signal
import sys

import pytest

from support.processes import cli

HANGS = {
    "a part that never closes": "app.Core.close = lambda self: asyncio.Event().wait()",
    "the event loop": "signal.signal(signal.SIGUSR1, lambda *_: time.sleep(600))",
}


@pytest.mark.parametrize("hang", HANGS)
async def test_a_signal_ends_the_process_whatever_hangs(start_daemon, hang):
    code = "import asyncio, signal, time; from ink2mqtt import app, cli; app.STOP_S = 0.5\n"
    code += f"signal.signal(signal.SIGUSR1, signal.SIG_IGN); {HANGS[hang]}; cli.main()"
    daemon = await start_daemon(command=[sys.executable, "-c", code])
    daemon.process.send_signal(signal.SIGUSR1)
    await asyncio.sleep(0.1)
    daemon.process.send_signal(signal.SIGTERM)
    assert await daemon.exit_code() == 1
    assert "most recent call first" in daemon.log


def test_discovery_with_the_embedded_broker_is_said_not_to_work():
    checked = cli("check", env={"INK2MQTT_HOMEASSISTANT__ENABLED": "true"})
    assert "can't work with the embedded broker" in checked.stderr
