"""Where the pad listens: the links that lead to it, and the names that a request may call it by.

A foreign page can reach a server on loopback in two ways. It can open a WebSocket to it, which the Origin header gives
away. Or it can point a DNS name of its own at it, and so become the same origin, which the Host header gives away.
"""

import ipaddress
import json
import socket
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

import psutil
from yarl import URL

from ink2mqtt.system.files import write_private

# Containers' and virtual machines' networks, which no phone is on.
_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "podman", "lxc", "lxd", "cni")
_FILE = "address.json"


def folder_in(state_dir: Path) -> Path:
    return state_dir / "pad"


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    public_url: str | None = None

    def save(self, folder: Path) -> None:
        """For `ink2mqtt pair`, which can't know the flags that the daemon was started with."""
        write_private(folder / _FILE, json.dumps(asdict(self)).encode())

    @classmethod
    def load(cls, folder: Path) -> "Address":
        return cls(**json.loads((folder / _FILE).read_bytes()))

    @property
    def local_url(self) -> str:
        return self._url("127.0.0.1" if self._is_everywhere else self.host)

    def remote_urls(self) -> list[str]:
        """What other devices can open, the likeliest first."""
        if self.public_url:
            return [self.public_url.rstrip("/") + "/"]
        if self._is_everywhere:
            return [self._url(host) for host in network_addresses()]
        return [] if self.host == "localhost" or ((ip := _ip(self.host)) and ip.is_loopback) else [self.local_url]

    def reached_by(self, host: str) -> "Address":
        """In a container, whose own addresses lead nowhere: the same port, on a name that is known to lead here."""
        return replace(self, host=host) if self._is_everywhere and host else self

    def allows_host(self, header: str) -> bool:
        """Any IP address will do, as nobody can point one somewhere else. A name has to be known to be ours."""
        url = parse_url(f"{self.scheme}://{header}")
        if url is None or not url.host:
            return False
        machine = socket.gethostname().lower()
        names = {"localhost", self.host.lower(), machine, machine.partition(".")[0] + ".local"}
        if self.public_url:
            names.add(URL(self.public_url).host or "")
        return url.host.rstrip(".") in names or _ip(url.host) is not None

    def allows_origin(self, origin: str, host_header: str) -> bool:
        own = [f"{self.scheme}://{host_header}", self.public_url]
        return (place := _place(origin)) is not None and place in [_place(url) for url in own if url]

    @property
    def _is_everywhere(self) -> bool:
        return self.host in ("0.0.0.0", "::")

    def _url(self, host: str) -> str:
        return str(URL.build(scheme=self.scheme, host=host, port=self.port, path="/"))


def link(url: str, token: str, tablet: str | None = None) -> str:
    """The token rides in the fragment, which a browser sends to no server, proxy or log."""
    return f"{url}#{urlencode({'token': token} | ({'tablet': tablet} if tablet else {}))}"


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses on real networks, those of a home network first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        if name in up and not name.startswith(_VIRTUAL_INTERFACES)
        for entry in entries
        if entry.family == socket.AF_INET
    ]
    usable = [ip for ip in found if not ip.is_loopback and not ip.is_link_local]
    return [str(ip) for ip in sorted(usable, key=lambda ip: (not str(ip).startswith("192.168."), not ip.is_private))]


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def parse_url(text: str) -> URL | None:
    try:
        return URL(text)
    except ValueError:
        return None


def _place(text: str) -> tuple[str, str, int | None] | None:
    url = parse_url(text)
    return (url.scheme, url.host, url.port) if url and url.host else None
