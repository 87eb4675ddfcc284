"""Real brokers on free loopback ports."""

import getpass
import signal
import subprocess
import time

from ink2mqtt.settings.model import BrokerSettings
from support.processes import PATIENCE_S, free_port, listening, require


class Broker:
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.config = folder / "broker.conf"
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.settings = BrokerSettings(url=self.url)
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        log = self.folder / "broker.log"
        with log.open("a") as output:
            self.process = subprocess.Popen([require(self.program), "-c", self.config], stdout=output, stderr=output)
        deadline = time.monotonic() + PATIENCE_S
        while not listening(self.port):
            assert self.process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.005)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def reload(self):
        self.process.send_signal(signal.SIGHUP)


class Mosquitto(Broker):
    """Open to anyone, unless it has users. Each user's password is its name followed by `-secret`."""

    program = "mosquitto"

    def __init__(self, folder, extra="", users=(), acl=None):
        super().__init__(folder)
        self.passwords, self.acl = folder / "passwords", folder / "acl"
        lines = [f"user {getpass.getuser()}", "set_tcp_nodelay true", f"allow_anonymous {str(not users).lower()}"]
        if users:
            self.set_users(users)
            lines.append(f"password_file {self.passwords}")
        if acl is not None:
            self.acl.write_text(acl)
            lines.append(f"acl_file {self.acl}")
        self.config.write_text("\n".join([*lines, f"listener {self.port} 127.0.0.1", extra, ""]))

    def set_users(self, users):
        self.passwords.write_text("".join(f"{user}:{user}-secret\n" for user in users))
        subprocess.run([require("mosquitto_passwd"), "-U", self.passwords], check=True, capture_output=True)

    def login(self, user):
        return {"url": self.url, "username": user, "password": f"{user}-secret"}


class Nats(Broker):
    program = "nats-server"

    def __init__(self, folder, extra=""):
        super().__init__(folder)
        self.config.write_text(
            f'server_name: test\nlisten: "127.0.0.1:{free_port()}"\njetstream {{ store_dir: "{folder}" }}\n'
            f'mqtt {{ listen: "127.0.0.1:{self.port}" }}\n{extra}\n'
        )
