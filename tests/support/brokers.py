"""Real brokers on free loopback ports."""

import getpass
import signal
import subprocess
import time

from ink2mqtt.settings.model import BrokerSettings
from support.processes import PATIENCE_S, free_port, listening, require


class Broker:
    ready = ""
    """What it logs once it has started. Its ports open sooner, while a signal to reload would still kill it."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.config = folder / "broker.conf"
        self.port = free_port()
        self.ports = [self.port]
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.settings = BrokerSettings(url=self.url)
        self.for_daemon = {"url": self.url}
        """The daemon's broker settings. The test's own clients stay on plain MQTT."""
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        log = self.folder / "broker.log"
        with log.open("w") as output:
            self.process = subprocess.Popen([require(self.program), "-c", self.config], stdout=output, stderr=output)
        deadline = time.monotonic() + PATIENCE_S
        while self.ready not in log.read_text() or not all(map(listening, self.ports)):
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

    program, ready = "mosquitto", " running"

    def __init__(self, folder, extra="", users=(), acl=None, scheme="mqtt", certificates=None):
        super().__init__(folder)
        self.passwords, self.acl = folder / "passwords", folder / "acl"
        lines = [f"user {getpass.getuser()}", "set_tcp_nodelay true", f"allow_anonymous {str(not users).lower()}"]
        if users:
            self.set_users(users)
            lines.append(f"password_file {self.passwords}")
        if acl is not None:
            self.acl.write_text(acl)
            lines.append(f"acl_file {self.acl}")
        lines.append(f"listener {self.port} 127.0.0.1")
        if scheme != "mqtt":
            self.ports.append(port := free_port())
            self.for_daemon = {"url": f"{scheme}://127.0.0.1:{port}"}
            lines.append(f"listener {port} 127.0.0.1")
        if scheme in ("ws", "wss"):
            # Mosquitto 2.0.11 binds a WebSocket listener to the address given only if it is told the address family.
            lines += ["protocol websockets", "socket_domain ipv4"]
        if scheme in ("mqtts", "wss"):
            lines += [f"certfile {certificates}/server.crt", f"keyfile {certificates}/server.key"]
            lines.append(f"cafile {certificates}/client.crt")
            self.for_daemon["ca_file"] = str(certificates / "server.crt")
        self.config.write_text("\n".join([*lines, extra, ""]))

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
