"""Home Assistant's ingress, which shows an add-on's page in its sidebar.

Home Assistant signs the user in, and its Supervisor passes the request on, with the path's prefix taken off. Any client
can send the headers that they add, so only the address at the other end of the socket counts.
"""

from ipaddress import ip_address

from aiohttp import web

from ink2mqtt.integrations.pad.address import parse_url
from ink2mqtt.settings.model import PadSettings


def is_ingress(request: web.Request, settings: PadSettings) -> bool:
    if not settings.ingress or not request.remote:
        return False
    peer = ip_address(request.remote)
    # A socket that listens on "::" has IPv4 peers in IPv6 form.
    return (getattr(peer, "ipv4_mapped", None) or peer) == ip_address(settings.ingress_from)


def ingress_host(request: web.Request) -> str:
    """The name by which the browser knows Home Assistant. Of several proxies, the outermost is named first."""
    named = request.headers.get("X-Forwarded-Host", request.headers.get("Host", ""))
    return _host(f"http://{named.partition(',')[0].strip()}")


def is_home_assistants(origin: str, request: web.Request) -> bool:
    """By name alone: a proxy before Home Assistant often hides its scheme and port."""
    return _host(origin) == ingress_host(request) != ""


def _host(text: str) -> str:
    url = parse_url(text)
    return (url and url.host) or ""
