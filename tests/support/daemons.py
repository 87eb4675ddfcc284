"""`ink2mqtt run` as a process of its own."""

import os
import signal
import subprocess

from support.processes import INK2MQTT, until


class Daemon:
    def __init__(self, folder, toml="", broker=None, args=(), env=None, state_dir=None, command=INK2MQTT):
        folder.mkdir(parents=True)
        self.state_dir = state_dir or folder / "state"
        self.config, self._log = folder / "ink2mqtt.toml", folder / "daemon.log"
        self.config.write_text(toml if "[pad]" in toml else f"{toml}\n[pad]\nenabled = false\n")
        self._command = [*command, "run", "--config", self.config, "--state-dir", self.state_dir, *map(str, args)]
        self._command += ["--broker", broker] if broker else []
        self._env = {**os.environ, **({} if "settle_s" in toml else {"INK2MQTT_BROKER__SETTLE_S": "0"}), **(env or {})}
        self.start()

    def start(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(self._command, env=self._env, stdout=log, stderr=log, cwd=self._log.parent)

    @property
    def log(self):
        return self._log.read_text()

    async def logs(self, text, times=1):
        await until(lambda: self.log.count(text) >= times or self.process.poll() is not None, explain=lambda: self.log)
        assert self.log.count(text) >= times, self.log

    async def online(self, times=1):
        await self.logs("online at", times)

    async def exit_code(self):
        await until(lambda: self.process.poll() is not None, explain=lambda: self.log)
        return self.process.returncode

    async def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return await self.exit_code()

    def kill(self):
        self.process.kill()
        self.process.wait()
