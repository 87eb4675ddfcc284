"""What the daemon's benchmarks share: Mosquitto and `ink2mqtt run` on loopback, the daemon on a core of its own."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.brokers import Mosquitto  # noqa: E402
from support.client import listen  # noqa: E402
from support.daemons import Daemon  # noqa: E402
from support.ink import shape  # noqa: E402
from support.pad import Hand, Site, chromium, wait_online  # noqa: E402
from support.processes import INK2MQTT, until  # noqa: E402

__all__ = [
    "INK2MQTT",
    "Hand",
    "Rig",
    "Site",
    "chromium",
    "cpu_seconds",
    "listen",
    "rig",
    "shape",
    "until",
    "wait_online",
]

CORES = sorted(os.sched_getaffinity(0))


class Rig:
    def __init__(self, broker, daemon):
        self.broker, self.daemon = broker, daemon

    @property
    def process(self):
        return psutil.Process(self.daemon.process.pid)

    @property
    def resident_mb(self):
        return self.process.memory_info().rss / 1e6

    @property
    def peak_mb(self):
        status = Path(f"/proc/{self.daemon.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def cpu_seconds(pid):
    """To the nanosecond, where psutil counts hundredths."""
    return sum(int(stat.read_text().split()[0]) for stat in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


@contextlib.asynccontextmanager
async def rig(toml="", named_broker=True):
    os.sched_setaffinity(0, CORES[1:] or CORES)
    shipped = (ROOT / "config/mosquitto.conf").read_text().splitlines()
    limits = "\n".join(line for line in shipped if line.startswith("max_"))
    with tempfile.TemporaryDirectory() as folder, Mosquitto(Path(folder, "broker"), limits) as broker:
        # In a session of its own, as a service is: Linux shares a core among sessions, not processes.
        command = ["setsid", "taskset", "--cpu-list", str(CORES[0]), *INK2MQTT]
        daemon = Daemon(Path(folder, "daemon"), toml, broker.url if named_broker else None, command=command)
        try:
            await daemon.online()
            yield Rig(broker, daemon)
        finally:
            daemon.kill()
